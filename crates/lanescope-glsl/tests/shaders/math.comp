#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_integer_dot_product : require
#extension GL_EXT_debug_printf : require
// The built-in functions that only compute.
struct Twin { vec3 first, second; };
layout(binding = 0) buffer Data { vec3 v; float f; ivec3 iv; int i; uvec3 uv; uint u; mat3 m; double d; bvec3 b; };

void main() {
    Twin twin = Twin(v, v);
    v = radians(degrees(sin(cos(tan(asin(acos(atan(sinh(cosh(tanh(asinh(acosh(atanh(v))))))))))))));
    v = atan(v, v) + pow(exp(log(v)), exp2(log2(sqrt(inversesqrt(v))))) + abs(sign(floor(trunc(round(roundEven(ceil(fract(v))))))));
    v = mod(v, f) + mod(v, v) + min(v, f) + max(v, v) + clamp(v, f, 1.0) + mix(v, v, f) + mix(v, v, b) + step(f, v);
    v = smoothstep(0.0, f, v) + fma(v, v, v) + ldexp(v, iv) + frexp(v, iv) + modf(v, twin.first) + modf(f, f);
    v = cross(v, normalize(v)) + faceforward(v, v, v) + reflect(v, v) + refract(v, v, f) + length(v) + distance(v, v) + dot(v, v) + dot(f, f);
    iv = abs(sign(iv)) + min(iv, i) + max(iv, 1) + clamp(iv, i, 2) + findMSB(iv) + findMSB(uv) + findLSB(uv) + bitCount(uv) + mix(iv, iv, b);
    uv = min(uv, u) + max(uv, uv) + clamp(uv, u, u) + bitfieldExtract(uv, i, 2) + bitfieldInsert(uv, uv, i, i) + bitfieldReverse(uv);
    imulExtended(bitfieldExtract(iv, 1, 2), iv, iv, iv);
    m = transpose(inverse(m)) * determinant(m) + outerProduct(v, v) + matrixCompMult(m, m);
    b = equal(isnan(v), notEqual(isinf(v), not(b)));
    b = bvec3(any(lessThan(v, v)), all(lessThanEqual(iv, iv)), all(greaterThan(uv, uv)) != any(greaterThanEqual(v, v)));
    b = mix(equal(v, v), notEqual(uv, uv), notEqual(v, v));
    v = intBitsToFloat(floatBitsToInt(uintBitsToFloat(floatBitsToUint(v))));
    u = packSnorm2x16(unpackUnorm2x16(packUnorm2x16(unpackSnorm2x16(packHalf2x16(unpackHalf2x16(u))))));
    u = packSnorm4x8(unpackUnorm4x8(packUnorm4x8(unpackSnorm4x8(u))));
    d = packDouble2x32(unpackDouble2x32(int64BitsToDouble(doubleBitsToInt64(d))));
    u = pack32(unpack8(u)) + packFloat2x16(unpackFloat2x16(u)) + unpackUint2x32(packUint2x32(uv.xy)).x + pack32(unpack16(u));
    i8vec4 bytes = unpack8(i);
    u8vec4 unsigned_bytes = unpack8(u);
    i = dotEXT(bytes, bytes) + dotEXT(unsigned_bytes, bytes) + dotAccSatEXT(iv, uv, i) + dotPacked4x8EXT(i, i) + dotPacked4x8AccSatEXT(u, i, i);
    u = dotEXT(uv, uv) + dotAccSatEXT(unsigned_bytes, unsigned_bytes, u) + dotPacked4x8EXT(u, u);
    debugPrintfEXT("plain");
    debugPrintfEXT("%v3f and %d\n", v, i);
    debugPrintfEXT("plain");
    b.x = anyInvocation(b.x) || allInvocations(b.y) || allInvocationsEqual(b.z);
}
