// The softmax of each row, by one SIMD-group, as a template with a kernel for each type.
//
//   lanescope run examples/softmax.metal --entry softmax_f32 --local 32 --bind rows=f32:1,2,3,4 --bind width=u32:4 --print rows

#include <metal_stdlib>
using namespace metal;

template <typename T>
kernel void softmax(device T *rows, constant uint &width, uint row [[threadgroup_position_in_grid]],
                    uint lane [[thread_index_in_simdgroup]], uint lanes [[threads_per_simdgroup]]) {
    device T *x = rows + row * width;
    float largest = -INFINITY, sum = 0;
    for (uint i = lane; i < width; i += lanes) largest = max(largest, float(x[i]));
    largest = simd_max(largest);
    for (uint i = lane; i < width; i += lanes) sum += exp(x[i] - largest);
    sum = simd_sum(sum);
    for (uint i = lane; i < width; i += lanes) x[i] = T(exp(x[i] - largest) / sum);
}

template [[host_name("softmax_f32")]] kernel decltype(softmax<float>) softmax<float>;
template [[host_name("softmax_f16")]] kernel decltype(softmax<half>) softmax<half>;
