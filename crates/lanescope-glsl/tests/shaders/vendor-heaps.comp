#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_shader_64bit_indexing : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#pragma shader_64bit_indexing
layout(push_constant) uniform Handles { uint first; uint64_t far; };
layout(descriptor_heap) uniform Settings { vec4 tint; } settings[];
layout(descriptor_heap, descriptor_stride = 64) buffer Pixels { uint count; vec4 pixels[]; } targets[];
layout(descriptor_heap) readonly buffer Source { float value; } sources[4];
layout(descriptor_heap) uniform texture2D textures[];
layout(descriptor_heap) uniform sampler samplers[];
layout(descriptor_heap, r32ui) uniform uimage2D counters[];
layout(descriptor_heap, rgba8) writeonly uniform image2D screens[];
layout(descriptor_heap) uniform accelerationStructureEXT scenes[];
layout(descriptor_heap, r8) uniform image1D unused[];

void main() {
    uint own = first + gl_LocalInvocationIndex;
    vec4 color = textureLod(sampler2D(textures[nonuniformEXT(own)], samplers[0]), vec2(0.5), 0.0);
    color *= settings[first].tint * sources[2].value;
    targets[nonuniformEXT(own)].pixels[far] = color;
    targets[1].count += targets[2].pixels.length();
    atomicAdd(targets[0].count, imageAtomicMax(counters[first], ivec2(0), 1u));
    imageStore(screens[3], ivec2(own), color);
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scenes[first], 0, 1, vec3(0), 0.0, color.xyz, 1.0);
}
