// One row of 2,048 for each workgroup, summed across subgroups.
// n: 1024
// launch: --groups {n} --bind source=random:f32:{2048n} --bind result=zeros:{4n} --bind factors=random:f32:2048:1
// tolerance: 0.001
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Result { float result[]; };
layout(binding = 2) readonly buffer Factors { float factors[]; };
shared float sums[16];

void main() {
    float sum = 0;
    for (uint k = gl_LocalInvocationID.x; k < factors.length(); k += 64) {
        sum += source[gl_WorkGroupID.x * factors.length() + k] * factors[k];
    }
    sum = subgroupAdd(sum);
    if (subgroupElect()) sums[gl_SubgroupID] = sum;
    barrier();
    if (gl_LocalInvocationID.x == 0) {
        for (uint other = 1; other < gl_NumSubgroups; ++other) sum += sums[other];
        result[gl_WorkGroupID.x] = sum;
    }
}
