// A short loop with a branch inside, whose length differs in every lane.
// n: 1024
// launch: --groups {n} --bind result=zeros:{256n}
// tolerance: 0
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Result { uint result[]; };

void main() {
    uint steps = 0;
    for (uint x = gl_GlobalInvocationID.x % 65536 + 1; x != 1; ++steps) {
        if (x % 2 == 0) x /= 2;
        else x = 3 * x + 1;
    }
    result[gl_GlobalInvocationID.x] = steps;
}
