//! Clocks, hints, derivatives, and the subgroup operations that came before Khronos' own.

use lanescope_spirv::spec::{Capability, MemorySemantics, Op, Scope};
use smallvec::SmallVec;

use super::Call;
use super::subgroup::group_operation;
use crate::emit::Emitter;
use crate::emit::module::Id;
use crate::emit::operators::by_kind;
use crate::tree::{AmdSet, Combiner, Intrinsic, Scalar, Span};

const AMD_BALLOT: &str = "SPV_AMD_shader_ballot";

impl Emitter<'_> {
    pub(super) fn vendor_call(&mut self, call: &Call<'_>, intrinsic: Intrinsic) -> Id {
        match intrinsic {
            Intrinsic::Single(choices, needs) => {
                self.require_all(needs);
                self.plain_call(call, choices[usize::from(!call.scalar.is_signed())])
            }
            Intrinsic::Derivative(op) => {
                if call.scalar == Scalar::Float16 {
                    self.module.extend("SPV_AMD_gpu_shader_half_float");
                }
                if !matches!(op, Op::DPdx | Op::DPdy | Op::Fwidth) {
                    self.module.require(Capability::DerivativeControl);
                }
                self.plain_call(call, op)
            }
            Intrinsic::Clock { is_realtime } => {
                self.module.require_from("SPV_KHR_shader_clock", Capability::ShaderClockKHR);
                let ty = self.type_of(call.expression);
                let scope = self.module.uint(if is_realtime { Scope::Device } else { Scope::Subgroup } as u32);
                self.module.instruction(Op::ReadClockKHR, ty, &[scope], &[])
            }
            Intrinsic::Amd(set, numbers) => {
                let name = match set {
                    AmdSet::Ballot => AMD_BALLOT,
                    AmdSet::Gcn => "SPV_AMD_gcn_shader",
                    AmdSet::Trinary => "SPV_AMD_shader_trinary_minmax",
                };
                // glslang forgets the extension.
                if self.repairs {
                    self.module.extend(name);
                }
                let (ty, set) = (self.type_of(call.expression), self.module.import(name));
                let result = self.module.extended(set, by_kind(call.scalar, numbers).into(), ty, &call.operands);
                self.mark_call(call, result)
            }
            Intrinsic::SplitBarrier { arrives } => self.split_barrier(call, arrives),
            Intrinsic::CombineInvocations { combiner, span, is_uniform } => {
                self.combine_invocations(call, combiner, span, is_uniform)
            }
            _ => self.arb_ballot(call, intrinsic),
        }
    }

    pub(super) fn expect(&mut self, call: &Call<'_>) -> Id {
        self.module.require_from("SPV_KHR_expect_assume", Capability::ExpectAssumeKHR);
        let ty = self.type_of(call.expression);
        let result = self.module.instruction(Op::ExpectKHR, ty, &call.operands, &[]);
        self.mark(result, call.marks)
    }

    fn split_barrier(&mut self, call: &Call<'_>, arrives: bool) -> Id {
        self.module.require_from("SPV_EXT_split_barrier", Capability::SplitBarrierINTEL);
        let (op, order) = if arrives {
            (Op::ControlBarrierArriveINTEL, MemorySemantics::RELEASE)
        } else {
            (Op::ControlBarrierWaitINTEL, MemorySemantics::ACQUIRE)
        };
        let numbers = match call.operands[..] {
            [execution, memory, storage, order] => {
                [self.module.low_word(execution), self.module.low_word(memory), self.semantics(storage, order)]
            }
            _ => [Scope::Workgroup as u32, Scope::Workgroup as u32, (MemorySemantics::WORKGROUP_MEMORY | order).bits()],
        };
        let operands = numbers.map(|number| self.module.uint(number));
        self.module.effect(op, &operands, &[]);
        Id::NONE
    }

    fn arb_ballot(&mut self, call: &Call<'_>, intrinsic: Intrinsic) -> Id {
        self.module.require_from("SPV_KHR_shader_ballot", Capability::SubgroupBallotKHR);
        let ty = self.type_of(call.expression);
        if intrinsic == Intrinsic::Ballot {
            let words = self.module.vector_type(Scalar::Uint, 4);
            let ballot = self.module.instruction(Op::SubgroupBallotKHR, words, &call.operands, &[]);
            return self.low_half_of_ballot(ballot);
        }
        let op = if intrinsic == Intrinsic::ReadInvocation {
            Op::SubgroupReadInvocationKHR
        } else {
            Op::SubgroupFirstInvocationKHR
        };
        self.by_components(ty, call.operands[0], |this, ty, value| {
            this.module.instruction(op, ty, &[&[value], &call.operands[1..]].concat(), &[])
        })
    }

    /// The first 64 lanes, as one number.
    pub(in crate::emit) fn low_half_of_ballot(&mut self, ballot: Id) -> Id {
        let words = [0, 1].map(|index| self.module.extract(ballot, &[index]));
        let [pair, wide] =
            [(Scalar::Uint, 2), (Scalar::Uint64, 1)].map(|(scalar, size)| self.module.vector_type(scalar, size));
        let pair = self.module.construct(pair, &words);
        self.module.operation(Op::Bitcast, wide, &[pair])
    }

    fn combine_invocations(&mut self, call: &Call<'_>, combiner: Combiner, span: Span, is_uniform: bool) -> Id {
        let choices = match (combiner, is_uniform) {
            (Combiner::Min, true) => [Op::GroupFMin, Op::GroupSMin, Op::GroupUMin],
            (Combiner::Max, true) => [Op::GroupFMax, Op::GroupSMax, Op::GroupUMax],
            (_, true) => [Op::GroupFAdd, Op::GroupIAdd, Op::GroupIAdd],
            (Combiner::Min, _) => [Op::GroupFMinNonUniformAMD, Op::GroupSMinNonUniformAMD, Op::GroupUMinNonUniformAMD],
            (Combiner::Max, _) => [Op::GroupFMaxNonUniformAMD, Op::GroupSMaxNonUniformAMD, Op::GroupUMaxNonUniformAMD],
            _ => [Op::GroupFAddNonUniformAMD, Op::GroupIAddNonUniformAMD, Op::GroupIAddNonUniformAMD],
        };
        self.module.require(Capability::Groups);
        if !is_uniform {
            self.module.extend(AMD_BALLOT);
        }
        let (ty, scope) = (self.type_of(call.expression), self.module.uint(Scope::Subgroup as u32));
        self.by_components(ty, call.operands[0], |this, ty, value| {
            this.module.group_instruction(by_kind(call.scalar, choices), ty, scope, group_operation(span), &[value])
        })
    }

    /// For an instruction that takes only scalars. `one` gets the type and the value of each.
    fn by_components(&mut self, ty: Id, value: Id, one: impl Fn(&mut Self, Id, Id) -> Id) -> Id {
        if !self.module.shape(ty).is_vector() {
            return one(self, ty, value);
        }
        let parts: SmallVec<[Id; 8]> = self.gather(self.module.part_count(ty), |this, index| {
            let component = this.module.extract(value, &[index]);
            one(this, this.module.part(ty, 0), component)
        });
        self.module.construct(ty, &parts)
    }
}
