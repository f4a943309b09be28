//! How many bits of an integer can matter, as far as the instruction that makes it tells.

use crate::builder::Builder;
use crate::scalar::ScalarOp as S;
use crate::{Op, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    /// A number of bits from which `value` is an extension of this kind.
    pub(super) fn width(self, b: &Builder, value: Value) -> u32 {
        let function = b.function();
        let node = &function.nodes[value];
        let length = |bits: u64| u64::BITS - bits.leading_zeros();
        let constant = node.args.get(1).and_then(|&arg| function.bits(arg));
        let (all, sign_bit) = (node.ty.bits(), u32::from(self == Self::Signed));
        let width = match (node.op, constant) {
            (Op::Const(bits), _) if self == Self::Signed && node.ty.signed(bits) < 0 => {
                length(!bits & node.ty.ones()) + 1
            }
            (Op::Const(bits), _) | (Op::Scalar(S::And | S::UMin), Some(bits)) => length(bits) + sign_bit,
            (Op::Scalar(S::LShr), Some(shift)) => all - shift as u32 % all + sign_bit,
            (Op::Scalar(S::UConvert), _) => function.ty(node.args[0]).bits() + sign_bit,
            (Op::Scalar(S::SConvert), _) if self == Self::Signed => function.ty(node.args[0]).bits(),
            _ => all,
        };
        width.clamp(1, all)
    }

    /// Extends or truncates an integer.
    pub(super) fn resize(self, b: &Builder, value: Value, to: Type) -> Value {
        b.convert(self.pick(S::SConvert, S::UConvert), value, to)
    }

    pub(super) fn pick<T>(self, signed: T, unsigned: T) -> T {
        if self == Self::Signed { signed } else { unsigned }
    }
}

pub(super) fn is_never_negative(b: &Builder, value: Value) -> bool {
    Sign::Unsigned.width(b, value) < b.ty(value).bits()
}
