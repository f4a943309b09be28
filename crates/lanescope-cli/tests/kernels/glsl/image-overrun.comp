#version 460
layout(local_size_x = 4) in;
// run: --bind 0=image:r32f:3x3
layout(binding = 0, r32f) uniform image2D picture;

void main() {
    // Column 3 of row 0 would be a texel of row 1 in a plain buffer.
    imageStore(picture, ivec2(gl_LocalInvocationID.x, 0), vec4(1)); // finding: out-of-bounds
}
