#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "expect.glsl"
layout(local_size_x = 3) in;
// agx refuses: 64-bit floats

void test() {
    EXPECT(floor(V(-1.25lf)) == -2.0lf && fma(V(2.0lf), V(3.0lf), V(4.0lf)) == 10.0lf);
    EXPECT(int64_t(V(-1e15lf)) == -1000000000000000l && double(V(int8_t(-3))) == -3.0lf);
    ivec2 exponents;
    EXPECT(frexp(V(dvec2(12, -0.1875)), exponents) == dvec2(0.75, -0.75) && exponents == ivec2(4, -2));
    EXPECT_NEAR(sqrt(V(2.0lf)), 1.41421lf);
    EXPECT(unpackDouble2x32(V(1.0lf)) == uvec2(0, 0x3ff00000) && packDouble2x32(V(uvec2(0, 0x40000000))) == 2.0lf);
    EXPECT(inverse(V(dmat2(1, 2, 3, 4))) == dmat2(-2, 1, 1.5, -0.5) && subgroupMax(double(me)) == 2);
}
