#version 450
#include "waves.h"

vec2 drop(int i) {
    float angle = 6.2832 * float(i) / float(DROPS);
    return 0.5 + 0.25 * vec2(cos(angle), sin(angle));
}

float wave(vec2 place, vec2 centre) {
    float radius = distance(place, centre);
    return cos(50.0 * radius) * exp(-3.0 * radius);
}
