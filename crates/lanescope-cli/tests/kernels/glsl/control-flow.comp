#version 460
#extension GL_GOOGLE_include_directive : require
#include "expect.glsl"
layout(local_size_x = 37) in;

struct Record { int key; vec2 values[2]; bool flag; };
const int table[5] = int[](2, 3, 5, 7, 11);
int calls = 0;

bool counted(bool result) {
    calls++;
    return result;
}

int fall_through(uint selector) {
    int trail = 0;
    switch (selector) {
        case 0: trail += 1;
        case 1: case 7: trail += 10; break;
        default: trail += 100;
        case 2: if (me > 20) break; trail += 1000;
        case 3: return trail + 10000;
    }
    return trail;
}

int first_divisor(int n) {
    for (int outer = 2; ; outer++)
        for (int inner = outer; outer * inner <= n || inner == outer; inner++) {
            if (outer * outer > n) return n;
            if (outer * inner == n) return outer;
        }
}

void rotate(inout Record record, out int old_key) {
    old_key = record.key++;
    record.values = vec2[](record.values[1], record.values[0]);
    record.flag = !record.flag;
}

void test() {
    int wanted[] = int[](11, 10, me > 20 ? 0 : 11000, 10000, me > 20 ? 100 : 11100);
    EXPECT(fall_through(me % 5) == wanted[me % 5]);
    EXPECT(first_divisor(table[me % 5] * 13) == table[me % 5]);

    uint odd_sum = 0, k = 0;
    do {
        switch (k & 1) { case 0: continue; }
        odd_sum += k;
    } while (++k < 2 * me);
    EXPECT(odd_sum == me * me);

    // The two values change places at once, which a careless copy gets wrong.
    uint a = 1, b = 2;
    for (uint turn = 0; turn < me; turn++) { uint held = a; a = b; b = held; }
    EXPECT(a == 1 + me % 2 && b == 2 - me % 2);

    bool both = counted(me < 9) && counted(true);
    EXPECT(both == (me < 9) && calls == (me < 9 ? 2 : 1));

    Record records[3];
    for (int index = 0; index < 3; index++) records[index] = Record(index, vec2[](vec2(1), vec2(2)), false);
    int old_key;
    rotate(records[me % 3], old_key);
    EXPECT(old_key == me % 3 && records[me % 3] == Record(old_key + 1, vec2[](vec2(2), vec2(1)), true));
    EXPECT(!records[(me + 1) % 3].flag);

    uvec4 picked = uvec4(0);
    picked[me % 4] = 9;
    EXPECT(picked.wzyx[3 - me % 4] == 9 && picked.x + picked.y + picked.z + picked.w == 9);

    // Lanes that skip these would divide by zero and index far outside.
    if (me != 0) EXPECT(me / me == 1 && table[(me - 1) / 8] > 1);
}
