#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_int64 : require
#include "expect.glsl"
layout(local_size_x = 48) in;
// run: --bind 0=zeros:8
// agx refuses: 64-bit atomics

layout(binding = 0) coherent buffer Total { uint64_t wide; };

void test() {
    atomicAdd(wide, 0x100000001ul);
    memoryBarrierBuffer();
    barrier();
    EXPECT(wide == 0x3000000030ul);
}
