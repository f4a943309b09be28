// run: --local 2
#include "expect.h"

struct Counter {
    int count = 10;
    Counter() = default;
    explicit Counter(int start) : count(start) {}
    Counter(const thread Counter &other) : count(other.count + 100) {}
    thread Counter &operator+=(int more) {
        count += more;
        return *this;
    }
    int operator++(int) { return count++; }
    operator float() const { return count * 0.5f; }
};

struct Cell {
    int value;
    int where() const thread { return value + 1; }
    int where() const threadgroup { return value + 2; }
    int where() const constant { return value + 3; }
    void operator=(int other) threadgroup { value = other * 2; }
};
constant Cell cells[2] = {{10}, {20}};

struct Tag {};
struct First { short a = 1; };
template <class Derived> struct Second {
    int b;
    Second(int b) : b(b) {}
    int total() const { return b + static_cast<const thread Derived *>(this)->c; }
};
struct Both : Tag, First, Second<Both> {
    using Second::Second;
    int c = 4;
};

struct View {
    thread int &target;
    void bump() const { target++; }
};

struct Ring {
    const thread Ring *next;
    int value;
};

union Bits {
    float number;
    struct { ushort low, high; };
};

int by_value(Counter counter) { return counter.count; }
thread int &larger(thread int &a, thread int &b) { return a < b ? b : a; }
int sum(initializer_list<int> list) {
    int total = 0;
    for (int item : list) total += item;
    return total;
}

kernel void classes(HARNESS) {
    Counter plain, given(V(3)), several[3];
    (given += 2) += V(1);
    EXPECT(plain.count == 10 && given++ == 6 && given.count == 7 && several[V(2)].count == 10);
    EXPECT(by_value(given) == 107 && by_value(Counter(1)) == 1 && given * 2 == 7.0f && given.operator float() == 3.5f);

    threadgroup Cell shared[2];
    shared[me] = V(4);
    Cell copy = shared[me];
    EXPECT(copy.where() == 9 && shared[me].where() == 10 && cells[V(1)].where() == 23);

    Both both(V(2));
    thread Second<Both> *second = &both, *none = V((thread Both *)nullptr);
    EXPECT(both.a == 1 && second->total() == 6 && !none && sizeof(both) == 12);
    EXPECT(static_cast<thread Both *>(none) == nullptr && static_cast<thread Both *>(second) == &both);

    int x = V(1), y = V(5);
    const View view{x};
    view.bump();
    larger(x, y) = 9;
    EXPECT(x == 2 && y == 9 && sum({x, y, 1}) == 12);

    Ring ring = {&ring, V(8)};
    EXPECT(ring.next->next->value == 8);

    Bits bits = {V(1.0f)};
    auto [low, high] = ushort2(bits.low, bits.high);
    EXPECT(low == 0 && high == 0x3f80);

    int calls = 0, filled[5] = {[1 ... 3] = ++calls + V(6), 2};
    EXPECT(calls == 1 && filled[0] == 0 && filled[1] == 7 && filled[3] == 7 && filled[4] == 2);

    float2x2 matrix(V(3.0f));
    matrix.columns[V(1)].x = 5;
    EXPECT(matrix[1] == float2(5, 3));
}
