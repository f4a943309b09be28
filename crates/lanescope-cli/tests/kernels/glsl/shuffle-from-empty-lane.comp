#version 460
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 3) in;
// run: --bind 0=zeros:12

layout(binding = 0) buffer Data { uint data[]; };

void main() {
    uint me = gl_LocalInvocationIndex;
    data[me] = subgroupShuffleXor(data[me], 1); // finding: inactive-lane-read
}
