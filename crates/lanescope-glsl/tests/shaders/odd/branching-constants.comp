#version 450
// glslang computes this constant with a branch, in the first function that uses it.
layout(constant_id = 0) const int COUNT = 2;
const bool IS_SMALL = COUNT > 0 && COUNT * 2 < 9;
layout(binding = 0) buffer Data { int result; };

void first() { if (IS_SMALL) result = 1; }

void main() {
    first();
    if (IS_SMALL) result++;
}
