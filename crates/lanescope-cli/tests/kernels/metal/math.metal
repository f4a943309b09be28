// run: --local 2
#include "expect.h"

template <typename T> void approximate(CONTEXT, T share) {
    EXPECT_WITHIN(share, acos(V(T(0.25f))), T(1.3181161f));
    EXPECT_WITHIN(share, acosh(V(T(2.5f))), T(1.5667992f));
    EXPECT_WITHIN(share, asin(V(T(0.25f))), T(0.25268026f));
    EXPECT_WITHIN(share, asinh(V(T(1.5f))), T(1.1947632f));
    EXPECT_WITHIN(share, atan(V(T(1.5f))), T(0.98279372f));
    EXPECT_WITHIN(share, atanh(V(T(0.25f))), T(0.25541281f));
    EXPECT_WITHIN(share, cos(V(T(0.75f))), T(0.73168887f));
    EXPECT_WITHIN(share, cosh(V(T(1.5f))), T(2.3524096f));
    EXPECT_WITHIN(share, cospi(V(T(0.125f))), T(0.92387953f));
    EXPECT_WITHIN(share, exp(V(T(1.5f))), T(4.4816891f));
    EXPECT_WITHIN(share, exp10(V(T(1.5f))), T(31.622777f));
    EXPECT_WITHIN(share, exp2(V(T(1.5f))), T(2.8284271f));
    EXPECT_WITHIN(share, log(V(T(2.5f))), T(0.91629073f));
    EXPECT_WITHIN(share, log10(V(T(2.5f))), T(0.39794001f));
    EXPECT_WITHIN(share, log2(V(T(2.5f))), T(1.3219281f));
    EXPECT_WITHIN(share, rsqrt(V(T(2.5f))), T(0.63245553f));
    EXPECT_WITHIN(share, sin(V(T(0.75f))), T(0.68163876f));
    EXPECT_WITHIN(share, sinh(V(T(1.5f))), T(2.1292795f));
    EXPECT_WITHIN(share, sinpi(V(T(0.125f))), T(0.38268343f));
    EXPECT_WITHIN(share, sqrt(V(T(2.5f))), T(1.5811388f));
    EXPECT_WITHIN(share, tan(V(T(0.75f))), T(0.93159646f));
    EXPECT_WITHIN(share, tanh(V(T(0.75f))), T(0.63514895f));
    EXPECT_WITHIN(share, tanpi(V(T(0.125f))), T(0.41421356f));
    EXPECT_WITHIN(share, atan2(V(T(1.5f)), T(-0.5f)), T(1.8925469f));
    EXPECT_WITHIN(share, pow(V(T(2.5f)), T(1.5f)), T(3.9528471f));
    EXPECT_WITHIN(share, powr(V(T(2.5f)), T(-1.5f)), T(0.25298221f));
    EXPECT_WITHIN(share, divide(V(T(1.0f)), T(3.0f)), T(0.33333333f));
    T cosine;
    EXPECT_WITHIN(share, sincos(V(T(0.75f)), cosine), T(0.68163876f));
    EXPECT_WITHIN(share, cosine, T(0.73168887f));
}

