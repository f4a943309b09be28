//! The `simd_` and `quad_` functions, for any size of subgroup. A quad-group is a cluster of four lanes.

use lanescope_spirv::spec::{BuiltIn, Capability, GroupOperation, Op, Scope};

use crate::emit::Emitter;
use crate::emit::convert::{convert, working};
use crate::emit::module::{Id, Module, Shape};
use crate::emit::operators::kind;
use crate::library::operation::{Direction, Exchange, Group, Reduction};
use crate::program::Scalar;

impl Emitter<'_> {
    /// `scalar` is that of the first operand.
    pub(super) fn exchange(&mut self, group: Group, exchange: Exchange, scalar: Scalar, operands: &[Id]) -> Id {
        let (m, is_simd) = (self.m, group == Group::Simd);
        let (boolean, x) = (m.ty(Shape::Bool), operands.first().copied().unwrap_or(0));
        let operand = |index: usize| m.resize(operands[index], 32);
        let in_working_type = |work: &mut dyn FnMut(Id, Scalar) -> Id| {
            convert(m, work(convert(m, x, scalar, working(scalar)), working(scalar)), working(scalar), scalar)
        };
        match exchange {
            Exchange::Shuffle if is_simd => shuffle(m, x, operand(1)),
            Exchange::Shuffle => shuffle(m, x, wrapped(m, self.lane(), operand(1), m.word(4))),
            Exchange::ShuffleXor => {
                let mask = if is_simd { operand(1) } else { m.with_bits(Op::BitwiseAnd, operand(1), 3) };
                across(m, Capability::GroupNonUniformShuffle, Op::GroupNonUniformShuffleXor, m.type_of(x), &[x, mask])
            }
            Exchange::Shift(direction) => {
                let (lane, size) = (self.lane(), self.size(group));
                let (source, is_inside) = source(m, lane, direction, operand(1), size);
                shuffle(m, x, m.select(is_inside, source, lane))
            }
            Exchange::Rotate(direction) => {
                shuffle(m, x, source(m, self.lane(), direction, operand(1), self.size(group)).0)
            }
            Exchange::ShiftAndFill(direction) => {
                let size = if operands.len() > 3 { operand(3) } else { self.size(group) };
                let (source, is_inside) = source(m, self.lane(), direction, operand(2), size);
                m.select(is_inside, shuffle(m, x, source), shuffle(m, operands[1], source))
            }
            Exchange::BroadcastFirst if is_simd => {
                across(m, Capability::GroupNonUniformBallot, Op::GroupNonUniformBroadcastFirst, m.type_of(x), &[x])
            }
            Exchange::BroadcastFirst => shuffle(m, x, reduce(m, group, Op::GroupNonUniformUMin, self.lane())),
            Exchange::Reduce(reduction) => {
                in_working_type(&mut |x, scalar| reduce(m, group, combining(reduction, scalar), x))
            }
            Exchange::InclusivePrefix(reduction) => in_working_type(&mut |x, scalar| {
                self.prefix(group, GroupOperation::InclusiveScan, reduction, scalar, x)
            }),
            Exchange::ExclusivePrefix(reduction) => in_working_type(&mut |x, scalar| {
                self.prefix(group, GroupOperation::ExclusiveScan, reduction, scalar, x)
            }),
            Exchange::All if is_simd => {
                across(m, Capability::GroupNonUniformVote, Op::GroupNonUniformAll, boolean, &[x])
            }
            Exchange::Any if is_simd => {
                across(m, Capability::GroupNonUniformVote, Op::GroupNonUniformAny, boolean, &[x])
            }
            Exchange::All => reduce(m, group, Op::GroupNonUniformLogicalAnd, x),
            Exchange::Any => reduce(m, group, Op::GroupNonUniformLogicalOr, x),
            Exchange::Ballot => self.ballot(group, x),
            Exchange::ActiveMask => self.ballot(group, m.number(boolean, 1)),
            Exchange::IsFirst if is_simd => {
                across(m, Capability::GroupNonUniform, Op::GroupNonUniformElect, boolean, &[])
            }
            Exchange::IsFirst => {
                let lane = self.lane();
                m.compare(Op::IEqual, lane, reduce(m, group, Op::GroupNonUniformUMin, lane))
            }
            Exchange::IsHelper => m.zero(boolean),
            Exchange::Lane => m.resize(self.lane(), 8 * scalar.bytes()),
            Exchange::Size => m.resize(self.size(group), 8 * scalar.bytes()),
            Exchange::MatrixLane => {
                self.reach.note_matrices();
                self.lane()
            }
        }
    }

    fn lane(&mut self) -> Id {
        self.builtin(BuiltIn::SubgroupLocalInvocationId)
    }

    fn size(&mut self, group: Group) -> Id {
        if group == Group::Simd { self.builtin(BuiltIn::SubgroupMaxSize) } else { self.m.word(4) }
    }

    /// A vote has room for the first 64 lanes.
    fn ballot(&mut self, group: Group, holds: Id) -> Id {
        let m = self.m;
        if group == Group::Simd {
            let ty = m.vector(m.int(32), 4);
            let words = across(m, Capability::GroupNonUniformBallot, Op::GroupNonUniformBallot, ty, &[holds]);
            return m.cast(Op::Bitcast, m.swizzle(words, &[0, 1]), m.int(64));
        }
        let (vote, place) =
            (convert(m, holds, Scalar::Bool, Scalar::Uint), m.with_bits(Op::BitwiseAnd, self.lane(), 3));
        m.resize(reduce(m, group, Op::GroupNonUniformBitwiseOr, m.binary(Op::ShiftLeftLogical, vote, place)), 16)
    }

    fn prefix(&mut self, group: Group, scan: GroupOperation, reduction: Reduction, scalar: Scalar, x: Id) -> Id {
        let (m, op) = (self.m, combining(reduction, scalar));
        if group == Group::Simd {
            return across(m, Capability::GroupNonUniformArithmetic, op, m.type_of(x), &[scan as u32, x]);
        }
        // SPIR-V has no scan in clusters, so each place in the quad gets a reduction of its own.
        let identity = match reduction {
            Reduction::Product if scalar.is_float() => m.float_like(x, 1.0),
            Reduction::Product => m.like(x, 1),
            _ => m.like(x, 0),
        };
        let counts = if scan == GroupOperation::InclusiveScan { Op::ULessThanEqual } else { Op::ULessThan };
        let own = m.with_bits(Op::BitwiseAnd, self.lane(), 3);
        (0..4).map(|place| m.word(place)).fold(identity, |result, place| {
            let total = reduce(m, group, op, m.select(m.compare(counts, own, place), x, identity));
            m.select(m.compare(Op::IEqual, own, place), total, result)
        })
    }
}

