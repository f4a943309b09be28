#include "expect.h"
// run: --local 4 --bind 2=i8:-3,0,0,0,f32:1.5,u64:7,u16:1,2,3 --bind 3=u32:0,1,2,3,4,5,6,7,8,9,10,11

typedef struct { char tag; float weight; ulong count; ushort codes[3]; } Record;
typedef struct __attribute__((packed)) { uchar lead; uint word; } Packed;
typedef union { float real; uint bits; uchar bytes[4]; } Pun;

constant Record presets[2] = {{1, 2, 3, {4, 5, 6}}, {7, 8, 9, {10, 11, 12}}};
constant char *constant names[2] = {"zero", "one"};

__attribute__((noinline)) Record changed(Record record, uint index) {
    record.codes[index] = 99;
    return record;
}

kernel void test(HARNESS, Record given, global const uint *words) {
    EXPECT(given.tag == -3 && given.weight == 1.5f && given.count == 7 && given.codes[ME % 3] == ME % 3 + 1);
    Record copy = changed(given, ME % 3);
    EXPECT(copy.codes[ME % 3] == 99 && given.codes[ME % 3] != 99 && copy.count == 7);
    given.count += ME;
    EXPECT(given.count == 7 + ME);

    copy = presets[ME % 2];
    EXPECT(copy.codes[2] == 6 + 6 * (ME % 2) && names[ME % 2][2] == (ME % 2 ? 'e' : 'r'));
    EXPECT(((global const Packed *)words)[V(1)].word == 0x20000 && ((global const uint3 *)words)[V(1)].z == 6);
    EXPECT(all(vload3(ME, words) == 3 * ME + (uint3)(0, 1, 2)));
    Pun pun = {.real = V(1.0f)};
    EXPECT(pun.bytes[V(3)] == 0x3f && pun.bits == 0x3f800000);

    uint cleared[40] = {0};
    cleared[ME] = 1;
    EXPECT(cleared[ME] == 1 && cleared[ME + 30] == 0);
}
