#version 460
#pragma use_vulkan_memory_model
#extension GL_EXT_function_control_attributes : require
#extension GL_EXT_nontemporal_keyword : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_NV_shader_atomic_fp16_vector : require
layout(binding = 0) nontemporal buffer Stream { float once[]; };
layout(binding = 1) buffer Sums { f16vec2 pair; nontemporal coherent uint count; };
layout(binding = 2, rgba16f) uniform image2D peaks;
layout(binding = 3, r32f) nontemporal readonly uniform image2D source;

float fetched(uint i) [[noinline]];
float fetched(uint i) { return once[i] + imageLoad(source, ivec2(i)).x; }
[[inline]] void tally() { count = 1; }

void main() {
    once[0] = fetched(gl_LocalInvocationIndex);
    tally();
    f16vec2 old = atomicAdd(pair, f16vec2(1));
    atomicExchange(pair, imageAtomicMax(peaks, ivec2(0), old.xyxy).zw);
}
