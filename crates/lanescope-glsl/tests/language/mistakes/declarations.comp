#version 450
uvec3 early = gl_WorkGroupSize + 1u; // error: before the size is declared
layout(local_size_x = 8) in;
layout(local_size_x = 16) in; // error: cannot change to 16
layout(local_size_z = 65) in; // error: at most 64
layout(local_size_y = 0) in; // error: at least 1
layout(bindng = 0) buffer Typo { int typo; }; // error: did you mean `binding`?
buffer Unbound { int unbound; }; // error: layout(binding = N)
layout(binding = 0, packed) uniform Packed { int packedValue; }; // error: does not exist in GLSL for Vulkan
layout(binding = 0, std430) uniform Tight { int tight; }; // error: GL_EXT_scalar_block_layout
layout(binding = 0, std430) buffer Skew { layout(offset = 2) int skew; }; // error: no multiple of 4
layout(binding = 0, align = 3) buffer Odd { int odd; }; // error: power of two
layout(binding = 0) buffer Opaque { sampler2D inside; }; // error: cannot hold an image or a sampler
layout(binding = 0) buffer Twice { int twin; int twin; }; // error: two members `twin`
layout(push_constant, binding = 0) uniform Pushed { int pushed; }; // error: have no `set` or `binding`
layout(binding = 0) buffer int bare; // error: must be a block
uniform float loose; // error: push_constant
in vec3 normal; // error: no inputs or outputs
layout(binding = 0) uniform image2D formatless; // error: layout(rgba8)
layout(binding = 0, r32i) uniform image2D mismatched; // error: does not hold the values of `image2D`
sampler2D local; // error: must be a `uniform`
layout(binding = 0) uniform atomic_uint counter; // error: belongs to OpenGL
readonly int promised; // error: memory qualifiers
shared int started = 1; // error: cannot have an initializer
const int unset; // error: needs a value
int variable;
const int derived = variable; // error: needs a constant value
float variable; // error: declared twice
int gl_Own; // error: reserved
int half; // error: reserved word
void nothing; // error: cannot be `void`
int empty[0]; // error: at least 1
int dynamic[variable]; // error: must be a constant
int jagged[2][]; // error: only the first size
int few[3] = { 1, 2 }; // error: expected `int[3]`, found `int[2]`
vec2 many = { 1, 2, 3 }; // error: made of 2 values, not 3
mediump bool flag; // error: cannot have a precision
const uniform int both = 1; // error: only one kind of storage
layout(constant_id = 1) const int FIRST = 1;
layout(constant_id = 1) const int SECOND = 2; // error: has the id 1
layout(constant_id = 2) const vec2 VECTOR = vec2(1); // error: must be a scalar
const float SCALED = FIRST * 0.5; // error: needs a constant value
struct Outer { struct Inner { int a; } inner; }; // error: define it before
struct Qualified { const int a; }; // error: no qualifier but a precision
int declared(int a);
float declared(int a); // error: in its result
int declared(out int a); // error: the direction of a parameter
int silent() { } // error: has no `return`
void loud() { return 1; } // error: cannot return a value
void once() { }
void once() { } // error: has a body already
void echo(int a) { int a; } // error: declared twice
mat2 inverse(mat2 m) { return m; } // error: is a built-in function
; // error: #version 460

void main() {
    shared int inside; // error: cannot be used inside a function
    break; // error: outside any loop
    switch (variable) { case 0: continue; } // error: outside any loop
    switch (variable) { variable++; case 0: break; } // error: must start with a label
    switch (variable) { case 1: case 1: break; } // error: this label twice
    switch (variable) { case variable: break; } // error: known while compiling
    switch (1.5) { default: break; } // error: takes an `int` or a `uint`
    case 0: ; // error: directly in the braces
    for (int i = 0; ; ) { int i; } // error: declared twice
    do { } while (1); // error: must be a `bool`
    discard; // error: graphics stages
    [[unroll]] for (;;) { } // error: GL_EXT_control_flow_attributes :
}
