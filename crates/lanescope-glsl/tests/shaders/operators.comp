#version 450
// Every operator, on scalars, vectors, matrices and aggregates.
layout(local_size_x = 8, local_size_y = 2) in;
struct Pair { vec2 v; int n[2]; bool flag; mat2 m; };
layout(binding = 0) buffer Data { float f; int i; uint u; double d; vec4 v; ivec3 iv; uvec2 uv; mat3 m; mat2x4 w; dmat2 dm; };

void main() {
    f = (f + 1.0) * (f - 2.0) / -f;
    i = (i + 1) * (i - 2) / -i % 3 << 2 >> u & 7 | ~i ^ +i;
    u = (u + 1u) * (u - 2u) / -u % 3u << i >> 1;
    v = v * f + f * v - v / f + f / v + (f - v) * v;
    iv = iv * i + i * iv - iv / 2 + (3 % iv << 1) + (iv >> iv) + (i & iv);
    m = m * m + m * f + f * m - m / f + f / m + (m - f) + m / m - (-m);
    v = w * (v * w);
    dm = dm * d / d + matrixCompMult(dm, dm);
    f += 1.0; f -= i; f *= u; f /= 2;
    i %= 3; i <<= 1; i >>= u; i &= 1; i |= 2; i ^= 3;
    v *= f; iv *= i; v.xyz *= m; m *= m; m *= f; m /= f; m += f; m -= m; uv <<= 1;
    f++; --i; u--; ++d; v++; --iv; uv.y++; v.zx--; m++; m[i]--; v[i]++;
    i = i++ + ++i;

    bool b = f < 1.0 ^^ i <= 2 ^^ u > 3u ^^ d >= 4.0 ^^ f == 0.0 ^^ f != 1.0;
    bvec2 bv = bvec2(b, !b);
    Pair p = Pair(v.xy, int[2](i, 2), b, mat2(f)), q = p;
    b = b == (v == v.wzyx) != (iv != ivec3(1)) == (bv == bv.yx) != (m == m) != (p == q) == (p.n != q.n);
    f = (i++, v).y + (f = 2.0) + (v += 1.0).x + (v + v)[i] + (m * m)[i][1] + (v * 2.0).wzy[i];
    i = int(b);
}
