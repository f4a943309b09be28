// Transforms of 256 complex points in shared memory.
// n: 1024
// launch: --groups {n} --bind source=random:f32:{512n} --bind result=zeros:{2048n}
// tolerance: 0.001
#version 450
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Source { vec2 source[]; };
layout(binding = 1) buffer Result { vec2 result[]; };
shared vec2 points[256];

void main() {
    uint here = gl_LocalInvocationID.x, start = gl_WorkGroupID.x * 256;
    for (uint i = here; i < 256; i += 128) points[bitfieldReverse(i) >> 24] = source[start + i];
    for (uint span = 1; span < 256; span *= 2) {
        barrier();
        uint offset = here & span - 1, low = (here - offset) * 2 + offset;
        float angle = -3.14159265 * offset / span;
        vec2 even = points[low], odd = points[low + span];
        odd = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * odd;
        points[low] = even + odd;
        points[low + span] = even - odd;
    }
    barrier();
    for (uint i = here; i < 256; i += 128) result[start + i] = points[i];
}
