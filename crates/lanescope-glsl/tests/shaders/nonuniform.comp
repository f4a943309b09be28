#version 450
#extension GL_EXT_nonuniform_qualifier : require
// What `nonuniformEXT` marks, and the capabilities of each kind of descriptor.
struct Item { vec4 v; float list[2]; };
layout(binding = 0) buffer Data { Item item; int i; } data[];
layout(binding = 1) uniform Settings { Item item; } settings[];
layout(binding = 2) uniform sampler2D planes[];
layout(binding = 3) uniform texture2D bare[4];
layout(binding = 4) uniform sampler states[];
layout(binding = 5, r32ui) uniform uimage2D images[];
layout(binding = 6, r32f) uniform imageBuffer storage_rows[];
layout(binding = 7) uniform samplerBuffer rows[];

nonuniformEXT int pick(nonuniformEXT int n, out int copy) { copy = n; return n; }

void main() {
    nonuniformEXT int n = data[0].i, copy;
    nonuniformEXT ivec4 several = ivec4(n);
    int plain = pick(n, copy) + -n + abs(n) + min(n, 1) + several.y + several.zw.x + several[n];
    plain += n++;
    nonuniformEXT mat2 m = mat2(n);
    m = m * m * 2.0;
    several.xy = nonuniformEXT(ivec2(plain));
    data[n].item = settings[nonuniformEXT(plain)].item;
    data[n + 1].item.v.zx += textureLod(planes[n], vec2(n), 0.0).xy + vec2(textureSize(planes[n], 0));
    vec4 v = textureLod(nonuniformEXT(sampler2D(bare[n], states[n])), vec2(0), 0.0) + texelFetch(planes[n], ivec2(0), 0);
    imageStore(storage_rows[n], 0, v + texelFetch(rows[n], 0) + texelFetch(rows[plain], 0) + imageLoad(storage_rows[plain], 0));
    imageAtomicAdd(images[n], ivec2(0), uint(atomicAdd(data[n].i, 1)));
}
