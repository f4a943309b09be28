//! What a lane learns of its place and of other lanes.

use lanescope_ir::op::{Builtin, Shuffle, Span};
use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::{Op, Value};

use super::compare::Test;
use super::{NOTHING, Selector, ZERO, number};
use crate::backend::convention::SHUFFLE_INDEX;
use crate::backend::mir::{Arg, Relation, Shape, Source};
use crate::isa::{Opcode as O, Operand};

const INDEX: Arg = Arg::Fixed(Operand::Registers(SHUFFLE_INDEX));
const RANK_AMONG_ACTIVE: u8 = 58;

/// The instruction that combines over a span, if there is one.
#[rustfmt::skip]
pub(in crate::backend) fn reduction(op: S, span: Span) -> Option<O> {
    let [whole, quad, prefix] = match op {
        S::Add  => [Some(O::SimdIadd), Some(O::QuadIadd), Some(O::SimdPrefixIadd)],
        S::And  => [Some(O::SimdAnd),  Some(O::QuadAnd),  Some(O::SimdPrefixAnd)],
        S::Or   => [Some(O::SimdOr),   Some(O::QuadOr),   Some(O::SimdPrefixOr)],
        S::Xor  => [Some(O::SimdXor),  Some(O::QuadXor),  Some(O::SimdPrefixXor)],
        S::SMin => [Some(O::SimdMinS), Some(O::QuadMinS), Some(O::SimdPrefixMinS)],
        S::SMax => [Some(O::SimdMaxS), Some(O::QuadMaxS), Some(O::SimdPrefixMaxS)],
        S::UMin => [Some(O::SimdMinU), Some(O::QuadMinU), Some(O::SimdPrefixMinU)],
        S::UMax => [Some(O::SimdMaxU), Some(O::QuadMaxU), Some(O::SimdPrefixMaxU)],
        S::FAdd => [Some(O::SimdFadd), Some(O::QuadFadd), Some(O::SimdPrefixFadd)],
        S::FMul => [Some(O::SimdFmul), Some(O::QuadFmul), Some(O::SimdPrefixFmul)],
        S::FMin => [Some(O::SimdMinF), Some(O::QuadMinF), None],
        S::FMax => [Some(O::SimdMaxF), Some(O::QuadMaxF), None],
        _ => return None,
    };
    match span {
        Span::Cluster(32) => whole,
        Span::Cluster(4) => quad,
        Span::Exclusive => prefix,
        _ => None,
    }
}

