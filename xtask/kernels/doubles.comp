// Steps a pendulum in 64-bit floats.
// n: 256
// launch: --groups {n} --bind source=random:f64:{256n} --bind result=zeros:{2048n} --push u32:100
// tolerance: 1e-09
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { double source[]; };
layout(binding = 1) buffer Result { double result[]; };
layout(push_constant) uniform Push { uint steps; };

void main() {
    double angle = source[gl_GlobalInvocationID.x], speed = 0;
    for (uint step = 0; step < steps; ++step) {
        double square = angle * angle;
        speed -= 0.01lf * angle * (1 + square * (-1.0lf / 6 + square * (1.0lf / 120)));
        angle += 0.01lf * speed;
    }
    result[gl_GlobalInvocationID.x] = angle;
}
