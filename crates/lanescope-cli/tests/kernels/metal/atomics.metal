// run: --local 64 --bind cells=zeros:64
#include "expect.h"

struct Cells {
    atomic_int sum, least, most;
    atomic_uint bits, unsigned_most, doubled;
    atomic_float total, scaled;
};

constant memory_order relaxed = memory_order_relaxed;

template <typename Pointer> void updates(CONTEXT, Pointer cells) {
    if (me == 0) {
        atomic_store_explicit(&cells->sum, 5, relaxed);
        atomic_store_explicit(&cells->bits, 0xf0, memory_order_release);
        atomic_store_explicit(&cells->doubled, 1, memory_order_seq_cst);
        atomic_store_explicit(&cells->scaled, 1, relaxed);
        EXPECT(atomic_fetch_and_explicit(&cells->bits, 0x3c, relaxed) == 0xf0);
        EXPECT(atomic_fetch_or_explicit(&cells->bits, 0x11, memory_order_acq_rel) == 0x30);
        EXPECT(atomic_fetch_xor_explicit(&cells->bits, 0x03, V(relaxed)) == 0x31);
        EXPECT(atomic_exchange_explicit(&cells->bits, 9, relaxed) == 0x32);
        uint guess = 8;
        EXPECT(!atomic_compare_exchange_weak_explicit(&cells->bits, &guess, 1, relaxed, memory_order_acquire));
        EXPECT(guess == 9 && atomic_load_explicit(&cells->bits, memory_order_acquire) == 9);
    }
    threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup);

    atomic_fetch_add_explicit(&cells->sum, me, relaxed);
    atomic_fetch_sub_explicit(&cells->sum, 1, relaxed);
    atomic_fetch_min_explicit(&cells->least, int(me) - 9, relaxed);
    atomic_fetch_max_explicit(&cells->most, int(me) - 9, relaxed);
    atomic_fetch_max_explicit(&cells->unsigned_most, me - 9, relaxed);
    atomic_fetch_add_explicit(&cells->total, 1.5f, relaxed);
    atomic_fetch_sub_explicit(&cells->total, 0.25f, relaxed);
    if (me < 10) {
        uint seen = atomic_load_explicit(&cells->doubled, relaxed);
        while (!atomic_compare_exchange_weak_explicit(&cells->doubled, &seen, 2 * seen, relaxed, relaxed)) {}
        float old = 0;
        while (!atomic_compare_exchange_weak_explicit(&cells->scaled, &old, old / 2, relaxed, relaxed)) {}
    }
    threadgroup_barrier(V(mem_flags::mem_device));

    EXPECT(atomic_load_explicit(&cells->sum, relaxed) == 5 + 63 * 32 - 64);
    EXPECT(atomic_load_explicit(&cells->least, relaxed) == -9 && atomic_load_explicit(&cells->most, relaxed) == 54);
    EXPECT(atomic_load_explicit(&cells->unsigned_most, relaxed) == ~0u);
    EXPECT(atomic_load_explicit(&cells->total, relaxed) == 80);
    EXPECT(atomic_load_explicit(&cells->doubled, relaxed) == 1024);
    EXPECT(atomic_load_explicit(&cells->scaled, relaxed) == 1.0f / 1024);
}

kernel void atomics(HARNESS, device Cells *cells) {
    threadgroup Cells shared;
    if (me < sizeof(Cells) / 4) ((threadgroup uint *)&shared)[me] = 0;
    threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup);
    updates(PASS, cells);
    updates(PASS, (volatile threadgroup Cells *)&shared);

    // Each of these orders the plain accesses around it, or checking would find a race.
    threadgroup uint neighbours[64], message;
    neighbours[me] = me;
    simdgroup_barrier(mem_flags::mem_threadgroup);
    EXPECT(neighbours[me ^ 1] == (me ^ 1));
    if (me == 0) {
        message = 77;
        atomic_thread_fence(mem_flags::mem_threadgroup, memory_order_seq_cst, thread_scope_threadgroup);
        atomic_store_explicit(&shared.bits, 100, relaxed);
    }
    if (me == 1 && atomic_load_explicit(&shared.bits, relaxed) == 100) {
        atomic_thread_fence(mem_flags::mem_threadgroup, memory_order_seq_cst);
        EXPECT(message == 77);
    }
    threadgroup_barrier(mem_flags::mem_none);
}
