// run: --local 1 --bind memory=zeros:4096
#include "expect.h"

struct Empty {};
struct Mixed {
    bool flag;
    float3 padded;
    packed_float3 packed;
    bool3 flags;
    half2x3 matrix;
    char last;
};
struct Moved {
    char first;
    alignas(16) short second;
    Empty nothing;
    int third;
};
struct __attribute__((packed)) Tight {
    char first;
    int second;
};
struct __attribute__((packed)) Trailing {
    short pair[2];
    char last;
};
struct Holder {
    Trailing trailing;
};
struct Derived : Empty {
    int only;
};
struct Open {
    uint count;
    ushort items[1];
};
struct Node {
    int value;
    thread Node *next;
};
struct Hidden;

kernel void layout(HARNESS, device uchar *memory) {
    device uint *words = (device uint *)memory;
    for (int i = 0; i < 64; i++) words[i] = 0xeeeeeeee;
    device Mixed *mixed = (device Mixed *)memory;
    mixed[1] = Mixed{V(true), V(float3(1, 2, 3)), float3(4, 5, 6), V(bool3(1, 0, 1)), half2x3(1, 2, 3, 4, 5, 6), 7};
    device float *floats = (device float *)(memory + 80);
    EXPECT(sizeof(Mixed) == 80 && memory[80] == 1 && floats[4] == 1 && floats[6] == 3 && floats[8] == 4);
    EXPECT(floats[10] == 6 && words[31] == 0xee010001 && ((device half *)floats)[28] == 4 && memory[144] == 7);
    EXPECT(words[27] == 0xeeeeeeee);
    Mixed copy = mixed[V(1)];
    EXPECT(copy.flag && copy.flags == bool3(1, 0, 1) && float3(copy.packed) == float3(4, 5, 6));
    EXPECT(copy.matrix[1].z == 6);
    EXPECT(copy.packed[V(1)] == 5 && mixed[1].padded.zx == float2(3, 1));

    device Moved *moved = (device Moved *)(memory + 256);
    Moved partly;
    partly.first = 1, partly.second = 2, partly.third = 3;
    moved[1] = partly;
    EXPECT(sizeof(Moved) == 32 && memory[288] == 1 && memory[304] == 2 && memory[308] == 3);

    device Tight *tight = (device Tight *)(memory + 400);
    tight[V(1)] = Tight{1, V(0x05040302)};
    EXPECT(memory[405] == 1 && memory[406] == 2 && memory[409] == 5 && tight[1].second == 0x05040302);
    Tight tights[3] = {{1, 2}, tight[V(1)], {3, V(-4)}};
    tight[V(2)] = tights[V(1)];
    tight[V(2)].second += tights[V(2)].second;
    device Holder *holders = (device Holder *)(memory + 431);
    holders[V(1)].trailing.pair[V(1)] = 0x0908;
    EXPECT(tight[2].second == 0x050402fe && memory[438] == 8 && memory[439] == 9);

    Derived derived;
    derived.only = V(-1);
    *(thread Empty *)&derived = Empty{};
    EXPECT(sizeof(Derived) == 4 && derived.only == -1);

    device Open *open = (device Open *)(memory + 512);
    open->items[V(6)] = 9;
    EXPECT(memory[528] == 9);

    Node tail = {2, nullptr}, head = {1, &tail};
    int digits = 0;
    for (thread Node *node = V(&head); node; node = node->next) digits = digits * 10 + node->value;
    EXPECT(digits == 12);

    device void *untyped = words + 3;
    device Hidden *hidden = (device Hidden *)untyped;
    EXPECT((device uint *)V(hidden) - words == 3 && words - (words + V(5)) == -5 && words < words + V(1u));
    EXPECT((words + 200)[V(char(-100))] == words[100] && &words[V(uchar(200))] == words + 200);
    EXPECT(ulong(words + 2) - ulong(words) == 8 && (device uint *)(ulong(words) + V(4)) == words + 1);

    // Twelve bytes are left, and a `float3` touches no more.
    *(device float3 *)(memory + 4084) = V(float3(1, 2, 3));
    EXPECT(*(volatile device float *)(memory + 4092) == 3 && *(device float3 *)(memory + 4084) == float3(1, 2, 3));
}
