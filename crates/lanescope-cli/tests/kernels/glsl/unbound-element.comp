#version 460
layout(local_size_x = 1) in;
// run: --groups 3 --bind 0[0]=zeros:4 --bind 0[2]=zeros:4

layout(binding = 0) buffer Block { uint value; } blocks[3];

void main() {
    blocks[gl_WorkGroupID.x].value = 1; // finding: out-of-bounds
}
