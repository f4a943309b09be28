//! What each scalar operation computes. Constant folding and the engine share these definitions.
//!
//! Every operation is total. Where SPIR-V leaves a result undefined we pick one: a shift uses the low bits of its
//! amount, division by zero gives all ones and leaves the dividend as the remainder, and conversions to integers
//! saturate, with zero for NaN.

mod lane;
mod library;
mod table;

pub use lane::{Half, Lane};
pub use library::{Library, Rounding};
pub use table::visit;

use crate::types::Type;

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarOp {
    Add, Sub, Mul, UDiv, SDiv, URem, SRem, UMulHigh, SMulHigh, UMin, UMax, SMin, SMax,
    And, Or, Xor, Shl, LShr, AShr, PopCount, LeadingZeros, TrailingZeros, BitReverse,
    Eq, Ne, ULt, ULe, SLt, SLe,
    /// False if either side is NaN, as are `FLt` and `FLe`. `FNe` is its opposite.
    FEq, FNe, FLt, FLe,
    FAdd, FSub, FMul, FDiv, FNeg, FAbs, CopySign,
    /// A NaN loses to a number, here and in `FMax`.
    FMin, FMax,
    /// `a * b + c` with one rounding.
    Fma,
    /// `a * b + c` with two roundings, so it equals an `FMul` and an `FAdd`.
    FMulAdd,
    /// `a * b + c` of integers.
    MulAdd,
    Sqrt, InverseSqrt, Floor, Ceil, Trunc, RoundEven, Exp, Exp2, Log, Log2, Pow, Sin, Cos, Tanh,
    Library(Library),
    /// To another integer width, or from a boolean, filling with zeros.
    UConvert,
    SConvert, FConvert, UToF, SToF, FToU, FToS, Bitcast,
    /// `FConvert`, `UToF` and `SToF` from 64 bits, with another rounding than to nearest even.
    FConvertRounded(Rounding), UToFRounded(Rounding), SToFRounded(Rounding),
    /// `condition, a, b`
    Select,
    /// `pointer, index, scale`: see [`crate::pointer::advance`]. The index is a signed `i32` or `i64`.
    Advance,
}

impl ScalarOp {
    pub fn is_comparison(self) -> bool {
        use ScalarOp::{Eq, FEq, FLe, FLt, FNe, Ne, SLe, SLt, ULe, ULt};
        matches!(self, Eq | Ne | ULt | ULe | SLt | SLe | FEq | FNe | FLt | FLe)
    }

    /// Whether its two integer arguments can be swapped.
    pub fn commutes(self) -> bool {
        use ScalarOp::{Add, And, Eq, Mul, Ne, Or, SMax, SMin, UMax, UMin, Xor};
        matches!(self, Add | Mul | And | Or | Xor | Eq | Ne | UMin | UMax | SMin | SMax)
    }
}

/// One operation at one set of types. Arguments that it does not take have the type `()`.
pub trait Operation: 'static {
    type A: Lane;
    type B: Lane;
    type C: Lane;
    type R: Lane;
    /// Whether it is so slow, or so rare, that it is best run one active lane at a time.
    const BY_LANE: bool = false;
    /// Whether some arguments are not [quick](Self::is_quick).
    const HAS_SLOW_CASES: bool = false;

    /// The result for arguments that are [quick](Self::is_quick).
    fn quick(a: Self::A, b: Self::B, c: Self::C) -> Self::R;

    /// Whether the branch-free [`Self::quick`] is right for this first argument.
    #[inline]
    fn is_quick(_: Self::A) -> bool {
        true
    }

    #[inline]
    fn apply(a: Self::A, b: Self::B, c: Self::C) -> Self::R {
        Self::quick(a, b, c)
    }
}

/// Receives the definition of an operation as a type, so that it can be compiled into a loop.
pub trait Visitor {
    type Output;
    fn visit<O: Operation>(self) -> Self::Output;
}

/// An operation on the bits of its arguments. It ignores those that it does not take.
pub type OnBits = fn(u64, u64, u64) -> u64;

pub fn apply_to_bits<O: Operation>(a: u64, b: u64, c: u64) -> u64 {
    O::apply(Lane::from_bits(a), Lane::from_bits(b), Lane::from_bits(c)).to_bits()
}

/// The function that computes `op`, or `None` if it does not exist for these types.
pub fn on_bits(op: ScalarOp, args: &[Type], result: Type) -> Option<OnBits> {
    struct Erase;
    impl Visitor for Erase {
        type Output = OnBits;
        fn visit<O: Operation>(self) -> OnBits {
            apply_to_bits::<O>
        }
    }
    visit(op, args, result, Erase)
}

/// The bits of the float of type `ty` that is nearest to `value`.
pub fn float_bits(ty: Type, value: f64) -> u64 {
    match ty {
        Type::F16 => crate::math::f64_to_f16(value).into(),
        Type::F32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// The number that the bits of a float of type `ty` stand for.
pub fn float_value(ty: Type, bits: u64) -> f64 {
    match ty {
        Type::F16 => crate::math::f16_to_f32(bits as u16).into(),
        Type::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}
