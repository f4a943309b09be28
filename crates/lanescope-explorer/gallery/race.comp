// Smooths numbers through shared memory, but forgets to
// wait for its neighbour. Uncomment the barrier to mend it.
#version 450

layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float x[]; };

shared float tile[64];

void main() {
    uint here = gl_LocalInvocationID.x;
    uint i = gl_GlobalInvocationID.x;
    tile[here] = x[i];
    // barrier();
    float right = tile[(here + 1) % 64];
    x[i] = 0.5 * (tile[here] + right);
}
