//! 64-bit integers and pointers. Only sums and products of words take a pair whole; all else works on its words.

use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::{Type, Value};

use super::integer::MAX_ADD_SHIFT;
use super::values::{ZERO_WORD, constant};
use super::{NOTHING, Selector, ZERO, number, shifted};
use crate::backend::mir::{Arg, Shape, Source};
use crate::isa::{Modifiers, Opcode};

impl Selector<'_> {
    pub(super) fn wide_operation(&mut self, value: Value, op: S) -> Source {
        let args = &self.ir.nodes[value].args;
        let words = match (op, &args[..]) {
            (S::Add, &[a, b]) if let Some(sum) = self.product_plus(a, b).or_else(|| self.product_plus(b, a)) => {
                return sum;
            }
            (S::Add | S::Sub, &[a, b]) => return self.sum(op, Shape::PAIR, a, b),
            (S::Mul, &[a, b]) => {
                let (a, b) = (self.extended(a), self.extended(b));
                return self.wide_product(a, b, ZERO);
            }
            (S::Advance, &[pointer, index, scale]) => {
                return self.advance(pointer, index, self.ir.bits(scale).unwrap_or(0));
            }
            (S::UConvert | S::SConvert, &[narrow]) => {
                let low = if self.ir.ty(narrow) == Type::I32 {
                    self.source(narrow)
                } else {
                    self.resized(op, narrow, Type::I32)
                };
                [low, if op == S::UConvert { ZERO_WORD } else { self.sign_of(low) }]
            }
            (S::And | S::Or | S::Xor, &[a, b]) => {
                let (a, b) = (self.words(a), self.words(b));
                [0, 1].map(|index| self.word_logic(op, a[index], b[index]))
            }
            (S::Shl | S::LShr | S::AShr, &[a, amount]) => {
                let words = self.words(a);
                match self.ir.bits(amount) {
                    Some(by) => self.shift_by_constant(op, words, by as i64 & 63),
                    None => self.shift_by_variable(op, words, amount),
                }
            }
            _ => unreachable!("{op:?} has a formula"),
        };
        self.pair(words)
    }

    fn sign_of(&mut self, word: Source) -> Source {
        self.compute(Opcode::Asr, Shape::WORD, [word.into(), number(31)])
    }

    fn word_logic(&mut self, op: S, a: Source, b: Source) -> Source {
        const ALL: Source = Source::Constant(u32::MAX as u64, Shape::WORD);
        match (op, a, b) {
            (S::And, ZERO_WORD, _) | (S::And, _, ZERO_WORD) => ZERO_WORD,
            (S::And, ALL, other) | (S::And, other, ALL) | (_, ZERO_WORD, other) | (_, other, ZERO_WORD) => other,
            (S::And, ..) => self.compute(Opcode::And, Shape::WORD, [a.into(), b.into()]),
            (S::Or, ..) => self.compute(Opcode::Or, Shape::WORD, [a.into(), b.into()]),
            _ => self.compute(Opcode::Xor, Shape::WORD, [a.into(), b.into()]),
        }
    }

    fn shift_word(&mut self, op: S, word: Source, by: Arg) -> Source {
        match op {
            _ if by == ZERO || word == ZERO_WORD => word,
            S::Shl => self.compute(Opcode::Bfi, Shape::WORD, [ZERO, word.into(), by, NOTHING]),
            S::LShr => self.compute(Opcode::Bfeil, Shape::WORD, [ZERO, word.into(), by, NOTHING]),
            _ => self.compute(Opcode::Asr, Shape::WORD, [word.into(), by]),
        }
    }

    fn extract(&mut self, [low, high]: [Source; 2], first: Arg) -> Source {
        self.compute(Opcode::Extr, Shape::WORD, [low.into(), high.into(), first, NOTHING])
    }

    fn shift_by_constant(&mut self, op: S, words @ [low, high]: [Source; 2], by: i64) -> [Source; 2] {
        match (op, by) {
            (_, 0) => words,
            (S::Shl, ..32) => [self.shift_word(op, low, number(by)), self.extract(words, number(32 - by))],
            (S::Shl, _) => [ZERO_WORD, self.shift_word(op, low, number(by - 32))],
            (_, ..32) => [self.extract(words, number(by)), self.shift_word(op, high, number(by))],
            (S::LShr, _) => [self.shift_word(op, high, number(by - 32)), ZERO_WORD],
            _ => [self.shift_word(op, high, number(by - 32)), self.sign_of(high)],
        }
    }

    /// The machine's shifts do not wrap at 32, so no case needs a selection.
    fn shift_by_variable(&mut self, op: S, words @ [low, high]: [Source; 2], amount: Value) -> [Source; 2] {
        let by = self.amount(Type::I64, amount);
        match op {
            S::LShr => [self.extract(words, by), self.shift_word(op, high, by)],
            S::Shl => {
                let crossing = self.compute(Opcode::Shlhi, Shape::WORD, [ZERO, low.into(), by, NOTHING]);
                let staying = self.shift_word(op, high, by);
                [self.shift_word(op, low, by), self.word_logic(S::Or, staying, crossing)]
            }
            _ => {
                let crossing = self.compute(Opcode::Asrh, Shape::WORD, [high.into(), by]);
                let staying = self.shift_word(S::LShr, low, by);
                [self.word_logic(S::Or, staying, crossing), self.shift_word(op, high, by)]
            }
        }
    }

    fn product_plus(&mut self, product: Value, addend: Value) -> Option<Source> {
        let &[a, b] = self.absorbable(S::Mul, product)? else { return None };
        let [a, b, addend] = [a, b, addend].map(|value| self.extended(value));
        Some(self.wide_product(a, b, addend))
    }

    /// `a * b + addend`, where each is a pair or is extended to one.
    fn wide_product(&mut self, a: Arg, b: Arg, addend: Arg) -> Source {
        if !self.is_pair(a) && !self.is_pair(b) {
            return self.compute(Opcode::Imadd, Shape::PAIR, [a, b, addend, NOTHING]);
        }
        let ([a_low, a_high], [b_low, b_high]) = (self.factor_words(a), self.factor_words(b));
        let product = self.compute(Opcode::Imadd, Shape::PAIR, [a_low.into(), b_low.into(), addend, NOTHING]);
        let [low, mut high] = self.words_of(product);
        for (x, y) in [(a_low, b_high), (a_high, b_low)].into_iter().filter(|&(x, y)| x != ZERO_WORD && y != ZERO_WORD)
        {
            high = self.compute(Opcode::Imadd, Shape::WORD, [x.into(), y.into(), high.into(), NOTHING]);
        }
        self.pair([low, high])
    }

    fn factor_words(&mut self, factor: Arg) -> [Source; 2] {
        let Arg::Read(source, modifiers) = factor else { unreachable!("a factor is read") };
        match self.function.shape(source) {
            Shape::PAIR => self.words_of(source),
            _ if !modifiers.has(Modifiers::SIGN_EXTEND) => [source, ZERO_WORD],
            Shape::HALF => [self.compute(Opcode::Iadd, Shape::WORD, [factor, ZERO, NOTHING]), self.sign_of(source)],
            _ => [source, self.sign_of(source)],
        }
    }

    fn advance(&mut self, pointer: Value, index: Value, scale: u64) -> Source {
        let base = self.source(pointer);
        if let Some(bits) = self.ir.bits(index) {
            return self.moved(base, self.ir.ty(index).signed(bits).wrapping_mul(scale as i64));
        }
        if scale == 1
            && self.ir.ty(index) == Type::I64
            && let Some(moved) = self.product_plus(index, pointer)
        {
            return moved;
        }
        let index = if self.ir.ty(index) == Type::I32 { self.signed(index) } else { self.extended(index) };
        if scale.is_power_of_two() && u64::from(scale.ilog2()) <= MAX_ADD_SHIFT {
            return self.compute(Opcode::Iadd, Shape::PAIR, [base.into(), index, shifted(scale.ilog2().into())]);
        }
        let scale =
            if u32::try_from(scale).is_ok() { constant(scale) } else { Source::Constant(scale, Shape::PAIR).into() };
        self.wide_product(index, scale, base.into())
    }

    pub(super) fn moved(&mut self, pointer: Source, bytes: i64) -> Source {
        let (opcode, distance) = match u32::try_from(bytes.unsigned_abs()) {
            Ok(0) => return pointer,
            Ok(size) => (if bytes < 0 { Opcode::Isub } else { Opcode::Iadd }, constant(size.into())),
            Err(_) => (Opcode::Iadd, Source::Constant(bytes as u64, Shape::PAIR).into()),
        };
        self.compute(opcode, Shape::PAIR, [pointer.into(), distance, NOTHING])
    }
}
