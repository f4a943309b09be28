// run: --local 64 --bind cells=zeros:24
// agx refuses: -bit atomics
#include "expect.h"

struct Cells {
    atomic_ulong wide_least, wide_most;
    atomic_bool flag;
};

constant memory_order relaxed = memory_order_relaxed;

template <typename Pointer> void flags(CONTEXT, Pointer cells) {
    atomic_store_explicit(&cells->flag, false, relaxed);
    EXPECT(!atomic_exchange_explicit(&cells->flag, true, relaxed) && atomic_load_explicit(&cells->flag, relaxed));
    bool wanted = true;
    EXPECT(atomic_compare_exchange_weak_explicit(&cells->flag, &wanted, false, relaxed, relaxed) && wanted);
}

kernel void atomics(HARNESS, device Cells *cells) {
    threadgroup Cells shared;
    if (me == 0) {
        flags(PASS, cells);
        flags(PASS, (volatile threadgroup Cells *)&shared);
        *(device ulong *)&cells->wide_least = ~0ul;
    }
    threadgroup_barrier(mem_flags::mem_device);
    atomic_min_explicit(&cells->wide_least, (1ul << 40) + me, relaxed);
    atomic_max_explicit(&cells->wide_most, ulong(me) << 58, relaxed);
    threadgroup_barrier(mem_flags::mem_device);
    EXPECT(*(device ulong *)&cells->wide_least == 1ul << 40 && *(device ulong *)&cells->wide_most == 63ul << 58);
}
