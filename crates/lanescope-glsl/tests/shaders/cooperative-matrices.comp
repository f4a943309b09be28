#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
// Cooperative matrices: types, memory, arithmetic and conversions.
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint ROWS = 16;
#define MATRIX(T, use) coopmat<T, gl_ScopeSubgroup, ROWS, ROWS, gl_MatrixUse##use>
layout(buffer_reference) buffer Remote { float16_t halves[]; };
layout(binding = 0) coherent buffer Data { Remote remote; uint i; float values[]; };
shared uvec4 tile[64];

MATRIX(float, Accumulator) doubled(MATRIX(float, Accumulator) m) { return m + m; }

void main() {
    MATRIX(float16_t, A) a;
    MATRIX(float16_t, B) b[2];
    MATRIX(float, Accumulator) sum = MATRIX(float, Accumulator)(0.0), other = MATRIX(float, Accumulator)(values[0]);
    coopMatLoad(a, tile, i * 2, 2, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(b[i], remote.halves, 0, i, gl_CooperativeMatrixLayoutColumnMajor);
    sum = coopMatMulAdd(a, b[1], sum);
    sum = doubled(-sum * other - sum / other) * 2.0 + values[1] * other;
    sum *= 0.5;
    for (int k = 0; k < sum.length(); ++k) sum[k] += other[0] + (sum + other)[k];
    MATRIX(int8_t, A) signed_bytes = MATRIX(int8_t, A)(a);
    MATRIX(uint8_t, B) bytes = MATRIX(uint8_t, B)(uint8_t(1));
    MATRIX(int, Accumulator) whole = MATRIX(int, Accumulator)(sum);
    whole = coopMatMulAdd(signed_bytes, bytes, whole, gl_MatrixOperandsSaturatingAccumulation) * 3;
    MATRIX(uint16_t, Accumulator) shorts = MATRIX(uint16_t, Accumulator)(whole);
    coopMatStore(MATRIX(float, Accumulator)(shorts), values, i, 16, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(MATRIX(float16_t, Accumulator)(sum), remote.halves, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
}
