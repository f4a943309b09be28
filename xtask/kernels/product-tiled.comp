// A product with a 512 x 512 matrix, in shared tiles, with 4 x 4 results for each invocation.
// n: 8
// launch: --groups 8,{n} --bind source=random:f32:{32768n} --bind result=zeros:{131072n} --bind right=random:f32:262144:1 --push u32:512
// tolerance: 0.0001
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Result { float result[]; };
layout(binding = 2) readonly buffer Right { float right[]; };
layout(push_constant) uniform Push { uint size; };
shared float rows[8][64], columns[8][64];

void main() {
    uvec2 here = gl_LocalInvocationID.xy, corner = gl_WorkGroupID.xy * 64;
    float sums[4][4];
    for (uint i = 0; i < 16; ++i) sums[i / 4][i % 4] = 0;
    for (uint start = 0; start < size; start += 8) {
        for (uint i = gl_LocalInvocationIndex; i < 512; i += 256) {
            rows[i % 8][i / 8] = source[(corner.y + i / 8) * size + start + i % 8];
            columns[i / 64][i % 64] = right[(start + i / 64) * size + corner.x + i % 64];
        }
        barrier();
        for (uint k = 0; k < 8; ++k) {
            for (uint y = 0; y < 4; ++y) {
                for (uint x = 0; x < 4; ++x) sums[y][x] += rows[k][here.y * 4 + y] * columns[k][here.x + 16 * x];
            }
        }
        barrier();
    }
    for (uint i = 0; i < 16; ++i) {
        result[(corner.y + here.y * 4 + i / 4) * size + corner.x + here.x + 16 * (i % 4)] = sums[i / 4][i % 4];
    }
}
