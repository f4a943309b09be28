// run: --local 2
#include "expect.h"

kernel void packing(HARNESS) {
    float4 wanted;
    EXPECT(pack_float_to_unorm4x8(V(float4(0.3125f, -0.625f, 0.0009765625f, 0.75f))) == 0xbf000050);
    EXPECT(pack_half_to_unorm4x8(V(half4(1.5f, 0.125f, -2.0f, 0.375f))) == 0x600020ff);
    wanted.xyzw = float4(0.89019608f, 0.019607843f, 0.50196078f, 0.61176471f);
    EXPECT_NEAR(unpack_unorm4x8_to_float(V(0x9c8005e3)), wanted.xyzw);
    EXPECT(unpack_unorm4x8_to_half(V(0x9c8005e3)) == half4(wanted.xyzw));

    EXPECT(pack_float_to_snorm4x8(V(float4(0.3125f, -0.625f, 0.0009765625f, 0.75f))) == 0x5f00b128);
    EXPECT(pack_half_to_snorm4x8(V(half4(1.5f, 0.125f, -2.0f, 0.375f))) == 0x3081107f);
    wanted.xyzw = float4(-0.22834646f, 0.039370079f, -1.0f, -0.78740157f);
    EXPECT_NEAR(unpack_snorm4x8_to_float(V(0x9c8005e3)), wanted.xyzw);
    EXPECT(unpack_snorm4x8_to_half(V(0x9c8005e3)) == half4(wanted.xyzw));

    EXPECT(pack_float_to_srgb_unorm4x8(V(float4(0.3125f, -0.625f, 0.0009765625f, 0.75f))) == 0xbf030098);
    EXPECT(pack_half_to_srgb_unorm4x8(V(half4(1.5f, 0.125f, -2.0f, 0.375f))) == 0x600063ff);
    wanted.xyzw = float4(0.76815115f, 0.0015176349f, 0.2158605f, 0.61176471f);
    EXPECT_NEAR(unpack_unorm4x8_srgb_to_float(V(0x9c8005e3)), wanted.xyzw);
    EXPECT(unpack_unorm4x8_srgb_to_half(V(0x9c8005e3)) == half4(wanted.xyzw));

    EXPECT(pack_float_to_unorm2x16(V(float2(0.3125f, -0.625f))) == 0x5000);
    EXPECT(pack_half_to_unorm2x16(V(half2(1.5f, 0.125f))) == 0x2000ffff);
    wanted.xy = float2(0.022995346f, 0.61133745f);
    EXPECT_NEAR(unpack_unorm2x16_to_float(V(0x9c8005e3)), wanted.xy);
    EXPECT(unpack_unorm2x16_to_half(V(0x9c8005e3)) == half2(wanted.xy));

    EXPECT(pack_float_to_snorm2x16(V(float2(0.3125f, -0.625f))) == 0xb0012800);
    EXPECT(pack_half_to_snorm2x16(V(half2(1.5f, 0.125f))) == 0x10007fff);
    wanted.xy = float2(0.045991394f, -0.77736747f);
    EXPECT_NEAR(unpack_snorm2x16_to_float(V(0x9c8005e3)), wanted.xy);
    EXPECT(unpack_snorm2x16_to_half(V(0x9c8005e3)) == half2(wanted.xy));

    EXPECT(pack_float_to_unorm10a2(V(float4(0.3125f, -0.625f, 0.0009765625f, 0.75f))) == 0x80100140);
    EXPECT(pack_half_to_unorm10a2(V(half4(1.5f, 0.125f, -2.0f, 0.375f))) == 0x400203ff);
    wanted.xyzw = float4(0.47214076f, 0.00097751711f, 0.4457478f, 0.66666667f);
    EXPECT_NEAR(unpack_unorm10a2_to_float(V(0x9c8005e3)), wanted.xyzw);
    EXPECT(unpack_unorm10a2_to_half(V(0x9c8005e3)) == half4(wanted.xyzw));

    EXPECT(pack_float_to_snorm10a2(V(float4(0.3125f, -0.625f, 0.0009765625f, 0.75f))) == 0x400b04a0);
    EXPECT(pack_half_to_snorm10a2(V(half4(1.5f, 0.125f, -2.0f, 0.375f))) == 0x201101ff);
    wanted.xyzw = float4(0.94520548f, 0.0019569472f, 0.89236791f, -1.0f);
    EXPECT_NEAR(unpack_snorm10a2_to_float(V(0x9c8005e3)), wanted.xyzw);
    EXPECT(unpack_snorm10a2_to_half(V(0x9c8005e3)) == half4(wanted.xyzw));

    EXPECT(pack_float_to_unorm565(V(float3(0.3125f, -0.625f, 0.0009765625f))) == 0xa);
    EXPECT(pack_half_to_unorm565(V(half3(1.5f, 0.125f, -2.0f))) == 0x11f);
    wanted.xyz = float3(0.096774194f, 0.74603175f, 0.0f);
    EXPECT_NEAR(unpack_unorm565_to_float(V(0x5e3)), wanted.xyz);
    EXPECT(unpack_unorm565_to_half(V(0x5e3)) == half3(wanted.xyz));

    EXPECT(pack_float_to_snorm2x16(V(float2(NAN, -INFINITY))) == 0x80010000);
    EXPECT(unpack_unorm4x8_srgb_to_float(V(0xff00ff00)) == float4(0, 1, 0, 1));
    EXPECT(sizeof(pack_float_to_unorm565(float3(0))) == 2);
}
