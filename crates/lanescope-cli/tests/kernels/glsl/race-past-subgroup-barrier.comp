#version 460
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 256) in;
// run: --bind 0=zeros:1024

layout(binding = 0) buffer Data { uint data[]; };
shared uint tile[256];

void main() {
    uint me = gl_LocalInvocationIndex;
    tile[me] = 0;
    barrier();
    tile[me] = me; // finding: data-race
    subgroupBarrier();
    data[me] = tile[me ^ 128]; // finding: data-race
}
