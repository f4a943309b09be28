#version 450
#extension GL_EXT_scalar_block_layout : require
// One struct in every layout, and copies between them.
struct Leaf { vec3 a; float b; mat2x3 m; vec2 pairs[2][3]; };
struct Tree { double d; Leaf leaves[2]; mediump float tail; };
struct Flags { bool one; bvec2 two; };
#define MEMBERS float first; Tree tree; layout(row_major) Leaf turned; layout(row_major) mat4x2 rows[2]; Flags flags;
layout(std140, binding = 0) uniform Wide { MEMBERS } wide;
layout(std430, binding = 1, set = 2) buffer Tight { MEMBERS float rest[]; } tight[2];
layout(scalar, binding = 2) restrict buffer Packed { MEMBERS readonly vec3 rest[][2]; };
layout(binding = 3, row_major) volatile buffer Placed {
    layout(offset = 32) float late;
    layout(align = 64) mat3 aligned;
    layout(offset = 0, column_major) writeonly mat2 early;
} placed;
layout(binding = 4) uniform Unused { Leaf leaf; int open[]; } unused;
layout(push_constant) uniform Push { Leaf leaf; } push;
shared Tree shared_tree;
shared float never_used[3];
const float UNUSED_TABLE[2] = { 7.0, 8.0 };
float implicit[];

void main() {
    Tree local = wide.tree;
    tight[0].tree = local;
    tree = tight[1].tree;
    turned = push.leaf;
    shared_tree = Tree(1.0, wide.tree.leaves, first);
    local.leaves = Leaf[](wide.turned, local.leaves[0]);
    rows = wide.rows;
    Flags copy = wide.flags;
    flags = copy;
    placed.early = mat2(placed.aligned) * float(tight[1].rest.length() + rest.length() + (wide.tree == local ? 1 : 0));
    implicit[4] = placed.late;
    local = first > 0.0 ? local : shared_tree;
    local = first > 0.0 ? wide.tree : local;
}
