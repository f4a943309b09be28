#include "expect.h"
// run: --local 3
// agx refuses: 64-bit floats

kernel void test(HARNESS) {
    EXPECT(rint(V(-2.5)) == -2 && remainder(V(7.0), V(4.0)) == -1 && logb(V(9.0)) == 3 && !isnormal(V(1e-310)));
    EXPECT(normalize(V(0.0)) == 0 && convert_float_rtp(V(1 + 1e-12)) == 1 + FLT_EPSILON);
}
