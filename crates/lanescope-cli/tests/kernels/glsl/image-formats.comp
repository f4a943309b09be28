#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_image_load_formatted : require
#include "expect.glsl"
layout(local_size_x = 1) in;
// agx refuses: images and samplers are not supported
// run: --bind 0=image:rgba8:2x1:u8:0,51,102,255,1,2,3,4 --bind 1=image:rg16_snorm:1x1:i16:-32768,32767
// run: --bind 2=image:r11f_g11f_b10f:1x1:u32:0x802003c0 --bind 3=image:rgba8i:1x1:i8:-128,-1,1,127
// run: --bind 4=image:rgb10_a2ui:1x1:u32:0xc0300801 --bind 5=image:bgra8_srgb:1x1:u8:255,188,0,51
// run: --bind 6[0]=image:r16f:1x1:f16:0.5 --bind 6[1]=image:rgba32f:1x1:f32:1,2,3,4 --bind 7=image:r32ui:2x2x2
// run: --bind 8=f32:1,2,3,4 --bind 9=u16:7,8,9 --bind 10=image:r32i:2x1x2/4:iota:i32:16

layout(binding = 0, rgba8) uniform image2D bytes;
layout(binding = 1, rg16_snorm) uniform image2D signedFractions;
layout(binding = 2, r11f_g11f_b10f) uniform image2D smallFloats;
layout(binding = 3, rgba8i) uniform iimage2D signedBytes;
layout(binding = 4, rgb10_a2ui) uniform uimage2D tens;
layout(binding = 5) uniform image2D curved;
layout(binding = 6) uniform image2D unformatted[2];
layout(binding = 7, r32ui) uniform uimage3D counters;
layout(binding = 8, rg32f) uniform imageBuffer pairs;
layout(binding = 9) uniform usamplerBuffer shorts;
layout(binding = 10, r32i) uniform iimage2DMSArray samples;

void test() {
    ivec2 origin = ivec2(zero);
    EXPECT(imageLoad(bytes, origin) == vec4(0, 0.2, 0.4, 1) && imageSize(bytes) == ivec2(2, 1));
    imageStore(bytes, ivec2(1, 0), vec4(-1, 2, 0.499, V(0.0) / 0.0));
    EXPECT(imageLoad(bytes, ivec2(1, 0)) == vec4(0, 1, 127.0 / 255.0, 0));

    EXPECT(imageLoad(signedFractions, origin) == vec4(-1, 1, 0, 1));
    imageStore(signedFractions, origin, vec4(-0.25, 7, 0, 0));
    EXPECT_NEAR(imageLoad(signedFractions, origin), vec4(-0.25, 1, 0, 1));

    EXPECT(imageLoad(smallFloats, origin) == vec4(1, 2, 2, 1));
    imageStore(smallFloats, origin, vec4(-3, 1e9, 1.53, 0));
    EXPECT(imageLoad(smallFloats, origin) == vec4(0, 65024, 1.5, 1));

    EXPECT(imageLoad(signedBytes, origin) == ivec4(-128, -1, 1, 127));
    imageStore(signedBytes, origin, ivec4(-300, -5, 5, 300));
    EXPECT(imageLoad(signedBytes, origin) == ivec4(-128, -5, 5, 127));

    EXPECT(imageLoad(tens, origin) == uvec4(1, 2, 3, 3));
    imageStore(tens, origin, uvec4(1023, 0, 5000, 1));
    EXPECT(imageLoad(tens, origin) == uvec4(1023, 0, 1023, 1));

    EXPECT_NEAR(imageLoad(curved, origin), vec4(0, 0.50289, 1, 0.2));
    imageStore(curved, origin, vec4(0.21586, 0.001, 0, 1));
    EXPECT_NEAR(imageLoad(curved, origin), vec4(0.21586, 0.00091, 0, 1));

    EXPECT(imageLoad(unformatted[zero], origin) == vec4(0.5, 0, 0, 1));
    EXPECT(imageLoad(unformatted[zero + 1], origin) == vec4(1, 2, 3, 4));
    imageStore(unformatted[zero], origin, vec4(0.25));
    EXPECT(imageLoad(unformatted[0], origin).x == 0.25);

    imageAtomicAdd(counters, ivec3(1, 0, 1), 5);
    EXPECT(imageAtomicCompSwap(counters, ivec3(1, 0, 1), 5, 9) == 5 && imageLoad(counters, ivec3(1, 0, 1)).x == 9);
    EXPECT(imageLoad(counters, ivec3(1, 1, 0)).x == 0 && imageSize(counters) == ivec3(2));

    EXPECT(imageSize(pairs) == 2 && imageLoad(pairs, 1) == vec4(3, 4, 0, 1));
    EXPECT(textureSize(shorts) == 3 && texelFetch(shorts, 2) == uvec4(9, 0, 0, 1));

    EXPECT(imageSamples(samples) == 4 && imageSize(samples) == ivec3(2, 1, 2));
    EXPECT(imageAtomicAdd(samples, ivec3(1, 0, 1), 2, 100) == 11 && imageLoad(samples, ivec3(1, 0, 1), 2).x == 111);
}
