// run: --local 3 --bind memory=zeros:32768
#include "expect.h"

union Word {
    uchar bytes[8];
    float number;
    uint bits;
};
struct Tagged {
    char tag;
    Word word;
    union {
        short small;
        ushort positive;
    };
};
struct Pair {
    int first, second;
};
struct Flagged {
    bool set, unset;
    float3 position;
};
struct Large {
    float3 points[300];
    Pair pair;
};

#define TIMES4(x) x, x, x, x
#define TIMES256(x) TIMES4(TIMES4(TIMES4(TIMES4(x))))
#define TWO(x) TIMES256(x), TIMES256(x + 1)
#define EIGHT(x) TWO(x), TWO(x + 2), TWO(x + 4), TWO(x + 6)
#define THIRTY_TWO(x) EIGHT(x), EIGHT(x + 8), EIGHT(x + 16), EIGHT(x + 24)
#define MANY(x) THIRTY_TWO(x), THIRTY_TWO(x + 32), THIRTY_TWO(x + 64)

// It has more elements than one instruction has operands.
constant ushort steps[80000] = {MANY(1), MANY(97), MANY(193)};
constant Tagged tagged[2] = {{1, {{2, 3}}, {-4}}, {5}};
constant Pair pairs[3] = {{1, 2}, {3, 4}};
constant int *constant pointers[2] = {&pairs[1].second, &pairs[0].first};

[[clang::noinline]] Flagged passed_on(Flagged flagged) { return flagged; }
[[clang::noinline]] Word passed_on(Word word) { return word; }
[[clang::noinline]] int spoils(Pair pair) { return pair.first += 10; }

Large filled(int seed) {
    Large large = {};
    large.points[seed].y = seed;
    large.pair.second = seed;
    return large;
}

kernel void aggregates(HARNESS, device Large *memory) {
    Word word;
    word.number = V(1.0f);
    EXPECT(word.bits == 0x3f800000 && word.bytes[V(3)] == 0x3f);
    Word one_byte, copy;
    one_byte.bytes[1] = 9;
    copy = passed_on(one_byte);
    EXPECT(copy.bytes[1] == 9);
    Word cleared = {};
    EXPECT(cleared.bytes[V(7)] == 0);

    Flagged flagged;
    flagged.set = V(true);
    EXPECT(passed_on(flagged).set);
    bool2 half_set, moved;
    half_set.x = V(true);
    moved = half_set;
    EXPECT(moved.x);

    Pair pair = {V(1), V(2)};
    pair = Pair{pair.second, pair.first};
    EXPECT(pair.first == 2 && pair.second == 1 && spoils(pair) == 12 && pair.first == 2);
    EXPECT((me == 1 ? pair : pairs[1]).first == (me == 1 ? 2 : 3));

    EXPECT(tagged[V(0)].word.bytes[V(1)] == 3 && tagged[V(0)].word.bytes[7] == 0 && tagged[V(0)].positive == 0xfffc);
    EXPECT(tagged[V(1)].tag == 5 && tagged[V(1)].small == 0 && pairs[V(2)].second == 0);
    EXPECT(*pointers[V(0)] == 4 && *pointers[V(1)] == 1);
    EXPECT(steps[V(0)] == 1 && steps[V(70000)] == 70000 / 256 + 1 && steps[V(73727)] == 288 && steps[V(79999)] == 0);

    for (int round = 0; round < 2; round++) {
        float sparse[4096] = {V(1.0f), 2};
        EXPECT(sparse[V(0)] == 1 && sparse[V(1)] == 2 && sparse[V(2)] == 0 && sparse[V(4095)] == 0);
        sparse[V(2)] = sparse[V(4095)] = 3;
    }
    ushort own[9000] = {THIRTY_TWO(1)};
    own[me] += 1;
    EXPECT(own[me] == 2 && own[V(8191)] == 32 && own[V(8999)] == 0);

    uchar text[6] = "a\xfe";
    EXPECT(text[V(0)] == 'a' && text[V(1)] == 254 && text[V(5)] == 0);

    memory[me] = filled(290 + me);
    Large large = memory[me];
    EXPECT(large.points[290 + me].y == 290 + me && large.points[V(299)].y == 0 && large.pair.second == 290 + me);

    // Reading some lanes is no race with a thread that writes the others.
    threadgroup float4 shared;
    if (me == 0) shared.xy = float2(1, 2);
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (me == 0) shared.zw = float2(3, 4);
    EXPECT(shared.yx == float2(2, 1));
}
