#version 460
layout(local_size_x = 4) in;
// run: --bind 0=image:r8:4x1
layout(binding = 0, r8) uniform image2D picture;

void main() {
    int x = int(gl_LocalInvocationID.x);
    vec4 left = imageLoad(picture, ivec2(max(x - 1, 0), 0)); // finding: data-race
    imageStore(picture, ivec2(x, 0), left); // finding: data-race
}
