// The brightness of each light. A host that packs a light into four floats has laid it out otherwise.
//
//   lanescope run examples/lights.comp --bind lights=f32:2,1,1,1,4,1,0,0 --bind brightness=zeros:8 --check

#version 450
#extension GL_EXT_debug_printf : require

struct Light { float power; vec3 colour; };

layout(local_size_x = 2) in;
layout(binding = 0) readonly buffer Lights { Light lights[]; };
layout(binding = 1) writeonly buffer Output { float brightness[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    vec3 colour = lights[i].colour;
#ifdef SHOW
    debugPrintfEXT("light %u has the colour %.1v3f", i, colour);
#endif
    brightness[i] = lights[i].power * (colour.r + colour.g + colour.b);
}
