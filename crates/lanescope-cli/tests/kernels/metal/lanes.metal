// run: --local 128
#include "expect.h"

// What each thread holds, so that any thread can tell what it should get.
int held(uint thread_index) { return int(thread_index * 37 % 101) - 50; }
int factor(uint thread_index) { return thread_index % 16 == 1 ? -2 : thread_index % 4 == 2 ? -1 : 1; }

// The same rules hold for both kinds of group.
#define FUNCTIONS(group)                                                                                               \
    struct group##_functions {                                                                                         \
        template <typename T> static T shuffle(T x, ushort n) { return group##_shuffle(x, n); }                        \
        template <typename T> static T broadcast(T x, ushort n) { return group##_broadcast(x, n); }                    \
        template <typename T> static T broadcast_first(T x) { return group##_broadcast_first(x); }                     \
        template <typename T> static T swap(T x, ushort n) { return group##_shuffle_xor(x, n); }                       \
        template <typename T> static T up(T x, ushort n) { return group##_shuffle_up(x, n); }                          \
        template <typename T> static T down(T x, ushort n) { return group##_shuffle_down(x, n); }                      \
        template <typename T> static T rotate_up(T x, ushort n) { return group##_shuffle_rotate_up(x, n); }            \
        template <typename T> static T rotate_down(T x, ushort n) { return group##_shuffle_rotate_down(x, n); }        \
        template <typename... A> static int fill_up(A... a) { return group##_shuffle_and_fill_up(a...); }              \
        template <typename... A> static int fill_down(A... a) { return group##_shuffle_and_fill_down(a...); }          \
        template <typename T> static T sum(T x) { return group##_sum(x); }                                             \
        template <typename T> static T product(T x) { return group##_product(x); }                                     \
        template <typename T> static T least(T x) { return group##_min(x); }                                           \
        template <typename T> static T most(T x) { return group##_max(x); }                                            \
        template <typename T> static T sum_through(T x) { return group##_prefix_inclusive_sum(x); }                    \
        template <typename T> static T sum_before(T x) { return group##_prefix_exclusive_sum(x); }                     \
        template <typename T> static T product_through(T x) { return group##_prefix_inclusive_product(x); }            \
        template <typename T> static T product_before(T x) { return group##_prefix_exclusive_product(x); }             \
        static int3 bitwise(int x) { return int3(group##_and(x), group##_or(x), group##_xor(x)); }                     \
        static bool2 votes(bool x) { return bool2(group##_all(x), group##_any(x)); }                                   \
        static ulong ballot(bool x) { return group##_vote::vote_t(group##_ballot(x)); }                                \
        static ulong active() { return group##_vote::vote_t(group##_active_threads_mask()); }                          \
        static bool2 roles() { return bool2(group##_is_first(), group##_is_helper_thread()); }                         \
    };
FUNCTIONS(simd)
FUNCTIONS(quad)

template <typename G, typename T> void moves(CONTEXT, uint size) {
    uint lane = me % size, first = me - lane;
    T x = T(held(me));
    EXPECT(G::shuffle(x, (lane * 3 + 1) % size) == T(held(first + (lane * 3 + 1) % size)));
    EXPECT(G::broadcast(x, 2) == T(held(first + 2)) && G::swap(x, 3) == T(held(me ^ 3)));
    EXPECT(G::up(x, 3) == T(held(lane < 3 ? me : me - 3)));
    EXPECT(G::down(x, V(2)) == T(held(lane + 2 < size ? me + 2 : me)));
    EXPECT(G::down(x, size) == x && G::up(x, 0) == x);
    EXPECT(G::rotate_up(x, 1) == T(held(first + (lane + size - 1) % size)));
    EXPECT(G::rotate_down(x, 3) == T(held(first + (lane + 3) % size)));
    if (lane >= 2) {
        EXPECT(G::broadcast_first(x) == T(held(first + 2)));
    }
}

// Every fourth lane from the first stays out.
template <typename G, typename T> void totals(CONTEXT, uint size) {
    uint lane = me % size, first = me - lane;
    if (lane % 4 == 0) return;
    int sum = 0, product = 1, least = 99, most = -99, sum_before, product_before;
    for (uint other = first; other < first + size; other++) {
        if (other == me) sum_before = sum, product_before = product;
        if (other % 4 == 0) continue;
        sum += held(other), product *= factor(other), least = min(least, held(other)), most = max(most, held(other));
    }
    T x = T(held(me)), y = T(factor(me));
    EXPECT(G::sum(x) == T(sum) && G::product(y) == T(product) && G::least(x) == T(least) && G::most(x) == T(most));
    EXPECT(G::sum_before(x) == T(sum_before) && G::sum_through(x) == T(sum_before + held(me)));
    EXPECT(G::product_before(y) == T(product_before) && G::product_through(y) == T(product_before * factor(me)));
}

template <typename G> void rules(CONTEXT, uint size) {
    moves<G, int>(PASS, size);
    moves<G, half3>(PASS, size);
    moves<G, char2>(PASS, size);
    totals<G, int>(PASS, size);
    totals<G, short2>(PASS, size);
    totals<G, float>(PASS, size);
    totals<G, half2>(PASS, size);

    uint lane = me % size, first = me - lane;
    int x = me, filling = 1000 + me;
    EXPECT(G::fill_up(x, filling, 1) == (lane == 0 ? filling + size - 1 : x - 1));
    EXPECT(G::fill_down(x, filling, 3) == (lane + 3 < size ? x + 3 : filling + 3 - size));
    EXPECT(G::fill_up(x, filling, 1, 2) == (lane % 2 == 0 ? filling + 1 : x - 1));
    EXPECT(G::fill_down(x, filling, 1, 2) == (lane % 2 == 0 ? x + 1 : filling - 1));
    EXPECT(G::most(lane == 1 ? ~0u : lane) == ~0u && G::least(lane == 1 ? ~0u : lane) == 0);
    EXPECT(G::bitwise(lane == 1 ? 0x35 : 0x16) == int3(0x14, 0x37, 0x23));
    EXPECT(G::votes(lane == 3) == bool2(false, true) && G::votes(V(true)) == bool2(true) && !G::votes(V(false)));
    ulong present = size < 64 ? (1ul << size) - 1 : ~0ul;
    EXPECT(G::ballot(lane % 2 == 1) == (present & 0xaaaaaaaaaaaaaaaa));
    if (lane > 0) {
        EXPECT(G::active() == present - 1 && G::roles() == bool2(lane == 1, false));
    }
}

kernel void lanes(HARNESS, uint size [[threads_per_simdgroup]]) {
    rules<simd_functions>(PASS, size);
    rules<quad_functions>(PASS, 4);
    EXPECT(float(simd_max(bfloat(me % 4))) == 3 && simd_shuffle_xor(me % 2 == 0, 1) == (me % 2 == 1));
    EXPECT(simd_sum(1ul << 40) == ulong(size) << 40);
}
