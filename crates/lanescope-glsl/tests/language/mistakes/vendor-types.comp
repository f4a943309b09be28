#version 460
#extension GL_ARM_tensors : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e2m1 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_long_vector : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_NV_cooperative_vector : require
#extension GL_QCOM_cooperative_matrix_conversion : require
layout(binding = 0) buffer Data { float values[]; };
layout(binding = 1) uniform tensorARM<float, 2> table;
layout(binding = 2) uniform tensorARM<bfloat16_t, 2> brief; // error: GL_ARM_tensors_bfloat16
layout(binding = 3) buffer Packed { floate2m1_t nibble; }; // error: fewer than 8 bits
fcoopmatNV<24, gl_ScopeSubgroup, 8, 8> odd; // error: 16, 32 or 64 bits
float sum(const in float x, const in int y) { return x + y; }

void main() {
    bfloat16_t half_precise;
    floate4m3_t tiny;
    vector<float, 5> five;
    coopvecNV<float, 8> layer;
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> c;
    float local[8], cell;
    int counts[4];
    half_precise + half_precise; // error: `+` does not take
    half_precise = 1.0; // error: expected `bfloat16_t`, found `float`
    saturatedConvertEXT(half_precise, 1.0); // error: the result must be of
    saturatedConvertEXT(tiny, vec2(1)); // error: the same shape
    five[5]; // error: the index 5 is outside
    five + vector<float, 6>(0); // error: `+` does not take
    vector<float, 5>(1, 2, 3); // error: has 5 components
    coopVecLoadNV(layer, local, 0); // error: in a buffer or be `shared`
    coopMatReduceNV(c, c, gl_CooperativeMatrixReduceRowNV, sum); // error: sum
    tensorReadARM(table, uint[](0), cell); // error: a coordinate for each dimension
    bitcastQCOM(local, counts); // error: the same size in bits
    coopmatToVectorQCOM(c, counts); // error: the matrix's components
}
