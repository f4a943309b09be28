// Set another number under Macros: DROPS=5
#ifndef DROPS
#define DROPS 3
#endif

vec2 drop(int i);
float wave(vec2 place, vec2 centre);
