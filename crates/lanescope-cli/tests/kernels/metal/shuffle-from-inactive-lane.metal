// run: --local 32 --bind 0=zeros:128
#include <metal_stdlib>

kernel void inactive(device uint *out, uint id [[thread_position_in_grid]]) {
    out[id] = metal::simd_shuffle_down(id, 4);
    if (id < 16) out[id] = metal::simd_shuffle_down(id, 4);  // finding: inactive-lane-read
}
