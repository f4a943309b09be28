#version 460
#extension GL_GOOGLE_include_directive : require
#ifdef CORE_ONLY
#define min3(a, b, c) min(min(a, b), c)
#define max3(a, b, c) max(max(a, b), c)
#define mid3(a, b, c) clamp(a, min(b, c), max(b, c))
#else
#extension GL_AMD_shader_trinary_minmax : require
#endif
#extension GL_EXT_integer_dot_product : require
#include "expect.glsl"
layout(local_size_x = 3) in;

void test() {
    EXPECT(V(-7) / V(2) == -3 && V(7u) / V(2u) == 3u && V(7) % V(4) == 3);
    EXPECT(V(-8) >> V(1) == -4 && V(0x80000000u) >> V(31) == 1u);
    EXPECT(V(int8_t(100)) + V(int8_t(100)) == int8_t(-56));
    EXPECT(V(uint8_t(200)) / V(uint8_t(3)) == uint8_t(66) && V(int8_t(-100)) / V(int8_t(3)) == int8_t(-33));
    EXPECT(V(int16_t(-300)) >> V(2l) == int16_t(-75) && V(1ul) << V(uint8_t(40)) == 0x10000000000ul);
    EXPECT(V(uint16_t(300)) * V(uint16_t(300)) == uint16_t(24464));
    EXPECT(V(int8_t(-1)) < V(int8_t(1)) && V(uint8_t(255)) > V(uint8_t(1)));
    EXPECT(int64_t(V(int8_t(-2))) == -2l && uint64_t(V(uint8_t(254))) == 254ul && int8_t(V(0x1ffl)) == int8_t(-1));
    EXPECT(V(0x100000003l) * V(0x100000005l) == 0x80000000fl);
    EXPECT(abs(V(int16_t(-5))) == int16_t(5) && sign(V(-9l)) == -1l && clamp(V(ivec2(-9, 9)), -2, 3) == ivec2(-2, 3));
    EXPECT(bitCount(V(0xf0f1u)) == 9 && bitfieldReverse(V(6u)) == 0x60000000u);
    EXPECT(findLSB(V(ivec2(0, 40))) == ivec2(-1, 3) && findMSB(V(ivec4(0, -1, -9, 40))) == ivec4(-1, -1, 3, 5));
    EXPECT(bitfieldExtract(V(0xf50), V(4), V(8)) == -11 && bitfieldExtract(V(0xf50u), V(4), V(8)) == 0xf5u);
    EXPECT(bitfieldExtract(V(-5), V(0), V(32)) == -5 && bitfieldExtract(V(-5), V(7), int(zero)) == 0);
    EXPECT(bitfieldInsert(V(uvec2(0xffff, 0)), uvec2(5, 0xff), V(4), V(4)) == uvec2(0xff5f, 0xf0));
    EXPECT(bitfieldInsert(V(1), V(-2), V(0), V(32)) == -2);

    uint carry, high, low;
    EXPECT(uaddCarry(V(0xffffffffu), V(2u), carry) == 1u && carry == 1u);
    EXPECT(usubBorrow(V(1u), V(2u), carry) == 0xffffffffu && carry == 1u);
    umulExtended(V(0xffffffffu), V(3u), high, low);
    EXPECT(high == 2u && low == 0xfffffffdu);
    ivec2 highs, lows;
    imulExtended(V(ivec2(-1, 0x40000000)), V(ivec2(3, 8)), highs, lows);
    EXPECT(highs == ivec2(-1, 2) && lows == ivec2(-3, 0));

    EXPECT(pack32(V(u8vec4(1, 2, 3, 4))) == 0x04030201u && unpack16(V(0x0004000300020001ul)) == u16vec4(1, 2, 3, 4));
    EXPECT(mix(V(ivec2(1, 2)), ivec2(3, 4), bvec2(zero == 0, zero == 1)) == ivec2(3, 2));
    EXPECT(min3(V(3), -4, 5) == -4 && max3(V(1u), ~0u, 2u) == ~0u && mid3(V(vec3(1, 5, 9)), vec3(7), vec3(3)) == vec3(3, 5, 7));

    EXPECT(dotEXT(V(i8vec2(-100, 100)), u8vec2(200, 3)) == -19700 && dotPacked4x8EXT(V(0xff000002u), 0x02000003u) == 516);
    EXPECT(dotPacked4x8AccSatEXT(V(0x000000ff), 0x00000005, -0x7ffffffe) == -0x7fffffff - 1);
    EXPECT(dotAccSatEXT(V(uvec2(2, 3)), uvec2(4, 5), uvec2(1, ~0u)[me % 2]) == (me % 2 == 0 ? 24 : ~0u));
}
