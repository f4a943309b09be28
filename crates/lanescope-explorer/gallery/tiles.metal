// The 32 lanes of a SIMD group hold an 8 by 8 matrix together.
// Each group makes one tile of a product of 32 by 32 numbers.
#include <metal_stdlib>
using namespace metal;

constant uint N = 32;

kernel void multiply(device const float* a,
                     device const float* b,
                     device float* result,
                     uint2 tile [[threadgroup_position_in_grid]]) {
    simdgroup_float8x8 left, right, sum(0);
    for (uint k = 0; k < N; k += 8) {
        simdgroup_load(left, a + 8 * tile.y * N + k, N);
        simdgroup_load(right, b + k * N + 8 * tile.x, N);
        simdgroup_multiply_accumulate(sum, left, right, sum);
    }
    simdgroup_store(sum, result + 8 * (tile.y * N + tile.x), N);
}
