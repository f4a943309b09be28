#version 460
layout(local_size_x = 64) in;
// run: --bind 0=zeros:256

layout(binding = 0) buffer Data { uint data[]; };

void main() {
    for (uint index = gl_LocalInvocationIndex; index < 100; index += 64) {
        data[gl_LocalInvocationIndex] += index;
        barrier(); // finding: barrier-divergence
    }
}