impl Selector<'_> {
    pub(super) fn across_lanes(&mut self, value: Value) -> Source {
        let node = &self.ir.nodes[value];
        match (node.op, &node.args[..]) {
            (Op::Builtin(builtin), _) => self.special(Shape::WORD, special_register(builtin)),
            (Op::Ballot { .. }, &[holds]) => {
                let test = self.test(holds);
                self.ballot(test)
            }
            (Op::First, &[moved]) => {
                let test = self.is_first();
                let only = self.ballot(test);
                self.perform(O::Ffs, None, &[INDEX, only.into()]);
                self.shuffle_by_index(O::SimdShuffle, moved)
            }
            (Op::Shuffle(kind), &[moved, operand]) => self.shuffle(kind, moved, operand),
            (Op::Combine(op, span), &[combined, _]) => {
                let source = self.source(combined);
                let source = self.in_register(source);
                self.compute(reduction(op, span).expect("the others have been expanded"), Shape::of(node.ty), [source])
            }
            (op, _) => unreachable!("{op:?} is gone before selection"),
        }
    }

    fn special(&mut self, shape: Shape, register: u8) -> Source {
        self.compute(O::GetSr, shape, [Arg::Fixed(Operand::Special(register))])
    }

    pub(super) fn is_first(&mut self) -> Test {
        Test::new(Relation::Equal, self.special(Shape::HALF, RANK_AMONG_ACTIVE), ZERO)
    }

    /// Whether a value says if this lane is the first of those that are active now.
    pub(super) fn is_election(&self, value: Value) -> bool {
        let Some(&[lane, first]) = self.ir.made_by(S::Eq, value) else { return false };
        let node = &self.ir.nodes[first];
        let is_lane = self.ir.nodes[lane].op == Op::Builtin(Builtin::Lane);
        is_lane && node.op == Op::First && node.args[0] == lane && self.homes[first] == self.position()
    }

    fn ballot(&mut self, Test { condition, operands: [a, b] }: Test) -> Source {
        let opcode = if condition.is_float() { O::FcmpBallot } else { O::IcmpBallot };
        self.compute(opcode, Shape::WORD, [Arg::Fixed(condition.operand()), a, b])
    }

    /// Does something for each register of a value.
    fn by_register(&mut self, value: Value, mut each: impl FnMut(&mut Self, Source, Shape) -> Source) -> Source {
        match self.source(value) {
            pair if self.function.shape(pair) == Shape::PAIR => {
                let words = self.words_of(pair).map(|word| each(self, word, Shape::WORD));
                self.pair(words)
            }
            source => each(self, source, self.function.shape(source)),
        }
    }

    fn shuffle(&mut self, kind: Shuffle, value: Value, operand: Value) -> Source {
        let opcode = if kind == Shuffle::Down { O::SimdShuffleDown } else { O::SimdShuffle };
        match self.ir.bits(operand) {
            Some(32..) => self.source(value),
            Some(by) => self.by_register(value, |this, source, shape| {
                let source = this.in_register(source);
                this.compute(opcode, shape, [source, number(by as i64)])
            }),
            None if kind == Shuffle::Index => self.shuffle_freely(value, operand),
            None => {
                let operand = self.unsigned(operand);
                self.perform(O::Mov, None, &[INDEX, operand]);
                self.shuffle_by_index(opcode, value)
            }
        }
    }

    fn read_lane(&mut self, opcode: O, source: Source, shape: Shape) -> Source {
        let source = self.in_register(source);
        self.perform(opcode, Some(shape), &[Arg::Result, source, INDEX]).expect("it was given a shape")
    }

    /// With the operand that is in its register, which is then cleared again.
    fn shuffle_by_index(&mut self, opcode: O, value: Value) -> Source {
        let result = self.by_register(value, |this, source, shape| this.read_lane(opcode, source, shape));
        self.perform(O::MovImm16, None, &[INDEX, ZERO]);
        result
    }

    /// A quad offers one of its values at a time, so each lane reads all four of the quad that it wants, and keeps one.
    fn shuffle_freely(&mut self, value: Value, lane: Value) -> Source {
        let lane = self.unsigned(lane);
        let within = self.compute(O::And, Shape::HALF, [lane, number(3)]);
        self.perform(O::Isub, None, &[INDEX, lane, within.into(), NOTHING]);
        let mut chosen = None;
        for place in 0..4 {
            if place > 0 {
                self.perform(O::Iadd, None, &[INDEX, INDEX, number(1), NOTHING]);
            }
            let offered = self.by_register(value, |this, source, shape| this.read_lane(O::SimdShuffle, source, shape));
            let is_wanted = Test::new(Relation::Equal, within, number(place));
            chosen = Some(chosen.map_or(offered, |earlier| self.choose(is_wanted, [offered, earlier])));
        }
        self.perform(O::MovImm16, None, &[INDEX, ZERO]);
        chosen.expect("a quad has lanes")
    }
}

fn special_register(builtin: Builtin) -> u8 {
    match builtin {
        Builtin::WorkgroupId(axis) => axis,
        Builtin::WorkgroupSize(axis) => 4 + axis,
        Builtin::LocalId(axis) => 48 + axis,
        Builtin::LocalIndex => 51,
        Builtin::Lane => 52,
        Builtin::SubgroupId => 53,
        Builtin::GlobalId(axis) => 80 + axis,
        Builtin::WorkgroupCount(_) => unreachable!("it is a uniform"),
    }
}
