#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#include "common.glsl"
layout(buffer_reference) buffer Remote { float f; };
layout(push_constant) uniform Push { Remote remote; };
float bias = 0.5;

void never_called() {}

float scaled(float x, inout uint seed) {
    Item item = items[gl_LocalInvocationIndex + seed++];
    return x * item.v.y + remote.f + bias + history[1] + tile[TWICE - 1];
}
