// run: --local 8 --bind 0=local:28 --bind 1=local:64

kernel void test(local uint *first, local uint *second) {
    size_t me = get_local_id(0);
    second[me] = 1;
    first[me] = 2; // finding: out-of-bounds
}
