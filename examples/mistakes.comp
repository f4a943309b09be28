// Three everyday mistakes, which one run reports.
//
//   lanescope compile examples/mistakes.comp
#version 450
layout(binding = 0) buffer Data { float x[]; };

void main() {
    uint i = gl_GlobalInvocationId.x;
    x[0] = subgroupAdd(x[1]);
    x[1] = cross(vec3(1), vec2(1)).x;
}
