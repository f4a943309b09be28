// Mixes 64-bit integers.
// n: 1024
// launch: --groups {n} --bind source=random:u64:{256n} --bind result=zeros:{2048n}
// tolerance: 0
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { uint64_t source[]; };
layout(binding = 1) buffer Result { uint64_t result[]; };

void main() {
    uint64_t x = source[gl_GlobalInvocationID.x];
    for (uint round = 0; round < 16; ++round) x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9ul + round;
    result[gl_GlobalInvocationID.x] = x;
}
