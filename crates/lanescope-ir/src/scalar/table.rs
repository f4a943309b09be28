//! The definitions: one row for each operation.

#![expect(clippy::inline_always, reason = "a call left in a loop over lanes stops it from being vectorized")]
#![allow(clippy::cast_lossless, clippy::unnecessary_cast, reason = "each row is expanded for several types")]

use std::f64::consts::PI;

use super::lane::{Float, Half, Lane};
use super::library::{self, Library, Rounding};
use super::{Operation, ScalarOp, Visitor};
use crate::types::Type;
use crate::{math, pointer};

/// Shows `visitor` the definition of `op` for these types, if there is one.
pub fn visit<V: Visitor>(op: ScalarOp, args: &[Type], result: Type, visitor: V) -> Option<V::Output> {
    use Type::{Bool, I32, I64, Ptr};
    match (op, args) {
        (ScalarOp::Select, &[Bool, a, b]) if a == result && b == result => select(result, visitor),
        (ScalarOp::Advance, &[Ptr, index @ (I32 | I64), I64]) if result == Ptr => Some(advance(index, visitor)),
        (ScalarOp::Library(function), &[ty @ (Type::F16 | Type::F32), ..]) if function.is_common() => {
            common_library(function, ty, &args[1..], result, visitor)
        }
        (ScalarOp::Library(function), _) => library(function, args, result, visitor),
        (_, &[from]) if is_conversion(op) => conversion(op, from, result, visitor),
        (_, &[a, b]) if a == b && op.is_comparison() && result == Bool => comparison(op, a, visitor),
        _ if args.iter().any(|&arg| arg != result) => None,
        _ if result == Bool => logic(op, args.len(), visitor),
        _ if result.is_int() => integer(op, args.len(), result, visitor),
        _ => float(op, args.len(), result, visitor),
    }
}

fn is_conversion(op: ScalarOp) -> bool {
    use ScalarOp::{Bitcast, FConvert, FConvertRounded, FToS, FToU, SConvert, SToF, SToFRounded};
    use ScalarOp::{UConvert, UToF, UToFRounded};
    matches!(op, UConvert | SConvert | FConvert | UToF | SToF | FToU | FToS | Bitcast)
        || matches!(op, FConvertRounded(_) | UToFRounded(_) | SToFRounded(_))
}

/// Declares an operation from a closure's syntax, and visits it. `by_lane` may come first, and more items last.
macro_rules! row {
    ($v:ident, by_lane $($rest:tt)*) => { row!($v, $($rest)*, const BY_LANE: bool = true;) };
    ($v:ident, |$a:ident: $A:ty| -> $R:ty $body:block $($rest:tt)*) => {
        row!($v, |$a: $A, _b: (), _c: ()| -> $R $body $($rest)*)
    };
    ($v:ident, |$a:ident: $A:ty, $b:ident: $B:ty| -> $R:ty $body:block $($rest:tt)*) => {
        row!($v, |$a: $A, $b: $B, _c: ()| -> $R $body $($rest)*)
    };
    ($v:ident, |$a:ident: $A:ty, $b:ident: $B:ty, $c:ident: $C:ty| -> $R:ty $body:block $(, $($item:tt)*)?) => {{
        struct Row;
        impl Operation for Row {
            type A = $A;
            type B = $B;
            type C = $C;
            type R = $R;
            #[inline(always)]
            fn quick($a: $A, $b: $B, $c: $C) -> $R $body
            $($($item)*)?
        }
        $v.visit::<Row>()
    }};
}

/// Expands `$body` for each integer type, with `$U` and `$S` as its unsigned and signed Rust types.
macro_rules! ints {
    ($ty:expr, $U:ident, $S:ident, $body:expr) => {
        ints!(@ $ty, $U, $S, $body, I8 u8 i8, I16 u16 i16, I32 u32 i32, I64 u64 i64)
    };
    (@ $ty:expr, $U:ident, $S:ident, $body:expr, $($name:ident $unsigned:ident $signed:ident),*) => {
        match $ty {
            $(Type::$name => {
                type $U = $unsigned;
                #[allow(dead_code, reason = "not every row has a sign")]
                type $S = $signed;
                $body
            })*
            _ => return None,
        }
    };
}

