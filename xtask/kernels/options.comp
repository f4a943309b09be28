// Prices options: logarithms, exponentials, roots and divisions.
// n: 4096
// launch: --groups {n} --bind source=random:f32:{512n} --bind result=zeros:{1024n}
// tolerance: 0.001
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { vec2 source[]; };
layout(binding = 1) buffer Result { float result[]; };

float below(float x) { return 0.5 + 0.5 * tanh(0.7978846 * (x + 0.044715 * x * x * x)); }

void main() {
    vec2 given = source[gl_GlobalInvocationID.x];
    float price = 2 + given.x, years = 1.5 + given.y, spread = 0.3 * sqrt(years);
    float d = (log(price / 2) + 0.065 * years) / spread;
    result[gl_GlobalInvocationID.x] = price * below(d) - 2 * exp(-0.02 * years) * below(d - spread);
}