template <typename T, typename Exponent> void exact(CONTEXT) {
    T x = V(T(-2.5f)), y = V(T(0.75f)), nan = V(T(NAN)), infinity = V(T(INFINITY)), whole;
    EXPECT(floor(x) == T(-3) && ceil(x) == T(-2) && trunc(x) == T(-2));
    EXPECT(round(x) == T(-3) && round(-x) == T(3) && rint(x) == T(-2) && rint(x - T(1)) == T(-4));
    EXPECT(fabs(x) == T(2.5f) && abs(x) == T(2.5f) && copysign(y, x) == T(-0.75f));
    EXPECT(fdim(y, x) == T(3.25f) && fdim(x, y) == T(0) && fmod(x, y) == T(-0.25f));
    EXPECT(fma(x, y, T(1)) == T(-0.875f) && pow(x, T(3)) == T(-15.625f) && isnan(powr(x, T(3))));
    EXPECT(fract(x) == T(0.5f) && fract(-y) == T(0.25f) && isnan(fract(nan)));
    EXPECT(fmax(x, y) == y && fmin(x, y) == x && fmax(nan, x) == x && fmin(x, nan) == x);
    EXPECT(max(x, y) == y && min(x, y) == x && clamp(x, -y, y) == -y && clamp(-x, -y, y) == y);
    EXPECT(fmax3(x, -x, y) == -x && fmin3(y, -x, x) == x && fmedian3(x, -x, y) == y);
    EXPECT(max3(-x, x, y) == -x && min3(y, x, -x) == x && median3(y, x, -x) == y && median3(-x, y, x) == y);
    EXPECT(saturate(x) == T(0) && saturate(y) == y && saturate(-x) == T(1));
    EXPECT(sign(x) == T(-1) && sign(y) == T(1) && sign(nan) == T(0) && signbit(sign(V(T(-0.0f)))));
    EXPECT(mix(x, T(1.5f), y) == T(0.5f) && step(y, x) == T(0) && step(y, y) == T(1));
    EXPECT(smoothstep(T(0), T(1), y) == T(0.84375f) && smoothstep(T(0), T(1), x) == T(0));
    EXPECT(isnan(nan) && !isnan(infinity) && isinf(-infinity) && !isinf(nan) && isfinite(x) && !isfinite(nan));
    EXPECT(isnormal(x) && !isnormal(nextafter(V(T(0)), y)) && nextafter(y, infinity) > y && !signbit(y));
    EXPECT(isordered(x, y) && !isordered(x, nan) && isunordered(nan, y) && !isunordered(x, y));
    EXPECT(nan != nan && !(nan == nan) && !(nan < x) && !(nan >= x));
    EXPECT(ldexp(x, Exponent(3)) == T(-20) && ldexp(x, Exponent(-2)) == T(-0.625f) && ilogb(x) == Exponent(1));
    Exponent exponent;
    EXPECT(frexp(x, exponent) == T(-0.625f));
    EXPECT(exponent == Exponent(2));
    EXPECT(modf(x, whole) == T(-0.5f));
    EXPECT(whole == T(-2));
}

kernel void math(HARNESS) {
    approximate(PASS, 1e-5f);
    approximate(PASS, float3(1e-5f));
    approximate(PASS, 2e-3h);
    approximate(PASS, half4(2e-3h));
    exact<float, int>(PASS);
    exact<float2, int2>(PASS);
    exact<half, int>(PASS);
    exact<half3, int3>(PASS);

    EXPECT(as_type<uint>(fract(V(-1e-20f))) == 0x3f7fffff && as_type<ushort>(fract(V(-1e-5h))) == 0x3bff);
    EXPECT(as_type<uint>(nextafter(V(1.0f), 2.0f)) == 0x3f800001 && round(V(0.49999997f)) == 0);
    EXPECT(fma(V(4097.0f), 4097.0f, -16785408.0f) == 1);
    EXPECT(fast::sqrt(V(9.0f)) == 3 && precise::sqrt(V(9.0h)) == 3 && fast::max(V(1.0f), 2.0f) == 2);

    // Mixed arguments meet in their common type.
    EXPECT(max(V(-0.5f), 0) == 0 && min(V(0xffffffffu), 3) == 3 && sqrt(V(16)) == 4 && pow(V(1.5f), 2) == 2.25f);
    EXPECT(sizeof(max(1.0h, 0)) == 2 && sizeof(clamp(1.0h, 0.0f, 1.0f)) == 4 && sizeof(sqrt(bfloat(1))) == 4);
    EXPECT(clamp(V(float3(-1, 0.5f, 2)), 0, 1) == float3(0, 0.5f, 1));
    EXPECT(select(V(int3(1, 2, 3)), int3(4, 5, 6), bool3(true, false, true)) == int3(4, 2, 6));
    EXPECT(select(V(float2(1, 2)), 7, V(true)) == float2(7) && select(V(1), 2, false) == 1);
    EXPECT(any(V(bool3(false, true, false))) && !any(V(bool2(false))) && !all(V(bool4(1, 1, 0, 1))) && any(V(true)));
}