/// Expands `$body` for each float type, with `$F` as its Rust type.
#[rustfmt::skip]
macro_rules! floats {
    ($ty:expr, $F:ident, $body:expr) => {
        match $ty {
            Type::F16 => { type $F = Half; $body }
            Type::F32 => { type $F = f32; $body }
            Type::F64 => { type $F = f64; $body }
            _ => return None,
        }
    };
}

/// The integer type with the same bits, for operations that only move them.
fn as_int(ty: Type) -> Type {
    Type::int(ty.bits()).unwrap_or(ty)
}

fn select<V: Visitor>(ty: Type, v: V) -> Option<V::Output> {
    Some(if ty == Type::Bool {
        row!(v, |c: bool, a: bool, b: bool| -> bool { if c { a } else { b } })
    } else {
        ints!(as_int(ty), U, S, row!(v, |c: bool, a: U, b: U| -> U { if c { a } else { b } }))
    })
}

fn advance<V: Visitor>(index: Type, v: V) -> V::Output {
    if index == Type::I32 {
        row!(v, |p: u64, i: u32, scale: u64| -> u64 { pointer::advance(p, i as i32 as i64, scale as i64) })
    } else {
        row!(v, |p: u64, i: u64, scale: u64| -> u64 { pointer::advance(p, i as i64, scale as i64) })
    }
}

fn logic<V: Visitor>(op: ScalarOp, arity: usize, v: V) -> Option<V::Output> {
    Some(match (op, arity) {
        (ScalarOp::And, 2) => row!(v, |a: bool, b: bool| -> bool { a & b }),
        (ScalarOp::Or, 2) => row!(v, |a: bool, b: bool| -> bool { a | b }),
        (ScalarOp::Xor, 2) => row!(v, |a: bool, b: bool| -> bool { a ^ b }),
        _ => return None,
    })
}

#[rustfmt::skip]
fn comparison<V: Visitor>(op: ScalarOp, ty: Type, v: V) -> Option<V::Output> {
    use ScalarOp::{Eq, FEq, FLe, FLt, FNe, Ne, SLe, SLt, ULe, ULt};
    if ty.is_float() {
        return Some(floats!(ty, F, match op {
            FEq => row!(v, |a: F, b: F| -> bool { a.native() == b.native() }),
            FNe => row!(v, |a: F, b: F| -> bool { a.native() != b.native() }),
            FLt => row!(v, |a: F, b: F| -> bool { a.native() < b.native() }),
            FLe => row!(v, |a: F, b: F| -> bool { a.native() <= b.native() }),
            _ => return None,
        }));
    }
    Some(ints!(as_int(ty), U, S, match op {
        Eq  => row!(v, |a: U, b: U| -> bool { a == b }),
        Ne  => row!(v, |a: U, b: U| -> bool { a != b }),
        ULt => row!(v, |a: U, b: U| -> bool { a < b }),
        ULe => row!(v, |a: U, b: U| -> bool { a <= b }),
        SLt => row!(v, |a: U, b: U| -> bool { (a as S) < (b as S) }),
        SLe => row!(v, |a: U, b: U| -> bool { (a as S) <= (b as S) }),
        _ => return None,
    }))
}

/// The low 32 bits of a whole number below 2^51 in size. Unlike `as`, this is one vector addition.
#[inline(always)]
fn low_word(whole: f64) -> u32 {
    (whole + 6_755_399_441_055_744.0).to_bits() as u32
}

/// Vector units divide only floats, and a quotient of 32-bit integers truncates rightly in a double.
#[inline(always)]
fn quotient(a: f64, b: f64) -> u32 {
    if b == 0.0 { u32::MAX } else { low_word((a / b).trunc()) }
}

#[inline(always)]
fn saturate(x: f64, low: f64, high: f64) -> u32 {
    let raised = if x < low { low } else { x };
    let bounded = if raised > high { high } else { raised };
    if x.is_nan() { 0 } else { low_word(bounded.trunc()) }
}

