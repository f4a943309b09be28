//! Rules that look at one instruction and the makers of its arguments. None changes a result's bits.

use crate::builder::fold;
use crate::function::{Function, Value, Values};
use crate::op::Op;
use crate::scalar::ScalarOp;
use crate::types::Type;

pub(super) struct Peephole<'a> {
    pub function: &'a mut Function,
    pub value: Value,
}

/// What a rule found.
enum Outcome {
    /// The instruction equals another value.
    Equals(Value),
    /// The instruction was changed in place.
    Rewritten,
}

impl Peephole<'_> {
    /// Returns a value to use in place of the instruction, or else leaves it in its simplest form.
    pub(super) fn simplify(mut self) -> Option<Value> {
        loop {
            if let Outcome::Equals(value) = self.step()? {
                return Some(value);
            }
        }
    }

    fn step(&mut self) -> Option<Outcome> {
        let node = &self.function.nodes[self.value];
        let (ty, args) = (node.ty, Values::from_slice(&node.args));
        let op = match node.op {
            Op::Scalar(op) => op,
            Op::Rounded => return self.function.bits(args[0]).map(|_| Outcome::Equals(args[0])),
            // Only these can carry a variable's lack of a value to its first read.
            Op::Read(_) => match self.function.nodes[args[0]].op {
                Op::Param | Op::Unset | Op::Scalar(ScalarOp::Select) => return None,
                _ => return Some(Outcome::Equals(args[0])),
            },
            _ => return None,
        };
        if let Some(bits) = fold(self.function, op, ty, &args) {
            return Some(Outcome::Equals(self.function.number(ty, bits)));
        }
        match (op, &args[..]) {
            (ScalarOp::Select, &[condition, a, b]) => self.select(condition, a, b),
            (ScalarOp::Advance, &[pointer, index, scale]) => self.advance(pointer, index, scale),
            (_, &[a]) => self.conversion(op, a, ty),
            (_, &[a, b]) if op.commutes() && self.function.bits(a).is_some() => Some(self.rewrite(op, &[b, a])),
            (_, &[a, b]) => self.with_constant(op, a, self.function.bits(b)?),
            _ => None,
        }
    }

    fn rewrite(&mut self, op: ScalarOp, args: &[Value]) -> Outcome {
        let node = &mut self.function.nodes[self.value];
        (node.op, node.args) = (Op::Scalar(op), args.into());
        Outcome::Rewritten
    }

    fn rewrite_with_constant(&mut self, op: ScalarOp, a: Value, bits: u64) -> Outcome {
        let b = self.function.number(self.function.ty(a), bits);
        self.rewrite(op, &[a, b])
    }

    /// The first argument and the constant second one of a value that `op` makes.
    fn made_with_constant(&self, op: ScalarOp, value: Value) -> Option<(Value, u64)> {
        let args = self.function.made_by(op, value)?;
        Some((args[0], self.function.bits(args[1])?))
    }

    fn with_constant(&mut self, op: ScalarOp, a: Value, b: u64) -> Option<Outcome> {
        use ScalarOp::{AShr, Add, And, Eq, LShr, Mul, Ne, Or, SDiv, Shl, Sub, UConvert, UDiv, ULt, URem, Xor};
        let ty = self.function.ty(a);
        Some(match (op, b) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv | SDiv, 1) => Outcome::Equals(a),
            (And, _) if b == ty.ones() => Outcome::Equals(a),
            (Or, _) if b == ty.ones() => Outcome::Equals(self.function.number(ty, b)),
            (Mul | And, 0) => Outcome::Equals(self.function.number(ty, 0)),
            (ULt, 0) => Outcome::Equals(self.function.number(Type::Bool, 0)),
            (Sub, _) => self.rewrite_with_constant(Add, a, b.wrapping_neg()),
            (Mul, _) if b.is_power_of_two() => self.rewrite_with_constant(Shl, a, b.ilog2().into()),
            (UDiv, _) if b.is_power_of_two() => self.rewrite_with_constant(LShr, a, b.ilog2().into()),
            (URem, _) if b.is_power_of_two() => self.rewrite_with_constant(And, a, b - 1),
            (Add | Xor, _) => {
                let (inner, first) = self.made_with_constant(op, a)?;
                self.rewrite_with_constant(op, inner, if op == Add { first.wrapping_add(b) } else { first ^ b })
            }
            (Eq | Ne, 0) => {
                let flag = self.function.made_by(UConvert, a).map(|args| args[0]);
                let flag = flag.filter(|&flag| self.function.ty(flag) == Type::Bool)?;
                self.rewrite_with_constant(Xor, flag, (op == Eq).into())
            }
            _ => return None,
        })
    }

    fn select(&mut self, condition: Value, a: Value, b: Value) -> Option<Outcome> {
        Some(match self.function.bits(condition) {
            Some(0) => Outcome::Equals(b),
            Some(_) => Outcome::Equals(a),
            None if a == b => Outcome::Equals(a),
            // The Kernel flavour stores a boolean in this way, which only moves it.
            None if [a, b].map(|arm| self.function.bits(arm)) == [Some(1), Some(0)]
                && matches!(self.function.ty(a), Type::I8 | Type::I16 | Type::I32 | Type::I64) =>
            {
                self.rewrite(ScalarOp::UConvert, &[condition])
            }
            None => {
                let (opposite, _) = self.made_with_constant(ScalarOp::Xor, condition).filter(|&(_, bits)| bits == 1)?;
                self.rewrite(ScalarOp::Select, &[opposite, b, a])
            }
        })
    }

    fn conversion(&mut self, op: ScalarOp, a: Value, to: Type) -> Option<Outcome> {
        use ScalarOp::{Bitcast, SConvert, UConvert};
        let from = self.function.ty(a);
        if !matches!(op, Bitcast | UConvert | SConvert) {
            return None;
        }
        if from == to {
            return Some(Outcome::Equals(a));
        }
        let maker = &self.function.nodes[a];
        let (Op::Scalar(earlier), &[source]) = (maker.op, &maker.args[..]) else { return None };
        let was_widened = self.function.ty(source).bits() < from.bits();
        let skips = match (earlier, op) {
            (Bitcast, Bitcast) => true,
            (UConvert | SConvert, UConvert | SConvert) => {
                to.bits() < from.bits() || (was_widened && (earlier == op || earlier == UConvert))
            }
            _ => false,
        };
        skips.then(|| self.rewrite(earlier, &[source]))
    }

    fn advance(&mut self, pointer: Value, index: Value, scale: Value) -> Option<Outcome> {
        let function = &*self.function;
        if let Some(&[narrow]) = function.made_by(ScalarOp::SConvert, index)
            && function.ty(narrow) == Type::I32
        {
            return Some(self.rewrite(ScalarOp::Advance, &[pointer, narrow, scale]));
        }
        let bytes = function.distance(index, scale)?;
        if bytes == 0 {
            return Some(Outcome::Equals(pointer));
        }
        let &[base, first_index, first_scale] = function.made_by(ScalarOp::Advance, pointer)? else { return None };
        let total = function.distance(first_index, first_scale)?.checked_add(bytes)?;
        let args = [base, self.function.number(Type::I64, total as u64), self.function.number(Type::I64, 1)];
        Some(self.rewrite(ScalarOp::Advance, &args))
    }
}
