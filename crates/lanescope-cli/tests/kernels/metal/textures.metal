// Reads, writes, sizes and atomics of every kind of texture that runs.
// run: --local 2 --bind line=image:r32f:4:f32:1,2,3,4 --bind lines=image:r32i:2x2:i32:1,2,-3,-4
// run: --bind plane=image:r32f:2x2/2:f32:1,2,3,4,9 --bind layers=image:r8ui:1x2x2:u8:1,2,3,4
// run: --bind volume=image:r32f:1x2x2:f32:1,2,3,4 --bind cubes=image:r8ui:1x1x12:u8:0,1,2,3,4,5,6,7,8,9,10,11
// run: --bind texels=image:r32ui:3:u32:5,6,7 --bind target=image:rgba8:4x2/2 --bind counts=image:r32i:2x2
// run: --bind pair[0]=image:r32f:1x1:f32:10 --bind texture21=image:r32f:1x1:f32:20 --bind set.maps[1]=image:r32f:1x1:f32:30
// agx refuses: image

#include "expect.h"

struct Set {
    texture2d<half> maps[2];
};

kernel void textures(HARNESS, texture1d<float> line, texture1d_array<int> lines, texture2d<float> plane,
                     texture2d_array<ushort> layers, texture3d<half, access::read> volume, texturecube_array<uint> cubes,
                     texture_buffer<uint> texels, texture2d<half, access::read_write> target,
                     texture2d<int, access::read_write> counts, array<depth2d<float>, 2> pair [[texture(20)]],
                     constant Set &set, uint threads [[threads_per_threadgroup]]) {
    EXPECT(line.read(me + 2) == float4(me + 3, 0, 0, 1) && line.get_width() == 2 * threads);
    EXPECT(lines.read(me, 1).x == -3 - int(me) && lines.get_array_size() == 2);
    EXPECT(plane.read(ushort2(me, 1)).x == 3 + me && plane.read(uint2(0), V(1)).x == 9);
    EXPECT(plane.get_width() == 2 && plane.get_height(1) == 1 && plane.get_num_mip_levels() == 2);
    EXPECT(layers.read(uint2(0, me), 1).x == 3 + me && layers.get_array_size() == 2 && layers.get_width() == 1);
    EXPECT(volume.read(uint3(0, 1, me)).x == 2 + 2 * me && volume.get_depth() == 2);
    EXPECT(cubes.read(uint2(0), 4, me).x == 4 + 6 * me && cubes.get_array_size() == 2);
    EXPECT(texels.read(me).x == 5 + me && texels.get_width() == 3);
    EXPECT(pair[me].read(uint2(0)) == 10 + 10 * me && set.maps[V(1)].read(uint2(0)).x == 30);
    array_ref<depth2d<float>> view = pair;
    EXPECT(view.size() == 2 && make_array_ref(&view[1], 1)[0].read(uint2(0)) == 20);
    EXPECT(is_null_texture(texture2d<float>()) && !is_null_texture(plane) && plane.sparse_read(uint2(0)).value().x == 1);

    target.write(half4(1, 0, 2, 0), uint2(me, 0));
    target.write(half4(0, 1, 0, -1), uint2(me, 0), 1);
    target.fence();
    EXPECT(target.read(uint2(me, 0)) == half4(1, 0, 1, 0) && target.read(uint2(me, 0), 1) == half4(0, 1, 0, 0));

    uint2 own(me, 1);
    counts.atomic_fetch_add(uint2(0), 3 + me);
    counts.atomic_store(own, 5);
    EXPECT(counts.atomic_fetch_min(own, -2).x == 5 && counts.atomic_fetch_max(own, 6).x == -2);
    EXPECT(counts.atomic_fetch_xor(own, 3).x == 6 && counts.atomic_exchange(own, 8).x == 5);
    int4 expected = 7;
    EXPECT(!counts.atomic_compare_exchange_weak(own, &expected, 1) && expected.x == 8);
    EXPECT(counts.atomic_compare_exchange_weak(own, &expected, 1) && counts.atomic_load(own).x == 1);
    threadgroup_barrier(mem_flags::mem_texture);
    EXPECT(counts.atomic_load(uint2(0)).x == 7);
}
