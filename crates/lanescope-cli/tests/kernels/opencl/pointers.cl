#include "expect.h"
// run: --local 8 --groups 2 --bind 2=zeros:64 --bind 3=local:32

__attribute__((noinline)) void bump(uint *anywhere, uint amount) {
    *anywhere += amount;
}

kernel void test(HARNESS, global uint *data, local uint *sized) {
    local uint fixed[8];
    uint own = 30;
    global uint *mine = data + get_global_id(0);
    *mine = 0;
    sized[ME] = 10;
    fixed[ME] = 20;

    uint *places[4] = {mine, &sized[ME], &fixed[ME], &own};
    bump(places[ME % 4], 1);
    EXPECT(*places[ME % 4] == 10 * (ME % 4) + 1 && *mine + sized[ME] + fixed[ME] + own == 61);
    EXPECT((to_global(places[ME % 4]) != 0) == (ME % 4 == 0) && (to_private(places[ME % 4]) != 0) == (ME % 4 == 3));
    EXPECT(ME % 4 == 3 || get_fence(places[ME % 4]) == (ME % 4 == 0 ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE));

    // A pointer may leave its buffer as long as nothing is read there.
    global uint *outside = mine - V(1000);
    EXPECT(outside[1000] == *mine && mine - outside == 1000 && outside < mine);
    EXPECT(*(global uint *)(V((ulong)mine + 3) & ~3UL) == *mine);

    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint sum = 0;
    for (local uint *each = sized; each != sized + 8; each++) sum += *each;
    EXPECT(sum == 82);
}
