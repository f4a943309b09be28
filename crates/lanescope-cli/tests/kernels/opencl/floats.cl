#include "expect.h"
// run: --local 3

kernel void test(HARNESS) {
    EXPECT(round(V(-2.5f)) == -3 && rint(V(-2.5f)) == -2 && fdim(V(1.0f), V(3.0f)) == 0 && copysign(V(2.0f), V(-0.0f)) == -2);
    EXPECT(fmod(V(-7.0f), V(4.0f)) == -3 && remainder(V(7.0f), V(4.0f)) == -1 && maxmag(V(-3.0f), V(2.0f)) == -3);
    EXPECT(fmin(V(NAN), V(1.0f)) == 1 && fmax(V(2.0f), V(NAN)) == 2 && nextafter(V(1.0f), V(2.0f)) == 1 + FLT_EPSILON);
    EXPECT(ilogb(V(0.2f)) == -3 && logb(V(9.0f)) == 3 && ldexp(V(3.0f), V(-2)) == 0.75f && isnan(nan(V(0u))));
    EXPECT(signbit(V(-0.0f)) && !isnormal(V(1e-40f)) && isfinite(V(1.0h)) && isunordered(V(NAN), V(1.0f)));

    float whole, cosine;
    int exponent, quotient;
    EXPECT(fract(V(-1.25f), &whole) == 0.75f && whole == -2);
    EXPECT(frexp(V(12.0f), &exponent) == 0.75f && exponent == 4);
    EXPECT(remquo(V(13.0f), V(4.0f), &quotient) == 1 && quotient == 3);
    EXPECT_NEAR(sincos(V(1.0f), &cosine), 0.841471f);
    EXPECT_NEAR(cosine, 0.540302f);
    EXPECT_NEAR(sin(V(1e10f)), -0.487506f);
    EXPECT_NEAR(cbrt(V(-27.0f)) + rootn(V(16.0f), V(4)) * pown(V(-2.0f), V(3)), -19.0f);
    EXPECT_NEAR(erf(V(0.5f)) + tgamma(V(5.0f)) + lgamma(V(3.0f)), 25.213647f);
    EXPECT_NEAR(expm1(V(1e-8f)) + log1p(V(1e-8f)), 2e-8f);
    EXPECT_NEAR(sinpi(V(0.25f)) + atan2pi(V(1.0f), V(-1.0f)) + log10(V(1000.0f)) + exp10(V(2.0f)), 104.457107f);
    EXPECT_NEAR(hypot(V(3e30f), V(4e30f)), 5e30f);
    EXPECT_NEAR(length(V((float3)(2e30f, -3e30f, 6e30f))), 7e30f);
    EXPECT(length(V((half2)(600, 800))) == 1000 && isnan(acosh(V(-1e30f))));
    EXPECT(all(normalize(V((float2)(-INFINITY, 5))) == (float2)(-1, 0)) && normalize(V(0.0f)) == 0);

    EXPECT(convert_int_rtn(V(-1.5f)) == -2 && convert_int_rtp(V(1.25f)) == 2 && convert_int_rte(V(2.5f)) == 2);
    EXPECT(convert_int_sat(V(3e9f)) == INT_MAX && convert_uchar_sat(V(-1.0f)) == 0 && convert_int_sat(V(NAN)) == 0);
    EXPECT(convert_float_rtz(V(16777219)) == 16777218 && convert_float_rtp(V(16777217)) == 16777218);

    ushort halves[4];
    vstore_half2(V((float2)(1, -2)), 0, (half *)halves);
    vstore_half_rtz(V(2051.0f), 2, (half *)halves);
    EXPECT(halves[1] == 0xc000 && vload_half(2, (half *)halves) == 2050);
}
