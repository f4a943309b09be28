#version 460
layout(local_size_x = 4) in;
// run: --bind 0=zeros:16

layout(binding = 0) buffer Data { uint data[]; };

uint pick(uint written, uint read) {
    uint scratch[4];
    scratch[written] = 7;
    return scratch[read]; // finding: uninitialized-read
}

void main() {
    // The second call must not inherit what the first one wrote.
    uint me = gl_LocalInvocationIndex;
    for (uint turn = 0; turn < 2; turn++) data[me] += pick((me + turn) % 4, me);
}
