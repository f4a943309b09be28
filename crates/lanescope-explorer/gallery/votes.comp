// Keeps the positive numbers of each subgroup, packed at
// its start. Step through it, and try other subgroup sizes.
#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { float values[]; };
layout(binding = 1) writeonly buffer Out { float kept[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    float value = values[i];
    bool keeps = value > 0.0;
    if (!subgroupAny(keeps))
        return;
    uvec4 votes = subgroupBallot(keeps);
    uint rank = subgroupBallotExclusiveBitCount(votes);
    if (keeps) {
        uint first = i - gl_SubgroupInvocationID;
        kept[first + rank] = value;
    }
}
