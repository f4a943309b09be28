#include "expect.h"
// agx refuses: images and samplers are not supported
// run: --local 2 --bind 2=image:r32f:2x2:f32:1,2,3,6 --bind 3=image:rgba8i:2x1 --bind 4=sampler:nearest,repeat

constant sampler_t IN_TEXELS = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t SMOOTH = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void test(HARNESS, read_only image2d_t source, read_write image2d_t target, sampler_t given) {
    int me = get_local_id(0);
    EXPECT(get_image_width(source) == 2 && get_image_height(target) == 1);
    EXPECT(read_imagef(source, IN_TEXELS, (int2)(me + 1, 1)).x == (me == 0 ? 6.0f : 0.0f));
    EXPECT(read_imagef(source, SMOOTH, (float2)(0.5f)).x == 3.0f);
    EXPECT(read_imagef(source, given, (float2)(1.25f, -0.25f)).x == 3.0f);
    write_imagei(target, (int2)(me, 0), (int4)(-me, 200, 0, 0));
    EXPECT(all(read_imagei(target, (int2)(me, 0)).xy == (int2)(-me, 127)));
}
