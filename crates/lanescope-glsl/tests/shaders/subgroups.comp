#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_rotate : require
// Subgroup operations, built-in inputs and barriers.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { vec2 f; int i; uint u; bool b; uvec4 mask; };

#define EACH(op, x) x = subgroup##op(subgroupInclusive##op(subgroupExclusive##op(subgroupClustered##op(x, 4))));

void main() {
    u = gl_NumSubgroups + gl_SubgroupID + gl_SubgroupSize * gl_SubgroupInvocationID + gl_LocalInvocationIndex;
    mask.xyz = gl_NumWorkGroups + gl_WorkGroupID + gl_LocalInvocationID + gl_GlobalInvocationID + gl_WorkGroupSize;
    mask = gl_SubgroupEqMask | gl_SubgroupGeMask | gl_SubgroupGtMask | gl_SubgroupLeMask | gl_SubgroupLtMask | subgroupBallot(b);
    b = subgroupElect() ^^ subgroupAll(b) ^^ subgroupAny(b) ^^ subgroupAllEqual(f) ^^ subgroupInverseBallot(mask);
    u = subgroupBallotBitCount(mask) + subgroupBallotInclusiveBitCount(mask) + subgroupBallotExclusiveBitCount(mask);
    u = subgroupBallotBitExtract(mask, u) ? subgroupBallotFindLSB(mask) : subgroupBallotFindMSB(mask);
    f = subgroupBroadcast(subgroupBroadcastFirst(f), 1) + subgroupShuffle(f, u) + subgroupShuffleXor(f, gl_SubgroupSize / 2);
    f = subgroupShuffleUp(f, u) + subgroupShuffleDown(f, 1) + subgroupRotate(f, u) + subgroupClusteredRotate(f, u, 8);
    f = subgroupQuadBroadcast(subgroupQuadSwapHorizontal(subgroupQuadSwapVertical(subgroupQuadSwapDiagonal(f))), 3);
    EACH(Add, f) EACH(Add, i) EACH(Mul, f) EACH(Mul, u) EACH(Min, f) EACH(Min, i) EACH(Min, u)
    EACH(Max, f) EACH(Max, i) EACH(Max, u) EACH(And, i) EACH(And, b) EACH(Or, u) EACH(Or, b) EACH(Xor, u) EACH(Xor, b)
    u = subgroupAdd(gl_SubgroupInvocationID);

    barrier(); memoryBarrier(); memoryBarrierBuffer(); memoryBarrierImage(); memoryBarrierShared(); groupMemoryBarrier();
    subgroupBarrier(); subgroupMemoryBarrier(); subgroupMemoryBarrierBuffer(); subgroupMemoryBarrierImage();
    subgroupMemoryBarrierShared();
}
