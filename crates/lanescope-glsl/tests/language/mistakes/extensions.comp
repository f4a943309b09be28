#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(buffer_reference) buffer Node { int value; };
layout(binding = 0) buffer Data { float16_t halves[]; };
layout(binding = 1) uniform sampler2D picture;
layout(binding = 2) uniform texture2D bare;
layout(binding = 3, rgba8) readonly uniform image2D source;
layout(binding = 4, rgba8i) uniform iimage2D counts;
shared int cell;
shared float total;
shared coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> tile; // error: cannot be `shared`
void take(readonly image2D image) { }
void flow() [[subgroup_uniform_control_flow]] { } // error: needs the extension GL_EXT_subgroup_uniform_control_flow

void main() {
    Node node;
    coopmat<float, gl_ScopeSubgroup, 8, 4, gl_MatrixUseA> a;
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseB> b;
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> c;
    float16_t local; // error: a variable of 16-bit floats
    halves[0] + halves[1]; // error: arithmetic on values of 16-bit floats
    node + 1; // error: GL_EXT_buffer_reference2
    node == node; // error: references cannot be compared
    uvec2(node); // error: GL_EXT_buffer_reference_uvec2
    coopMatMulAdd(a, b, c); // error: MxK, KxN and MxN
    coopMatMulAdd(c, b, c); // error: in this order
    a + 1.0; // error: `+` does not take
    subgroupClusteredAdd(1, 3u); // error: power of two
    atomicAdd(total, 1.0); // error: GL_EXT_shader_atomic_float
    atomicAdd(cell, 1, cell, 0, 0); // error: must be constants
    atomicLoad(cell, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease); // error: a load cannot release
    atomicAdd(cell, 1, gl_ScopeWorkgroup, 0, gl_SemanticsAcquire); // error: need a class of storage
    atomicCompSwap(cell, 0, 1, 2, 256, gl_SemanticsRelease, 256, gl_SemanticsAcquire); // error: cannot be stronger
    memoryBarrier(gl_ScopeDevice, 0, 0); // error: must acquire or release
    texelFetch(bare, ivec2(0), 0); // error: GL_EXT_samplerless_texture_functions
    textureLodOffset(picture, vec2(0), 0.0, ivec2(8)); // error: from -8 to 7
    textureGather(picture, vec2(0), 4); // error: 0, 1, 2 and 3
    imageStore(source, ivec2(0), vec4(0)); // error: the argument is `readonly`
    imageAtomicAdd(counts, ivec2(0), 1); // error: r32i
    take(source); // error: with a format
    picture = picture; // error: cannot be assigned
}
