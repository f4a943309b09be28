#version 460
#extension GL_GOOGLE_include_directive : require
#include "expect.glsl"
layout(local_size_x = 3) in;

void test() {
    EXPECT(roundEven(V(vec4(0.5, 1.5, -2.5, 2.6))) == vec4(0, 2, -2, 3) && trunc(V(-1.7)) == -1.0);
    EXPECT(floor(V(-1.25)) == -2.0 && ceil(V(1.25hf)) == 2.0hf && fract(V(-1.25)) == 0.75);
    EXPECT(mod(V(vec2(-5.5, 5.5)), V(vec2(2, -2))) == vec2(0.5, -0.5) && sign(V(-3.0)) == -1.0);
    EXPECT(step(1.0, V(vec2(0.5, 1))) == vec2(0, 1) && smoothstep(V(0.0), V(4.0), V(1.0)) == 0.15625);
    EXPECT(mix(V(2.0), V(10.0), V(0.25)) == 4.0 && fma(V(2.0), V(3.0), V(4.0)) == 10.0);
    EXPECT(V(2048.0hf) + V(1.0hf) == 2048.0hf && V(2048.0hf) + V(3.0hf) == 2052.0hf);
    EXPECT(isinf(V(1.0) / float(zero)) && isnan(uintBitsToFloat(0x7fc00000u + zero)) && !isnan(V(1.0hf)));
    EXPECT(int(V(-2.9)) == -2 && uint(V(3e9)) == 3000000000u && int64_t(V(-1e10)) == -10000000000l);
    EXPECT(float(V(0xffffffffu)) == 4294967296.0 && float(V(int8_t(-3))) == -3.0 && float16_t(V(2049)) == 2048.0hf);

    float whole;
    ivec2 exponents;
    EXPECT(modf(V(-2.75), whole) == -0.75 && whole == -2.0);
    EXPECT(frexp(V(vec2(12, -0.1875)), exponents) == vec2(0.75, -0.75) && exponents == ivec2(4, -2));
    EXPECT(ldexp(V(vec2(3, 1)), V(ivec2(4, -126))) == vec2(48, 1.17549435e-38));

    EXPECT_NEAR(vec4(sin(V(1.0)), cos(V(1.0)), tan(V(1.0)), radians(V(90.0))), vec4(0.84147, 0.54030, 1.55741, 1.57080));
    EXPECT_NEAR(vec3(asin(V(0.5)), acos(V(0.5)), atan(V(-1.0), V(-1.0))), vec3(0.52360, 1.04720, -2.35619));
    EXPECT_NEAR(vec3(sinh(V(1.0)), cosh(V(1.0)), tanh(V(1.0))), vec3(1.17520, 1.54308, 0.76159));
    EXPECT_NEAR(vec3(asinh(V(1.0)), acosh(V(2.0)), atanh(V(0.5))), vec3(0.88137, 1.31696, 0.54931));
    EXPECT_NEAR(vec4(exp(V(1.0)), log(V(2.0)), exp2(V(0.5)), log2(V(10.0))), vec4(2.71828, 0.69315, 1.41421, 3.32193));
    EXPECT_NEAR(vec3(pow(V(2.0), V(1.5)), inversesqrt(V(4.0)), sqrt(V(2.0))), vec3(2.82843, 0.5, 1.41421));

    EXPECT(length(V(vec2(3, 4))) == 5.0 && length(V(-2.0)) == 2.0 && dot(V(vec3(1, 2, 3)), vec3(4, 5, 6)) == 32.0);
    EXPECT(cross(V(vec3(1, 2, 3)), vec3(4, 5, 6)) == vec3(-3, 6, -3));
    EXPECT(reflect(V(vec2(1, -1)), vec2(0, 1)) == vec2(1, 1) && faceforward(V(2.0), V(1.0), V(1.0)) == -2.0);
    EXPECT_NEAR(refract(V(vec2(0.6, -0.8)), vec2(0, 1), V(0.5)), vec2(0.3, -0.95394));
    EXPECT(refract(V(vec2(0.8, -0.6)), vec2(0, 1), V(2.0)) == vec2(0));
    EXPECT_NEAR(normalize(V(vec2(3, 4))), vec2(0.6, 0.8));

    EXPECT(packUnorm4x8(V(vec4(0, 1, 2, 0.2))) == 0x33ffff00u && packSnorm2x16(V(vec2(-2, 1))) == 0x7fff8001u);
    EXPECT(unpackSnorm4x8(V(0x7f008180u)) == vec4(-1, -1, 0, 1) && unpackUnorm2x16(V(0xffff0000u)) == vec2(0, 1));
    EXPECT(packHalf2x16(V(vec2(1, -2))) == 0xc0003c00u && unpackHalf2x16(V(0x38004200u)) == vec2(3, 0.5));
}
