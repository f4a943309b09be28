#version 450
// Pending swizzles and indices, read and written.
layout(binding = 0) buffer Data { vec4 v; vec3 list[4]; bvec3 flags; int i; float f; uvec4 u; };
const vec3 TABLE[3] = vec3[](vec3(1), vec3(2, 3, 4), vec3(0.5));
const mat2 TURN = mat2(0, 1, -1, 0);
struct Row { float cells[3]; };

Row row() { return Row(float[](f, 1.0, 2.0)); }
void twist(inout vec2 pair, out float single) { pair = pair.yx; single = pair.x; }

void main() {
    vec4 local = v;
    local.xy = v.zw; local.wzyx = v; local.xyzw = v.xyzw; local.zyx.yx = v.xy; local.wzy.x = f;
    local.zyx[i] = f; local[i] = v.wzy[i]; local[2] = v.xxyy.zx.y; local.yx.yx += 1.0;
    list[i].zx = list[i + 1].yy;
    list[i++].yzx *= 2.0;
    v = f.xxxx + vec4(f.x);
    f = TABLE[i].y + TABLE[i][i] + TABLE[1][i] + TURN[i][0] + TURN[i].yx[i] + row().cells[i] + row().cells[1];
    flags.xz = flags.yy;
    flags.zyx = not(flags);
    flags[i] = flags.x && flags[i];
    twist(local.wx, v[i]);
    twist(list[i].xz, local.y);
    f = modf(local.xy, local.zw).x + frexp(f, i) + modf(f, local.zx[i]);
    umulExtended(u.xy, u.zw, u.yx, u.wz);
    u.x = uaddCarry(u.x, u.y, u[i]) + usubBorrow(u.xy, u.zw, u.zw).y;
}
