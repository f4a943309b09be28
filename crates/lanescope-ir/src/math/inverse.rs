//! The inverse trigonometric functions.

use std::f32::consts::{FRAC_PI_2, PI};

use super::{polynomial, select};

/// What [`FRAC_PI_2`] lacks.
const HALF_PI_REST: f32 = (std::f64::consts::FRAC_PI_2 - FRAC_PI_2 as f64) as f32;

#[inline(always)]
pub fn atan(x: f32) -> f32 {
    let size = x.abs();
    let is_steep = size > 1.0;
    first_quadrant(select(is_steep, 1.0 / size, size), is_steep).copysign(x)
}

/// The angle of a point, with C's special cases.
#[inline(always)]
pub fn atan2(y: f32, x: f32) -> f32 {
    let (height, width) = (y.abs(), x.abs());
    let is_steep = height > width;
    let slope = select(is_steep, width, height) / select(is_steep, height, width);
    // Two zeros and two infinities have no quotient.
    let slope = select(height == width, select(height == 0.0, 0.0, 1.0), slope);
    let angle = first_quadrant(slope, is_steep);
    select(x.is_sign_negative(), PI - (angle - 2.0 * HALF_PI_REST), angle).copysign(y)
}

/// The angle of a slope between 0 and 1, or for a steep line that of its reciprocal.
#[inline(always)]
fn first_quadrant(slope: f32, is_steep: bool) -> f32 {
    #[rustfmt::skip]
    const SERIES: [f32; 8] = [
        -0.333_331_53, 0.199_937_73, -0.142_110_56, 0.106_660_04, -0.075_522_125, 0.043_211_833, -0.016_367_91, 0.002_920_687_7,
    ];
    let square = slope * slope;
    let angle = slope + slope * square * polynomial(square, SERIES);
    select(is_steep, FRAC_PI_2 - (angle - HALF_PI_REST), angle)
}

#[inline(always)]
pub fn asin(x: f32) -> f32 {
    let (angle, is_halved) = small_arcsine(x.abs());
    select(is_halved, FRAC_PI_2 - (2.0 * angle - HALF_PI_REST), angle).copysign(x)
}

#[inline(always)]
pub fn acos(x: f32) -> f32 {
    let (angle, is_halved) = small_arcsine(x.abs());
    let near_an_end = select(x < 0.0, PI - 2.0 * (angle - HALF_PI_REST), 2.0 * angle);
    select(is_halved, near_an_end, FRAC_PI_2 - (angle.copysign(x) - HALF_PI_REST))
}

/// The arcsine of a size up to ½. For a larger one it gives half of the arccosine, and says so.
#[inline(always)]
fn small_arcsine(size: f32) -> (f32, bool) {
    const SERIES: [f32; 5] = [0.166_667_52, 0.074_952_975, 0.045_470_38, 0.024_179_503, 0.042_166_33];
    let is_halved = size > 0.5;
    let square = select(is_halved, 0.5 - 0.5 * size, size * size);
    let sine = select(is_halved, square.sqrt(), size);
    (sine + sine * square * polynomial(square, SERIES), is_halved)
}
