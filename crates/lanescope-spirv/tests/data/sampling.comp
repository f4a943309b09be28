#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_nonuniform_qualifier : require
#pragma use_vulkan_memory_model

// Uses what glslang's listing spells in its own way: masks with parameters, image types, switches and older names.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int taps = 3;
layout(binding = 0) uniform sampler2DArray layers[];
layout(binding = 1, rgba16f) uniform coherent image2D target;
layout(binding = 2) workgroupcoherent buffer Sums { f16vec2 small; double large; float sums[]; };

vec4 tap(int layer, vec2 at) {
  return textureGradOffset(layers[nonuniformEXT(layer)], vec3(at, layer), vec2(0.5), vec2(0.25), ivec2(1, -1));
}

void main() {
  vec4 sum = vec4(small, large, 1e-40);
  [[dependency_length(2)]] for (int layer = 0; layer < taps * 2; ++layer) {
    switch (layer) {
      case 0: continue;
      case -1: case 4: sum *= 0.5; break;
      default: sum += tap(layer, gl_GlobalInvocationID.xy);
    }
  }
  sums[gl_WorkGroupSize.x] = length(sum);
  imageStore(target, ivec2(gl_GlobalInvocationID.xy), sum);
}
