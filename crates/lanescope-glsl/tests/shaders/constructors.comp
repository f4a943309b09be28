#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Constructors, and conversions between all kinds of component.
layout(binding = 0) buffer Data { vec4 v; mat4 m; mat2 small; dmat3 wide; ivec2 iv; float f; uint u; };
struct Inner { float a; ivec2 b; };
struct Outer { Inner list[2]; bool c; };

#define FROM(T, x) { T from = T(x); \
    bool b = bool(from); int8_t i8 = int8_t(from); uint8_t u8 = uint8_t(from); int16_t i16 = int16_t(from); \
    uint16_t u16 = uint16_t(from); int i = int(from); uint u = uint(from); int64_t i64 = int64_t(from); \
    uint64_t u64 = uint64_t(from); float16_t h = float16_t(from); float f = float(from); double d = double(from); }

void main() {
    float x = f;
    vec2 p = v.xy;
    v = vec4(x) + vec4(x, x, 1, x) + vec4(p, p) + vec4(v.xyz, u) + vec4(small) + vec4(iv, v) + vec4(v) + vec4(x, small);
    f = float(v) + float(m) + float(iv) + vec2(m).y + vec3(iv.x).z;
    m = mat4(x) + mat4(small) + mat4(v, v, v, v) + mat4(mat3(m)) + mat4(mat2x4(m)) + mat4(wide) + mat4(mat4x2(wide));
    small = mat2(v) + mat2(p, p) + mat2(x, v) + mat2(1, x, iv) + mat2(vec2(1), p) + mat2(small) + mat2(u);
    wide = dmat3(x) + dmat3(m) + dmat3(f16mat3(float16_t(x)));
    Outer outer = Outer(Inner[](Inner(x, iv), Inner(1.0, ivec2(2))), x > 0.0);
    Outer listed = { { { x, iv }, outer.list[1] }, true };
    const Outer fixed_value = Outer(Inner[](Inner(1.0, ivec2(1)), Inner(1.0, ivec2(2))), false);
    outer = fixed_value;
    float grid[2][2] = float[][](float[](x, x), float[](1, 2));

    FROM(bool, x) FROM(int8_t, x) FROM(uint8_t, x) FROM(int16_t, x) FROM(uint16_t, x) FROM(int, x)
    FROM(uint, x) FROM(int64_t, x) FROM(uint64_t, x) FROM(float16_t, x) FROM(float, x) FROM(double, x)
    bvec3 b = bvec3(v); b = bvec3(i8vec3(b)); b = bvec3(u64vec3(i16vec3(b))); b = bvec3(f16vec3(b)); b = bvec3(dvec3(b));
    int8_t i8 = int8_t(-128); i8++; uint16_t u16 = 65535us; u16--; uint64_t u64 = 1ul << 40; ++u64; int64_t i64 = -5l;
    float16_t halves[] = { 0.1hf, -0.0hf, 65519.0hf, 65536.0hf, 1e10hf, 6e-5hf, 6e-8hf, 5e-8hf, -1e-10hf, 1.0009hf };
    halves[u16]++; halves[uint8_t(u)] = halves[i8] + halves[int(u64)];
    f = 1e40 + f - 1e-45 * f + -0.0 * f + uintBitsToFloat(0x7fc00000u) * f;
}
