#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#include "expect.glsl"
layout(local_size_x = 40) in;
// run: --groups 6 --bind 0=zeros:56

layout(binding = 0) coherent buffer State { uint lock; uint entered; uint ready[6]; uint sums[6]; };

void test() {
    // Every invocation takes its turn at a lock that is made of relaxed atomics and fences.
    for (bool done = false; !done;) {
        if (atomicCompSwap(lock, 0, 1) == 0) {
            memoryBarrierBuffer();
            EXPECT(entered++ < 240);
            memoryBarrierBuffer();
            atomicExchange(lock, 0);
            done = true;
        }
    }
    memoryBarrierBuffer();
    barrier();

    // Each workgroup waits for the one before it, as a single-pass scan does.
    uint group = gl_WorkGroupID.x;
    if (me != 0) return;
    if (group > 0)
        while (atomicLoad(ready[group - 1], gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire) == 0) {}
    sums[group] = group + (group > 0 ? sums[group - 1] : 0);
    atomicStore(ready[group], 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
    if (group == 5) EXPECT(sums[5] == 15 && entered == 240);
}
