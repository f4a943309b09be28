// A binary search in a sorted table: scattered loads.
// n: 1024
// launch: --groups {n} --bind source=random:u32:{256n} --bind result=zeros:{1024n} --bind table=iota:u32:65536
// tolerance: 0
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { uint result[]; };
layout(binding = 2) readonly buffer Table { uint table[]; };

void main() {
    uint key = source[gl_GlobalInvocationID.x] >> 16, low = 0, high = table.length();
    while (low < high) {
        uint middle = (low + high) / 2;
        if (table[middle] < key) low = middle + 1;
        else high = middle;
    }
    result[gl_GlobalInvocationID.x] = low;
}
