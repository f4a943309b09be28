#include "expect.h"
// run: --local 21

uint ackermann(uint m, uint n) {
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

// Each frame has an array, and reads its caller's.
uint chain(uint depth, const uint *outer) {
    uint inner[2] = {outer[1], outer[0] + outer[1]};
    return depth == 0 ? outer[0] : chain(depth - 1, inner);
}

// A loop with two ways in.
uint two_entries(uint count) {
    uint total = 0;
    if (count & 1) goto odd;
    while (count > 0) {
        total += 10;
        count--;
    odd:
        total += 1;
        count--;
    }
    return total;
}

kernel void test(HARNESS) {
    EXPECT(ackermann(2, ME) == 2 * ME + 3);
    uint seed[2] = {0, 1};
    EXPECT(chain(ME + 2, seed) == chain(ME + 1, seed) + chain(ME, seed) && chain(V(10), seed) == 55);
    EXPECT(two_entries(ME) == ME / 2 * 11 + ME % 2);

    uint trail = 0;
    switch ((ulong)ME << 32) {
        case 1UL << 32: trail += 1;
        case 2UL << 32: trail += 2; break;
        default: trail = 9;
    }
    EXPECT(trail == (ME == 1 ? 3 : ME == 2 ? 2 : 9));

    uint row, column;
    for (row = 0; row < 5; row++)
        for (column = 0; column < 4; column++)
            if (row * 4 + column == ME) goto found;
    column = 0;
found:
    EXPECT(row == ME / 4 && column == ME % 4);
}
