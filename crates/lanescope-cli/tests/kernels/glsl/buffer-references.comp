#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#include "expect.glsl"
layout(local_size_x = 4) in;
// run: --bind nodes=zeros:64 --bind words=u32:10,11,12,13,14,15,16,17

layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 16) buffer Node { Node next; uint value; };
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(push_constant) uniform Push { Node nodes; Word words; };

void test() {
    EXPECT(words[me].value == 10 + me && (words + 7 - int(me)).value == 17 - me);
    EXPECT(Word(uint64_t(words) + 4 * me).value == 10 + me && Word(uvec2(words + 2)).value == 12);
    EXPECT(uint64_t(nodes + 3) - uint64_t(nodes) == 48 && uint64_t(nodes) % 16 == 0);

    nodes[me].next = me == 3 ? Node(0ul) : nodes + me + 1;
    nodes[me].value = 1 << me;
    memoryBarrierBuffer();
    barrier();
    uint seen = 0;
    for (Node node = nodes + me; uint64_t(node) != 0; node = node.next) seen += node.value;
    EXPECT(seen == 16 - (1 << me));

    // One pointer that leads into a different buffer in each lane.
    Word either = me % 2 == 0 ? words : Word(uint64_t(nodes) + 8);
    EXPECT(either.value == (me % 2 == 0 ? 10 : 1));
}
