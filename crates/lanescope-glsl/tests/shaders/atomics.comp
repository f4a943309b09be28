#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
// Atomics on every type.
layout(binding = 0) coherent buffer Data { int i; uvec2 u; int64_t l; float f; double d; float16_t h; };
shared uint counters[4];

void main() {
    i = atomicAdd(i, 1) + atomicMin(i, 2) + atomicMax(i, 3) + atomicAnd(i, 4) + atomicOr(i, 5) + atomicXor(i, 6);
    u.x = atomicMin(u.y, 1u) + atomicMax(u[i], 2u) + atomicExchange(counters[i], 3u) + atomicCompSwap(counters[1], u.x, 4u);
    l = atomicAdd(l, 1l) + atomicMin(l, l);
    f = atomicAdd(f, 1.0) + atomicMin(f, f) + atomicExchange(f, 2.0);
    d = atomicAdd(d, 1.0) + atomicMax(d, d);
    h = atomicAdd(h, h) + atomicMax(h, h);
}
