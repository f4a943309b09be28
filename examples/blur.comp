// Shrinks or blurs a picture: each texel of the target is the mean of four bilinear samples of the source.
//   lanescope run examples/blur.comp --bind source=image:rgba8:16x16:random:u8:1024 --bind target=image:rgba8:8x8 --save target=small.png
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) uniform writeonly image2D target;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec2 size = vec2(imageSize(target));
    vec4 sum = vec4(0);
    for (int corner = 0; corner < 4; ++corner) {
        sum += textureLod(source, (vec2(at) + vec2(corner % 2, corner / 2)) / size, 0);
    }
    imageStore(target, at, sum / 4);
}
