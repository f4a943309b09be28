//! The bits of floats, which MLIR reads as doubles and then rounds.

use crate::tree::Float;

impl Float {
    /// The nearest value, the even one of two. What is too large becomes infinity, or NaN where there is none.
    pub(crate) fn round(self, value: f64) -> u64 {
        if self == Self::F64 {
            return value.to_bits();
        }
        let sign = u64::from(value.is_sign_negative()) << (self.width - 1);
        let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).max(self.least_exponent());
        let steps = (value.abs() * power_of_two(self.fraction_bits as i32 - exponent)).round_ties_even() as u64;
        // The leading bit of the steps counts as 1 in the exponent, and so does a carry from rounding.
        let bits = (((exponent - self.least_exponent()) as u64) << self.fraction_bits).saturating_add(steps);
        sign | bits.min(self.past_finite())
    }

    /// None for an infinity and a NaN.
    pub(crate) fn value(self, bits: u64) -> Option<f64> {
        let (sign, size) = (bits >> (self.width - 1), bits & !(1 << (self.width - 1)));
        if size >= self.past_finite() {
            return None;
        }
        if self == Self::F64 {
            return Some(f64::from_bits(bits));
        }
        let doublings = (size >> self.fraction_bits).saturating_sub(1);
        let steps = size - (doublings << self.fraction_bits);
        let size = steps as f64 * power_of_two(doublings as i32 + self.least_exponent() - self.fraction_bits as i32);
        Some(if sign == 0 { size } else { -size })
    }

    fn least_exponent(self) -> i32 {
        2 - (1 << (self.width - self.fraction_bits - 2))
    }

    fn past_finite(self) -> u64 {
        let all_ones = u64::MAX >> (65 - self.width);
        if self == Self::E4M3 { all_ones } else { all_ones >> self.fraction_bits << self.fraction_bits }
    }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023).max(1) as u64) << 52)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn singles_round_as_the_processor_does(digits in -2.0..2.0f64, exponent in -160..140, wild: f64) {
            for value in [digits * 2f64.powi(exponent), wild, f64::INFINITY] {
                prop_assert_eq!(Float::F32.round(value), u64::from((value as f32).to_bits()));
            }
        }
    }

    #[test]
    fn narrow_floats_come_back_and_ties_go_to_even() {
        for float in Float::ALL.into_iter().filter(|float| float.width <= 16) {
            for bits in 0..float.past_finite() - 1 {
                let (value, next) = (float.value(bits).unwrap(), float.value(bits + 1).unwrap());
                assert_eq!(float.round(-value), bits | 1 << (float.width - 1));
                assert_eq!(float.round(value.midpoint(next)), bits + bits % 2);
                assert_eq!(float.round(value.midpoint(next).next_up()), bits + 1);
            }
        }
        assert_eq!([0x3c00, 0x7bff, 0x7c00].map(|bits| Float::ALL[1].value(bits)), [Some(1.0), Some(65504.0), None]);
        assert_eq!(Float::E4M3.value(0x7e), Some(448.0));
    }
}
