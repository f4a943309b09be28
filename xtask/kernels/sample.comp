// Four bilinear samples of a picture for each texel of another.
// n: 64
// launch: --groups 64,{n} --bind source=image:rgba8:512x512:random:u8:1048576 --bind result=image:rgba8:512x{8n}
// tolerance: 0.01
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) uniform writeonly image2D result;

void main() {
    vec2 at = (vec2(gl_GlobalInvocationID.xy) + 0.25) / 512;
    vec4 sum = vec4(0);
    for (int corner = 0; corner < 4; ++corner) sum += textureLod(source, at + vec2(corner % 2, corner / 2) / 256, 0);
    imageStore(result, ivec2(gl_GlobalInvocationID.xy), sum / 4);
}
