#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
// Every way of passing an argument and of returning a value.
struct Item { vec3 position; bool is_live; float weights[2]; };
layout(binding = 0) buffer Data { Item items[4]; bool flag; int i; float f; double d; float list[3]; };
layout(binding = 1) uniform sampler2D textures[2];
layout(binding = 2) writeonly coherent uniform image2D target;

float declared_first(float);
void by_value(const Item item, const float weights[2], const mediump float scale) { f = item.weights[i] * weights[1] * scale; }
void by_copy(Item item, inout Item both, out Item result, inout bool bit) { result = item; both.is_live = bit; }
void outputs(out int whole, out float part, mediump float unused, int16_t) { whole = 1; part = 2.0; }
Item from_buffer() { return items[i]; }
float[3] whole_list() { return list; }
mediump float lowered(float x) { return x; }
float raised(mediump float x) { return x; }
vec4 opaque(sampler2D one, sampler2D all[2], writeonly coherent image2D image) {
    imageStore(image, ivec2(0), vec4(1));
    return textureLod(one, vec2(0), 0.0) + textureLod(all[i], vec2(0), 0.0);
}
void never_called() { f = 3.0; }
float declared_first(float x) { const float copy = x; return copy * 2.0; }

void main() {
    by_value(items[0], items[1].weights, f);
    by_copy(items[i], items[i++], items[2], flag);
    outputs(f, d, 1.0, 2s);
    items[3] = from_buffer();
    list = whole_list();
    f = lowered(raised(f)) + declared_first(i) + opaque(textures[i], textures, target).x;
}
