#version 460
#extension GL_GOOGLE_include_directive : require
#include "expect.glsl"
layout(local_size_x_id = 0, local_size_y = 2) in;
// run: --groups 2,1,3 --spec 0=6 --spec 1=-7 --spec 2=0.5 --spec 3=1 --spec 5=0x100000000

layout(constant_id = 1) const int OFFSET = 1;
layout(constant_id = 2) const float SCALE = 2.0;
layout(constant_id = 3) const bool FAST = false;
layout(constant_id = 4) const uint KEPT = 3;
layout(constant_id = 5) const uint64_t WIDE = 1;
const uint LENGTH = gl_WorkGroupSize.x * 2 + KEPT;
const ivec2 DERIVED = ivec2(FAST ? -OFFSET : OFFSET, OFFSET / 2);
shared uint tile[LENGTH];

void test() {
    EXPECT(V(gl_WorkGroupSize) == uvec3(6, 2, 1) && gl_NumWorkGroups == uvec3(2, 1, 3));
    EXPECT(gl_GlobalInvocationID == gl_WorkGroupID * uvec3(6, 2, 1) + uvec3(me % 6, me / 6, 0));
    EXPECT(SCALE == 0.5 && WIDE >> 32 == 1 && V(DERIVED) == ivec2(7, -3) && tile.length() == 15);
    tile[LENGTH - 1 - me] = me;
    barrier();
    EXPECT(tile[zero + 14] == 0 && tile[zero + 3] == 11);
}
