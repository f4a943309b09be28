// The difference view has this program with `optnone` as
// its baseline. Change a flag or a line, and compare.
#include <metal_stdlib>
using namespace metal;

#ifndef DEGREE
#define DEGREE 4
#endif

float horner(constant float *c, float x) {
    float sum = c[DEGREE];
    for (int i = DEGREE - 1; i >= 0; i--)
        sum = sum * x + c[i];
    return sum;
}

kernel void curve(constant float *c, device float *result,
                  uint i [[thread_position_in_grid]]) {
    float x = float(i) / 128 - 1;
    result[i] = horner(c, x);
}
