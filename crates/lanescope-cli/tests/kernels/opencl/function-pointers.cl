#include "expect.h"
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
// run: --local 9

typedef int (*Step)(int);

int negate(int x) { return -x; }
int twice(int x) { return 2 * x; }

__attribute__((noinline)) int repeat(Step step, int times, int x) {
    return times == 0 ? x : repeat(step, times - 1, step(x));
}

kernel void test(HARNESS) {
    Step step = V(ME % 2) ? negate : twice;
    EXPECT(repeat(step, ME, 3) == (ME % 2 ? -3 : 3 << ME));
    EXPECT((step == twice) == (ME % 2 == 0));
}
