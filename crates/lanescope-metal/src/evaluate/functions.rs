//! The built-in functions that have a value at compile time.

use smallvec::SmallVec;

use super::arithmetic::{dot, sign_bit};
use super::value::{Numbers, Value};
use super::{Machine, Result, float_bits, float_value};
use crate::program::{ExprId, Scalar, TypeId};

type Lanes = SmallVec<[u64; 4]>;

const UNKNOWN: &str = "it calls a built-in function that has no value at compile time";

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn library_call(&mut self, name: &str, arguments: &[ExprId], ty: TypeId) -> Result<Value> {
        if name == "__builtin_assume" {
            return Ok(Value::Missing);
        }
        let takes_numbers = arguments.iter().all(|&argument| self.dimensions(self.program.exprs[argument].ty).is_ok());
        let Some((_, _, count)) = self.dimensions(ty).ok().filter(|_| takes_numbers) else {
            return Err(self.refuse(UNKNOWN));
        };
        let operands = arguments.iter().map(|&argument| self.operand(argument)).collect::<Result<Vec<_>>>()?;
        let lanes: Option<Lanes> = match (name, &operands[..]) {
            ("all", [all]) => Some(Lanes::from_elem(all.bits.iter().all(|&lane| lane != 0).into(), 1)),
            ("any", [any]) => Some(Lanes::from_elem(any.bits.iter().any(|&lane| lane != 0).into(), 1)),
            ("dot", [a, b]) => {
                Some(Lanes::from_elem(dot(a.scalar, a.bits.iter().copied().zip(b.bits.iter().copied())), 1))
            }
            (_, [Numbers { scalar, .. }, ..]) => {
                let inputs = |lane| operands.iter().map(|operand| operand.lane(lane)).collect::<Lanes>();
                (0..count).map(|lane| of_lane(name, *scalar, &inputs(lane))).collect()
            }
            _ => None,
        };
        self.gather(&lanes.ok_or_else(|| self.refuse(UNKNOWN))?, ty)
    }
}

fn of_lane(name: &str, scalar: Scalar, inputs: &[u64]) -> Option<u64> {
    match (name, inputs) {
        ("select", &[otherwise, then, condition]) => Some(if condition == 0 { otherwise } else { then }),
        ("__builtin_expect", &[value, _]) => Some(value),
        _ if !scalar.is_float() => of_integers(name, scalar, inputs).map(|number| scalar.wrap(number)),
        ("abs" | "fabs", &[bits]) => Some(bits & !sign_bit(scalar)),
        ("signbit", &[bits]) => Some((bits & sign_bit(scalar) != 0).into()),
        _ => {
            let numbers: SmallVec<[f64; 4]> = inputs.iter().map(|&bits| float_value(scalar, bits)).collect();
            match (name, &numbers[..]) {
                ("isnan", [x]) => Some(x.is_nan().into()),
                ("isinf", [x]) => Some(x.is_infinite().into()),
                ("isfinite", [x]) => Some(x.is_finite().into()),
                _ => of_floats(name, &numbers).map(|number| float_bits(scalar, number)),
            }
        }
    }
}

fn of_integers(name: &str, scalar: Scalar, inputs: &[u64]) -> Option<i128> {
    let numbers: SmallVec<[i128; 4]> = inputs.iter().map(|&bits| scalar.integer(bits)).collect();
    let (bits, width) = (*inputs.first()?, 8 * scalar.bytes());
    Some(match (name.trim_start_matches("__builtin_"), &numbers[..]) {
        ("abs", &[x]) => x.abs(),
        ("min", &[x, y]) => x.min(y),
        ("max", &[x, y]) => x.max(y),
        ("min3", &[x, y, z]) => x.min(y).min(z),
        ("max3", &[x, y, z]) => x.max(y).max(z),
        ("clamp", &[x, low, high]) => x.max(low).min(high),
        ("popcount", [_]) => bits.count_ones().into(),
        ("clz", [_]) => (bits.leading_zeros() + width - 64).into(),
        ("ctz", [_]) => bits.trailing_zeros().min(width).into(),
        ("reverse_bits", [_]) => (bits.reverse_bits() >> (64 - width)).into(),
        _ => return None,
    })
}

fn of_floats(name: &str, numbers: &[f64]) -> Option<f64> {
    Some(match (name, numbers) {
        ("min" | "fmin", &[x, y]) => libm::fmin(x, y),
        ("max" | "fmax", &[x, y]) => libm::fmax(x, y),
        ("min3" | "fmin3", &[x, y, z]) => libm::fmin(libm::fmin(x, y), z),
        ("max3" | "fmax3", &[x, y, z]) => libm::fmax(libm::fmax(x, y), z),
        ("clamp", &[x, low, high]) => libm::fmin(libm::fmax(x, low), high),
        ("saturate", &[x]) => libm::fmin(libm::fmax(x, 0.0), 1.0),
        ("copysign", &[x, y]) => x.copysign(y),
        ("fmod", &[x, y]) => libm::fmod(x, y),
        ("pow", &[x, y]) => libm::pow(x, y),
        ("atan2", &[y, x]) => libm::atan2(y, x),
        ("floor", &[x]) => x.floor(),
        ("ceil", &[x]) => x.ceil(),
        ("trunc", &[x]) => x.trunc(),
        ("round", &[x]) => x.round(),
        ("rint", &[x]) => x.round_ties_even(),
        ("sqrt", &[x]) => x.sqrt(),
        ("rsqrt", &[x]) => x.sqrt().recip(),
        ("exp", &[x]) => libm::exp(x),
        ("exp2", &[x]) => libm::exp2(x),
        ("exp10", &[x]) => libm::exp10(x),
        ("log", &[x]) => libm::log(x),
        ("log2", &[x]) => libm::log2(x),
        ("log10", &[x]) => libm::log10(x),
        ("sin", &[x]) => libm::sin(x),
        ("cos", &[x]) => libm::cos(x),
        ("tan", &[x]) => libm::tan(x),
        ("asin", &[x]) => libm::asin(x),
        ("acos", &[x]) => libm::acos(x),
        ("atan", &[x]) => libm::atan(x),
        ("tanh", &[x]) => libm::tanh(x),
        _ => return None,
    })
}
