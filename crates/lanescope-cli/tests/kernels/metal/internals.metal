// What libraries take from the insides of Apple's headers, and strings.
// run: --local 4

#include "expect.h"

constant os_log logger("tests", "internals");

int letters(constant char *text) { return *text ? 1 + letters(text + 1) : 0; }

kernel void internals(HARNESS) {
    int power;
    EXPECT(__metal_fabs(V(-2.0f), __METAL_FAST_MATH__) == 2 && __metal_fmax(V(1.0h), 3.0h, __METAL_PRECISE_MATH__) == 3);
    EXPECT(__metal_frexp(V(12.0f), &power) == 0.75f && power == 4 && __metal_fma(V(2.0f), 3.0f, 1.0f) == 7);
    EXPECT(__metal_simd_sum(me) == 6 && __metal_simd_shuffle_xor(ushort(me), 1) == (me ^ 1));
    EXPECT(__metal_get_thread_index_in_simdgroup(ushort()) == me && __metal_get_simdgroup_size(ushort()) >= 4);
    logger.log_debug("thread %d", power++);
    EXPECT(power == 5 && letters(__func__) == 9 && "abcd"[me] == char('a' + me));
}
