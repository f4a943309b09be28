// Rounds of additions, rotations and multiplications of integers.
// n: 1024
// launch: --groups {n} --bind source=random:u32:{256n} --bind result=zeros:{1024n} --push u32:32
// tolerance: 0
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { uint result[]; };
layout(push_constant) uniform Push { uint rounds; };

uint rotate(uint x, uint by) { return x << by | x >> 32 - by; }

void main() {
    uint a = source[gl_GlobalInvocationID.x], b = gl_GlobalInvocationID.x, c = 0x9e3779b9u;
    for (uint round = 0; round < rounds; ++round) {
        a += b; c = rotate(c ^ a, 13);
        b += c; a = rotate(a ^ b, 7) * 0x85ebca6bu;
        c += a + round; b = rotate(b ^ c, 19);
    }
    result[gl_GlobalInvocationID.x] = a ^ b ^ c;
}
