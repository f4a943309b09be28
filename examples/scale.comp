// Multiplies each element by FACTOR.
//
//   lanescope run examples/scale.comp -DFACTOR=0.5 --bind x=f32:1,2,3,4 --print x

#version 450

#ifndef FACTOR
#define FACTOR 2.0
#endif

layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { float x[]; };

void main() {
    x[gl_GlobalInvocationID.x] *= FACTOR;
}
