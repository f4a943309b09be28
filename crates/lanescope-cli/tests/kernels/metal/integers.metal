// run: --local 2
#include "expect.h"

template <typename T, typename Lane> void either_sign(CONTEXT) {
    constexpr uint width = 8 * sizeof(Lane);
    T x = V(T(0x2c)), y = V(T(7)), zero = V(T(0)), ones = V(T(Lane(-1))), top = V(T(Lane(1ul << (width - 1))));
    EXPECT(popcount(x) == T(3) && popcount(ones) == T(width) && ctz(x) == T(2) && clz(x) == T(width - 6));
    EXPECT(clz(zero) == T(width) && ctz(zero) == T(width) && clz(top) == zero);
    EXPECT(reverse_bits(x) == T(Lane(0x34ul << (width - 8))));
    EXPECT(rotate(T(top | T(2)), T(1)) == T(5) && rotate(x, T(width)) == x);
    EXPECT(extract_bits(x, 2, 5) == T(11) && extract_bits(ones, V(3), V(0)) == zero);
    EXPECT(extract_bits(T(top | x), V(0), V(width)) == T(top | x));
    EXPECT(insert_bits(x, ones, V(1), V(2)) == T(0x2e) && insert_bits(x, ones, V(width), V(0)) == x);
    EXPECT(insert_bits(x, top, V(0), V(width)) == top);
    EXPECT(hadd(x, y) == T(25) && rhadd(x, y) == T(26) && T(absdiff(y, x)) == T(37) && abs(x) == x);
    EXPECT(max3(y, x, zero) == x && min3(y, zero, x) == zero && median3(x, zero, y) == y && clamp(x, zero, y) == y);
    EXPECT(addsat(x, y) == T(51) && subsat(x, y) == T(37) && madsat(y, y, x) == T(93) && madhi(y, y, x) == x);
}

template <typename T, typename Lane> void with_sign(CONTEXT) {
    either_sign<T, Lane>(PASS);
    T lowest = V(T(Lane(1ul << (8 * sizeof(Lane) - 1)))), highest = ~lowest, x = V(T(-7)), two = V(T(2));
    EXPECT(abs(x) == T(7) && max(x, two) == two && min(x, two) == x && clamp(x, T(-2), two) == T(-2));
    EXPECT(addsat(highest, two) == highest && subsat(lowest, two) == lowest && madsat(highest, x, two) == lowest);
    EXPECT(mulhi(lowest, T(6)) == T(-3) && madhi(x, two, two) == T(1) && hadd(x, two) == T(-3));
    EXPECT(T(absdiff(lowest, highest)) == T(-1) && extract_bits(V(T(0x2c)), 2, 4) == T(-5));
    EXPECT(x / two == T(-3) && x % two == T(-1) && x >> T(1) == T(-4) && x < two && -x == T(7));
}

template <typename T, typename Lane> void without_sign(CONTEXT) {
    either_sign<T, Lane>(PASS);
    T highest = V(T(Lane(-1))), two = V(T(2));
    EXPECT(abs(highest) == highest && max(highest, two) == highest && min(highest, two) == two);
    EXPECT(addsat(highest, two) == highest && subsat(two, highest) == T(0) && madsat(highest, two, two) == highest);
    EXPECT(mulhi(highest, T(6)) == T(5) && hadd(highest, highest) == highest && rhadd(highest, highest) == highest);
    EXPECT(extract_bits(V(T(0x2c)), 2, 4) == T(11) && highest % two == T(1) && highest / two == highest >> T(1));
}

kernel void integers(HARNESS) {
    with_sign<char, char>(PASS);
    with_sign<char4, char>(PASS);
    with_sign<short3, short>(PASS);
    with_sign<int, int>(PASS);
    with_sign<long2, long>(PASS);
    without_sign<uchar2, uchar>(PASS);
    without_sign<ushort, ushort>(PASS);
    without_sign<uint4, uint>(PASS);
    without_sign<ulong, ulong>(PASS);

    EXPECT(mul24(V(-4000), 4000) == -16000000 && mad24(V(uint2(3, 4)), 5u, 1u) == uint2(16, 21));
    EXPECT(__builtin_ctz(V(8u)) == 3 && __builtin_clz(V(8u)) == 28 && __builtin_popcount(V(7u)) == 3);
    __builtin_assume(me < 2);
    if (me > 2) __builtin_unreachable();
    EXPECT(__builtin_expect(V(5), 0) == 5);

    // A shift takes its count modulo the width.
    EXPECT(V(1) << V(33) == 2 && V(1ul) << V(65) == 2 && V(-8) >> V(34) == -2);
    EXPECT(V(uchar2(1, 3)) << V(uchar2(9, 7)) == uchar2(2, 128));
}
