#version 450
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
// Shared blocks, which overlay each other.
layout(std140) shared Wide { vec3 list[2]; bool flag; } wide;
layout(scalar) shared Narrow { uint8_t bytes[4]; float16_t halves[2]; };
shared Unused { mat2 m; };

void main() {
    wide.flag = !wide.flag;
    halves[1] = float16_t(wide.list[bytes[0]].y);
}
