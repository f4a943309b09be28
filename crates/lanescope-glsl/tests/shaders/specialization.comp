#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Specialization constants, their expressions, and the arrays that they size.
layout(local_size_x_id = 0, local_size_x = 32, local_size_z_id = 2) in;
layout(constant_id = 0) const uint WIDTH = 32;
layout(constant_id = 3) const int COUNT = 3;
layout(constant_id = 4) const bool ENABLED = true;
layout(constant_id = 5) const float SCALE = 0.5;
layout(constant_id = 6) const double PRECISE = 0.25;
layout(constant_id = 7) const int16_t SHORT = -2s;
layout(constant_id = 8) const uint64_t LONG = 5ul;
layout(constant_id = 9) const mediump int UNUSED = 1;
const int TWICE = COUNT * 2 + -COUNT / 3 % 2;
const int SAME = TWICE;
const uint MIXED = uint(COUNT) + WIDTH << 1 | uint(ENABLED) ^ ~uint(SHORT);
const bool BOTH = (ENABLED && COUNT > 2) ^^ (ENABLED || bool(WIDTH));
const ivec3 VECTOR = ivec3(COUNT, 1, TWICE) * 2 + ivec3(COUNT);
const ivec2 PART = VECTOR.zx + VECTOR.y;
const int CHOSEN = BOTH ? COUNT : 7;
const int64_t WIDER = int64_t(LONG) + int64_t(COUNT) + SHORT;
const double CONVERTED = double(SCALE);
const uint VOLUME = gl_WorkGroupSize.x * gl_WorkGroupSize.z;
const bvec3 SMALL = bvec3(VECTOR);
layout(binding = 0) buffer Data { float list[COUNT]; vec2 more[COUNT + 1]; int i; float f; uvec3 size; };
shared float tile[WIDTH][TWICE], row[gl_WorkGroupSize.x];

float first(float values[COUNT]) { return values[0]; }

void main() {
    float local[COUNT], other[COUNT + 1], third[COUNT + 1];
    local[i] = list[1];
    other[COUNT] = third[0] + first(local) + tile[1][SAME - 1] + row[i] + local.length() + other.length();
    const int inner = COUNT + 5;
    i = COUNT + 1 + (COUNT + 1) + inner + int(MIXED + VOLUME) + PART[i] + CHOSEN + int(WIDER) + VECTOR[COUNT - 2];
    f = SCALE * 2.0 + float(PRECISE + CONVERTED) + float(COUNT) + (ENABLED ? SCALE : 1.0) + vec2(SCALE, 1)[i];
    size = gl_WorkGroupSize * uvec3(SMALL);
    if (BOTH) switch (COUNT) { case 1: f = 0.0; }
}
