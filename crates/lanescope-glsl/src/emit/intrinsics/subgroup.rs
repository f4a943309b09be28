//! Subgroup operations.

use lanescope_spirv::spec::{Capability, GroupOperation, Op, Scope};

use super::Call;
use crate::emit::Emitter;
use crate::emit::module::Id;
use crate::emit::operators::by_kind;
use crate::tree::{Combiner, Intrinsic, Scalar, Span};

impl Emitter<'_> {
    pub(super) fn vote(&mut self, call: &Call<'_>, op: Op) -> Id {
        self.module.extend("SPV_KHR_subgroup_vote");
        self.module.require(Capability::SubgroupVoteKHR);
        let ty = self.type_of(call.expression);
        self.module.instruction(op, ty, &call.operands, &[])
    }

    pub(super) fn subgroup(&mut self, call: &mut Call<'_>, intrinsic: Intrinsic) -> Id {
        let ty = self.type_of(call.expression);
        let (op, capability) = instruction(intrinsic, call.scalar);
        if op == Op::GroupNonUniformPartitionEXT {
            self.module.require_from("SPV_NV_shader_subgroup_partitioned", capability);
            return self.core_call(call, [op; 3]);
        }
        self.module.require(capability);
        if op == Op::GroupNonUniformRotateKHR {
            self.module.extend("SPV_KHR_subgroup_rotate");
        } else {
            self.module.require(Capability::GroupNonUniform);
        }
        if capability == Capability::GroupNonUniformPartitionedEXT {
            self.module.extend("SPV_NV_shader_subgroup_partitioned");
        }
        let scope = self.module.uint(Scope::Subgroup as u32);
        let direction = match intrinsic {
            Intrinsic::SubgroupCombine(_, span) | Intrinsic::SubgroupBallotBitCount(span) => {
                return self.module.group_instruction(op, ty, scope, group_operation(span), &call.operands);
            }
            Intrinsic::SubgroupQuadSwapHorizontal => Some(0),
            Intrinsic::SubgroupQuadSwapVertical => Some(1),
            Intrinsic::SubgroupQuadSwapDiagonal => Some(2),
            _ => None,
        };
        call.operands.insert(0, scope);
        call.operands.extend(direction.map(|direction| self.module.uint(direction)));
        self.module.instruction(op, ty, &call.operands, &[])
    }
}

#[rustfmt::skip]
fn instruction(intrinsic: Intrinsic, scalar: Scalar) -> (Op, Capability) {
    use Capability::{
        GroupNonUniformArithmetic as Arithmetic, GroupNonUniformBallot as Ballot, GroupNonUniformClustered as Clustered,
        GroupNonUniformQuad as Quad, GroupNonUniformRotateKHR as Rotate, GroupNonUniformShuffle as Shuffle,
        GroupNonUniformShuffleRelative as Relative, GroupNonUniformVote as Vote,
    };
    use Intrinsic as I;
    match intrinsic {
        I::SubgroupAll => (Op::GroupNonUniformAll, Vote),
        I::SubgroupAny => (Op::GroupNonUniformAny, Vote),
        I::SubgroupAllEqual => (Op::GroupNonUniformAllEqual, Vote),
        I::SubgroupBroadcast => (Op::GroupNonUniformBroadcast, Ballot),
        I::SubgroupBroadcastFirst => (Op::GroupNonUniformBroadcastFirst, Ballot),
        I::SubgroupBallot => (Op::GroupNonUniformBallot, Ballot),
        I::SubgroupInverseBallot => (Op::GroupNonUniformInverseBallot, Ballot),
        I::SubgroupBallotBitExtract => (Op::GroupNonUniformBallotBitExtract, Ballot),
        I::SubgroupBallotBitCount(_) => (Op::GroupNonUniformBallotBitCount, Ballot),
        I::SubgroupBallotFindLsb => (Op::GroupNonUniformBallotFindLSB, Ballot),
        I::SubgroupBallotFindMsb => (Op::GroupNonUniformBallotFindMSB, Ballot),
        I::SubgroupShuffle => (Op::GroupNonUniformShuffle, Shuffle),
        I::SubgroupShuffleXor => (Op::GroupNonUniformShuffleXor, Shuffle),
        I::SubgroupShuffleUp => (Op::GroupNonUniformShuffleUp, Relative),
        I::SubgroupShuffleDown => (Op::GroupNonUniformShuffleDown, Relative),
        I::SubgroupRotate | I::SubgroupClusteredRotate => (Op::GroupNonUniformRotateKHR, Rotate),
        I::SubgroupCombine(combiner, Span::Cluster) => (combination(combiner, scalar), Clustered),
        I::SubgroupCombine(combiner, Span::Partition | Span::PartitionInclusive | Span::PartitionExclusive)
            => (combination(combiner, scalar), Capability::GroupNonUniformPartitionedEXT),
        I::SubgroupPartition => (Op::GroupNonUniformPartitionEXT, Capability::GroupNonUniformPartitionedEXT),
        I::SubgroupCombine(combiner, _) => (combination(combiner, scalar), Arithmetic),
        I::SubgroupQuadBroadcast => (Op::GroupNonUniformQuadBroadcast, Quad),
        I::SubgroupQuadSwapHorizontal | I::SubgroupQuadSwapVertical | I::SubgroupQuadSwapDiagonal
            => (Op::GroupNonUniformQuadSwap, Quad),
        _ => (Op::GroupNonUniformElect, Capability::GroupNonUniform),
    }
}

fn combination(combiner: Combiner, scalar: Scalar) -> Op {
    let bitwise = |logical, integer| [if scalar == Scalar::Bool { logical } else { integer }; 3];
    let choices = match combiner {
        Combiner::Add => [Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd],
        Combiner::Mul => [Op::GroupNonUniformFMul, Op::GroupNonUniformIMul, Op::GroupNonUniformIMul],
        Combiner::Min => [Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin],
        Combiner::Max => [Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax],
        Combiner::And => bitwise(Op::GroupNonUniformLogicalAnd, Op::GroupNonUniformBitwiseAnd),
        Combiner::Or => bitwise(Op::GroupNonUniformLogicalOr, Op::GroupNonUniformBitwiseOr),
        Combiner::Xor => bitwise(Op::GroupNonUniformLogicalXor, Op::GroupNonUniformBitwiseXor),
    };
    by_kind(scalar, choices)
}

pub(super) fn group_operation(span: Span) -> GroupOperation {
    match span {
        Span::All => GroupOperation::Reduce,
        Span::Inclusive => GroupOperation::InclusiveScan,
        Span::Exclusive => GroupOperation::ExclusiveScan,
        Span::Cluster => GroupOperation::ClusteredReduce,
        Span::Partition => GroupOperation::PartitionedReduceEXT,
        Span::PartitionInclusive => GroupOperation::PartitionedInclusiveScanEXT,
        Span::PartitionExclusive => GroupOperation::PartitionedExclusiveScanEXT,
    }
}
