#version 460
#extension GL_EXT_buffer_reference2 : require
layout(local_size_x = 8) in;
// run: --bind first=zeros:28 --bind second=zeros:64

layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(push_constant) uniform Push { Word first; Word second; };

void main() {
    atomicAdd(first[gl_LocalInvocationIndex].value, second.value); // finding: out-of-bounds
}
