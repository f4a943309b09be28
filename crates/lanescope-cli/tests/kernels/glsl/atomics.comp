#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_atomic_float : require
#include "expect.glsl"
layout(local_size_x = 48) in;
// run: --groups 5 --bind 0=zeros:64

layout(binding = 0) coherent buffer Totals { float real; int lowest; uint done; uint parts[5]; };
shared uint sum, bits, winner, wins;
shared int highest;

void test() {
    if (me == 0) { sum = 0; bits = 0; winner = 0; wins = 0; highest = -100; }
    barrier();
    atomicAdd(sum, me);
    atomicXor(bits, 1u << me % 32);
    atomicMax(highest, -int(me) - 1);
    if (atomicCompSwap(winner, 0, me + 1) == 0) atomicAdd(wins, 1);
    atomicAdd(real, 0.5);
    atomicMin(lowest, -int(gl_GlobalInvocationID.x));
    memoryBarrierBuffer();
    barrier();
    EXPECT(sum == 1128 && bits == 0xffff0000u && highest == -1 && wins == 1);

    // The last workgroup to arrive sees what all the others wrote.
    if (me != 0) return;
    parts[gl_WorkGroupID.x] = sum;
    if (atomicAdd(done, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease) == 4) {
        EXPECT(parts[0] + parts[1] + parts[2] + parts[3] + parts[4] == 5640);
        EXPECT(real == 120.0 && lowest == -239);
    }
}
