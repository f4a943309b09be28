// Takes an index apart by sizes that are known only at run time, as tensor libraries do.
// n: 64
// launch: --groups 64,{n} --bind source=random:f32:{16384n} --bind result=zeros:{65536n} --push u32:32,16,32
// tolerance: 0
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Result { float result[]; };
layout(push_constant) uniform Shape { uint width, height, depth; };

void main() {
    uint i = gl_GlobalInvocationID.y * 16384 + gl_GlobalInvocationID.x;
    uint x = i % width, y = i / width % height, z = i / (width * height) % depth, w = i / (width * height * depth);
    result[((w * height + y) * depth + z) * width + x] = source[i];
}
