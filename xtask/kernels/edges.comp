// A 3 x 3 Sobel filter on rows of 1,024, with a branch for the border.
// n: 128
// launch: --groups 128,{n} --bind source=random:f32:{8192n} --bind result=zeros:{32768n}
// tolerance: 1e-05
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Result { float result[]; };

float at(ivec2 p) {
    ivec2 size = ivec2(gl_NumWorkGroups.xy * 8);
    if (p.x < 0 || p.y < 0 || p.x >= size.x || p.y >= size.y) return 0;
    return source[p.y * size.x + p.x];
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    vec2 slope = vec2(0);
    for (int k = -1; k <= 1; ++k) {
        vec2 step = vec2(at(p + ivec2(1, k)) - at(p + ivec2(-1, k)), at(p + ivec2(k, 1)) - at(p + ivec2(k, -1)));
        slope += step * (2 - abs(k));
    }
    result[p.y * 1024 + p.x] = length(slope);
}
