// A softmax that forgets to subtract the largest value first.
//
//   lanescope run examples/logits.metal --local 4 --bind x=f16:1,2,12,3 --nan

#include <metal_stdlib>
using namespace metal;

static half weight(half logit) {
    return exp(logit);
}

kernel void softmax(device half *x, uint i [[thread_position_in_grid]]) {
    half own = weight(x[i]);
    x[i] = own / simd_sum(own);
}
