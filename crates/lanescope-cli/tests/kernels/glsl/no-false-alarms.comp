#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_EXT_null_initializer : require
#include "expect.glsl"
layout(local_size_x = 64) in;
// run: --groups 3 --bind 0=zeros:192 --bind 1=zeros:3072

layout(binding = 0) buffer Bytes { uint8_t bytes[]; };
layout(binding = 1) buffer Vectors { uvec4 vectors[]; };
shared uint tile[64], sparse[64];
shared uvec4 quads[16];
shared uint cleared = {};

void set_if(bool wanted, inout uint target) {
    if (wanted) target = 5;
}

void fill(out uint target) {
    target = 6;
}

void test() {
    uint global = gl_GlobalInvocationID.x, lane = gl_SubgroupInvocationID;

    // Neighbouring bytes and components belong to different invocations.
    bytes[global] = uint8_t(me);
    vectors[global / 4][global % 4] = me;
    quads[me / 4][me % 4] = me;
    tile[me] = 1;
    if (me % 2 == 0) sparse[me] = me;
    barrier();
    EXPECT(quads[3] == uvec4(12, 13, 14, 15) && sparse[me & ~1] == (me & ~1) && cleared == 0);
    EXPECT(bytes[global] == me && vectors[global / 4][global % 4] == me);

    // A subgroup barrier is enough within a subgroup.
    uint neighbour = tile[me ^ 1];
    subgroupBarrier();
    tile[me] += neighbour;
    barrier();
    for (uint stride = 32; stride > 0; stride /= 2) {
        if (me < stride) tile[me] += tile[me + stride];
        barrier();
    }
    EXPECT(tile[0] == 128);

    // Each of these is read only where it was written.
    uint sometimes, filled, few[8];
    if (me < 5) sometimes = me;
    if (me < 3) EXPECT(sometimes == me);
    fill(filled);
    set_if(me == 1, filled);
    few[me % 8] = filled;
    EXPECT(few[me % 8] == (me == 1 ? 5 : 6));
    uvec3 partly;
    partly.y = me;
    partly.xz = uvec2(1, 2);
    EXPECT(partly == uvec3(1, me, 2));

    // Only the lane that is read has to hold a value.
    uint elected, third;
    if (subgroupElect()) elected = me;
    if (lane == 3) third = me;
    EXPECT(subgroupBroadcastFirst(elected) == me - lane && subgroupShuffle(third, 3) == me - lane + 3);

    uint scan = 1;
    for (uint distance = 1; distance < min(gl_SubgroupSize, 64); distance *= 2) {
        uint earlier = subgroupShuffleUp(scan, distance);
        if (lane >= distance) scan += earlier;
    }
    EXPECT(scan == lane + 1);
}
