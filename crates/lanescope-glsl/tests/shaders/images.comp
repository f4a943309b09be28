#version 460
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_EXT_shader_image_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_float : require
// Every dimension of image and texture, and every way to read and write them.
layout(binding = 0) buffer Data { vec4 v; ivec4 iv; uvec4 uv; float f; int i; };
layout(binding = 1) uniform sampler1D line;
layout(binding = 2) uniform sampler2D plane;
layout(binding = 3) uniform isampler3D volume;
layout(binding = 4) uniform usamplerCubeArray cubes;
layout(binding = 5) uniform sampler2DRect rectangle;
layout(binding = 6) uniform samplerBuffer rows[2];
layout(binding = 7) uniform sampler2DMSArray samples;
layout(binding = 8) uniform sampler1DShadow line_shadow;
layout(binding = 9) uniform sampler2DShadow shadow;
layout(binding = 10) uniform samplerCubeArrayShadow cube_shadows;
layout(binding = 11) uniform texture2D bare;
layout(binding = 12) uniform sampler state;
layout(binding = 13) uniform samplerShadow comparing;
layout(binding = 14) uniform textureBuffer bare_row;
layout(binding = 15, r32i) coherent uniform iimage1DArray counters;
layout(binding = 16, rg16f) restrict readonly uniform image2DRect halves;
layout(binding = 17, r32ui) volatile uniform uimage2DMSArray sampled_counters;
layout(binding = 18) uniform imageCubeArray unformatted;
layout(binding = 19, r32f) uniform imageBuffer sums[2];
layout(binding = 20, r64ui) uniform u64image3D longs;
layout(binding = 21) uniform texture2D depths;

void main() {
    const ivec2 NEXT = ivec2(1, 0);
    vec2 at = v.xy;
    v = texture(line, f) + textureProj(line, v) + textureProj(line, at) + textureProjLod(plane, v, f) + textureProj(plane, v.xyz);
    v = textureOffset(plane, at, NEXT) + textureLodOffset(plane, at, f, NEXT) + textureGradOffset(plane, at, at, v.zw, NEXT);
    v = textureProjGradOffset(plane, v, at, at, NEXT) + textureProjOffset(plane, v, NEXT) + textureProjLodOffset(plane, v, f, NEXT);
    iv = textureProjGrad(volume, v, v.xyz, v.zyx) + texelFetchOffset(volume, iv.xyz, i, ivec3(1));
    uv = textureLod(cubes, v, f) + textureGather(cubes, v, 2);
    f = texture(line_shadow, v.xyz) + textureProj(shadow, v) + textureLodOffset(shadow, v.xyz, f, NEXT) + texture(cube_shadows, v, f);
    f = textureProjLod(line_shadow, v, f) + textureGrad(shadow, v.xyz, at, at);
    v = texelFetch(line, i, i) + texelFetch(rectangle, iv.xy) + texelFetch(rows[i], i) + texelFetch(samples, iv.xyz, i);
    v = texelFetchOffset(rectangle, iv.xy, NEXT) + texelFetch(bare, iv.xy, 0) + texelFetch(samplerBuffer(bare_row, state), i);
    v = textureGather(plane, at) + textureGatherOffset(plane, at, iv.xy, 1) + textureGatherOffset(shadow, at, f, NEXT);
    v = textureGatherOffsets(plane, at, ivec2[](NEXT, NEXT, -NEXT, NEXT), 3) + textureGather(cube_shadows, v, f);
    v = textureLod(sampler2D(bare, state), f > 0.0 ? at * 2.0 : at, 0.0) + texelFetch(sampler2D(bare, state), iv.xy, i > 0 ? i + 1 : 0);
    f = textureLod(sampler2DShadow(bare, comparing), v.xyz, 0.0) + texture(sampler2DShadow(depths, comparing), v.xyz);
    iv.xyz = textureSize(cubes, i) + textureSize(samples) + textureSize(line, 0) + textureSize(rows[0]) + imageSize(unformatted);
    i = textureQueryLevels(plane) + textureSamples(samples) + imageSamples(sampled_counters) + textureSize(bare, 0).x;

    imageStore(counters, iv.xy, imageLoad(counters, iv.zw));
    imageStore(sampled_counters, iv.xyz, i, imageLoad(sampled_counters, iv.xyz, 1));
    imageStore(unformatted, iv.xyz, imageLoad(unformatted, iv.xyz) + imageLoad(halves, iv.xy));
    imageStore(longs, iv.xyz, imageLoad(longs, iv.xyz) + imageAtomicMax(longs, iv.xyz, 1ul));
    i = imageAtomicMin(counters, iv.xy, i) + imageAtomicCompSwap(counters, iv.xy, 1, 2) + imageAtomicAnd(counters, iv.xy, 1);
    uv.x = imageAtomicOr(sampled_counters, iv.xyz, i, 1u) + imageAtomicXor(sampled_counters, iv.xyz, 0, 1u);
    f = imageAtomicAdd(sums[i], i, f) + imageAtomicExchange(sums[0], i, f);
}