fn across(m: &Module<'_>, capability: Capability, op: Op, ty: Id, operands: &[u32]) -> Id {
    m.require(capability);
    m.op(op, ty, &[&[m.word(Scope::Subgroup as u32)], operands].concat())
}

fn shuffle(m: &Module<'_>, x: Id, source: Id) -> Id {
    across(m, Capability::GroupNonUniformShuffle, Op::GroupNonUniformShuffle, m.type_of(x), &[x, source])
}

/// The lane at `place`, wrapping around, in the run of `size` lanes that holds `lane`.
fn wrapped(m: &Module<'_>, lane: Id, place: Id, size: Id) -> Id {
    let differences = m.binary(Op::BitwiseAnd, m.binary(Op::BitwiseXor, lane, place), m.with_bits(Op::ISub, size, 1));
    m.binary(Op::BitwiseXor, lane, differences)
}

/// The lane whose value moves here, and whether it does so without wrapping around.
fn source(m: &Module<'_>, lane: Id, direction: Direction, delta: Id, size: Id) -> (Id, Id) {
    let own = m.binary(Op::BitwiseAnd, lane, m.with_bits(Op::ISub, size, 1));
    let place = m.binary(if direction == Direction::Up { Op::ISub } else { Op::IAdd }, own, delta);
    (wrapped(m, lane, place, size), m.compare(Op::ULessThan, place, size))
}

fn reduce(m: &Module<'_>, group: Group, op: Op, x: Id) -> Id {
    let ty = m.type_of(x);
    match group {
        Group::Simd => across(m, Capability::GroupNonUniformArithmetic, op, ty, &[GroupOperation::Reduce as u32, x]),
        Group::Quad => {
            let operands = [GroupOperation::ClusteredReduce as u32, x, m.word(4)];
            across(m, Capability::GroupNonUniformClustered, op, ty, &operands)
        }
    }
}

fn combining(reduction: Reduction, scalar: Scalar) -> Op {
    let by_kind = match reduction {
        Reduction::Sum => [Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd],
        Reduction::Product => [Op::GroupNonUniformFMul, Op::GroupNonUniformIMul, Op::GroupNonUniformIMul],
        Reduction::Min => [Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin],
        Reduction::Max => [Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax],
        Reduction::And => [Op::GroupNonUniformBitwiseAnd; 3],
        Reduction::Or => [Op::GroupNonUniformBitwiseOr; 3],
        Reduction::Xor => [Op::GroupNonUniformBitwiseXor; 3],
    };
    by_kind[kind(scalar)]
}