#[rustfmt::skip]
fn integer<V: Visitor>(op: ScalarOp, arity: usize, ty: Type, v: V) -> Option<V::Output> {
    use ScalarOp as Op;
    if ty == Type::I64 && arity == 2 {
        match op {
            Op::UDiv => return Some(row!(v, |a: u64, b: u64| -> u64 { a.checked_div(b).unwrap_or(u64::MAX) })),
            Op::URem => return Some(row!(v, |a: u64, b: u64| -> u64 { a.checked_rem(b).unwrap_or(a) })),
            Op::SDiv => return Some(row!(v, |a: u64, b: u64| -> u64 { if b == 0 { u64::MAX } else { (a as i64).wrapping_div(b as i64) as u64 } })),
            Op::SRem => return Some(row!(v, |a: u64, b: u64| -> u64 { if b == 0 { a } else { (a as i64).wrapping_rem(b as i64) as u64 } })),
            Op::UMulHigh => return Some(row!(v, |a: u64, b: u64| -> u64 { ((a as u128 * b as u128) >> 64) as u64 })),
            Op::SMulHigh => return Some(row!(v, |a: u64, b: u64| -> u64 { ((a as i64 as i128 * b as i64 as i128) >> 64) as u64 })),
            _ => {}
        }
    }
    if matches!(op, Op::UDiv | Op::URem | Op::SDiv | Op::SRem | Op::UMulHigh | Op::SMulHigh) {
        return Some(ints!(@ ty, U, S, match (op, arity) {
            (Op::UDiv, 2) => row!(v, |a: U, b: U| -> U { quotient(a as f64, b as f64) as U }),
            (Op::SDiv, 2) => row!(v, |a: U, b: U| -> U { quotient(a as S as f64, b as S as f64) as U }),
            (Op::URem, 2) => row!(v, |a: U, b: U| -> U { a.wrapping_sub(b.wrapping_mul(quotient(a as f64, b as f64) as U)) }),
            (Op::SRem, 2) => row!(v, |a: U, b: U| -> U { a.wrapping_sub(b.wrapping_mul(quotient(a as S as f64, b as S as f64) as U)) }),
            (Op::UMulHigh, 2) => row!(v, |a: U, b: U| -> U { ((a as u64 * b as u64) >> U::BITS) as U }),
            (Op::SMulHigh, 2) => row!(v, |a: U, b: U| -> U { ((a as S as i64 * b as S as i64) >> U::BITS) as U }),
            _ => return None,
        }, I8 u8 i8, I16 u16 i16, I32 u32 i32));
    }
    Some(ints!(ty, U, S, match (op, arity) {
        (Op::Add, 2)  => row!(v, |a: U, b: U| -> U { a.wrapping_add(b) }),
        (Op::Sub, 2)  => row!(v, |a: U, b: U| -> U { a.wrapping_sub(b) }),
        (Op::Mul, 2)  => row!(v, |a: U, b: U| -> U { a.wrapping_mul(b) }),
        (Op::UMin, 2) => row!(v, |a: U, b: U| -> U { a.min(b) }),
        (Op::UMax, 2) => row!(v, |a: U, b: U| -> U { a.max(b) }),
        (Op::SMin, 2) => row!(v, |a: U, b: U| -> U { (a as S).min(b as S) as U }),
        (Op::SMax, 2) => row!(v, |a: U, b: U| -> U { (a as S).max(b as S) as U }),
        (Op::And, 2)  => row!(v, |a: U, b: U| -> U { a & b }),
        (Op::Or, 2)   => row!(v, |a: U, b: U| -> U { a | b }),
        (Op::Xor, 2)  => row!(v, |a: U, b: U| -> U { a ^ b }),
        (Op::Shl, 2)  => row!(v, |a: U, b: U| -> U { a.wrapping_shl(b as u32) }),
        (Op::LShr, 2) => row!(v, |a: U, b: U| -> U { a.wrapping_shr(b as u32) }),
        (Op::AShr, 2) => row!(v, |a: U, b: U| -> U { (a as S).wrapping_shr(b as u32) as U }),
        (Op::MulAdd, 3)        => row!(v, |a: U, b: U, c: U| -> U { a.wrapping_mul(b).wrapping_add(c) }),
        (Op::PopCount, 1)      => row!(v, |a: U| -> U { a.count_ones() as U }),
        (Op::LeadingZeros, 1)  => row!(v, |a: U| -> U { a.leading_zeros() as U }),
        (Op::TrailingZeros, 1) => row!(v, |a: U| -> U { a.trailing_zeros() as U }),
        (Op::BitReverse, 1)    => row!(v, |a: U| -> U { a.reverse_bits() }),
        _ => return None,
    }))
}

