#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_shuffle : require
#include "expect.glsl"
layout(local_size_x = 128) in;

uint together() {
    return subgroupAdd(1u);
}

uint early_return(uint lane) {
    if (lane % 4 == 0) return together();
    return together();
}

void test() {
    uint lane = gl_SubgroupInvocationID, quarter = gl_SubgroupSize / 4;
    if (lane % 4 == 3) EXPECT(together() == quarter && subgroupBroadcastFirst(lane) == 3);
    else EXPECT(together() == 3 * quarter);
    EXPECT(early_return(lane) == (lane % 4 == 0 ? 1 : 3) * quarter);
    EXPECT(together() == 4 * quarter);

    // Lanes that leave in different turns stay apart until the loop's end.
    uint at_break = 0;
    for (uint turn = 0; ; turn++) {
        EXPECT(together() == (4 - turn) * quarter);
        if (turn == lane % 4) {
            at_break = together();
            break;
        }
    }
    EXPECT(at_break == quarter && together() == 4 * quarter);

    uint at_continue = 0;
    for (uint turn = 0; turn < 3; turn++, at_continue += together()) {
        if (lane % 4 == turn) continue;
        EXPECT(together() == 3 * quarter);
    }
    EXPECT(at_continue == 12 * quarter);

    // The loop makes a value that is the same in all lanes at any time, but differs once they have left.
    uint turns = 0;
    while (subgroupBroadcastFirst(lane % 4) != lane % 4) turns++;
    EXPECT(turns == lane % 4);

    if (lane % 2 == 0) return;
    EXPECT(together() == 2 * quarter && subgroupElect() == (lane == 1));
}
