// Marches rays to a few shapes: a divergent loop around vector arithmetic.
// n: 64
// launch: --groups 64,{n} --bind result=zeros:{16384n}
// tolerance: 0.05
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Result { float result[]; };

float clearance(vec3 p) {
    float ball = length(p - vec3(-0.7, 0, 3)) - 0.8;
    float box = length(max(abs(p - vec3(0.9, 0, 3)) - 0.5, 0)) - 0.1;
    return min(min(ball, box), min(p.y + 1, 5 - p.z));
}

void main() {
    precise vec2 screen = vec2(gl_GlobalInvocationID.xy) / 256 - 1;
    vec3 ray = normalize(vec3(screen, 1.5));
    float travelled = 0;
    for (uint step = 0; step < 200; ++step) {
        float gap = clearance(ray * travelled);
        if (gap < 1e-3) break;
        travelled += gap;
    }
    result[gl_GlobalInvocationID.y * 512 + gl_GlobalInvocationID.x] = min(travelled, 2.0);
}
