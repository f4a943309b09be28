// A product with a 256 x 256 matrix, straight from the buffers.
// n: 32
// launch: --groups 32,{n} --bind source=random:f32:{2048n} --bind result=zeros:{8192n} --bind right=random:f32:65536:1 --push u32:256
// tolerance: 0.0001
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Result { float result[]; };
layout(binding = 2) readonly buffer Right { float right[]; };
layout(push_constant) uniform Push { uint size; };

void main() {
    uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    float sum = 0;
    for (uint k = 0; k < size; ++k) sum += source[row * size + k] * right[k * size + column];
    result[row * size + column] = sum;
}
