// Three everyday mistakes, which one run of `lanescope compile` reports.

#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { float x[]; };

void main() {
    uint i = gl_GlobalInvocationId.x;
    x[0] = subgroupAdd(x[1]);
    x[1] = cross(vec3(1), vec2(1)).x;
}
