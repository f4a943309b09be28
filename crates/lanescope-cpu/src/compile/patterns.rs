//! Guesses how a value differs between neighbouring lanes. Native code checks each guess, so a wrong one costs only time.

use cranelift_entity::SecondaryMap;
use lanescope_ir::flow::Flow;
use lanescope_ir::op::Builtin;
use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::uniformity::Uniformity;
use lanescope_ir::{Function, Op, Value};

use crate::code::Pattern;
use crate::geometry::Geometry;
use crate::native::VECTOR_LANES;

const LANES: i64 = VECTOR_LANES as i64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    By(i64),
    /// It may step by one at times.
    Unknown,
    /// It comes from each lane's own data.
    Wild,
}

const SAME: Step = Step::By(0);

impl Default for Step {
    fn default() -> Self {
        SAME
    }
}

impl Step {
    /// For a value that is one of the two. A bound or a default is taken to be the rare case.
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Wild, _) | (_, Self::Wild) => Self::Wild,
            (step, SAME) | (SAME, step) => step,
            _ if self == other => self,
            _ => Self::Unknown,
        }
    }
}

pub(super) struct Patterns(SecondaryMap<Value, Step>);

impl Patterns {
    pub(super) fn new(function: &Function, flow: &Flow, uniformity: &Uniformity, geometry: &Geometry) -> Self {
        let mut this = Self(SecondaryMap::new());
        // The second round sees what loops pass back.
        for _ in 0..2 {
            for (position, &block) in function.layout.iter().enumerate() {
                let block = &function.blocks[block];
                for (index, &param) in block.params.iter().enumerate().filter(|&(_, &param)| uniformity.varies(param)) {
                    let args = flow.incoming[position].iter().map(|edge| this.0[edge.get(function).args[index]]);
                    this.0[param] = args.reduce(Step::or).unwrap_or(Step::Unknown);
                }
                for &value in block.body.iter().filter(|&&value| uniformity.varies(value)) {
                    this.0[value] = this.step(function, value, geometry);
                }
            }
        }
        this
    }

    pub(super) fn of(&self, index: Value) -> Pattern {
        match self.0[index] {
            SAME => Pattern::Equal,
            Step::By(1) | Step::Unknown => Pattern::Consecutive,
            Step::By(_) | Step::Wild => Pattern::Scattered,
        }
    }

    fn step(&self, function: &Function, value: Value, geometry: &Geometry) -> Step {
        let node = &function.nodes[value];
        let arg = |index: usize| node.args.get(index).map_or(SAME, |&arg| self.0[arg]);
        let has_rows = geometry.grid.group_size[0] as usize >= VECTOR_LANES;
        let op = match node.op {
            Op::Builtin(Builtin::LocalId(_)) if !has_rows => return Step::Unknown,
            Op::Builtin(Builtin::WorkgroupId(_)) if geometry.invocations < VECTOR_LANES => return Step::Unknown,
            Op::Builtin(Builtin::LocalId(0) | Builtin::LocalIndex) => return Step::By(1),
            Op::Builtin(_) | Op::Ballot { .. } | Op::First => return SAME,
            Op::Load(_) if arg(0) == SAME => return SAME,
            Op::Scalar(op) => op,
            _ => return Step::Wild,
        };
        let constant = node.args.get(1).and_then(|&arg| Some(function.ty(arg).signed(function.bits(arg)?)));
        let product = || match (arg(0), arg(1), constant) {
            (Step::By(step), _, Some(factor)) => Step::By(step.wrapping_mul(factor)),
            (SAME, SAME, _) => SAME,
            (Step::Unknown, SAME, _) | (SAME, Step::Unknown, _) => Step::Unknown,
            _ => Step::Wild,
        };
        let sum = |a, b, sign: i64| match (a, b) {
            (Step::By(a), Step::By(b)) if op != S::Sub || a == 0 || b == 0 => {
                Step::By(a.wrapping_add(b.wrapping_mul(sign)))
            }
            (Step::Wild, _) | (_, Step::Wild) => Step::Wild,
            _ => Step::Unknown,
        };
        match (op, arg(0), arg(1), constant) {
            (S::Add | S::Or | S::Advance, a, b, _) => sum(a, b, 1),
            (S::Sub, a, b, _) => sum(a, b, -1),
            (S::Mul, ..) => product(),
            (S::MulAdd, ..) => sum(product(), arg(2), 1),
            (S::Shl, Step::By(step), _, Some(amount)) => Step::By(step.wrapping_shl(amount as u32)),
            (S::LShr | S::AShr, Step::By(1), SAME, amount) if amount.is_none_or(|by| by >= LANES.ilog2().into()) => {
                SAME
            }
            (S::UDiv | S::SDiv, Step::By(1), SAME, divisor) if divisor.is_none_or(|by| by >= LANES) => SAME,
            (S::And, Step::By(1), _, Some(mask)) if mask % LANES == 0 => SAME,
            (S::And, Step::By(1), SAME, mask) if mask.is_none_or(|mask| !mask % LANES == 0) => Step::By(1),
            (S::URem | S::SRem, Step::By(1), SAME, divisor) if divisor.is_none_or(|by| by >= LANES) => Step::By(1),
            (S::UConvert | S::SConvert | S::Bitcast | S::UMin | S::UMax | S::SMin | S::SMax, a, b, _) => a.or(b),
            (S::Select, Step::Wild, ..) => Step::Wild,
            (S::Select, _, a, _) => a.or(arg(2)),
            (_, a, b, _) => match a.or(b).or(arg(2)) {
                Step::By(step) if step != 0 => Step::Unknown,
                step => step,
            },
        }
    }
}
