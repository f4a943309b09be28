// Samplers, levels of detail, offsets, gathers, comparisons and cubes.
// run: --local 1 --bind plane=image:r32f:4x2/3:f32:0,1,2,3,10,11,12,13,100,200,1000 --bind given=sampler:nearest,repeat
// run: --bind layers=image:rg32f:1x1x2:f32:1,2,3,4 --bind volume=image:r32f:1x1x2:f32:2,4 --bind line=image:r32f:2:f32:0,8
// run: --bind depth=image:r32f:2x2:f32:0.25,0.5,0.75,1
// run: --bind cube=image:r32f:2x2x6/2:f32:0,1,2,3,10,11,12,13,20,21,22,23,30,31,32,33,40,41,42,43,50,51,52,53,-1,-2,-3,-4,-5,-6
// agx refuses: image

#include "expect.h"

constexpr sampler nearest;
constexpr sampler smooth(filter::linear, mip_filter::linear);

void samplers(CONTEXT, texture2d<float> plane, sampler given) {
    float2 past = V(float2(1.375, 0.25));
    EXPECT(plane.sample(nearest, past).x == 3 && plane.sample(given, past).x == 1);
    EXPECT(plane.sample(sampler(s_address::mirrored_repeat), past).x == 2);
    EXPECT(plane.sample(sampler(address::clamp_to_border, border_color::opaque_white), past).x == 1);
    EXPECT(plane.sample(sampler(address::clamp_to_zero, border_color::opaque_white), past).x == 0);
    EXPECT(plane.sample(sampler(coord::pixel, mag_filter::linear), V(float2(2, 1))).x == 6.5);
}

void levels(CONTEXT, texture2d<float> plane) {
    float2 at = V(float2(0.25, 0.25));
    EXPECT(plane.sample(smooth, at, level(1)).x == 100 && plane.sample(smooth, at, bias(1.5)).x == 550);
    EXPECT(plane.sample(nearest, at, level(1)).x == 1 && plane.sample(smooth, at, bias(0), min_lod_clamp(2)).x == 1000);
    EXPECT(plane.sample(sampler(mip_filter::nearest, lod_clamp(0, 1)), at, level(2)).x == 100);
    gradient2d two_texels(float2(0.5, 0), float2(0, 0.5));
    EXPECT_NEAR(plane.sample(smooth, at, two_texels).x, 100.0f);
    // An offset counts the texels of each level.
    EXPECT(plane.sample(smooth, at, int2(2, 1)).x == 12.5 && plane.sample(smooth, at, level(0.5), int2(1, 0)).x == 100.75);
    EXPECT_NEAR(plane.sample(smooth, at, two_texels, int2(1, 0)).x, 200.0f);
    EXPECT(plane.sample(sampler(mip_filter::nearest, lod_clamp(0, 1)), at, level(2), int2(1, 0)).x == 200);
}

void comparisons(CONTEXT, depth2d<float> depth) {
    float2 middle = V(float2(0.5));
    EXPECT(depth.sample(smooth, middle) == 0.625 && all(depth.gather(nearest, middle) == float4(0.75, 1, 0.5, 0.25)));
    EXPECT(depth.gather_compare(sampler(compare_func::less), middle, 0.5) == float4(1, 1, 0, 0));
    EXPECT(depth.gather_compare(sampler(compare_func::greater_equal), middle, 0.5) == float4(0, 0, 1, 1));
    EXPECT(depth.gather_compare(sampler(compare_func::not_equal), middle, 0.5) == float4(1, 1, 0, 1));
    EXPECT(depth.sample_compare(sampler(filter::linear, compare_func::less_equal), float2(0.375, 0.5), 0.5) == 0.625);
    EXPECT(depth.sample_compare(sampler(compare_func::equal), float2(0.25), 0.5, level(0), int2(1, 0)) == 1);
}

void cubes(CONTEXT, texturecube<float> cube) {
    // The texel at the top right of each face.
    float3 corners[] = {{2, 1, -1}, {-2, 1, 1}, {1, 2, -1}, {1, -2, 1}, {1, 1, 2}, {-1, 1, -2}};
    for (int face = 0; face < 6; face++) EXPECT(cube.sample(nearest, corners[face]).x == 10 * face + 1);
    EXPECT(cube.sample(smooth, V(float3(0, 0, 5))).x == 41.5 && cube.sample(smooth, float3(0, -1, 0), level(1)).x == -4);
    EXPECT(cube.gather(nearest, V(float3(1, 0, 0))) == float4(2, 3, 1, 0));
    // On the edges from +z to +x, and from +y to -z.
    EXPECT(cube.sample(smooth, V(float3(1, 0.5, 1))).x == 20.5 && cube.sample(smooth, float3(0.5, 1, -1)).x == 35.5);
    EXPECT_NEAR(cube.sample(smooth, V(float3(0, 0, 1)), gradientcube(float3(2, 0, 0), float3(0))).x, -5.0f);
}

kernel void sampling(HARNESS, texture2d<float> plane, sampler given, texture2d_array<half> layers, texture3d<float> volume,
                     texture1d<float> line, depth2d<float> depth, texturecube<float> cube) {
    samplers(PASS, plane, given);
    levels(PASS, plane);
    comparisons(PASS, depth);
    cubes(PASS, cube);
    EXPECT(line.sample(smooth, V(0.375f)).x == 2 && layers.sample(smooth, float2(0.5), V(1)).y == 4);
    EXPECT(volume.sample(smooth, V(float3(0.5))).x == 3 && volume.sample(nearest, float3(0.25), int3(0, 0, 1)).x == 4);
    EXPECT(plane.gather(given, V(float2(0.75, 0.5)), int2(1, 0)) == float4(13, 10, 0, 3));
    EXPECT(layers.gather(nearest, float2(0.5), V(1), 0, component::y) == 4);
}
