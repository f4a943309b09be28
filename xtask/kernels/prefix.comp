// A prefix sum in shared memory, with two barriers in each round.
// n: 2048
// launch: --groups {n} --bind source=random:u32:{256n} --bind result=zeros:{1024n}
// tolerance: 0
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { uint result[]; };
shared uint sums[256];

void main() {
    uint here = gl_LocalInvocationID.x;
    sums[here] = source[gl_GlobalInvocationID.x];
    for (uint distance = 1; distance < 256; distance *= 2) {
        barrier();
        uint before = here >= distance ? sums[here - distance] : 0;
        barrier();
        sums[here] += before;
    }
    result[gl_GlobalInvocationID.x] = sums[here];
}
