#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
#include "expect.glsl"
layout(local_size_x = 5) in;
// agx refuses: images and samplers are not supported
// run: --bind 0=image:r32f:4x2/3:f32:0,1,2,3,10,11,12,13 --bind 1=image:r32f:4:f32:1,2,3,4
// run: --bind 3[0]=sampler:nearest --bind 3[1]=sampler:nearest,repeat --bind 3[2]=sampler:nearest,mirror
// run: --bind 3[3]=sampler:nearest,border,border=white --bind 3[4]=sampler:nearest,mirror-clamp
// run: --bind 4=sampler:lod=0..1 --bind 5=sampler:unnormalized
// run: --bind 6=image:r32f:2x2x2:iota:f32:8 --bind 7=image:r32f:2x1x3:iota:f32:6
// run: --bind 8=image:r32f:2x2x6:iota:f32:24 --bind 9=image:r8ui:2x1:u8:10,20
// run: --bind 10=image:r32f:2x1:f32:0.25,0.75 --bind 10=sampler:compare=greater

layout(binding = 0) uniform texture2D ramp;
layout(binding = 1) uniform texture1D line;
layout(binding = 2) uniform sampler plain;
layout(binding = 3) uniform sampler modes[5];
layout(binding = 4) uniform sampler limited;
layout(binding = 5) uniform sampler inTexels;
layout(binding = 6) uniform sampler3D volume;
layout(binding = 7) uniform sampler2DArray layers;
layout(binding = 8) uniform samplerCube cube;
layout(binding = 9) uniform usampler2D whole;
layout(binding = 10) uniform sampler2DShadow depths;

float at(texture2D image, sampler how, vec2 where, float level) {
    return textureLod(sampler2D(image, how), where, level).x;
}

float onLine(sampler all[5], float texel) {
    return textureLod(sampler1D(line, all[me]), (texel + 0.5) / 4.0, 0).x;
}

#define RAMP sampler2D(ramp, plain)

void test() {
    EXPECT(at(ramp, plain, vec2(0.375, 0.25), V(0.0)) == 1.0 && at(ramp, plain, vec2(0.5), 0.0) == 6.5);
    EXPECT(at(ramp, plain, vec2(-3, 7), 0.0) == 10.0 && at(ramp, inTexels, vec2(2, 0.5), 0.0) == 1.5);
    EXPECT(onLine(modes, -2) == float[](1, 3, 2, 1, 2)[me] && onLine(modes, 5) == float[](4, 2, 3, 1, 4)[me]);
    EXPECT(onLine(modes, -5) == float[](1, 4, 4, 1, 4)[me] && onLine(modes, 2) == 3.0);

    EXPECT(textureQueryLevels(ramp) == 3 && textureSize(ramp, int(me) % 3) == ivec2[](ivec2(4, 2), ivec2(2, 1), ivec2(1))[me % 3]);
    EXPECT(texelFetch(ramp, ivec2(1, 0), 1).x == 7.5 && texelFetchOffset(ramp, ivec2(1, 0), 0, ivec2(2, 1)).x == 13.0);
    vec2 corner = vec2(0.125, 0.25);
    EXPECT(at(ramp, plain, corner, 1.0) == 5.5 && at(ramp, plain, corner, V(0.5)) == 2.75 && at(ramp, plain, corner, 9.0) == 6.5);
    EXPECT(at(ramp, modes[0], corner, 0.5) == 0.0 && at(ramp, modes[0], corner, 0.6) == 5.5 && at(ramp, limited, corner, 2.0) == 5.5);
    EXPECT(textureGrad(RAMP, corner, vec2(0.5, 0), vec2(0, 0.5)).x == 5.5);
    EXPECT(textureLodOffset(RAMP, corner, 0, ivec2(2, 1)).x == 12.0 && textureProjLod(RAMP, vec3(0.75, 0.5, 2), 0).x == 1.0);

    EXPECT(textureGather(RAMP, vec2(0.5)) == vec4(11, 12, 2, 1) && textureGather(RAMP, vec2(0.5), 3) == vec4(1));
    EXPECT(textureGatherOffset(RAMP, vec2(0.5), ivec2(zero + 1, 0)) == vec4(12, 13, 3, 2));
    EXPECT(textureGatherOffsets(RAMP, vec2(0.5), ivec2[](ivec2(0), ivec2(2, 0), ivec2(-1, 1), ivec2(1))) == vec4(1, 3, 10, 12));

    EXPECT(textureLod(volume, vec3(0.5), 0).x == 3.5 && textureLod(volume, vec3(0.25, 0.75, 0.5), 0).x == 4.0);
    EXPECT(textureLod(layers, vec3(0.5, 0.5, 1.4), 0).x == 2.5 && textureLod(layers, vec3(0, 0, 8), 0).x == 4.0);
    EXPECT(textureLod(whole, vec2(0.6, 0.5), 0) == uvec4(20, 0, 0, 1));
    EXPECT(textureLod(depths, vec3(0.375, 0.5, 0.5), 0) == 0.75 && textureGather(depths, vec2(0.5), 0.5) == vec4(1, 0, 0, 1));

    EXPECT(textureLod(cube, vec3(-2, 0, 0), 0).x == 5.5 && textureLod(cube, vec3(0.5, 1, -0.5), 0).x == 9.0);
    EXPECT(textureLod(cube, vec3(0.5, -0.5, -1), 0).x == 22.0 && textureSize(cube, 0) == ivec2(2));
    EXPECT(textureLod(cube, vec3(1, 0.5, 1), 0).x == (0.0 + 17.0) / 2.0);
    EXPECT_NEAR(textureLod(cube, vec3(1), 0).x, (0.0 + 11.0 + 17.0) / 3.0);
}
