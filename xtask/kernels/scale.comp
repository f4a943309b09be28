// Reads and writes each word once.
// n: 16384
// launch: --groups {n} --bind source=random:f32:{256n} --bind result=zeros:{1024n}
// tolerance: 0
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Result { float result[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < source.length()) result[i] = source[i] * 0.5;
}
