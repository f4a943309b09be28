// run: --local 2
#include "expect.h"

template <typename S> void vectors(CONTEXT) {
    using S2 = vec<S, 2>;
    using S3 = vec<S, 3>;
    S3 a = V(S3(2, 3, 6)), b = V(S3(1, -1, 2)), up = V(S3(0, 1, 0));
    EXPECT(dot(a, b) == 11 && cross(a, b) == S3(12, 2, -5));
    EXPECT(length(a) == 7 && length_squared(a) == 49 && distance(a + b, b) == 7 && distance_squared(a, b) == 33);
    EXPECT(length(V(S2(300, 400))) == 500 && normalize(V(S2(0, -300))) == S2(0, -1));
    EXPECT_WITHIN(S(1e-3f), normalize(V(S2(3, 4))), S2(0.6f, 0.8f));
    EXPECT(faceforward(a, b, up) == a && faceforward(a, -b, up) == -a && reflect(b, up) == S3(1, 1, 2));
    EXPECT_WITHIN(S(4e-3f), refract(V(S2(0.8f, -0.6f)), S2(0, 1), S(0.75f)), S2(0.6f, -0.8f));
    EXPECT(refract(V(S2(0.8f, -0.6f)), S2(0, 1), S(2)) == S2(0));
}

template <typename S> void matrices(CONTEXT) {
    using S2 = vec<S, 2>;
    using S3 = vec<S, 3>;
    using S4 = vec<S, 4>;
    matrix<S, 2, 3> tall = V(matrix<S, 2, 3>(S3(1, 2, 3), S3(4, 5, 6)));
    matrix<S, 3, 2> wide = transpose(tall);
    EXPECT(wide[0] == S2(1, 4) && wide[V(2)] == S2(3, 6) && tall[V(1)][V(2)] == 6);
    EXPECT(tall * S2(1, -2) == S3(-7, -8, -9));
    EXPECT(S3(1, 0, -2) * tall == S2(-5, -8));
    matrix<S, 2, 2> square = wide * tall;
    EXPECT(square[0] == S2(14, 32) && square[1] == S2(32, 77) && (tall * wide)[2].y == 36);
    EXPECT((tall + tall * S(2))[1] == S3(12, 15, 18) && (S(2) * tall - tall)[0] == tall[0] && (-tall)[1].x == -4);
    EXPECT(determinant(square) == 54 && determinant(V(matrix<S, 3, 3>(S3(2, 0, 1), S3(1, 3, 2), S3(1, 1, 4)))) == 18);
    EXPECT(determinant(V(matrix<S, 4, 4>(S4(1, 3, 2, 1), S4(0, 0, 1, 0), S4(2, 0, 4, 5), S4(-1, 5, -3, 0)))) == 30);
}

kernel void geometry(HARNESS) {
    vectors<float>(PASS);
    vectors<half>(PASS);
    matrices<float>(PASS);
    matrices<half>(PASS);
    EXPECT(half2x2(V(float2x2(1, 2, 3, 4)))[1] == half2(3, 4));
}
