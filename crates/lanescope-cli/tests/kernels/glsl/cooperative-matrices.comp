#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_bfloat16 : require
#include "expect.glsl"
layout(local_size_x = 64) in;
// run: --bind 0=iota:f16:1024 --bind 1=random:i8:1024 --bind 2=iota:bf16:256 --bind 3=zeros:65536

layout(binding = 0) readonly buffer Halves { float16_t halves[]; };
layout(binding = 0) readonly buffer Wide { uvec2 wide[]; };
layout(binding = 1) readonly buffer Bytes { int8_t bytes[]; };
layout(binding = 2) readonly buffer Brains { bfloat16_t brains[]; };
layout(binding = 3) buffer Floats { float floats[]; };
layout(binding = 3) buffer Ints { int ints[]; };

layout(constant_id = 0) const uint DEPTH = 7;
const int ROWS = gl_CooperativeMatrixLayoutRowMajor, COLUMNS = gl_CooperativeMatrixLayoutColumnMajor;

#define A(T, M, N) coopmat<T, gl_ScopeSubgroup, M, N, gl_MatrixUseA>
#define B(T, M, N) coopmat<T, gl_ScopeSubgroup, M, N, gl_MatrixUseB>
#define C(T, M, N) coopmat<T, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>

// Multiplies matrices from the start of `data`, of which the second lies by columns, and compares each element.
#define PRODUCT(T, R, data, out, M, K, N) {                                                \
    A(T, M, K) left;                                                                       \
    B(T, K, N) right;                                                                      \
    coopMatLoad(left, data, 0, K, ROWS);                                                   \
    coopMatLoad(right, data, 8, K + 1, COLUMNS);                                           \
    coopMatStore(coopMatMulAdd(left, right, C(R, M, N)(3)), out, own, N, ROWS);            \
    subgroupBarrier();                                                                     \
    holds = true;                                                                          \
    for (uint at = me % min(gl_SubgroupSize, 64); at < M * N; at += 3) {                   \
        R sum = R(3);                                                                      \
        for (uint k = 0; k < K; ++k) sum += R(data[at / N * K + k]) * R(data[8 + at % N * (K + 1) + k]); \
        holds = holds && out[own + at] == sum;                                             \
    }                                                                                      \
    subgroupBarrier();                                                                     \
}

C(float, 4, 4) doubled(C(float, 4, 4) matrix) {
    for (int i = 0; i < matrix.length(); ++i) matrix[i] *= 2.0;
    return matrix;
}

void test() {
    uint own = 1024 * gl_SubgroupID;
    bool holds;
    PRODUCT(float16_t, float, halves, floats, 16, 16, 16);
    EXPECT(holds);
    PRODUCT(float16_t, float, halves, floats, 5, DEPTH, 3);
    EXPECT(holds);
    PRODUCT(bfloat16_t, float, brains, floats, 8, 8, 16);
    EXPECT(holds);
    PRODUCT(int8_t, int, bytes, ints, 24, 30, 24);
    EXPECT(holds);

    // The stride counts elements of the array, and each of these has four halves.
    C(float16_t, 4, 4) narrow;
    coopMatLoad(narrow, wide, 1, 2, COLUMNS);
    C(float, 4, 4) both[2] = { C(float, 4, 4)(narrow), C(float, 4, 4)(0.5) };
    coopMatStore(doubled(both[zero]) * 3.0 - both[zero + 1] / both[1], floats, own, 4, ROWS);
    subgroupBarrier();
    EXPECT(floats[own] == 23.0 && floats[own + 1] == 71.0 && floats[own + 14] == 137.0);
    subgroupBarrier();

    C(int, 8, 8) tripled = C(int, 8, 8)(2) * 3;
    EXPECT(tripled[0] == 6 && (tripled.length() < 16 || tripled[15] == 6));

    A(int8_t, 2, 2) most = A(int8_t, 2, 2)(int8_t(127));
    C(int, 2, 2) start = C(int, 2, 2)(0x7ffffff0);
    coopMatStore(coopMatMulAdd(most, B(int8_t, 2, 2)(int8_t(1)), start, gl_MatrixOperandsSaturatingAccumulation), ints, own, 2, ROWS);
    subgroupBarrier();
    EXPECT(ints[own + 3] == 0x7fffffff && ints[own + 4] == floatBitsToInt(29.0));
}
