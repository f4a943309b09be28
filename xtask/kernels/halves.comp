// Arithmetic in 16-bit floats.
// n: 2048
// launch: --groups {n} --bind source=random:f16:{256n} --bind result=zeros:{1024n}
// tolerance: 0.02
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { float16_t source[]; };
layout(binding = 1) buffer Result { float result[]; };

void main() {
    float16_t x = source[gl_GlobalInvocationID.x] * 0.75hf, sum = 0.0hf;
    for (uint term = 0; term < 24; ++term) sum = max(sum * x + float16_t(term) * 0.0625hf, -1.0hf);
    result[gl_GlobalInvocationID.x] = float(sum);
}
