//! A float with the builder beside it, so that formulas can be written with operators.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::builder::{Argument, Builder};
use crate::scalar::{self, ScalarOp as S};
use crate::{Op, Type, Value};

#[derive(Clone, Copy)]
pub(super) struct Real<'a> {
    pub b: &'a Builder,
    pub value: Value,
}

impl Argument for Real<'_> {
    fn into_value(self, _: &Builder, _: Type) -> Value {
        self.value
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident),*) => {$(
        impl<A: Argument> $trait<A> for Real<'_> {
            type Output = Self;
            fn $method(self, other: A) -> Self {
                self.with(self.b.binary(S::$op, self.value, other))
            }
        }

        impl<'a> $trait<Real<'a>> for f64 {
            type Output = Real<'a>;
            fn $method(self, other: Real<'a>) -> Real<'a> {
                other.with(self).$method(other)
            }
        }
    )*};
}
operators!(Add add FAdd, Sub sub FSub, Mul mul FMul, Div div FDiv);

impl Neg for Real<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.with(self.b.unary(S::FNeg, self.value))
    }
}

macro_rules! unary {
    ($($name:ident $op:ident),*) => {$(
        pub(super) fn $name(self) -> Self {
            self.with(self.b.unary(S::$op, self.value))
        }
    )*};
}

macro_rules! comparisons {
    ($($name:ident |$x:ident, $y:ident| $op:ident $args:expr),*) => {$(
        pub(super) fn $name(self, other: impl Argument) -> Value {
            let ($x, $y) = (self.value, self.with(other).value);
            self.b.scalar(S::$op, &$args)
        }
    )*};
}

impl<'a> Real<'a> {
    /// A float of any size, as an `f32`.
    pub(super) fn single(b: &'a Builder, value: Value) -> Self {
        Self { b, value: b.convert(S::FConvert, value, Type::F32) }
    }

    pub(super) fn from_bits(b: &'a Builder, bits: Value) -> Self {
        Self { b, value: b.bitcast(bits, Type::F32) }
    }

    pub(super) fn from_signed(b: &'a Builder, integer: Value) -> Self {
        Self { b, value: b.convert(S::SToF, integer, Type::F32) }
    }

    /// Another float of the same type.
    pub(super) fn with(self, other: impl Argument) -> Self {
        Self { value: self.b.like(self.value, other), ..self }
    }

    pub(super) fn constant(self) -> Option<f64> {
        Some(scalar::float_value(self.b.ty(self.value), self.b.bits(self.value)?))
    }

    unary!(abs FAbs, floor Floor, trunc Trunc, nearest RoundEven);
    unary!(sqrt Sqrt, inverse_sqrt InverseSqrt, exp2 Exp2, log2 Log2);
    comparisons!(equals |x, y| FEq [x, y], below |x, y| FLt [x, y], above |x, y| FLt [y, x]);

    pub(super) fn min(self, other: impl Argument) -> Self {
        self.with(self.b.fmin(self.value, other))
    }

    pub(super) fn max(self, other: impl Argument) -> Self {
        self.with(self.b.fmax(self.value, other))
    }

    pub(super) fn mul_add(self, factor: impl Argument, addend: impl Argument) -> Self {
        self.with(self.b.scalar(S::Fma, &[self.value, self.with(factor).value, self.with(addend).value]))
    }

    /// Itself, with no product fused into the sums that use it.
    pub(super) fn rounded(self) -> Self {
        let Self { b, value } = self;
        if b.bits(value).is_some() { self } else { self.with(b.emit(Op::Rounded, b.ty(value), &[value])) }
    }

    /// Itself, but `other` where the condition holds.
    pub(super) fn or_if(self, condition: Value, other: impl Argument) -> Self {
        self.with(self.b.select(condition, self.with(other).value, self))
    }

    /// The coefficients start with the constant one.
    pub(super) fn polynomial(self, coefficients: &[f32]) -> Self {
        let terms = coefficients.iter().rev().map(|&coefficient| self.with(f64::from(coefficient)));
        terms.reduce(|sum, coefficient| sum.mul_add(self, coefficient)).unwrap_or(self)
    }

    /// `x * (1 + square * (c0 + square * (c1 + ...)))`, which keeps the sign of a zero.
    pub(super) fn odd_series(self, square: Self, coefficients: &[f32]) -> Self {
        self * square.polynomial(coefficients).mul_add(square, 1.0)
    }

    pub(super) fn bits(self) -> Value {
        self.b.as_int(self.value)
    }

    /// The bits of its magnitude. Unlike `abs`, this keeps a denormal.
    pub(super) fn size_bits(self) -> Value {
        self.b.and(self.bits(), self.b.ty(self.value).ones() >> 1)
    }

    pub(super) fn sign_bit(self) -> Value {
        self.b.and(self.bits(), self.b.ty(self.value).sign_bit())
    }

    /// Whether its sign bit is set, as it is for -0.
    pub(super) fn has_sign(self) -> Value {
        self.b.slt(self.bits(), 0)
    }

    /// Gives a number that has no sign this sign bit.
    pub(super) fn signed(self, sign_bit: Value) -> Self {
        self.with(self.b.bitcast(self.b.or(self.bits(), sign_bit), self.b.ty(self.value)))
    }

    /// What is left after taking away the nearest even number: from -1 to 1, exact, and NaN for an infinity.
    pub(super) fn modulo_two(self) -> Self {
        (self * 0.5).nearest().mul_add(-2.0, self)
    }
}
