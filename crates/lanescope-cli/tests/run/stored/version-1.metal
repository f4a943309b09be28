// See version-1.comp. The stored file came from
//
//   lanescope compile version-1.metal --spec doubles=1 --emit agx-bin -o version-1-metal.bin

#include <metal_stdlib>
using namespace metal;

constant bool doubles [[function_constant(0)]];
constant uint extra [[function_constant(1)]];

uint paths(uint steps) {
    return steps < 2 ? 1 : paths(steps - 1) + paths(steps - 2);
}

kernel void climb(device uint *counts, uint index [[thread_position_in_grid]]) {
    counts[index] = paths(index + 4) + extra;
}

kernel void rotate_left(device float *values [[buffer(0)]], constant half &step [[buffer(2)]],
                        threadgroup float *scratch [[threadgroup(0)]], uint index [[thread_index_in_threadgroup]],
                        uint size [[threads_per_threadgroup]]) {
    scratch[index] = values[index];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    values[index] = scratch[(index + 1) % size] * (doubles ? 2 : 1) + step;
}
