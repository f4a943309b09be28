// Enlarges a picture through a sampler, and inks the lines
// along which its brightness steps. "PNG" in the form takes
// a picture of your own.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) uniform writeonly image2D target;
layout(constant_id = 0) const float bands = 6.0;

vec3 colour(vec2 at) {
    return textureLod(source, at / imageSize(target), 0).rgb;
}

float band(vec2 at) {
    return floor(bands * dot(colour(at), vec3(0.3, 0.6, 0.1)));
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(target)))) return;
    vec2 at = texel + 0.5;
    bool isEdge = band(at) != band(at + vec2(1, 0))
               || band(at) != band(at + vec2(0, 1));
    imageStore(target, texel, vec4(isEdge ? vec3(0) : colour(at), 1));
}