#[rustfmt::skip]
fn float<V: Visitor>(op: ScalarOp, arity: usize, ty: Type, v: V) -> Option<V::Output> {
    use ScalarOp as Op;
    Some(floats!(ty, F, {
        const SIGN: u64 = 1 << (<F as Lane>::BITS - 1);
        match (op, arity) {
            (Op::FAdd, 2) => row!(v, |a: F, b: F| -> F { F::from_native(a.native() + b.native()) }),
            (Op::FSub, 2) => row!(v, |a: F, b: F| -> F { F::from_native(a.native() - b.native()) }),
            (Op::FMul, 2) => row!(v, |a: F, b: F| -> F { F::from_native(a.native() * b.native()) }),
            (Op::FDiv, 2) => row!(v, |a: F, b: F| -> F { F::from_native(a.native() / b.native()) }),
            (Op::FMin, 2) => row!(v, |a: F, b: F| -> F { if (b.native() < a.native()) | a.native().is_nan() { b } else { a } }),
            (Op::FMax, 2) => row!(v, |a: F, b: F| -> F { if (b.native() > a.native()) | a.native().is_nan() { b } else { a } }),
            (Op::CopySign, 2) => row!(v, |a: F, b: F| -> F { Lane::from_bits(Lane::to_bits(a) & !SIGN | Lane::to_bits(b) & SIGN) }),
            (Op::FNeg, 1) => row!(v, |a: F| -> F { Lane::from_bits(Lane::to_bits(a) ^ SIGN) }),
            (Op::FAbs, 1) => row!(v, |a: F| -> F { Lane::from_bits(Lane::to_bits(a) & !SIGN) }),
            (Op::Sqrt, 1) => row!(v, |a: F| -> F { F::from_native(a.native().sqrt()) }),
            (Op::InverseSqrt, 1) => row!(v, |a: F| -> F { F::from_native(1.0 / a.native().sqrt()) }),
            (Op::Floor, 1) => row!(v, |a: F| -> F { F::from_native(a.native().floor()) }),
            (Op::Ceil, 1)  => row!(v, |a: F| -> F { F::from_native(a.native().ceil()) }),
            (Op::Trunc, 1) => row!(v, |a: F| -> F { F::from_native(a.native().trunc()) }),
            (Op::RoundEven, 1) => row!(v, |a: F| -> F { F::from_native(a.native().round_ties_even()) }),
            (Op::FMulAdd, 3) => row!(v, |a: F, b: F, c: F| -> F { F::from_native(F::from_native(a.native() * b.native()).native() + c.native()) }),
            (Op::Fma, 3) => return fused(ty, v),
            _ => return transcendental(op, arity, ty, v),
        }
    }))
}

#[rustfmt::skip]
fn fused<V: Visitor>(ty: Type, v: V) -> Option<V::Output> {
    Some(match ty {
        Type::F16 => row!(v, |a: Half, b: Half, c: Half| -> Half { Half::from_double(a.double() * b.double() + c.double()) }),
        Type::F32 => row!(v, |a: f32, b: f32, c: f32| -> f32 { a.mul_add(b, c) }),
        Type::F64 => row!(v, |a: f64, b: f64, c: f64| -> f64 { a.mul_add(b, c) }),
        _ => return None,
    })
}

/// A function of an angle, which has a quick form for moderate ones.
#[rustfmt::skip]
macro_rules! periodic {
    ($v:ident, $F:ty, $near:path, $anywhere:path) => {
        row!($v, |a: $F| -> $F { <$F>::from_native($near(a.native())) },
            const HAS_SLOW_CASES: bool = true;
            #[inline(always)]
            fn is_quick(a: $F) -> bool { a.native().abs() <= math::NEAR_LIMIT }
            fn apply(a: $F, (): (), (): ()) -> $F {
                if Self::is_quick(a) { Self::quick(a, (), ()) } else { <$F>::from_native($anywhere(a.native())) }
            })
    };
}

