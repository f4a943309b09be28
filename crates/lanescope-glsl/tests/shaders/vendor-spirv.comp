#version 460
#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 8) in;
layout(constant_id = 0) const uint LANES = 4;

spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4464], 4459, 32);
spirv_execution_mode(capabilities = [4467], 4462, 32);

#define Query spirv_type(extensions = ["SPV_KHR_ray_query"], capabilities = [4472], id = 4472)
#define Scene spirv_type(id = 5341)
#define Pair spirv_type(id = 28, float, (1 + 1))

spirv_instruction(set = "GLSL.std.450", id = 43) vec2 bounded(vec2 value, vec2 low, vec2 high);
spirv_instruction(set = "GLSL.std.450", id = 35) float split(float value, spirv_by_reference float whole);
spirv_instruction(id = 81) float component(vec2 vector, spirv_literal int index);
spirv_instruction(id = 81) float part(Pair pair, spirv_literal uint index);
spirv_instruction(id = 80) Pair paired(float first, float second);
spirv_instruction(id = 62) void put(spirv_by_reference uint target, uint value, spirv_literal int access);
spirv_instruction(id = 127) float negated(float value);
spirv_instruction(extensions = ["SPV_KHR_shader_clock"], capabilities = [5055], id = 5056) uint64_t now(int scope);
spirv_instruction(id = 4473)
void aim(spirv_by_reference Query query, Scene scene, uint flags, uint mask, vec3 from, float near, vec3 along, float far);
spirv_instruction(id = 4477) bool proceed(spirv_by_reference Query query);

spirv_decorate(11, 29) spirv_storage_class(1) uint lane;
spirv_storage_class(4) uint total;
spirv_decorate(34, 0) spirv_decorate(33, 1) spirv_storage_class(0) Scene scene;
spirv_decorate_string(extensions = ["SPV_GOOGLE_hlsl_functionality1"], 5635, "the data")
layout(binding = 0) buffer Data {
    spirv_decorate(24) vec2 range;
    spirv_decorate_string(5635, "when") uint64_t time;
    float values[];
} data;

void main() {
    float whole;
    vec2 kept = bounded(vec2(data.values[lane]), data.range.xx, data.range.yy);
    Pair pair = paired(split(component(kept, 1), whole), negated(whole));
    data.values[lane] = part(pair, 0u) + split(1.5, data.values[0]);
    put(total, lane * LANES, 0);
    data.time = now(3);

    Query query;
    aim(query, scene, 0u, 255u, vec3(0), 0.0, vec3(kept, 1), 100.0);
    while (proceed(query)) { }
}
