// What the self-checking kernels share. A kernel starts with HARNESS, and states its results with EXPECT.

#include <metal_stdlib>
using namespace metal;

#define HARNESS device atomic_uint *outcomes, const device uint *zeros, uint me [[thread_index_in_threadgroup]]
// A function that states results takes CONTEXT, and is called with PASS.
#define CONTEXT device atomic_uint *outcomes, const device uint *zeros, uint me
#define PASS outcomes, zeros, me

template <typename T> T pick(T value, uint index) {
    T copies[2] = {value, value};
    return copies[index];
}

// The value, by a way that no compiler can see through, and that might differ from lane to lane.
#define V(...) pick(__VA_ARGS__, zeros[me])
#define EXPECT(...) atomic_fetch_or_explicit(&outcomes[__LINE__], all(__VA_ARGS__) ? 1 : 2, memory_order_relaxed)
#define EXPECT_WITHIN(share, got, wanted) EXPECT(fabs((got) - (wanted)) <= (share) * fabs(wanted))
#define EXPECT_NEAR(got, wanted) EXPECT_WITHIN(1e-5f, got, wanted)
