#version 450
// A program of one unit, for `--auto-map-bindings` and the shifts.
buffer First { int a; };
uniform sampler2D planes[3];
layout(binding = 1) buffer Bound { int b; };
buffer Unused { int c; };
layout(set = 1) uniform Other { int d; };
layout(set = 0) uniform Stated { int e; };
buffer RuledOut { int f; };
buffer Initial { int g; };
int initial = g;

void main() {
    a = b + d + e + textureSize(planes[1], 0).x + initial + (false ? f : a);
    if (false) f = 1;
    switch (1) { case 0: f = 2; case 1: a = 3; break; default: f = 4; }
}
