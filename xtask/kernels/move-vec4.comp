// Moves vectors, and swaps their components.
// n: 16384
// launch: --groups {n} --bind source=random:f32:{256n} --bind result=zeros:{1024n}
// tolerance: 0
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { vec4 source[]; };
layout(binding = 1) buffer Result { vec4 result[]; };

void main() {
    result[gl_GlobalInvocationID.x] = source[gl_GlobalInvocationID.x].zyxw;
}
