#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_integer_cooperative_matrix : require
#pragma use_replicated_composites
layout(local_size_x = 32) in;
layout(constant_id = 0) const int SIDE = 16;
layout(binding = 0) buffer Halves { float16_t halves[]; };
layout(binding = 1) coherent buffer Words { uvec4 words[]; };

void main() {
    fcoopmatNV<16, gl_ScopeSubgroup, SIDE, 8> a;
    fcoopmatNV<16, gl_ScopeSubgroup, 8, SIDE> b = fcoopmatNV<16, gl_ScopeSubgroup, 8, SIDE>(0.5);
    fcoopmatNV<32, gl_ScopeSubgroup, SIDE, SIDE> c;
    coopMatLoadNV(a, halves, 0, 8, false);
    c = coopMatMulAddNV(a, b, -c) * 2.0;
    for (int i = 0; i < c.length(); i++) c[i] += 1.0;
    coopMatStoreNV(icoopmatNV<32, gl_ScopeSubgroup, SIDE, SIDE>(c), words, 4, 4, true);
    ucoopmatNV<8, gl_ScopeSubgroup, 8, 8> bytes = ucoopmatNV<8, gl_ScopeSubgroup, 8, 8>(gl_LocalInvocationIndex);
    words[0] = uvec4(bytes[0]) + uvec4(7);
}
