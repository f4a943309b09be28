// Transposes rows of 1,024 numbers through a padded tile.
// n: 128
// launch: --groups 64,{n} --bind source=random:f32:{16384n} --bind result=zeros:{65536n}
// tolerance: 0
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Result { float result[]; };
shared float tile[16][17];

void main() {
    uvec2 here = gl_LocalInvocationID.xy, corner = gl_WorkGroupID.xy * 16, size = gl_NumWorkGroups.xy * 16;
    tile[here.y][here.x] = source[(corner.y + here.y) * size.x + corner.x + here.x];
    barrier();
    result[(corner.x + here.y) * size.y + corner.y + here.x] = tile[here.x][here.y];
}
