#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_NV_shader_subgroup_partitioned : require
#include "expect.glsl"
layout(local_size_x = 4) in;

void test() {
    uvec4 odd = subgroupPartitionNV(uvec2(me % 2, 7));
    EXPECT(odd == uvec4(me % 2 == 0 ? 5 : 10, 0, 0, 0));
    EXPECT(subgroupPartitionedAddNV(me, odd) == (me % 2 == 0 ? 2 : 4));
    EXPECT(subgroupPartitionedInclusiveMulNV(float(me + 2), odd) == float[](2, 3, 8, 15)[me]);
    EXPECT(subgroupPartitionedExclusiveAddNV(me + 1, odd) == uint[](0, 0, 1, 2)[me]);
    EXPECT(subgroupPartitionNV(me < 2 ? 1.0 : V(0.0) / 0.0).x == (me < 2 ? 3 : 1 << me));
}
