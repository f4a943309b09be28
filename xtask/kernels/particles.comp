// Updates an array of structs in place.
// n: 2048
// launch: --groups {n} --bind result=random:f32:{1024n}
// tolerance: 1e-05
#version 450
layout(local_size_x = 128) in;
struct Particle { vec3 position; float age; vec3 velocity; float drag; };
layout(binding = 0) buffer Result { Particle result[]; };

void main() {
    Particle p = result[gl_GlobalInvocationID.x];
    p.velocity += (vec3(0, -9.8, 0) - p.velocity * p.drag) / 64;
    p.position += p.velocity / 64;
    if (p.age > 0.5) p.velocity = reflect(p.velocity, vec3(0, 1, 0));
    p.age += 0.125;
    result[gl_GlobalInvocationID.x] = p;
}
