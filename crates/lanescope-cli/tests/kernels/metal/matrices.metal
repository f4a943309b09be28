// SIMD-group matrices, against sums that each lane works out for itself.
// run: --local 64 --bind shared=local:2048 --bind memory=zeros:1024 --bind ramp=f32:0,1,2,3,4,5,6,7,8,9,10,11,12,13,14
// needs 32 lanes

#include "expect.h"

int left(int row, int column) { return (row * 5 + column * 3) % 7 - 3; }
int right(int row, int column) { return (row * row + column * 2) % 5 - 2; }

template <typename T> simdgroup_matrix<T, 8, 8> made(int (*element)(int, int), int2 at) {
    simdgroup_matrix<T, 8, 8> matrix;
    matrix.thread_elements()[0] = T(element(at.y, at.x));
    matrix.thread_elements()[1] = T(element(at.y, at.x + 1));
    return matrix;
}

template <typename T> float2 held(const simdgroup_matrix<T, 8, 8> matrix) { return float2(matrix.thread_elements()); }

template <typename A, typename B, typename Sum> void multiply(CONTEXT, int2 at) {
    float2 product = 0;
    for (int k = 0; k < 8; k++) product += left(at.y, k) * float2(right(k, at.x), right(k, at.x + 1));
    auto sum = make_filled_simdgroup_matrix<Sum, 8>(V(10));
    simdgroup_multiply_accumulate(sum, made<A>(left, at), made<B>(right, at), sum);
    EXPECT(held(sum) == product + 10);
    simdgroup_multiply(sum, made<A>(left, at), made<B>(right, at));
    EXPECT(held(sum) == product);
    EXPECT(held(made<A>(left, at) * simdgroup_matrix<A, 8, 8>(A(V(2)))) == 2 * held(made<A>(left, at)));
}

kernel void matrices(HARNESS, device half *memory, constant float *ramp, threadgroup float *shared,
                     uint lane [[thread_index_in_simdgroup]], uint group [[simdgroup_index_in_threadgroup]]) {
    int2 at((lane / 4 & 2) * 2 + lane % 2 * 2, (lane / 4 & 4) + lane / 2 % 4);
    multiply<float, float, float>(PASS, at);
    multiply<half, half, half>(PASS, at);
    multiply<bfloat, half, float>(PASS, at);
    multiply<bfloat, bfloat, bfloat>(PASS, at);

    simdgroup_float8x8 loaded;
    simdgroup_load(loaded, ramp, 1);
    EXPECT(held(loaded) == float2(at.x + at.y) + float2(0, 1));

    shared += 256 * group;
    simdgroup_store(made<float>(left, at), shared, V(16), ulong2(3, 5));
    threadgroup_barrier(mem_flags::mem_threadgroup);
    EXPECT(shared[(5 + lane / 8) * 16 + 3 + lane % 8] == left(lane / 8, lane % 8));
    simdgroup_load(loaded, shared, 16, ulong2(3, 5), V(true));
    EXPECT(held(loaded) == float2(left(at.x, at.y), left(at.x + 1, at.y)));

    memory += 64 * group;
    simdgroup_store(made<half>(right, at), memory, 8, 0, true);
    threadgroup_barrier(mem_flags::mem_device);
    EXPECT(memory[32 + lane] == right(lane % 8, 4 + lane / 8));
    simdgroup_half8x8 halves;
    simdgroup_load(halves, memory);
    EXPECT(held(halves) == float2(right(at.x, at.y), right(at.x + 1, at.y)));
}
