#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
#extension GL_EXT_float_e2m1 : require
#include "expect.glsl"
layout(local_size_x = 1) in;
// run: --bind 0=bf16:1.5,-2,0.25,3 --spec 0=2.5

layout(binding = 0) buffer Brains { bf16vec2 brains[]; };
layout(constant_id = 0) const bfloat16_t CHOSEN = bfloat16_t(1);

uint brain(float x) { return uint(bfloat16BitsToUintEXT(bfloat16_t(V(x)))); }
uint e4m3(float x) { return uint(floate4m3BitsToUintEXT(floate4m3_t(V(x)))); }
uint e5m2(float x) { return uint(floate5m2BitsToUintEXT(floate5m2_t(V(x)))); }
float ofE4m3(uint bits) { return float(uintBitsToFloate4m3EXT(uint8_t(bits + zero))); }
float ofE5m2(uint bits) { return float(uintBitsToFloate5m2EXT(uint8_t(bits + zero))); }

void test() {
    EXPECT(vec2(brains[zero]) == vec2(1.5, -2) && int(brains[1].y) == 3 && float(CHOSEN) == 2.5);
    EXPECT(float(dot(brains[0], brains[1])) == -5.625);
    EXPECT(brain(1.0 + 1.0 / 256) == 0x3f80 && brain(1.0 + 3.0 / 256) == 0x3f82 && brain(-1.004) == 0xbf81);
    EXPECT(brain(3.4e38) == 0x7f80 && isnan(float(bfloat16_t(uintBitsToFloat(0x7f800001 + zero)))));
    // By way of the nearest float, this would be a tie.
    EXPECT(int(bfloat16_t(V(0x40400001))) == 0x40800000 && int(bfloat16_t(V(-0x40bfffff))) == -0x40800000);

    EXPECT(e4m3(1.0) == 0x38 && e4m3(-448.0) == 0xfe && e4m3(464.0) == 0x7e && e4m3(465.0) == 0x7f);
    EXPECT(e4m3(1.0 / 512) == 1 && e4m3(1.0 / 1024) == 0 && e4m3(7.6 / 512) == 8 && e4m3(1.1875) == 0x3a);
    EXPECT(ofE4m3(0xfe) == -448.0 && ofE4m3(3) == 3.0 / 512 && isnan(ofE4m3(0x7f)));
    EXPECT(e5m2(57344.0) == 0x7b && e5m2(-61440.0) == 0xfc && e5m2(1.0 / 65536) == 1 && e5m2(1.375) == 0x3e);
    EXPECT(ofE5m2(0x3d) == 1.25 && isinf(ofE5m2(0x7c)) && isnan(ofE5m2(0x7d)));
    floate4m3_t held;
    saturatedConvertEXT(held, V(1e6));
    EXPECT(float(held) == 448.0);

    EXPECT(vec4(unpackFloat4xfe2m1EXT(uint16_t(0xf721 + zero))) == vec4(0.5, 1, 6, -6));
    EXPECT(vec2(bitcastExtractfe2m1EXT(u8vec2(0x30 + zero, 0xd0), 4)) == vec2(1.5, -3));
}
