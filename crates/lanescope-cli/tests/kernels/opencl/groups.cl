#include "expect.h"
// run: --local 6,4 --groups 2,2 --bind 2=u32:1,2,3,4,5,6

kernel void test(HARNESS, global const uint *source) {
    EXPECT(get_work_dim() == 2 && get_global_size(0) == 12 && get_num_groups(1) == 2 && get_local_size(V(1)) == 4);
    EXPECT(get_global_linear_id() == get_global_id(1) * 12 + get_global_id(0) && get_global_offset(0) == 0);

    EXPECT(work_group_reduce_add(ME) == 276 && work_group_scan_exclusive_add(2.0f) == 2 * ME);
    EXPECT(work_group_scan_inclusive_min(-(long)ME) == -(long)ME && work_group_broadcast(ME, 2, 3) == 20);
    EXPECT(work_group_any(ME == 23) && !work_group_all(ME != 23));

    uint lane = get_sub_group_local_id(), first = ME - lane;
    EXPECT(get_sub_group_size() == min(get_max_sub_group_size(), 24 - first));
    EXPECT(sub_group_reduce_add(1u) == get_sub_group_size() && sub_group_broadcast(ME, 1) == first + 1);
    if (lane % 2) EXPECT(sub_group_non_uniform_reduce_add(2u) == get_sub_group_size());
    EXPECT(sub_group_scan_inclusive_add(1u) == lane + 1);

    local uint copied[3];
    local atomic_uint counter;
    if (ME == 0) atomic_init(&counter, 0);
    event_t event = async_work_group_strided_copy(copied, source, 3, 2, 0);
    wait_group_events(1, &event);
    EXPECT(copied[ME % 3] == 2 * (ME % 3) + 1);

    barrier(CLK_LOCAL_MEM_FENCE);
    uint seen = atomic_load(&counter);
    while (!atomic_compare_exchange_weak(&counter, &seen, seen + 2)) {}
    barrier(CLK_LOCAL_MEM_FENCE);
    EXPECT(atomic_load(&counter) == 48);
}
