#version 460
#extension GL_ARM_tensors : require
#extension GL_EXT_long_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_vector : require
layout(constant_id = 0) const uint WIDTH = 6;
layout(binding = 0) buffer Weights { float16_t weights[]; };
layout(binding = 1) buffer Rows { vector<float, 8> rows[]; };
layout(binding = 2) uniform tensorARM<float, 2> table;
layout(binding = 3) writeonly uniform tensorARM<int32_t, 1> counts[2];

vector<float, 8> softened(vector<float, 8> row) { return exp(row - row[0]) / 8.0; }

void main() {
    vector<float, 8> row = softened(rows[0]) * vector<float, 8>(vec4(1), vec3(2), 3);
    vector<int, 8> rounded = vector<int, 8>(floor(row)) >> 1;
    rows[1] = mix(row, vector<float, 8>(rounded), lessThan(row, rows[2]));
    vector<uint, WIDTH> lanes = vector<uint, WIDTH>(gl_LocalInvocationIndex);
    lanes[lanes.length() - 1]++;

    coopvecNV<float16_t, 16> inputs;
    coopvecNV<float16_t, 4> outputs;
    coopVecLoadNV(inputs, weights, 0);
    coopVecMatMulAddNV(outputs, inputs, gl_ComponentTypeFloat16NV, weights, 64, gl_ComponentTypeFloat16NV, weights, 32,
                       gl_ComponentTypeFloat16NV, 4, 16, gl_CooperativeVectorMatrixLayoutRowMajorNV, false, 32);
    outputs = max(tanh(outputs), coopvecNV<float16_t, 4>(0.0));
    coopVecOuterProductAccumulateNV(inputs, outputs, weights, 256, 0, gl_CooperativeVectorMatrixLayoutTrainingOptimalNV,
                                    gl_ComponentTypeFloat16NV);
    coopVecReduceSumAccumulateNV(outputs, weights, 512);
    coopVecStoreNV(outputs, weights, 1024);

    float cell, cells[4];
    tensorReadARM(table, uint[](0, lanes[0]), cell, gl_TensorOperandsOutOfBoundsValueARM, 1.0);
    tensorReadARM(table, uint[](1, 0), cells);
    tensorWriteARM(counts[1], uint[](tensorSizeARM(table, 1)), int(cell + cells[3]), gl_TensorOperandsNonTemporalARM);
}
