//! Floats. Signs, absolute values, changes of size and clamps to [0, 1] are done by the instructions beside them.

use std::f64::consts::TAU;

use lanescope_ir::scalar::{ScalarOp as S, float_bits, float_value};
use lanescope_ir::{Op, Type, Value};

use super::compare::Test;
use super::{Selector, word};
use crate::backend::mir::{Arg, Kind, Relation, Shape, Source};
use crate::isa::{Modifiers, Opcode};

fn single(value: f64) -> Arg {
    Source::Constant(float_bits(Type::F32, value), Shape::WORD).into()
}

fn negated(source: Source) -> Arg {
    Arg::Read(source, Modifiers::NEGATE)
}

/// Where one instruction puts its result.
#[derive(Clone, Copy)]
struct Destination {
    shape: Shape,
    saturates: bool,
}

impl Selector<'_> {
    /// An operand of a float instruction.
    pub(super) fn float(&mut self, value: Value) -> Arg {
        self.float_with_sign(value, false)
    }

    fn float_with_sign(&mut self, mut value: Value, mut is_negated: bool) -> Arg {
        const MAX_STEPS: usize = 8;
        let mut is_absolute = false;
        for _ in 0..MAX_STEPS {
            let node = &self.ir.nodes[value];
            match node.op {
                Op::Scalar(S::FNeg) => is_negated ^= !is_absolute,
                Op::Scalar(S::FAbs) => is_absolute = true,
                Op::Scalar(S::FConvert) if node.ty == Type::F32 => {}
                _ => break,
            }
            value = node.args[0];
        }
        let flag = |is_set: bool, modifier| if is_set { modifier } else { Modifiers::NONE };
        match self.source(value) {
            Source::Constant(bits, shape) => {
                let sign = |is_set: bool| if is_set { self.ir.ty(value).sign_bit() } else { 0 };
                Source::Constant(bits & !sign(is_absolute) ^ sign(is_negated), shape).into()
            }
            source => Arg::Read(source, flag(is_absolute, Modifiers::ABSOLUTE) | flag(is_negated, Modifiers::NEGATE)),
        }
    }

    pub(super) fn float_operation(&mut self, value: Value, op: S) -> Source {
        let (ty, args) = (self.ir.ty(value), &self.ir.nodes[value].args);
        let (shape, a, b) = (Shape::of(ty), args[0], args[args.len() - 1]);
        let plain = Destination { shape, saturates: false };
        if let Some(source) = self.arithmetic(value, plain) {
            return source;
        }
        match op {
            S::FConvert => self.moved_float(a, plain),
            S::FNeg | S::FAbs => {
                let (opcode, mask) =
                    if op == S::FNeg { (Opcode::Xor, ty.sign_bit()) } else { (Opcode::And, ty.ones() >> 1) };
                let a = self.arg(a);
                self.compute(opcode, shape, [a, Source::Constant(mask, shape).into()])
            }
            S::FMin if let Some(clamped) = self.clamped_to_unit(a, b) => {
                self.moved_float(clamped, Destination { shape, saturates: true })
            }
            S::FMin | S::FMax => {
                let (a, b) = (self.source(a), self.source(b));
                self.choose(
                    Test::new(if op == S::FMin { Relation::FloatSmaller } else { Relation::FloatLarger }, a, b),
                    [a, b],
                )
            }
            S::Sqrt => self.square_root(a, shape),
            S::Sin | S::Cos => self.sine(op, a),
            _ => self.conversion(op, a, ty),
        }
    }

    fn clamped_to_unit(&self, raised: Value, most: Value) -> Option<Value> {
        let (value, least) = self.with_constant(S::FMax, raised)?;
        (least == 0 && float_value(self.ir.ty(most), self.ir.bits(most)?) == 1.0).then_some(value)
    }

    /// Puts a value somewhere else, by making it there if nobody else needs it.
    fn moved_float(&mut self, value: Value, to: Destination) -> Source {
        let node = &self.ir.nodes[value];
        let may_remake = matches!(node.op, Op::Scalar(op) if self.absorbable(op, value).is_some());
        if may_remake
            && to.shape.halves() <= Shape::of(node.ty).halves()
            && let Some(source) = self.arithmetic(value, to)
        {
            return source;
        }
        let source = self.float(value);
        self.float_instruction(Opcode::Fadd32, to, &[source, single(-0.0)])
    }

    fn float_instruction(&mut self, opcode: Opcode, to: Destination, args: &[Arg]) -> Source {
        self.define(Kind::Machine { opcode, saturates: to.saturates }, to.shape, [&[Arg::Result], args].concat())
    }

    /// If one instruction makes the value.
    fn arithmetic(&mut self, value: Value, to: Destination) -> Option<Source> {
        let node = &self.ir.nodes[value];
        let Op::Scalar(op) = node.op else { return None };
        let sized = |single, half| if node.ty == Type::F16 { half } else { single };
        let (opcode, args) = match op {
            S::FAdd | S::FSub => (sized(Opcode::Fadd32, Opcode::Fadd16), &node.args[..]),
            S::FMul => (sized(Opcode::Fmul32, Opcode::Fmul16), &node.args[..]),
            S::Fma => (sized(Opcode::Fmadd32, Opcode::Fmadd16), &node.args[..]),
            // Only those of 1 are left.
            S::FDiv => (Opcode::Rcp, &node.args[1..]),
            S::InverseSqrt => (Opcode::Rsqrt, &node.args[..]),
            S::Floor => (Opcode::Floor, &node.args[..]),
            S::Ceil => (Opcode::Ceil, &node.args[..]),
            S::Trunc => (Opcode::Trunc, &node.args[..]),
            S::RoundEven => (Opcode::Rint, &node.args[..]),
            S::Exp2 => (Opcode::Exp2, &node.args[..]),
            S::Log2 => (Opcode::Log2, &node.args[..]),
            _ => return None,
        };
        let args: Vec<_> = args
            .iter()
            .enumerate()
            .map(|(index, &arg)| self.float_with_sign(arg, op == S::FSub && index == 1))
            .collect();
        Some(self.float_instruction(opcode, to, &args))
    }

    /// One step on the exact remainder makes whole roots whole. It would turn infinity into NaN.
    fn square_root(&mut self, value: Value, shape: Shape) -> Source {
        let x = self.float(value);
        let factor = self.compute(Opcode::RsqrtSpecial, Shape::WORD, [x]);
        let estimate = self.compute(Opcode::Fmul32, shape, [x, factor.into()]);
        if shape == Shape::HALF {
            return estimate;
        }
        let remainder = self.compute(Opcode::Fmadd32, shape, [negated(estimate), estimate.into(), x]);
        let slope = self.compute(Opcode::Fmul32, shape, [factor.into(), single(0.5)]);
        let better = self.compute(Opcode::Fmadd32, shape, [remainder.into(), slope.into(), estimate.into()]);
        self.choose(Test::new(Relation::FloatLess, single(0.0), better), [better, estimate])
    }

    /// The machine takes quarter turns in [0, 4). Whole turns are taken off with twice the precision of a float.
    fn sine(&mut self, op: S, angle: Value) -> Source {
        let (x, shape) = (self.float(angle), Shape::WORD);
        let coarse = f64::from(TAU.recip() as f32);
        let turns = self.compute(Opcode::Fmul32, shape, [x, single(coarse)]);
        let whole = self.compute(Opcode::Rint, shape, [turns.into()]);
        let rest = self.compute(Opcode::Fmadd32, shape, [x, single(coarse), negated(whole)]);
        let rest = self.compute(Opcode::Fmadd32, shape, [x, single(TAU.recip() - coarse), rest.into()]);
        // Where floats are more than a turn apart, the rest has whole turns of its own.
        let whole = self.compute(Opcode::Rint, shape, [rest.into()]);
        let rest = self.compute(Opcode::Fadd32, shape, [rest.into(), negated(whole)]);
        let size = Arg::Read(rest, Modifiers::ABSOLUTE);
        let quarters = if op == S::Sin {
            self.compute(Opcode::Fmul32, shape, [size, single(4.0)])
        } else {
            self.compute(Opcode::Fmadd32, shape, [size, single(4.0), single(1.0)])
        };
        let folded = self.compute(Opcode::SinPt1, shape, [quarters.into()]);
        let factor = self.compute(Opcode::SinPt2, shape, [folded.into()]);
        let result = self.compute(Opcode::Fmul32, shape, [folded.into(), factor.into()]);
        if op == S::Cos {
            return result;
        }
        let opposite = self.compute(Opcode::Fmul32, shape, [negated(folded), factor.into()]);
        self.choose(Test::new(Relation::FloatLess, rest, single(0.0)), [opposite, result])
    }

    fn conversion(&mut self, op: S, mut value: Value, to: Type) -> Source {
        let extension = if op == S::SToF { S::SConvert } else { S::UConvert };
        if let Some(&[narrow]) = self.ir.made_by(extension, value)
            && (8..self.ir.ty(value).bits()).contains(&self.ir.ty(narrow).bits())
            && to.is_float()
        {
            value = narrow;
        }
        let (mode, rounding) = match (op, self.ir.ty(value).bits(), to.bits()) {
            (S::UToF, 8, _) => ("u8_to_f", "rte"),
            (S::SToF, 8, _) => ("s8_to_f", "rte"),
            (S::UToF, 16, _) => ("u16_to_f", "rte"),
            (S::SToF, 16, _) => ("s16_to_f", "rte"),
            (S::UToF, 32, _) => ("u32_to_f", "rte"),
            (S::SToF, 32, _) => ("s32_to_f", "rte"),
            (S::FToU, _, 16) => ("f_to_u16", "rtz"),
            (S::FToS, _, 16) => ("f_to_s16", "rtz"),
            (S::FToU, _, 32) => ("f_to_u32", "rtz"),
            (S::FToS, _, 32) => ("f_to_s32", "rtz"),
            _ => unreachable!("{op:?} has a formula"),
        };
        let args = [word(mode), Arg::Result, self.arg(value), word(rounding)];
        self.define(Kind::Machine { opcode: Opcode::Convert, saturates: false }, Shape::of(to), args)
    }
}
