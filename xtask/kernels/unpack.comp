// Dot products of 4-bit weights.
// n: 2048
// launch: --groups {n} --bind source=random:u32:{1024n} --bind result=zeros:{256n} --bind factors=random:f32:128
// tolerance: 0.0001
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { float result[]; };
layout(binding = 2) readonly buffer Factors { float factors[]; };

void main() {
    float sum = 0;
    for (uint k = 0; k < factors.length() / 8; ++k) {
        uint word = source[gl_GlobalInvocationID.x * 16 + k];
        for (uint part = 0; part < 8; ++part) sum += (float(word >> 4 * part & 15) - 8) * factors[8 * k + part];
    }
    result[gl_GlobalInvocationID.x] = sum;
}
