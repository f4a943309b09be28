#version 320 es
// Relaxed precision, and `precise`.
precision mediump float;
precision mediump int;
layout(local_size_x = 4) in;
struct Mixed { lowp vec2 low; highp float high; };
layout(binding = 0) buffer Data { vec4 v; highp vec4 exact; ivec2 iv; Mixed mixed; mat2 m; uint u; } data;
layout(binding = 1) uniform lowp sampler2D low_texture;
layout(binding = 2, rgba8) readonly uniform mediump image2D image;
layout(binding = 3, r32ui) uniform mediump uimage2D counters;
const float HALF = 0.5;
shared float tile[4];

float blend(float a, const highp float b, out lowp float c) { c = a; return a * b; }
precise highp float exactly(highp float a) { return a * a + a; }

void main() {
    vec4 v = data.v;
    lowp float low;
    int i = data.iv.x;
    v = v * v.x + vec4(v.xy, low, 1) + min(v, HALF) - (-v) + v[i] + vec4(data.m) + vec4(i) + clamp(v, 0.0, data.exact.x);
    data.m = mat2(v) + mat2(low) * 2.0 - data.m / v.x + mat2(mat3(data.m)) + (-data.m);
    v.x = blend(data.exact.x, v.y, low) + (v == data.v ? v.x * 2.0 : low) + float(data.m == data.m) + float[](low, 1.0)[i];
    v += texture(low_texture, v.xy) + imageLoad(image, data.iv) + vec4(textureSize(low_texture, 0), imageSize(image));
    v.y = modf(v.x, low) + frexp(low, i) + dot(v, v) + length(v) + float(lessThan(v, v).x) + mod(v, low).x + (v + v).y;
    data.u = atomicAdd(data.u, 1u) + imageAtomicAdd(counters, data.iv, 1u) + uint(bitCount(i)) + packHalf2x16(v.xy) + uint(i++);
    tile[i] = data.mixed.low.x * data.mixed.high;
    precise highp vec4 kept = data.exact * v + fma(v, v, v) - dot(v, v) * -data.exact;
    precise mat2 product = data.m * data.m + data.m;
    kept.x += exactly(kept.y);
    kept++;
    kept = mod(kept, v) * matrixCompMult(product, data.m)[0].x;
    data.exact = kept;
}
