#version 450
#include "factor.glsl"
layout(local_size_x = 4) in;
layout(binding = 0) buffer Numbers { float x[]; };

void main() {
    x[gl_GlobalInvocationID.x] *= FACTOR;
}
