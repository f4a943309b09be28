#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Buffer references: their types, conversions and the alignment of each access.
layout(buffer_reference) buffer Node;
struct Payload { bool is_set; vec3 v; double list[2]; };
layout(buffer_reference, buffer_reference_align = 4, scalar) buffer Words { uint8_t bytes[3]; f16vec2 halves; uint words[]; };
layout(buffer_reference, buffer_reference_align = 32) buffer Node { Node next; Words words[2]; Payload payload; mat3 m; vec4 v; };
layout(buffer_reference, std140) readonly buffer Spaced { float list[4]; Payload payload; };
layout(buffer_reference) buffer Turned { layout(row_major) mat3x2 m; };
struct Links { Node first; Spaced second; };
layout(push_constant) uniform Push { Links links; uint64_t address; uvec2 halves; } push;
layout(binding = 0) buffer Data { Payload payload; int i; Node nodes[]; };
restrict Node global;
shared Words common_words;

Node follow(Node node, const Node fixed_node, restrict inout Words words, const restrict Spaced spaced) {
    words.words[i] = uint(fixed_node.v.x + spaced.list[i]);
    return i > 0 ? node.next : fixed_node;
}

void main() {
    Node node = push.links.first, pair[2] = Node[](node, nodes[i]);
    Words words = Words(push.address);
    global = follow(node.next.next, pair[1], words, push.links.second);
    common_words = Words(push.halves);
    payload.v = node.payload.v;
    Payload local = push.links.second.payload;
    node.payload = local;
    node.v.zx = node.m[i].xy + node.v[i] + node.m[1][2];
    node.v.wzyx = node.v;
    node.words[i].bytes[1]++;
    words.halves.y = float16_t(words.words[3]);
    atomicAdd(node.words[1].words[i], 1u);
    node = i > 1 ? node : global;
    node.words[0] = words;
    node.next = push.links.first + 1;
    local = i > 2 ? node.payload : local;
    Turned turned = Turned(words) + 1;
    node += 2;
    node[i].v = Node(words).v + float(node - global) + float(uint64_t(node) + uvec2(words).y);
}
