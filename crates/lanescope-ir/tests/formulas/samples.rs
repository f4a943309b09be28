//! Arguments: the edge values of each type, then seeded random ones.

use lanescope_ir::Type;
use lanescope_ir::scalar::float_bits;

pub(crate) struct Random(pub u64);

impl Random {
    pub(crate) fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 ^ self.0 >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    }

    pub(crate) fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.next() as f64 / u64::MAX as f64
    }

    /// Integers have every length, and often a run of zeros or ones at the end. Floats are often of moderate size.
    pub(crate) fn value(&mut self, ty: Type) -> u64 {
        let (bits, kind) = (self.next(), self.next() % 8);
        let mut shift = || self.next() % u64::from(ty.bits());
        let bits = match (ty.is_float(), kind) {
            (_, 0) | (true, 1 | 2) => bits,
            (true, 3) => float_bits(ty, (bits % 400) as f64 / 4.0 - 50.0),
            (true, 4) => float_bits(ty, self.between(-1.0, 1.0)),
            (true, 5) => float_bits(ty, self.between(-5.0, 5.0)),
            (true, 6) => float_bits(ty, self.between(-100.0, 100.0)),
            (true, _) => float_bits(ty, self.between(-12.0, 30.0).exp2()),
            (false, 1) => (bits << shift()).wrapping_add(bits % 3).wrapping_sub(1),
            (false, 2 | 3) => !((bits & ty.ones()) >> shift()),
            (false, _) => (bits & ty.ones()) >> shift(),
        };
        bits & ty.ones()
    }
}

pub(crate) fn edges(ty: Type) -> Vec<u64> {
    if ty.is_float() {
        let numbers = [0.0, 0.25, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 127.5, 255.0, 65504.0, 65520.0, 8_388_609.0];
        let powers = [-126, -24, -14, 24, 31, 32, 63, 64, 127].map(|exponent| 2f64.powi(exponent));
        let [half, one, infinity] = [0.5, 1.0, f64::INFINITY].map(|number| float_bits(ty, number));
        let smallest_normal = infinity & infinity.wrapping_neg();
        let others = [1, 3, smallest_normal - 1, half - 1, one - 1, one + 1, infinity - 1, infinity, infinity + 1];
        let sizes = numbers.into_iter().chain(powers).map(|number| float_bits(ty, number)).chain(others);
        return sizes.flat_map(|bits| [bits, bits | ty.sign_bit()]).collect();
    }
    let powers = [1, 3, 7, 8, 15, 16, 24, 25, 31, 32, 40, 63].into_iter().filter(|&shift| shift < ty.bits());
    let sizes = powers.flat_map(|shift| [(1u64 << shift) - 1, 1 << shift, (1 << shift) + 1]).chain([0]);
    sizes.flat_map(|size| [size & ty.ones(), size.wrapping_neg() & ty.ones()]).collect()
}

/// Every pair of edge values for the first two arguments, then `count` random tuples. Absent arguments are zero.
pub(crate) fn tuples(types: &[Type], count: usize) -> Vec<[u64; 3]> {
    let mut random = Random(1);
    let mut draw = |index: usize| types.get(index).map_or(0, |&ty| random.value(ty));
    let [firsts, seconds] = [0, 1].map(|index| types.get(index).map_or(vec![0], |&ty| edges(ty)));
    let pairs = firsts.iter().flat_map(|&x| seconds.iter().map(move |&y| (x, y)));
    let mut tuples: Vec<_> = pairs.map(|(x, y)| [x, y, draw(2)]).collect();
    tuples.extend((0..count).map(|_| [0, 1, 2].map(&mut draw)));
    tuples
}
