// Sorts values into buckets of a quarter each, and does not expect negative ones.
//
//   lanescope run examples/buckets.comp --bind x=f32:0.1,0.6,-0.5,0.9 --bind bucket=zeros:16 --undefined

#version 450

layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Input { float x[]; };
layout(binding = 1) writeonly buffer Output { uint bucket[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    bucket[i] = min(uint(x[i] * 4.0), 3);
}
