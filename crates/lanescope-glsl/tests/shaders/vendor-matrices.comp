#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_NV_cooperative_matrix_decode_vector : require
#extension GL_QCOM_cooperative_matrix_conversion : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint ROWS = 32;
layout(buffer_reference, buffer_reference_align = 2) buffer Quantized { float16_t scale; int8_t steps[32]; };
layout(binding = 0) buffer Input { uint8_t bytes[]; };
layout(binding = 1) buffer Output { float16_t halves[]; };
#define A coopmat<float16_t, gl_ScopeWorkgroup, ROWS, 32, gl_MatrixUseA>
#define B coopmat<float16_t, gl_ScopeWorkgroup, 32, ROWS, gl_MatrixUseB>
#define C coopmat<float16_t, gl_ScopeWorkgroup, ROWS, 32, gl_MatrixUseAccumulator>

float16_t decode(const in Quantized block, const in uint which[2], const in uint within[2]) {
    return block.scale * float16_t(block.steps[within[1]]);
}
f16vec4 decode4(const in Quantized block, const in uint which[2], const in uint within[2]) {
    return f16vec4(block.scale);
}
float16_t larger(const in float16_t x, const in float16_t y) { return max(x, y); }
float16_t masked(const in uint row, const in uint column, const in float16_t x, const in uint last) {
    return column > last ? float16_t(0) : x;
}

void main() {
    tensorLayoutNV<2, gl_CooperativeMatrixClampModeConstantNV> blocks =
        createTensorLayoutNV(2, gl_CooperativeMatrixClampModeConstantNV);
    blocks = setTensorLayoutBlockSizeNV(blocks, 1, 32);
    blocks = setTensorLayoutDimensionNV(blocks, ROWS, 256);
    blocks = setTensorLayoutClampValueNV(setTensorLayoutStrideNV(blocks, 8, 1), 0);
    tensorViewNV<2, false, 1, 0> flipped = setTensorViewClipNV(createTensorViewNV(2, false, 1, 0), 0, 16, 0, 16);

    C c, peaks;
    coopMatLoadTensorNV(c, bytes, 0, sliceTensorLayoutNV(blocks, 0, ROWS, 0, 32), decode);
    coopMatLoadTensorNV(peaks, bytes, 64, blocks, flipped, decode, decode4);
    coopMatReduceNV(peaks, c, gl_CooperativeMatrixReduceRowNV, larger);
    coopMatPerElementNV(c, peaks, masked, gl_WorkGroupID.x);
    A a = A(c);
    B b;
    coopMatTransposeNV(b, c);
    coopMatStoreTensorNV(a, halves, 0, createTensorLayoutNV(2), flipped);

    uint words[16], front[8];
    float16_t row[16];
    coopmat<float16_t, gl_ScopeSubgroup, 64, 16, gl_MatrixUseA> small;
    extractSubArrayQCOM(words, 8, front);
    bitcastQCOM(front, row);
    vectorToCoopmatQCOM(row, small);
    coopmatToVectorQCOM(small, front);
}
