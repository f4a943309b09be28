// Counts and bounds numbers with atomics on a buffer.
// n: 1024
// launch: --groups {n} --bind source=random:u32:{256n} --bind result=zeros:32768
// tolerance: 0
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { uint result[]; };

void main() {
    uint value = source[gl_GlobalInvocationID.x];
    atomicAdd(result[value % 4096], 1);
    atomicMax(result[4096 + value % 4096], value);
}
