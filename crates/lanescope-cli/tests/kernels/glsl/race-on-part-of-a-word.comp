#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 2) in;
// run: --bind 0=zeros:8

layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 0) buffer Bytes { uint8_t bytes[]; };

void main() {
    if (gl_LocalInvocationIndex == 0) words[1] = 1; // finding: data-race
    else bytes[6] = uint8_t(2); // finding: data-race
}
