// Sums 64 numbers, but only where a subgroup has 32 lanes or more.
//
//   lanescope run examples/block-sum.comp --bind x=iota:u32:64 --bind total=zeros:4 --subgroup 32,16

#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint x[]; };
layout(binding = 1) writeonly buffer Output { uint total; };

shared uint partial[64];

void main() {
    uint i = gl_LocalInvocationID.x;
    partial[i] = 0;
    barrier();
    uint sum = subgroupAdd(x[i]);
    if (subgroupElect()) partial[gl_SubgroupID] = sum;
    barrier();
    if (i == 0) total = partial[0] + partial[1];
}
