#version 460
layout(local_size_x = 8) in;
// run: --bind 0=zeros:32

layout(binding = 0) buffer Data { uint data[]; };

uint fetch(uint index) {
    return data[index]; // finding: out-of-bounds
}

void main() {
    // Four times this index is a multiple of 2^32, which must not wrap to the start.
    if (gl_LocalInvocationIndex == 5) data[1] = fetch(0x40000000u + data[0]);
}
