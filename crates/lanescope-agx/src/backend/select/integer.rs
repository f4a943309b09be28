//! Integers of up to 32 bits. Their sums and products serve the wider ones too.

use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::{Type, Value};

use super::compare::Test;
use super::values::constant;
use super::{NOTHING, Selector, ZERO, number, shifted};
use crate::backend::mir::{Arg, Relation, Shape, Source};
use crate::isa::{Modifiers, Opcode, Operand};

/// An addition can shift its last operand by so much.
pub(super) const MAX_ADD_SHIFT: u64 = 4;

/// The truth table of each operand of a bitwise operation.
const TRUTH_OF: [u8; 2] = [0b1010, 0b1100];

/// The width of a mask of low bits, as an operand.
fn low_bits(mask: u64) -> Option<Arg> {
    let is_mask = (1..u64::from(u32::MAX)).contains(&mask) && (mask + 1).is_power_of_two();
    is_mask.then(|| Arg::Fixed(Operand::BitMask(mask.count_ones() as u8)))
}

impl Selector<'_> {
    /// An operand that the machine fills with zeros, so that it may be narrower than the value.
    pub(super) fn unsigned(&mut self, value: Value) -> Arg {
        match self.ir.made_by(S::UConvert, value) {
            Some(&[narrow]) if (8..self.ir.ty(value).bits()).contains(&self.ir.ty(narrow).bits()) => self.arg(narrow),
            _ => self.arg(value),
        }
    }

    /// The same where it can also fill with the sign.
    pub(super) fn extended(&mut self, value: Value) -> Arg {
        let ty = self.ir.ty(value);
        match (self.ir.made_by(S::SConvert, value), self.ir.bits(value)) {
            (Some(&[narrow]), _) if (16..ty.bits()).contains(&self.ir.ty(narrow).bits()) => self.signed(narrow),
            (_, Some(bits)) if ty.bits() == 64 && u32::try_from(bits).is_ok() => constant(bits),
            (_, Some(bits)) if ty.bits() == 64 && i32::try_from(bits as i64).is_ok() => {
                Arg::Read(Source::Constant((bits as u32).into(), Shape::WORD), Modifiers::SIGN_EXTEND)
            }
            _ => self.unsigned(value),
        }
    }

    pub(super) fn signed(&mut self, value: Value) -> Arg {
        Arg::Read(self.source(value), Modifiers::SIGN_EXTEND)
    }

    pub(super) fn integer_operation(&mut self, value: Value, op: S) -> Source {
        let (ty, args) = (self.ir.ty(value), &self.ir.nodes[value].args);
        let (shape, a, b) = (Shape::of(ty), args[0], args[args.len() - 1]);
        match op {
            S::UConvert | S::SConvert => self.resized(op, a, ty),
            S::Add | S::Sub => self.sum(op, shape, a, b),
            S::Mul => self.product(shape, a, b),
            S::And | S::Or | S::Xor => self.bit_field(op, ty, a, b).unwrap_or_else(|| self.logic(op, ty, [a, b])),
            S::Shl | S::LShr | S::AShr => self.shift(op, ty, a, b),
            S::UMin | S::UMax | S::SMin | S::SMax => {
                let (a, b) = (self.source(a), self.source(b));
                let relation = if matches!(op, S::UMin | S::UMax) { Relation::Below } else { Relation::Less };
                self.choose(Test::new(relation, a, b), if matches!(op, S::UMin | S::SMin) { [a, b] } else { [b, a] })
            }
            S::UMulHigh | S::SMulHigh => {
                let [a, b] =
                    [a, b].map(|factor| if op == S::UMulHigh { self.unsigned(factor) } else { self.signed(factor) });
                let product = self.compute(Opcode::Imadd, Shape::PAIR, [a, b, ZERO, NOTHING]);
                self.words_of(product)[1]
            }
            S::PopCount | S::BitReverse => {
                let a = self.unsigned(a);
                self.compute(if op == S::PopCount { Opcode::Popcount } else { Opcode::Bitrev }, shape, [a])
            }
            S::LeadingZeros | S::TrailingZeros => {
                let a = self.unsigned(a);
                let bits = if op == S::LeadingZeros { a } else { self.compute(Opcode::Bitrev, shape, [a]).into() };
                let highest = self.compute(Opcode::Ffs, shape, [bits]);
                self.compute(Opcode::Isub, shape, [number(31), highest.into(), NOTHING])
            }
            _ => unreachable!("{op:?} has a formula"),
        }
    }

    /// An integer or a boolean in another width of up to 32 bits.
    pub(super) fn resized(&mut self, op: S, value: Value, to: Type) -> Source {
        let (from, shape) = (self.ir.ty(value), Shape::of(to));
        if from == Type::Bool {
            let test = self.test(value);
            return self.choose(test, [1, 0].map(|bit| Source::Constant(bit, shape)));
        }
        let source = if from.bits() == 64 { self.words(value)[0] } else { self.source(value) };
        match (op, from, to) {
            (_, _, Type::I8) => self.compute(Opcode::And, shape, [source.into(), number(0xff)]),
            (S::SConvert, Type::I8, _) => {
                let raised = self.compute(Opcode::Bfi, Shape::HALF, [ZERO, source.into(), number(8), NOTHING]);
                self.compute(Opcode::Asr, shape, [raised.into(), number(8)])
            }
            (S::SConvert, Type::I16, Type::I32) => {
                self.compute(Opcode::Iadd, shape, [Arg::Read(source, Modifiers::SIGN_EXTEND), ZERO, NOTHING])
            }
            (_, Type::I8 | Type::I16, Type::I32) => self.compute(Opcode::Mov, shape, [source.into()]),
            _ => self.part(source, 0, shape),
        }
    }

    /// The last operand of a sum, with the shift that the machine can do on it.
    pub(super) fn addend(&mut self, value: Value) -> [Arg; 2] {
        match self.small_shift(value) {
            Some((inner, by)) => [self.extended(inner), shifted(by)],
            None => [self.extended(value), NOTHING],
        }
    }

    fn small_shift(&self, value: Value) -> Option<(Value, u64)> {
        self.with_constant(S::Shl, value).filter(|&(_, by)| by <= MAX_ADD_SHIFT)
    }

    /// The factors of a product, or of a larger shift, that a sum can take in.
    fn factors(&mut self, value: Value) -> Option<[Arg; 2]> {
        let factors = match (self.absorbable(S::Mul, value), self.absorbable(S::Shl, value)) {
            (Some(&[a, b]), _) => [self.extended(a), self.extended(b)],
            (_, Some(&[a, by])) => {
                let by = self.ir.bits(by).filter(|by| (MAX_ADD_SHIFT + 1..16).contains(by))?;
                [self.extended(a), constant(1 << by)]
            }
            _ => return None,
        };
        factors.iter().all(|&factor| !self.is_pair(factor)).then_some(factors)
    }

    pub(super) fn is_pair(&self, arg: Arg) -> bool {
        matches!(arg, Arg::Read(source, _) if self.function.shape(source) == Shape::PAIR)
    }

    pub(super) fn sum(&mut self, op: S, shape: Shape, a: Value, b: Value) -> Source {
        let negated = self.ir.bits(b).and_then(|bits| self.ir.ty(b).signed(bits).checked_neg());
        let (is_sum, last) = match (op, negated) {
            (S::Add, Some(size @ 1..=255)) => (false, Some([number(size), NOTHING])),
            _ => (op == S::Add, None),
        };
        let (plain, multiplying) = if is_sum { (Opcode::Iadd, Opcode::Imadd) } else { (Opcode::Isub, Opcode::Imsub) };
        for (product, other) in [(a, b), (b, a)].into_iter().take(1 + usize::from(is_sum)) {
            if let Some([x, y]) = self.factors(product) {
                let [addend, shift] = last.unwrap_or_else(|| self.addend(other));
                return self.compute(multiplying, shape, [x, y, addend, shift]);
            }
        }
        let (a, b) =
            if is_sum && self.small_shift(a).is_some() && self.small_shift(b).is_none() { (b, a) } else { (a, b) };
        let (a, [b, shift]) = (self.extended(a), last.unwrap_or_else(|| self.addend(b)));
        self.compute(plain, shape, [a, b, shift])
    }

    fn product(&mut self, shape: Shape, a: Value, b: Value) -> Source {
        let first = self.extended(a);
        if let Some(factor @ (3 | 5 | 9 | 17)) = self.ir.bits(b) {
            return self.compute(Opcode::Iadd, shape, [first, first, shifted(factor.ilog2().into())]);
        }
        let second = self.extended(b);
        self.compute(Opcode::Imadd, shape, [first, second, ZERO, NOTHING])
    }

    fn logic(&mut self, op: S, ty: Type, values: [Value; 2]) -> Source {
        let shape = Shape::of(ty);
        let negated =
            |value| self.with_constant(S::Xor, value).filter(|&(_, bits)| ty.bits() >= 16 && bits == ty.ones());
        let inputs = [0, 1].map(|index| match negated(values[index]) {
            Some((inner, _)) => (inner, !TRUTH_OF[index]),
            None => (values[index], TRUTH_OF[index]),
        });
        let [a, b] = inputs.map(|(value, _)| self.unsigned(value));
        let table = match op {
            S::Xor if ty.bits() >= 16 && self.ir.bits(values[1]) == Some(ty.ones()) => {
                let a = self.unsigned(values[0]);
                return self.compute(Opcode::Not, shape, [a]);
            }
            S::And => inputs[0].1 & inputs[1].1,
            S::Or => inputs[0].1 | inputs[1].1,
            _ => inputs[0].1 ^ inputs[1].1,
        };
        let kind = crate::backend::mir::Kind::Machine { opcode: Opcode::Bitop, saturates: false };
        self.define(kind, shape, [number((table & 15).into()), Arg::Result, a, b])
    }

    /// An extraction, an insertion or a rotation.
    fn bit_field(&mut self, op: S, ty: Type, a: Value, b: Value) -> Option<Source> {
        if op == S::And {
            let (mask, args) = (low_bits(self.ir.bits(b)?)?, self.ir.made_by(S::LShr, a)?);
            let (whole, first) = (self.unsigned(args[0]), self.amount(ty, args[1]));
            return Some(self.compute(Opcode::Bfeil, Shape::of(ty), [ZERO, whole, first, mask]));
        }
        [(a, b), (b, a)]
            .into_iter()
            .filter(|_| ty == Type::I32)
            .find_map(|(x, y)| self.funnel(x, y).or_else(|| self.insertion(x, y)))
    }

    fn funnel(&mut self, left: Value, right: Value) -> Option<Source> {
        let ((high, up), (low, down)) = (self.with_constant(S::Shl, left)?, self.with_constant(S::LShr, right)?);
        (up < 32 && down == 32 - up && up > 0).then(|| {
            let (low, high) = (self.unsigned(low), self.unsigned(high));
            self.compute(Opcode::Extr, Shape::WORD, [low, high, number(down as i64), NOTHING])
        })
    }

    fn insertion(&mut self, rest: Value, field: Value) -> Option<Source> {
        let ((base, kept), (moved, mask)) = (self.with_constant(S::And, rest)?, self.with_constant(S::And, field)?);
        let (inserted, first) = self.with_constant(S::Shl, moved).unwrap_or((moved, 0));
        let is_field = kept ^ mask == u64::from(u32::MAX) && u64::from(mask.trailing_zeros()) == first;
        let width = low_bits(is_field.then(|| mask.unbounded_shr(first as u32))?)?;
        let (base, inserted) = (self.unsigned(base), self.unsigned(inserted));
        Some(self.compute(Opcode::Bfi, Shape::WORD, [base, inserted, number(first as i64), width]))
    }

    /// The machine uses seven bits of an amount, and the IR only those that count within the type.
    pub(super) fn amount(&mut self, ty: Type, amount: Value) -> Arg {
        let most = u64::from(ty.bits() - 1);
        if let Some(bits) = self.ir.bits(amount) {
            return number((bits & most) as i64);
        }
        let is_small = self.with_constant(S::And, amount).is_some_and(|(_, mask)| mask <= most);
        let source = if ty.bits() == 64 { self.words(amount)[0].into() } else { self.unsigned(amount) };
        if is_small { source } else { self.compute(Opcode::And, Shape::HALF, [source, number(most as i64)]).into() }
    }

    fn shift(&mut self, op: S, ty: Type, value: Value, amount: Value) -> Source {
        let (shape, by) = (Shape::of(ty), self.amount(ty, amount));
        let masked = self.with_constant(S::And, value).and_then(|(inner, mask)| Some((inner, low_bits(mask)?)));
        let (opcode, source, mask) = match (op, masked, self.ir.bits(amount)) {
            (S::AShr, ..) => {
                let source = self.arg(value);
                return self.compute(Opcode::Asr, shape, [source, by]);
            }
            (S::LShr, ..) => (Opcode::Bfeil, value, NOTHING),
            (_, Some((inner, mask)), _) => (Opcode::Bfi, inner, mask),
            (_, _, Some(by @ ..=MAX_ADD_SHIFT)) => {
                let source = self.extended(value);
                return self.compute(Opcode::Iadd, shape, [ZERO, source, shifted(by)]);
            }
            _ => (Opcode::Bfi, value, NOTHING),
        };
        let source = self.unsigned(source);
        self.compute(opcode, shape, [ZERO, source, by, mask])
    }
}
