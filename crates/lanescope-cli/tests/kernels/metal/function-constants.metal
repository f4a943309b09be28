// run: --local 2 --spec 1=1 --spec count=5 --spec 3=1.5 --spec 4=0.25 --spec 5=8589934592 --spec 6=200
#include "expect.h"

constant int unset [[function_constant(0)]];
constant bool enabled [[function_constant(1)]];
constant uint count [[function_constant(2)]];
constant float scale [[function_constant(3)]];
constant half quarter [[function_constant(4)]];
constant ulong wide [[function_constant(5)]];
constant uchar narrow [[function_constant(6)]];
constant float2 unused [[function_constant(7)]];

constant int fallback = is_function_constant_defined(unset) ? unset : -9;
constant uint chosen = is_function_constant_defined(count) ? count : 99;
constant bool both = enabled && chosen > 4;
constant uint3 sizes = uint3(chosen, chosen * 2, 1);
constant uint second = sizes.y << 1;
constant float table[4] = {scale, scale * chosen, -scale};

struct Settings {
    bool on;
    packed_float2 range;
};
constant Settings settings = {both, float2(quarter, scale)};

// No specialization constant can compute these.
constexpr uint squared(uint x) { return x * x; }
constant uint area = squared(chosen) + 1;
constant float2 ends = float2(scale < 1 ? 1 : scale, area);

template <typename T> T by_address(constant T &value, uint index) { return (&value)[index]; }

kernel void function_constants(HARNESS) {
    EXPECT(enabled && count == 5 && scale == 1.5f && quarter == 0.25h && wide == 1ul << 33 && narrow == 200);
    EXPECT(fallback == -9 && chosen == 5 && both && sizes == uint3(5, 10, 1) && second == 20);
    EXPECT(table[1] == 7.5f && table[V(2)] == -1.5f && table[V(3)] == 0 && sizes[V(1)] == 10);
    EXPECT(settings.on && settings.range[V(0)] == 0.25f && by_address(settings, V(0)).range[1] == 1.5f);
    EXPECT(by_address(enabled, V(0)) && by_address(count, V(0)) == 5 && by_address(second, V(0)) == 20);
    EXPECT(area == 26 && ends.x == 1.5f && ends[V(1)] == 26);
}
