// Turns vectors into angles and back.
// n: 2048
// launch: --groups {n} --bind source=random:f32:{512n} --bind result=zeros:{1024n}
// tolerance: 0.01
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { vec2 source[]; };
layout(binding = 1) buffer Result { float result[]; };

void main() {
    vec2 p = source[gl_GlobalInvocationID.x];
    float bearing = atan(p.y, p.x), height = asin(p.x * p.y);
    result[gl_GlobalInvocationID.x] = sin(bearing) * cos(height) + tan(p.x) + pow(abs(p.y) + 0.5, 2.2);
}
