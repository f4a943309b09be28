#version 450
#extension GL_EXT_buffer_reference : require
// glslang stores the output of a built-in function through a reference without an alignment.
layout(buffer_reference) buffer Remote { float whole; vec2 pair; };
layout(push_constant) uniform Push { Remote remote; };

void main() {
    vec2 first[2], second[2];
    first = modf(1.5 * remote.whole, remote.whole) > 0.0 ? first : second;
}
