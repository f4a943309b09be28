#version 450
#extension GL_EXT_subgroup_uniform_control_flow : require
#extension GL_EXT_maximal_reconvergence : require

layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Data { int x[]; };

[[maximally_reconverges]] int twice(int value);

[[maximally_reconverges]] highp int twice(int value) [[unroll]] { return 2 * value; }

void main() [[subgroup_uniform_control_flow]] {
    x[0] = twice(x[1]);
}
