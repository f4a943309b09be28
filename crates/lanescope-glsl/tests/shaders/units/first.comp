#version 450
#extension GL_GOOGLE_include_directive : require
// With second.comp, a program whose units share globals of every kind.
#include "common.glsl"
layout(local_size_x = 8) in;
uint seed = 1u;

void main() {
    history[1] = scaled(tile[gl_LocalInvocationIndex], seed);
    items[TWICE].v.x = history[0];
}
