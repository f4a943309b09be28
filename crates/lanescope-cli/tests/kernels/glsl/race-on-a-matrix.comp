#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 32) in;
// run: --bind 0=zeros:128
layout(binding = 0) buffer Data { float data[]; };
shared float tile[64];

void main() {
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> ones = coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>(1.0);
    coopMatStore(ones, tile, 0, 8, gl_CooperativeMatrixLayoutRowMajor); // finding: data-race
    data[gl_LocalInvocationIndex] = tile[gl_LocalInvocationIndex + 1]; // finding: data-race
}
