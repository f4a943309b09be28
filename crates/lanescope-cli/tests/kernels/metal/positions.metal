// run: --local 5,3,2 --groups 2,3,1 --bind 4=u32:7 --bind second=local:120 --bind first=local:4
#include "expect.h"

kernel void positions(HARNESS, constant uint &far [[buffer(4)]], threadgroup uint *second [[threadgroup(3)]],
                      threadgroup uint &first [[threadgroup(1)]], uint3 in_grid [[thread_position_in_grid]],
                      ushort3 in_group [[thread_position_in_threadgroup]], uint2 group [[threadgroup_position_in_grid]],
                      uint3 grid_size [[threads_per_grid]], ushort2 group_size [[threads_per_threadgroup]],
                      uint groups [[threadgroups_per_grid]], uint2 origin [[grid_origin]],
                      ushort lane [[thread_index_in_simdgroup]], uint simd [[simdgroup_index_in_threadgroup]],
                      uint simds [[simdgroups_per_threadgroup]], uint width [[threads_per_simdgroup]],
                      uint corner [[thread_index_in_quadgroup]], ushort quad [[quadgroup_index_in_threadgroup]],
                      uint quads [[quadgroups_per_threadgroup]]) {
    EXPECT(me == in_group.x + 5 * in_group.y + 15 * in_group.z);
    EXPECT(in_grid == uint3(group * uint2(5, 3), 0) + uint3(in_group));
    EXPECT(grid_size == uint3(10, 9, 2));
    EXPECT(group_size == ushort2(5, 3) && groups == 2 && origin == uint2(0));
    EXPECT(popcount(width) == 1 && lane == me % width && simd == me / width && simds == (30 + width - 1) / width);
    EXPECT(corner == me % 4 && quad == me / 4 && quads == 8);
    second[me] = me;
    if (me == 29) first = far;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    EXPECT(second[29 - me] == 29 - me && first == 7);
}
