#include "expect.h"
// run: --local 3

kernel void test(HARNESS) {
    EXPECT(V(-7) % V(3) == -1 && V(-7L) / V(2L) == -3);
    EXPECT(abs(V((char)-128)) == 128 && abs_diff(V(INT_MIN), V(INT_MAX)) == UINT_MAX);
    EXPECT(add_sat(V((char)100), V((char)100)) == 127 && add_sat(V(ULONG_MAX), V(1UL)) == ULONG_MAX);
    EXPECT(sub_sat(V((ushort)1), V((ushort)2)) == 0 && sub_sat(V(LONG_MIN), V(1L)) == LONG_MIN);
    EXPECT(hadd(V(UINT_MAX), V(3u)) == 0x80000001 && rhadd(V(-4), V(1)) == -1);
    EXPECT(clz(V((uchar)1)) == 7 && clz(V(0L)) == 64 && ctz(V((short)0)) == 16 && popcount(V((char)-1)) == 8);
    EXPECT(mul_hi(V(-1L), V(5L)) == -1 && mul_hi(V(ULONG_MAX), V(5UL)) == 4 && mad_hi(V(1u << 31), V(4u), V(1u)) == 3);
    EXPECT(mad_sat(V(0x10000), V(0x10000), V(-1)) == INT_MAX && mad_sat(V(1L << 62), V(2L), V(-5L)) == LONG_MAX - 4);
    EXPECT(rotate(V((uchar)0x81), V((uchar)9)) == 3 && rotate(V(1UL), V(63UL)) == 1UL << 63);
    EXPECT(upsample(V((char)-1), V((uchar)2)) == -254 && mad24(V(-3), V(5), V(1)) == -14);
    EXPECT(bitselect(V(0xff00), V(0x0ff0), V(0x3c3c)) == 0xcf30);
    EXPECT(select(V(1), V(2), V(1)) == 2 && all(select(V((int2)(1)), (int2)(2), V((int2)(1, -1))) == (int2)(1, 2)));
    EXPECT(all(shuffle(V((int4)(1, 2, 3, 4)), V((uint2)(7, 0))) == (int2)(4, 1)));
    EXPECT(all(shuffle2(V((char2)(1, 2)), (char2)(3, 4), V((uchar4)(3, 2, 5, 0))) == (char4)(4, 3, 2, 1)));
    EXPECT(convert_uchar_sat(V(-5)) == 0 && convert_char_sat(V(200u)) == 127 && convert_uint_sat(V(1L << 40)) == UINT_MAX);
    EXPECT(as_ulong(V((uchar8)(1, 2, 3, 4, 5, 6, 7, 8))) == 0x0807060504030201);
}
