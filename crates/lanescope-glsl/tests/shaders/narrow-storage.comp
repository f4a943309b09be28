#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
// Narrow types that are only stored and converted need no arithmetic capability.
layout(binding = 0) buffer Data { f16vec4 halves[2]; int16_t shorts[2]; u8vec2 bytes; } data;
layout(binding = 1) uniform Settings { uint16_t count; int8_t bias; } settings;
layout(push_constant) uniform Push { float16_t scale; uint8_t index; } push;

void main() {
    data.halves[0] = f16vec4(vec4(data.halves[1]) * float(push.scale));
    data.halves[1].x = data.halves[0].y;
    data.shorts[uint(push.index)] = int16_t(int(settings.bias) + int(uint(settings.count)));
    data.bytes = u8vec2(uvec2(data.bytes) + 1u);
}
