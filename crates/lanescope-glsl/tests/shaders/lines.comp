#version 450
#extension GL_GOOGLE_include_directive : require
// The lines of `-g`, in statements that span several.
#include "lines.glsl"
layout(constant_id = 0) const int COUNT = 4;
const int MORE = COUNT +
    1;
layout(binding = 0) buffer Data { float f; uint u; };
float global =
    f + 1.0;
#define SUM(a, b) \
    ((a) + (b))

float pick(float a,
           int k)
{
    if (a > 1.0 &&
        f > 2.0)
        return
            a;
    for (int i = 0;
         i < MORE;
         ++i)
    {
        a += k > 0 ?
            sin(
                a) :
            max(a,
                mod(f,
                    a)
            );
        if (i == 2)
            break;
        atomicAdd(
            u,
            1u
        );
    }
    do {
        a = SUM(a,
                k > 1
                    ? a
                    : 2.0);
    }
    while (a < 3.0);
    switch (k)
    {
    case 1:
        a = vec2(a,
                 a
            ).x;
    }
#line 100 "renamed.glsl"
    return twice(a);
}
#line 200 3
void main()
{
    f = pick(global,
             2
    );
}
