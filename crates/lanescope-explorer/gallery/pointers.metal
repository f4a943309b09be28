// Each lane calls another function through one pointer.
#include <metal_stdlib>
using namespace metal;

using Activation = float (*)(float);

float relu(float x) { return max(x, 0.0f); }
float square(float x) { return x * x; }
float sigmoid(float x) { return 1 / (1 + exp(-x)); }

Activation choose(uint kind) {
    switch (kind % 3) {
    case 0: return relu;
    case 1: return square;
    default: return sigmoid;
    }
}

kernel void activate(device float *x,
                     uint i [[thread_position_in_grid]]) {
    Activation f = choose(i);
    x[i] = f(x[i]);
}
