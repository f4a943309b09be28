// Eight chains of 512 fused multiply-adds: 8,192 operations for each invocation.
// n: 256
// launch: --groups {n} --bind source=random:f32:{256n} --bind result=zeros:{1024n}
// tolerance: 0.001
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Result { float result[]; };

void main() {
    vec4 x = vec4(source[gl_GlobalInvocationID.x] * 0.9), a = vec4(1, 2, 3, 4), b = -a;
    for (uint round = 0; round < 32; ++round) {
        for (uint step = 0; step < 16; ++step) {
            a = fma(a, x, x);
            b = fma(b, x, x);
        }
    }
    result[gl_GlobalInvocationID.x] = dot(a, b);
}
