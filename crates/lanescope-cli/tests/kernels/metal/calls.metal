// run: --local 8
#include "expect.h"

uint fibonacci(uint n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

bool is_odd(uint n);
bool is_even(uint n) { return n == 0 || is_odd(n - 1); }
bool is_odd(uint n) { return n != 0 && is_even(n - 1); }

// Each level has an array of its own, which the next one writes to.
int fill(thread int *outer, int depth) {
    int own[2] = {depth, 0};
    outer[1] = depth;
    return depth == 0 ? 0 : fill(own, depth - 1) + own[0] * own[1];
}

template <int N> int times(int x) { return N * x; }
typedef int (*Step)(int);
constant Step steps[3] = {times<2>, times<3>, &times<5>};
template <int (*F)(int)> int twice(int x) { return F(F(x)); }

template <class... Ts> float total(Ts... values) { return (0.0f + ... + values); }

[[clang::optnone]] float product(float a, float b) { return a * b; }
[[clang::optnone]] float residue(float a, float b) { return a * a - b; }
__attribute__((noinline)) void swap(thread float2 &a, thread float2 &b) {
    float2 kept = a;
    a = b;
    b = kept;
}

kernel void calls(HARNESS) {
    const uint wanted[8] = {0, 1, 1, 2, 3, 5, 8, 13};
    EXPECT(fibonacci(me) == wanted[me] && is_even(me) == (me % 2 == 0));
    int top[2];
    EXPECT(fill(top, V(3)) == 8 && top[1] == 3);

    Step chosen = me < 4 ? steps[me % 3] : times<7>;
    EXPECT(chosen(1) == (me < 4 ? int3(2, 3, 5)[me % 3] : 7) && (chosen == times<7>) == (me >= 4));
    EXPECT(twice<times<3>>(V(2)) == 18 && total(V(1), 2.5h, V(uchar(3))) == 6.5f && total() == 0);

    // Fused, these would give 2^-24.
    float near_one = V(1 + 0x1p-12f), square = V(1 + 0x1p-11f);
    EXPECT(product(near_one, near_one) - square == 0 && residue(near_one, square) == 0);

    float2 a = V(float2(1, 2)), b = 3;
    swap(a, b);
    EXPECT(a == 3 && b == float2(1, 2));
}
