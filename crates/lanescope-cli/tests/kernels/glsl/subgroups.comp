#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#include "expect.glsl"
layout(local_size_x = 8, local_size_y = 5) in;

uint count(uvec4 mask) {
    ivec4 counts = bitCount(mask);
    return counts.x + counts.y + counts.z + counts.w;
}

void test() {
    uint lane = gl_SubgroupInvocationID, size = gl_SubgroupSize, first = me - lane, filled = min(size, 40 - first);
    EXPECT(lane == me % size && gl_SubgroupID == me / size && gl_NumSubgroups == (39 + size) / size);
    EXPECT(count(gl_SubgroupEqMask) == 1 && count(gl_SubgroupLtMask) == lane && count(gl_SubgroupGeMask) == size - lane);
    EXPECT(subgroupElect() == (lane == 0) && subgroupBroadcast(me, 2) == first + 2);
    EXPECT(subgroupAll(lane < filled) && subgroupAny(lane == 3) && subgroupAllEqual(vec2(first)) && !subgroupAllEqual(uvec2(1, me)));

    EXPECT(subgroupAdd(uvec2(1, lane)) == uvec2(filled, filled * (filled - 1) / 2));
    EXPECT(subgroupInclusiveAdd(0x100000000ul) == uint64_t(lane + 1) << 32 && subgroupExclusiveAdd(1.0hf) == float16_t(lane));
    EXPECT(subgroupMin(int8_t(-lane)) == int8_t(1 - filled) && subgroupMax(float(lane)) == filled - 1);
    EXPECT(subgroupExclusiveMin(int(lane)) == (lane == 0 ? 0x7fffffff : 0) && subgroupExclusiveMul(V(-1.0)) == 1.0 - 2 * (lane % 2));
    EXPECT(isinf(subgroupExclusiveMax(V(1.0))) == (lane == 0) && subgroupExclusiveAnd(zero) == (lane == 0 ? ~0u : 0));
    EXPECT(subgroupInclusiveXor(true) == (lane % 2 == 0) && subgroupOr(1u << lane % 4) == 15 && !subgroupAnd(lane != 1));
    EXPECT(subgroupClusteredAdd(lane, 4) == 4 * (lane & ~3) + 6 && subgroupClusteredMax(lane, 1) == lane);

    EXPECT(subgroupShuffle(me, filled - 1 - lane) == first + filled - 1 - lane && subgroupShuffleXor(me, 3) == (me ^ 3));
    uint below = subgroupShuffleUp(me, 2);
    if (lane >= 2) EXPECT(below == me - 2);
    EXPECT(subgroupClusteredRotate(me, 1, 4) == (me & ~3) + (me + 1) % 4);
    EXPECT(subgroupQuadBroadcast(me, 1) == (me & ~3) + 1 && subgroupQuadSwapVertical(me) == (me ^ 2));

    uvec4 odd = subgroupBallot(lane % 2 == 1);
    EXPECT(subgroupBallotBitCount(odd) == filled / 2 && subgroupBallotExclusiveBitCount(odd) == lane / 2);
    EXPECT(subgroupBallotFindLSB(odd) == 1 && subgroupBallotFindMSB(odd) == filled - 1);
    EXPECT(subgroupInverseBallot(odd) == (lane % 2 == 1) && subgroupBallotBitExtract(odd, 3));
    EXPECT(subgroupBallotBitCount(uvec4(~zero)) == size);
}
