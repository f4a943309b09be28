layout(constant_id = 0) const int COUNT = 4;
const int TWICE = COUNT * 2;
struct Item { vec2 v; };
layout(binding = 0) buffer Items { Item items[]; };
shared float tile[TWICE];
float history[];
float scaled(float x, inout uint seed);
