// What the self-checking shaders share. A shader defines test(), and states its results with EXPECT.

// Without the attribute, spirv-opt may merge blocks in ways that change which lanes run together.
#ifdef CORE_ONLY
#define ATTRIBUTES
#else
#extension GL_EXT_maximal_reconvergence : require
#define ATTRIBUTES [[maximally_reconverges]]
#endif

#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(set = 3, binding = 0) buffer Outcomes { uint outcomes[]; };
layout(set = 3, binding = 1) readonly buffer Zeros { uint zeros[]; };

// A zero that no compiler can see through, and that might differ from lane to lane.
uint zero;
uint me;

#define V(x) (zero == 0 ? (x) : -(x))
#define EXPECT(holds) atomicOr(outcomes[__LINE__], (holds) ? 1 : 2)
#define EXPECT_NEAR(got, wanted) EXPECT(distance(got, wanted) <= 1e-3 * max(length(wanted), 1e-3))

void test();

void main() ATTRIBUTES {
    me = gl_LocalInvocationIndex;
    zero = zeros[me];
    test();
}
