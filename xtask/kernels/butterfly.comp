// Hadamard transforms across eight lanes, by shuffles.
// n: 4096
// launch: --groups {n} --bind source=random:u32:{256n} --bind result=zeros:{1024n}
// tolerance: 0
#version 450
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { uint result[]; };

void main() {
    uint x = source[gl_GlobalInvocationID.x];
    for (uint round = 0; round < 4; ++round) {
        for (uint bit = 1; bit < 8; bit *= 2) {
            uint other = subgroupShuffleXor(x, bit);
            x = (gl_SubgroupInvocationID & bit) == 0 ? x + other : other - x;
        }
        x ^= round;
    }
    result[gl_GlobalInvocationID.x] = x;
}
