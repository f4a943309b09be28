//! Comparisons, booleans and selections. The machine has no flags, so a comparison is repeated in whatever uses it.

use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::{Type, Value};

use super::{Selector, ZERO};
use crate::backend::mir::{Arg, Condition, Kind, Relation, Shape, Source};
use crate::isa::Opcode;

const FALSE: Source = Source::Constant(0, Shape::HALF);
const TRUE: Source = Source::Constant(1, Shape::HALF);

#[derive(Clone, Copy)]
pub(super) struct Test {
    pub condition: Condition,
    pub operands: [Arg; 2],
}

impl Test {
    pub(super) fn new(relation: Relation, a: impl Into<Arg>, b: impl Into<Arg>) -> Self {
        Self { condition: relation.into(), operands: [a.into(), b.into()] }
    }

    fn inverted(self) -> Self {
        Self { condition: self.condition.inverted(), ..self }
    }
}

impl Selector<'_> {
    pub(super) fn test(&mut self, boolean: Value) -> Test {
        self.tests.get(&boolean).copied().unwrap_or_else(|| self.is_true(boolean))
    }

    /// No test on hardware has covered the mask instructions that compare floats.
    pub(super) fn integer_test(&mut self, boolean: Value) -> Test {
        Some(self.test(boolean)).filter(|test| !test.condition.is_float()).unwrap_or_else(|| self.is_true(boolean))
    }

    fn is_true(&mut self, boolean: Value) -> Test {
        Test::new(Relation::Equal, self.source(boolean), ZERO).inverted()
    }

    pub(super) fn choose(&mut self, test: Test, [yes, no]: [Source; 2]) -> Source {
        let shape = self.function.shape(yes);
        if yes == no {
            return yes;
        }
        if shape == Shape::PAIR {
            let (yes, no) = (self.words_of(yes), self.words_of(no));
            let words = [0, 1].map(|index| self.choose(test, [yes[index], no[index]]));
            return self.pair(words);
        }
        let Test { condition, operands: [a, b] } = test;
        let (yes, no) = if condition.is_inverted { (no, yes) } else { (yes, no) };
        let opcode = if condition.is_float() { Opcode::Fcmpsel } else { Opcode::Icmpsel };
        let relation = Arg::Fixed(Condition::from(condition.relation).operand());
        self.define(
            Kind::Machine { opcode, saturates: false },
            shape,
            [relation, Arg::Result, a, b, yes.into(), no.into()],
        )
    }

    /// A comparison, or logic on booleans.
    pub(super) fn boolean(&mut self, value: Value, op: S) -> Source {
        let [a, b] = [0, 1].map(|index| self.ir.nodes[value].args[index]);
        let test = match op {
            S::Xor if self.ir.bits(b) == Some(1) => self.test(a).inverted(),
            S::Xor => Test::new(Relation::Equal, self.source(a), self.source(b)).inverted(),
            S::And | S::Or => {
                let (tested, other) = if self.tests.contains_key(&b) { (b, a) } else { (a, b) };
                let (test, other) = (self.test(tested), self.source(other));
                return self.choose(test, if op == S::And { [other, FALSE] } else { [TRUE, other] });
            }
            _ if self.is_election(value) => self.is_first(),
            _ => self.comparison(op, a, b),
        };
        self.tests.insert(value, test);
        self.choose(test, [TRUE, FALSE])
    }

    pub(super) fn comparison(&mut self, op: S, a: Value, b: Value) -> Test {
        let relation = match op {
            S::Ne => return self.comparison(S::Eq, a, b).inverted(),
            S::FNe => return self.comparison(S::FEq, a, b).inverted(),
            S::ULe => return self.comparison(S::ULt, b, a).inverted(),
            S::SLe => return self.comparison(S::SLt, b, a).inverted(),
            S::Eq => Relation::Equal,
            S::ULt => Relation::Below,
            S::SLt => Relation::Less,
            S::FEq => Relation::FloatEqual,
            S::FLt => Relation::FloatLess,
            _ => Relation::FloatAtMost,
        };
        let [a, b] = match (op, self.ir.ty(a)) {
            (S::FEq | S::FLt | S::FLe, _) => [self.float(a), self.float(b)],
            (_, Type::I64 | Type::Ptr) => return self.wide_comparison(relation, a, b),
            (S::SLt, _) => [self.arg(a), self.arg(b)],
            _ => [self.unsigned(a), self.unsigned(b)],
        };
        Test::new(relation, a, b)
    }

    /// The high words decide, unless they are equal.
    fn wide_comparison(&mut self, relation: Relation, a: Value, b: Value) -> Test {
        let ([a_low, a_high], [b_low, b_high]) = (self.words(a), self.words(b));
        let lows = Test::new(if relation == Relation::Less { Relation::Below } else { relation }, a_low, b_low);
        if a_high == b_high {
            return lows;
        }
        let tie = Test::new(Relation::Equal, a_high, b_high);
        let low = self.choose(lows, [TRUE, FALSE]);
        let high = if relation == Relation::Equal {
            FALSE
        } else {
            self.choose(Test::new(relation, a_high, b_high), [TRUE, FALSE])
        };
        Test::new(Relation::Equal, self.choose(tie, [low, high]), ZERO).inverted()
    }
}
