// What the self-checking kernels share. A kernel starts with HARNESS, and states its results with EXPECT.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define HARNESS global uint *outcomes, global const uint *zeros
#define ME ((uint)get_local_linear_id())
// The value, by a way that no compiler can see through, and that might differ from lane to lane.
#define V(x) ({ __typeof__(x) volatile copies[2] = {x, x}; copies[zeros[ME]]; })
#define EXPECT(holds) atomic_or(&outcomes[__LINE__], (holds) ? 1 : 2)
#define EXPECT_NEAR(got, wanted) EXPECT(fabs((got) - (wanted)) <= 1e-4f * fabs(wanted))
