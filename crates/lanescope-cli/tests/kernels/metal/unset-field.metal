// run: --local 2 --bind 0=zeros:8
#include <metal_stdlib>

struct Pair {
    int set, unset;
};

[[clang::noinline]] int sum(Pair pair) {
    return pair.set + pair.unset;
}

kernel void unset_field(device int *out, uint id [[thread_position_in_grid]]) {
    Pair pair;
    pair.set = id;
    out[id] = sum(pair);  // finding: uninitialized-read
}
