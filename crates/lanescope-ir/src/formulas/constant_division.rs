//! Division by a constant other than zero, as a multiplication by its inverse in fixed point.

use super::apply;
use super::division::Operands;
use super::range::Sign;
use crate::Value;
use crate::builder::Builder;
use crate::scalar::ScalarOp as S;

pub(super) fn quotient(b: &Builder, operands: &Operands) -> Value {
    let &Operands { sign, x, y, x_width, .. } = operands;
    let divisor = b.bits(y).unwrap_or(1);
    match sign {
        Sign::Signed => signed(b, x, x_width, b.ty(y).signed(divisor)),
        Sign::Unsigned => unsigned(b, x, x_width, divisor),
    }
}

/// The multiplier `2^(bits + shift) / divisor`, rounded up, with the least shift at which its excess changes no
/// quotient of a number below `2^width`. There is none if it would need more than `bits` bits.
fn inverse(divisor: u64, bits: u32, width: u32) -> Option<(u64, u32)> {
    (0..=divisor.ilog2()).find_map(|shift| {
        let one = 1u128 << (bits + shift);
        let multiplier = one.div_ceil(divisor.into());
        let excess = multiplier * u128::from(divisor) - one;
        (excess << width <= one).then_some((multiplier as u64, shift))
    })
}

fn unsigned(b: &Builder, x: Value, width: u32, divisor: u64) -> Value {
    let (ty, zeros) = (b.ty(x), divisor.trailing_zeros());
    let scale = |x, multiplier, shift| b.lshr(apply(b, S::UMulHigh, &[x, b.int(ty, multiplier)], ty), shift);
    if divisor.is_power_of_two() {
        return b.lshr(x, zeros);
    }
    if let Some((multiplier, shift)) = inverse(divisor, ty.bits(), width) {
        return scale(x, multiplier, shift);
    }
    if zeros > 0 {
        return unsigned(b, b.lshr(x, zeros), width - zeros, divisor >> zeros);
    }
    // Where rounding up errs too much, rounding down errs little, and a dividend larger by 1 makes up for it. The sum
    // may saturate, since a divisor of the largest number always has an inverse above.
    let shift = divisor.ilog2();
    let multiplier = (1u128 << (ty.bits() + shift)) / u128::from(divisor);
    let next = b.add(apply(b, S::UMin, &[x, b.like(x, -2)], ty), 1);
    scale(next, multiplier as u64, shift)
}

fn signed(b: &Builder, x: Value, width: u32, divisor: i64) -> Value {
    let (ty, size) = (b.ty(x), divisor.unsigned_abs());
    let Some((multiplier, shift)) = inverse(size, ty.bits(), width - 1).filter(|_| !size.is_power_of_two()) else {
        // Magnitudes have a bit to spare, so all other divisors have an inverse.
        let bias = b.select(b.slt(x, 0), b.like(x, size - 1), 0);
        let quotient = b.ashr(b.add(x, bias), size.trailing_zeros());
        return if divisor < 0 { b.negate(quotient) } else { quotient };
    };
    let product = apply(b, S::SMulHigh, &[x, b.int(ty, multiplier)], ty);
    let product = if ty.signed(multiplier) < 0 { b.add(product, x) } else { product };
    let (floor, sign) = (b.ashr(product, shift), b.ashr(x, ty.bits() - 1));
    if divisor < 0 { b.sub(sign, floor) } else { b.sub(floor, sign) }
}
