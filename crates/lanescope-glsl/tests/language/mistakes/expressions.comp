#version 450
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Target { float target[]; };
layout(push_constant) uniform Constants { uint count; };
layout(constant_id = 0) const int N = 4;
struct Particle { vec3 position; float mass; };
const float HALF = 0.5;
float sized[N], same[N], open[];
void fill(out float value) { value = 1.0; }
void pick(int a, float b) {}
void pick(float a, int b) {}

void main() {
    Particle particle;
    vec2 pair;
    mat2 square;
    float table[4];
    int index;
    uint size = gl_WorkgroupSize.x; // error: did you mean `gl_WorkGroupSize`?
    particle.postion; // error: did you mean `position`?
    lenght(pair); // error: did you mean `length`?
    flaot typo; // error: did you mean `float`?
    lerp(1.0, 2.0, 0.5); // error: GLSL calls it `mix`
    gl_FragCoord; // error: graphics stages
    ballotARB(true); // error: GL_ARB_shader_ballot
    abortEXT(); // error: vendor's extension
    uint64_t wide; // error: #extension GL_EXT_shader_explicit_arithmetic_types_int64
    subgroupAdd(1.0); // error: #extension GL_KHR_shader_subgroup_arithmetic
    1.0hf; // error: GL_EXT_shader_explicit_arithmetic_types_float16
    4294967296; // error: too large
    index = 1u; // error: convert it with `int(...)`
    index = (int) 1.5; // error: write `int(value)`
    1.5 % 2.0; // error: `mod(x, y)` takes floats
    pair < pair; // error: `lessThan`
    pair + vec3(1); // error: `+` does not take `vec2` and `vec3`
    square * vec3(1); // error: `*` does not take `mat2` and `vec3`
    index += 0.5; // error: `+=` does not take `int` and `float`
    index << ivec2(1); // error: `<<` does not take
    true && 1; // error: `&&` does not take
    !index; // error: `!` does not take `int`
    index ? 1 : 2; // error: a condition must be a `bool`
    true ? pair : 1.0; // error: cannot choose between
    HALF = 1.0; // error: is a constant
    count++; // error: `count` is a uniform
    source[0] = 1.0; // error: `source` is `readonly`
    -target[0]; // error: `target` is `writeonly`
    gl_LocalInvocationID.x = 0u; // error: is an input
    pair.xx = pair; // error: names a component twice
    fill(table[0] + 1.0); // error: is not a variable
    sized = same; // error: specialization constant cannot be assigned
    table[4]; // error: the index 4 is outside `float[4]`
    table[1.0]; // error: an index must be
    open[index]; // error: needs a size before
    index[0]; // error: has no elements
    pair.z; // error: its components are `xy`
    pair.xg; // error: from one of
    index.length(); // error: has no `.length()`
    vec3(1, 2); // error: has 3 components, but 2 are given
    vec2(1, 2, 3); // error: too many arguments
    mat2(square, 1); // error: takes nothing else
    Particle(vec3(1)); // error: made of 2 values, not 1
    Particle(1.0, 1.0); // error: expected `vec3`, found `float`
    float(particle); // error: cannot be made from `Particle`
    pick(1, 1); // error: fits several overloads equally well
    fill(); // error: there is `void fill(out float)`
    index(); // error: is a variable here
    atomicAdd(index, 1); // error: only on a buffer or a `shared` variable
}
