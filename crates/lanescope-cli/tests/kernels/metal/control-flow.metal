// run: --local 8
#include "expect.h"

int classify(long x) {
    int trail = 0;
    switch (x) {
        trail = 999;
    case 1:
        trail += 1;
    default:
        trail += 10;
    case 2:
    case -(1l << 40):
        trail += 100;
        break;
        trail = 999;
    case 3:
        if (x > 0) return -3;
    case 4:;
    }
    return trail;
}

int leaves_everywhere(int x) {
    for (;; x++) {
        if (x > 0) return 1; else return 2;
        x = 9;
    }
}

int runs_off(int x) {
    if (x > 0) return x;
}

uint fibonacci(uint n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

struct Steps {
    int taken[2];
};
Steps walk(int depth) {
    if (depth == 0) return Steps{};
    Steps rest = walk(depth - 1);
    rest.taken[depth % 2] += depth;
    return rest;
}

int twice(int x) { return 2 * x; }
int negated(int x) { return -x; }
template <int (*function)(int)> int through(int x) { return function(x); }

kernel void control_flow(HARNESS) {
    EXPECT(classify(V(1)) == 111 && classify(V(7)) == 110 && classify(V(2)) == 100 && classify(V(-(1l << 40))) == 100);
    EXPECT(classify(V(3)) == -3 && classify(V(4)) == 0 && classify(V(1l << 32 | 2)) == 110);
    EXPECT(leaves_everywhere(me) == (me > 0 ? 1 : 2) && runs_off(me + 1) == me + 1);

    int digits = 0;
    for (uint i = 0; i < 9 && (i < 2 || i < me); i += i % 2 ? 1 : (me > 8 ? 5 : 1)) {
        switch (i) {
        case 1:
            continue;
        case 3:
            if (me == 5) break;
            continue;
        }
        digits = digits * 10 + i + 1;
    }
    constexpr int wanted[8] = {1, 1, 1, 13, 13, 1345, 1356, 13567};
    EXPECT(digits == wanted[me]);

    uint rounds = 0;
    do {
        if (++rounds % 2) continue;
        if (rounds == 6) break;
    } while (rounds < me && me != 3);
    EXPECT(rounds == (me == 3 ? 1 : clamp(me, 1u, 6u)));
    do {
        break;
    } while (++rounds);

    int left = 0, right = 0;
    (me % 2 ? left : right) = 5;
    me < 4 ? (void)left++ : (void)right++;
    EXPECT(left == (me % 2 ? 5 : 0) + (me < 4) && left + right == 6);

    EXPECT(fibonacci(me + 5) == fibonacci(me + 4) + fibonacci(me + 3) && fibonacci(V(10)) == 55);
    EXPECT(walk(V(5)).taken[0] == 6 && walk(V(5)).taken[1] == 9);
    int (*chosen)(int) = me % 2 ? twice : negated;
    EXPECT(chosen(7) == (me % 2 ? 14 : -7) && through<twice>(V(4)) == 8);

    // The lanes that leave a loop in one round are together until they are out of it.
    int together = 0;
    for (uint round = 0;; round++) {
        if (round == me % 2) {
            together = quad_sum(1);
            break;
        }
    }
    EXPECT(together == 2 && quad_sum(1) == 4);
}
