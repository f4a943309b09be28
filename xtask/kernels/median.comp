// Sorts nine neighbours in a private array, by insertion.
// n: 512
// launch: --groups {n} --bind source=random:f32:{256n} --bind result=zeros:{1024n}
// tolerance: 0
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Result { float result[]; };

void main() {
    float sorted[9];
    for (uint count = 0; count < 9; ++count) {
        float value = source[min(gl_GlobalInvocationID.x + count, source.length() - 1)];
        uint place = count;
        for (; place > 0 && sorted[place - 1] > value; --place) sorted[place] = sorted[place - 1];
        sorted[place] = value;
    }
    result[gl_GlobalInvocationID.x] = sorted[4];
}
