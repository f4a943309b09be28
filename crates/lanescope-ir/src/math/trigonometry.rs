//! Sine, cosine and tangent of moderate angles.

use std::f32::consts::FRAC_2_PI;

use super::{SIGN_BIT, nearest_integer, polynomial, select};

/// The largest magnitude for which these functions are accurate.
pub const NEAR_LIMIT: f32 = 262_144.0;

/// The sine of an angle within [`NEAR_LIMIT`]. Infinities and NaN give NaN.
#[inline(always)]
pub fn sin_near(x: f32) -> f32 {
    let (rest, quadrant) = reduce(x.abs());
    f32::from_bits(sine_in_quadrant(rest, quadrant).to_bits() ^ (x.to_bits() & SIGN_BIT))
}

/// The cosine of an angle within [`NEAR_LIMIT`]. Infinities and NaN give NaN.
#[inline(always)]
pub fn cos_near(x: f32) -> f32 {
    let (rest, quadrant) = reduce(x.abs());
    sine_in_quadrant(rest, quadrant.wrapping_add(1))
}

/// The tangent of an angle within [`NEAR_LIMIT`]. Infinities and NaN give NaN.
#[inline(always)]
pub fn tan_near(x: f32) -> f32 {
    const SERIES: [f32; 6] = [0.333_330_63, 0.133_411_81, 0.053_215_94, 0.025_119_951, 0.002_026_148_1, 0.010_024_861];
    let (rest, quadrant) = reduce(x.abs());
    let square = rest * rest;
    let tangent = rest + rest * square * polynomial(square, SERIES);
    f32::from_bits(select(quadrant & 1 == 0, tangent, -1.0 / tangent).to_bits() ^ (x.to_bits() & SIGN_BIT))
}

/// Writes `x` as quadrant * π/2 + rest. The rest may be tiny, so π/2 is needed to some 80 bits.
#[inline(always)]
fn reduce(x: f32) -> (f32, u32) {
    // The product of these 33 bits with a quadrant is exact.
    const HALF_PI_HIGH: f64 = 6_746_518_852.0 / 4_294_967_296.0;
    const HALF_PI_LOW: f64 = 6.077_100_506_506_192e-11;
    let (whole, quadrant) = nearest_integer(x * FRAC_2_PI);
    let whole = f64::from(whole);
    let rest = ((f64::from(x) - whole * HALF_PI_HIGH) - whole * HALF_PI_LOW) as f32;
    (rest, quadrant as u32)
}

#[inline(always)]
fn sine_in_quadrant(rest: f32, quadrant: u32) -> f32 {
    let square = rest * rest;
    let sine = rest + rest * square * polynomial(square, [-0.166_666_51, 0.008_331_918, -0.000_194_827_59]);
    let cosine = polynomial(square, [1.0, -0.5, 0.041_666_64, -0.001_388_711_2, 2.440_857_9e-5]);
    let value = select(quadrant & 1 == 0, sine, cosine);
    // CPUs disagree on the sign of the NaN that infinity minus infinity makes.
    select(value.is_nan(), f32::NAN, f32::from_bits(value.to_bits() ^ ((quadrant << 30) & SIGN_BIT)))
}
