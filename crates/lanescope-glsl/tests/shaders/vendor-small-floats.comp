#version 450
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e2m1 : require
#extension GL_EXT_float_e2m3 : require
#extension GL_EXT_float_e3m2 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
#extension GL_EXT_float_mxint8 : require
#extension GL_EXT_float_ue8m0 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const bfloat16_t GAIN = bfloat16_t(1.5);
layout(binding = 0) buffer Weights { floate4m3_t scale; fe5m2vec2 bounds; uint8_t nibbles; bfloat16_t weights[]; };
layout(binding = 1) buffer Results { float results[]; };
shared bf16vec4 tile[8];

bfloat16_t halved(bfloat16_t value) { return bfloat16_t(float(value) * 0.5); }

void main() {
    uint i = gl_LocalInvocationIndex;
    bf16vec4 row = bf16vec4(weights[i], GAIN, halved(weights[i + 1]), 0.1);
    tile[i % 8] = row.wzyx;
    results[0] = float(dot(row, tile[0])) + float(int(row.y)) + float(float16_t(row.z));
    weights[i] = uintBitsToBFloat16EXT(bfloat16BitsToUintEXT(row.x) ^ 0x8000us);

    floate4m3_t clamped;
    saturatedConvertEXT(clamped, results[i]);
    scale = clamped;
    bounds = fe5m2vec2(vec2(scale, floate5m2BitsToIntEXT(bounds.x)));

    vec2 pair = vec2(unpackFloat2xfe2m1EXT(nibbles));
    nibbles = packFloat2xfe2m1EXT(fe2m1vec2(1.5, -6));
    float exponent = float(uintBitsToFloatue8m0EXT(nibbles));
    results[1] = exponent * float(bitcastExtractfe3m2EXT(nibbles, 2)) * float(bitcastExtractfe2m3EXT(nibbles, 0));
    results[2] = pair.y + float(uintBitsToFloatmxint8EXT(nibbles));

    coopmat<bfloat16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> a;
    coopMatLoad(a, weights, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA>(a), results, 16, 16, 0);
}
