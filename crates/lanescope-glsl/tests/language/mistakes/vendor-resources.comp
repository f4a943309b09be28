#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_function_control_attributes : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_QCOM_tile_shading : require
layout(shading_rate_xQCOM = 3) in; // error: a power of two
layout(derivative_group_quadsKHR) in; // error: GL_KHR_compute_shader_derivatives
layout(descriptor_heap, r8) uniform image2D single; // error: must be an array
layout(descriptor_heap) uniform sampler2D joined[]; // error: not combined
layout(descriptor_stride = 16, r8) uniform image2D spaced[2]; // error: needs `descriptor_heap`
accelerationStructureEXT loose; // error: must be a `uniform`
spirv_instruction(id = 81) float component(vec2 vector, spirv_literal int index);
spirv_instruction(opcode = 1) void nothing(); // error: `opcode` is none of
spirv_decorate(14) spirv_decorate(14) float twice; // error: written twice
spirv_by_reference float global; // error: only a parameter
void torn() [[inline, noinline]] { } // error: cannot be both

void main() {
    rayQueryEXT query, other;
    bool is_committed;
    int index;
    query = other; // error: cannot be assigned
    rayQueryGetIntersectionTEXT(query, is_committed); // error: known while compiling
    component(vec2(1), index); // error: known while compiling
    gl_SMIDNV; // error: GL_NV_shader_sm_builtins
    clockARB(); // error: GL_ARB_shader_clock
}
