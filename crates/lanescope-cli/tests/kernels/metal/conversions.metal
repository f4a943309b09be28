// run: --local 2
#include "expect.h"

ushort bits(bfloat x) { return as_type<ushort>(x); }

kernel void conversions(HARNESS) {
    EXPECT(long(V(char(-2))) == -2 && long(V(uchar(254))) == 254 && ulong(V(-1)) == ~0ul && long(V(~0u)) == 0xffffffff);
    EXPECT(uchar(V(0x1234)) == 0x34 && short(V(0x18000l)) == -32768);
    EXPECT(int(V(-2.9f)) == -2 && uint(V(3e9f)) == 3000000000u && ulong(V(2.5h)) == 2);
    EXPECT(float(V(-3)) == -3 && float(V(~0u)) == 4294967296.0f && half(V(2049)) == 2048 && half(V(1e6f)) == INFINITY);
    EXPECT(bool(V(0.25f)) && bool(V(NAN)) && !bool(V(-0.0f)) && bool(V(1ul << 40)) && !bool(V(bfloat(-0.0f))));
    EXPECT(float(V(true)) == 1 && half(V(true)) == 1 && bits(bfloat(V(true))) == 0x3f80 && long(V(false)) == 0);
    EXPECT(int3(V(bool3(true, false, true))) == int3(1, 0, 1));
    EXPECT(bool3(V(float3(0, 2, -1))) == bool3(false, true, true));

    // A bfloat rounds to nearest even, once for each operation.
    EXPECT(bits(bfloat(V(1.00390625f))) == 0x3f80 && bits(bfloat(V(1.01171875f))) == 0x3f82);
    EXPECT(bits(bfloat(V(1.004f))) == 0x3f81 && bits(bfloat(V(3.4e38f))) == 0x7f80);
    EXPECT(isnan(float(bfloat(as_type<float>(V(0x7f800001))))) && isnan(float(bfloat(as_type<float>(V(~0u))))));
    EXPECT(bits(bfloat(V(0x40400001))) == 0x4e81 && bits(bfloat(V(0x40400000))) == 0x4e80);
    EXPECT(bits(bfloat(V(-0x40400001l))) == 0xce81 && bits(bfloat(V(0x40bfffffu))) == 0x4e81);
    EXPECT(bits(bfloat(V(-0x40bfffff))) == 0xce81 && bits(bfloat(V(0x7fffffff))) == 0x4f00);
    bfloat big = V(bfloat(256)), one = V(bfloat(1));
    EXPECT(float(big + one + one) == 256 && float(-big / (one + one)) == -128 && one < big && int(big) == 256);
    EXPECT(float2(V(bfloat2(one, big)) * bfloat2(big, big)) == float2(256, 65536));

    EXPECT(as_type<uint>(V(uchar4(1, 2, 3, 4))) == 0x04030201 && as_type<half2>(V(0xc0003c00)) == half2(1, -2));
    EXPECT(as_type<ushort3>(V(0x0004000300020001ul)) == ushort3(1, 2, 3));
    EXPECT(as_type<uint2>(V(ushort3(1, 2, 3))).x == 0x00020001);
    EXPECT(as_type<uint3>(V(float3(1, 2, -2))) == uint3(0x3f800000, 0x40000000, 0xc0000000));
    EXPECT(as_type<float3>(V(float4(1, 2, 3, 4))) == float3(1, 2, 3));
}