#[rustfmt::skip]
fn transcendental<V: Visitor>(op: ScalarOp, arity: usize, ty: Type, v: V) -> Option<V::Output> {
    use ScalarOp::{Cos, Exp, Exp2, Log, Log2, Pow, Sin, Tanh};
    macro_rules! in_single_precision {
        ($F:ty) => {
            match (op, arity) {
                (Exp, 1)  => row!(v, |a: $F| -> $F { <$F>::from_native(math::exp(a.native())) }),
                (Exp2, 1) => row!(v, |a: $F| -> $F { <$F>::from_native(math::exp2(a.native())) }),
                (Log, 1)  => row!(v, |a: $F| -> $F { <$F>::from_native(math::log(a.native())) }),
                (Log2, 1) => row!(v, |a: $F| -> $F { <$F>::from_native(math::log2(a.native())) }),
                (Tanh, 1) => row!(v, |a: $F| -> $F { <$F>::from_native(math::tanh(a.native())) }),
                (Pow, 2)  => row!(v, |a: $F, b: $F| -> $F { <$F>::from_native(math::pow(a.native(), b.native())) }),
                (Sin, 1)  => periodic!(v, $F, math::sin_near, libm::sinf),
                (Cos, 1)  => periodic!(v, $F, math::cos_near, libm::cosf),
                _ => return None,
            }
        };
    }
    Some(match (ty, op, arity) {
        (Type::F16, ..) => in_single_precision!(Half),
        (Type::F32, ..) => in_single_precision!(f32),
        (_, Exp, 1)  => row!(v, by_lane |a: f64| -> f64 { libm::exp(a) }),
        (_, Exp2, 1) => row!(v, by_lane |a: f64| -> f64 { libm::exp2(a) }),
        (_, Log, 1)  => row!(v, by_lane |a: f64| -> f64 { libm::log(a) }),
        (_, Log2, 1) => row!(v, by_lane |a: f64| -> f64 { libm::log2(a) }),
        (_, Tanh, 1) => row!(v, by_lane |a: f64| -> f64 { libm::tanh(a) }),
        (_, Sin, 1)  => row!(v, by_lane |a: f64| -> f64 { libm::sin(a) }),
        (_, Cos, 1)  => row!(v, by_lane |a: f64| -> f64 { libm::cos(a) }),
        (_, Pow, 2)  => row!(v, by_lane |a: f64, b: f64| -> f64 { libm::pow(a, b) }),
        _ => return None,
    })
}

/// `rest` are the types of the arguments after the first.
#[rustfmt::skip]
fn common_library<V: Visitor>(function: Library, ty: Type, rest: &[Type], result: Type, v: V) -> Option<V::Output> {
    use Library as L;
    macro_rules! one {
        ($F:ty, $function:expr) => { row!(v, |a: $F| -> $F { <$F>::from_native($function(a.native())) }) };
    }
    macro_rules! in_single_precision {
        ($F:ty) => {
            match (function, rest) {
                (L::Exponent, []) if result == Type::I32 => row!(v, |a: $F| -> u32 { math::frexp(a.native()).1 as u32 }),
                _ if result != ty => return None,
                (L::Tan, [])      => periodic!(v, $F, math::tan_near, libm::tanf),
                (L::Asin, [])     => one!($F, math::asin),
                (L::Acos, [])     => one!($F, math::acos),
                (L::Atan, [])     => one!($F, math::atan),
                (L::Sinh, [])     => one!($F, math::sinh),
                (L::Cosh, [])     => one!($F, math::cosh),
                (L::Asinh, [])    => one!($F, math::asinh),
                (L::Acosh, [])    => one!($F, math::acosh),
                (L::Atanh, [])    => one!($F, math::atanh),
                (L::Round, [])    => one!($F, math::round),
                (L::Mantissa, []) => one!($F, |x| math::frexp(x).0),
                (L::Ldexp, [Type::I32]) => row!(v, |a: $F, n: u32| -> $F { <$F>::from_double(math::ldexp(a.native(), n as i32)) }),
                (L::Atan2, &[x]) if x == ty => row!(v, |y: $F, x: $F| -> $F { <$F>::from_native(math::atan2(y.native(), x.native())) }),
                _ => return None,
            }
        };
    }
    Some(if ty == Type::F16 { in_single_precision!(Half) } else { in_single_precision!(f32) })
}

