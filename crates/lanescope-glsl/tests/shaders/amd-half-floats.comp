#version 450
#extension GL_AMD_gpu_shader_half_float : require

layout(binding = 0) buffer Data { float16_t h; f16vec3 v; f16mat2x3 m; float f; double d; uint u; int i; };

float widened(float value) { return value; }
double widened(double value, float16_t scale) { return value * scale; }

void main() {
    const float16_t third = 1.0hf / 3.0HF;
    h = h * 2.0hf + third - float16_t(i) + float16_t(1);
    v = normalize(m * v.xy) + f16vec3(f, d, true);
    f = h;
    d = v.x;
    f = f * h + widened(h) + mix(h, f, 0.5) + length(vec3(1) + v);
    d = widened(h, h);
    u = packFloat2x16(unpackFloat2x16(u).yx);
    h = ldexp(frexp(h, i), i);
    f = h < f ? h : f;
}
