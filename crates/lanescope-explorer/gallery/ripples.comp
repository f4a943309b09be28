// One program of two units and a header: this unit calls
// a function that waves.comp defines.
#version 450
#include "waves.h"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Out { float height[]; };

void main() {
    uvec2 size = gl_NumWorkGroups.xy * gl_WorkGroupSize.xy;
    uvec2 at = gl_GlobalInvocationID.xy;
    vec2 place = vec2(at) / vec2(size);
    float sum = 0.0;
    for (int i = 0; i < DROPS; i++)
        sum += wave(place, drop(i));
    height[at.y * size.x + at.x] = sum;
}
