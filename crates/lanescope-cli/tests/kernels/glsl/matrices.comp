#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require
#include "expect.glsl"
layout(local_size_x = 1) in;
// run: --bind 0=f32:0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23
// run: --bind 1=f32:0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23

struct Pair { mat2 first; float second; };
layout(binding = 0, std430, row_major) buffer Rows { mat3x2 wide; Pair pairs[2]; };
layout(binding = 0, scalar) buffer Tight { float lead; mat2x3 tall; vec3 points[]; };
layout(binding = 1, std140) uniform Padded { float spaced[2]; mat2 square; layout(row_major) mat2 turned; };

void test() {
    EXPECT(wide == mat3x2(0, 4, 1, 5, 2, 6) && wide[zero + 2] == vec2(2, 6) && wide[1][zero + 1] == 5.0);
    EXPECT(pairs[zero + 1].first == mat2(14, 16, 15, 17) && pairs[1].second == 18.0);
    EXPECT(tall[1] == vec3(4, 5, 6) && points[zero + 1] == vec3(10, 11, 12) && points.length() == 5);
    EXPECT(spaced[zero + 1] == 4.0 && square == mat2(8, 9, 12, 13) && turned == mat2(16, 20, 17, 21));

    Pair copy = pairs[0];
    copy.first[zero].y = -1.0;
    pairs[zero + 1] = copy;
    EXPECT(pairs[1].first == mat2(8, -1, 9, 11) && pairs[1].second == 12.0);

    mat2x3 m = V(mat2x3(1, 2, 3, 4, 5, 6));
    EXPECT(m * vec2(1, 2) == vec3(9, 12, 15) && vec3(1, 0, 1) * m == vec2(4, 10));
    EXPECT(transpose(m) * m == mat2(14, 32, 32, 77) && (m * 2.0)[1] == vec3(8, 10, 12));
    EXPECT(outerProduct(V(vec3(1, 2, 3)), vec2(1, 10)) == mat2x3(1, 2, 3, 10, 20, 30));
    EXPECT(determinant(V(mat3(2, 0, 1, 1, 3, 2, 1, 1, 4))) == 18.0 && inverse(V(mat2(1, 2, 3, 4))) == mat2(-2, 1, 1.5, -0.5));
    mat4 shear = V(mat4(1, 2, 3, 4, 0, 1, 5, 6, 0, 0, 2, 7, 0, 0, 0, 1));
    EXPECT(determinant(shear) == 2.0 && inverse(shear) * shear == mat4(1));
}
