#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 32) in;
// run: --bind 0=zeros:1020
layout(binding = 0) buffer Data { float data[]; };

void main() {
    coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> sum;
    coopMatLoad(sum, data, 0, 16, gl_CooperativeMatrixLayoutRowMajor); // finding: out-of-bounds
    if (gl_SubgroupInvocationID == 0) data[0] = sum[0];
}