#[rustfmt::skip]
fn library<V: Visitor>(function: Library, args: &[Type], result: Type, v: V) -> Option<V::Output> {
    use Library as L;
    macro_rules! one {
        ($F:ty, |$x:ident| $body:expr) => { row!(v, by_lane |a: $F| -> $F { let $x = a.double(); <$F>::from_double($body) }) };
    }
    macro_rules! two {
        ($F:ty, |$x:ident, $y:ident| $body:expr) => {
            row!(v, by_lane |a: $F, b: $F| -> $F { let ($x, $y) = (a.double(), b.double()); <$F>::from_double($body) })
        };
    }
    let ty = *args.first()?;
    Some(floats!(ty, F, match (&args[1..], result) {
        ([], Type::I32) => match function {
            L::Exponent  => row!(v, by_lane |a: F| -> u32 { libm::frexp(a.double()).1 as u32 }),
            L::GammaSign => row!(v, by_lane |a: F| -> u32 { libm::lgamma_r(a.double()).1 as u32 }),
            _ => return None,
        },
        (&[second], Type::I32) if second == ty && function == L::Quotient => {
            row!(v, by_lane |a: F, b: F| -> u32 { (libm::remquo(a.double(), b.double()).1 % 128) as u32 })
        }
        _ if result != ty => return None,
        ([], _) => match function {
            L::Tan      => one!(F, |x| libm::tan(x)),
            L::Asin     => one!(F, |x| libm::asin(x)),
            L::Acos     => one!(F, |x| libm::acos(x)),
            L::Atan     => one!(F, |x| libm::atan(x)),
            L::Sinh     => one!(F, |x| libm::sinh(x)),
            L::Cosh     => one!(F, |x| libm::cosh(x)),
            L::Asinh    => one!(F, |x| libm::asinh(x)),
            L::Acosh    => one!(F, |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
            L::Atanh    => one!(F, |x| libm::atanh(x)),
            L::SinPi    => one!(F, |x| library::sin_pi(x)),
            L::CosPi    => one!(F, |x| library::cos_pi(x)),
            L::TanPi    => one!(F, |x| library::sin_pi(x) / library::cos_pi(x)),
            L::AsinPi   => one!(F, |x| libm::asin(x) / PI),
            L::AcosPi   => one!(F, |x| libm::acos(x) / PI),
            L::AtanPi   => one!(F, |x| libm::atan(x) / PI),
            L::Exp10    => one!(F, |x| libm::exp10(x)),
            L::ExpM1    => one!(F, |x| libm::expm1(x)),
            L::Log10    => one!(F, |x| libm::log10(x)),
            L::Log1P    => one!(F, |x| libm::log1p(x)),
            L::Cbrt     => one!(F, |x| libm::cbrt(x)),
            L::Erf      => one!(F, |x| libm::erf(x)),
            L::Erfc     => one!(F, |x| libm::erfc(x)),
            L::Gamma    => one!(F, |x| libm::tgamma(x)),
            L::LogGamma => one!(F, |x| libm::lgamma(x)),
            L::Round    => one!(F, |x| libm::round(x)),
            L::Mantissa => one!(F, |x| libm::frexp(x).0),
            _ => return None,
        },
        ([Type::I32], _) => match function {
            L::Ldexp => row!(v, by_lane |a: F, n: u32| -> F { F::from_double(libm::ldexp(a.double(), n as i32)) }),
            L::PowN  => row!(v, by_lane |a: F, n: u32| -> F { F::from_double(libm::pow(a.double(), n as i32 as f64)) }),
            L::RootN => row!(v, by_lane |a: F, n: u32| -> F { F::from_double(library::root(a.double(), n as i32)) }),
            _ => return None,
        },
        (&[second], _) if second == ty => match function {
            L::Atan2     => two!(F, |y, x| libm::atan2(y, x)),
            L::Atan2Pi   => two!(F, |y, x| libm::atan2(y, x) / PI),
            L::Hypot     => two!(F, |x, y| libm::hypot(x, y)),
            L::Fmod      => two!(F, |x, y| libm::fmod(x, y)),
            L::Remainder => two!(F, |x, y| libm::remainder(x, y)),
            L::NextAfter => row!(v, by_lane |a: F, b: F| -> F { library::next_after(a, b) }),
            _ => return None,
        },
        _ => return None,
    }))
}

#[rustfmt::skip]
fn conversion<V: Visitor>(op: ScalarOp, from: Type, to: Type, v: V) -> Option<V::Output> {
    use ScalarOp as Op;
    macro_rules! directed {
        ($rounding:expr, |$a:ident: $A:ty| -> $F:ty { $round:path, $exact:expr }) => {
            match $rounding {
                Rounding::TowardZero => row!(v, by_lane |$a: $A| -> $F { $round($exact, Rounding::TowardZero) }),
                Rounding::Up         => row!(v, by_lane |$a: $A| -> $F { $round($exact, Rounding::Up) }),
                Rounding::Down       => row!(v, by_lane |$a: $A| -> $F { $round($exact, Rounding::Down) }),
            }
        };
    }
    Some(match (op, from, to) {
        (Op::Bitcast, ..) if from.bits() == to.bits() => ints!(as_int(to), U, S, row!(v, |a: U| -> U { a })),
        (Op::UConvert, Type::Bool, _) => ints!(to, U, S, row!(v, |a: bool| -> U { a as U })),
        (Op::UConvert, ..) => ints!(from, U, S, ints!(to, R, T, row!(v, |a: U| -> R { a as R }))),
        (Op::SConvert, ..) => ints!(from, U, S, ints!(to, R, T, row!(v, |a: U| -> R { a as S as R }))),
        (Op::FConvert, Type::F32, Type::F16) => row!(v, |a: f32| -> Half { Half::from_native(a) }),
        (Op::FConvert, Type::F64, Type::F16) => row!(v, by_lane |a: f64| -> Half { Half::from_double(a) }),
        (Op::FConvert, _, Type::F32) => floats!(from, F, row!(v, |a: F| -> f32 { a.native() as f32 })),
        (Op::FConvert, _, Type::F64) => floats!(from, F, row!(v, |a: F| -> f64 { a.double() })),
        // An integer that a single cannot hold exactly is too large for a half, so those are rounded only once.
        (Op::UToF, ..) => ints!(from, U, S, floats!(to, F, row!(v, |a: U| -> F { F::from_native(a as _) }))),
        (Op::SToF, ..) => ints!(from, U, S, floats!(to, F, row!(v, |a: U| -> F { F::from_native(a as S as _) }))),
        (Op::FToU, _, Type::I64) => floats!(from, F, row!(v, by_lane |a: F| -> u64 { a.double() as u64 })),
        (Op::FToS, _, Type::I64) => floats!(from, F, row!(v, by_lane |a: F| -> u64 { a.double() as i64 as u64 })),
        (Op::FToU | Op::FToS, ..) => floats!(from, F, ints!(@ to, U, S, if op == Op::FToU {
            row!(v, |a: F| -> U { saturate(a.double(), 0.0, U::MAX as f64) as U })
        } else {
            row!(v, |a: F| -> U { saturate(a.double(), S::MIN as f64, S::MAX as f64) as U })
        }, I8 u8 i8, I16 u16 i16, I32 u32 i32)),
        (Op::FConvertRounded(mode), Type::F64, _) => floats!(to, F, directed!(mode, |a: f64| -> F { library::round_float, a })),
        (Op::UToFRounded(mode), Type::I64, _) => floats!(to, F, directed!(mode, |a: u64| -> F { library::round_integer, a.into() })),
        (Op::SToFRounded(mode), Type::I64, _) => floats!(to, F, directed!(mode, |a: u64| -> F { library::round_integer, (a as i64).into() })),
        _ => return None,
    })
}
