#version 310 es
layout(binding = 0) buffer Data { int value; } data[2];
layout(binding = 1, r32f) uniform image2D vague; // error: precision highp image2D;
layout(binding = 1, rgba8) uniform highp image2D both; // error: `readonly` or `writeonly`
layout(local_size_x = 2 * 4) in; // error: does not exist in GLSL ES
double wide; // error: reserved word
int open[]; // error: needs a size
float sin(int angle) { return 0.0; } // error: is a built-in function

void main() {
    int index;
    1 + 0.5; // error: converts nothing implicitly
    uint size = 1; // error: expected `uint`, found `int`
    data[index].value; // error: an array of buffers
    const int copy = index; // error: does not exist in GLSL ES
    vec2 braces = { 1.0, 2.0 }; // error: does not exist in GLSL ES
    fma(1.0, 2.0, 3.0); // error: or use `#version 320 es`
}
struct step { int size; }; // error: is a built-in function
precision mediump int[2]; // error: have a default precision
