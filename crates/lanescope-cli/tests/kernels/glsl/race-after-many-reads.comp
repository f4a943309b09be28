#version 460
layout(local_size_x = 64) in;
// run: --bind 0=zeros:260

layout(binding = 0) buffer Data { uint source; uint copies[]; };

void main() {
    copies[gl_LocalInvocationIndex] = source; // finding: data-race
    // The last reader is the writer, so the earlier readers must be remembered too.
    if (gl_LocalInvocationIndex == 63) source = 1; // finding: data-race
}
