#version 320 es
#extension GL_EXT_shader_implicit_conversions : require
#extension GL_EXT_shader_non_constant_global_initializers : require
#extension GL_QCOM_tile_shading : require
layout(shading_rate_xQCOM = 2, shading_rate_yQCOM = 4) in;
layout(binding = 0, tile_attachmentQCOM, r32f) uniform highp image2D depth;
uvec2 corner = gl_TileOffsetQCOM + gl_TileApronSizeQCOM;

void main() {
    ivec2 pixel = ivec2(min(corner + gl_GlobalInvocationID.xy, gl_TileDimensionQCOM.xy - 1));
    imageStore(depth, pixel, imageLoad(depth, pixel) * 2 + pixel.x);
}
