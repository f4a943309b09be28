// Lambdas, with what they capture in every address space.
// run: --local 4 --bind numbers=i32:10,20,30,40 --bind scale=i32:3

#include "expect.h"

constexpr constant auto square = [](auto x) { return x * x; };

template <typename F> void either(bool flag, F f) { flag ? f(true_type()) : f(false_type()); }
template <typename... Ts> int later_sum(Ts... values) { return [=] { return (values + ...); }(); }
template <int (*f)(int)> int twice(int x) { return f(f(x)); }

struct Counter {
    int count;
    void add(int more) { [&] { count += more; }(); }
    int doubled() { return [*this]() mutable { return count *= 2; }(); }
};

kernel void lambdas(HARNESS, device int *numbers, constant int &scale) {
    int total = V(1), pair[2] = {V(5), 6};
    auto before = [=] { return total + pair[0] * scale; };
    auto now = [&] { return total + pair[0] * scale; };
    total = 100, pair[0] = 7;
    EXPECT(before() == 16 && now() == 121);

    auto next = [count = V(0)]() mutable { return ++count; };
    next();
    auto fork = next;
    EXPECT(next() == 2 && next() == 3 && fork() == 2);

    threadgroup int shared[4];
    device int &mine = numbers[me];
    [&mine, &slot = shared[me]] { slot = mine++; }();
    threadgroup_barrier(mem_flags::mem_threadgroup);
    EXPECT(mine == int(10 * me + 11) && [&] { return shared[3 - me]; }() == int(40 - 10 * me));

    either(me & 1, [&](auto odd) {
        either(me & 2, [&](auto high) {
            constexpr int index = odd + 2 * high.value;
            total = index;
        });
    });
    EXPECT(total == int(me));

    int (*step)(int) = me < 2 ? +[](int x) { return x + 1; } : +[](int x) { return x - 1; };
    float (*generic)(float) = square;
    constexpr auto triple = [](int x) { return 3 * x; };
    EXPECT(step(V(5)) == (me < 2 ? 6 : 4) && generic(V(1.5f)) == 2.25f && square(V(3)) == 9 && twice<triple>(V(2)) == 18);
    EXPECT(later_sum(V(1), char(2), 3u) == 6 && [](auto... all) { return (all * ...); }(V(2), 3, 4) == 24);

    auto factorial = [](auto self, int n) -> int { return n < 2 ? 1 : n * self(self, n - 1); };
    EXPECT(factorial(factorial, V(5)) == 120);

    Counter counter{V(1)};
    counter.add(2);
    EXPECT(counter.doubled() == 6 && counter.count == 3);
}
