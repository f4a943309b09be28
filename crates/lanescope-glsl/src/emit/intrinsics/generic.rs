//! What cooperative vectors, tensors and NVIDIA's second extension for matrices compute.

use lanescope_spirv::spec::{Capability, CooperativeMatrixOperands as Operands, Op};

use super::{Call, ids};
use crate::check::OUT_OF_BOUNDS_VALUE;
use crate::emit::Emitter;
use crate::emit::module::{Id, Word};
use crate::tree::{ExprId, Intrinsic, Scalar};

impl Emitter<'_> {
    pub(super) fn generic_call(&mut self, call: &Call<'_>, intrinsic: Intrinsic) -> Id {
        let operands = &call.operands[..];
        match intrinsic {
            Intrinsic::CooperativeReduce => {
                self.require_matrix2(Capability::CooperativeMatrixReductionsNV);
                let rest =
                    [Word::Id(operands[1]), Word::Literal(self.module.low_word(operands[2])), Word::Id(operands[3])];
                self.store_result(Op::CooperativeMatrixReduceNV, operands[0], &rest)
            }
            Intrinsic::CooperativePerElement => {
                self.require_matrix2(Capability::CooperativeMatrixPerElementOperationsNV);
                self.store_result(Op::CooperativeMatrixPerElementOpNV, operands[0], &ids(&operands[1..]))
            }
            Intrinsic::CooperativeTranspose => {
                self.require_matrix2(Capability::CooperativeMatrixConversionsNV);
                self.store_result(Op::CooperativeMatrixTransposeNV, operands[0], &ids(&operands[1..]))
            }
            Intrinsic::CreateAddressing { is_view } => {
                let ty = self.type_of(call.expression);
                self.module.instruction(
                    if is_view { Op::CreateTensorViewNV } else { Op::CreateTensorLayoutNV },
                    ty,
                    &[],
                    &[],
                )
            }
            Intrinsic::ChangeAddressing(op, ..) => self.plain_call(call, op),
            Intrinsic::Reshape(op) => {
                self.module.require_from(
                    "SPV_QCOM_cooperative_matrix_conversion",
                    Capability::CooperativeMatrixConversionQCOM,
                );
                self.plain_call(call, op)
            }
            Intrinsic::VectorMatMul { has_bias } => self.vector_product(operands, has_bias),
            Intrinsic::VectorOuterProduct => self.accumulate(
                Op::CooperativeVectorOuterProductAccumulateNV,
                &[2, 3, 0, 1, 5, 6, 4].map(|index| operands[index]),
            ),
            Intrinsic::VectorReduceSum => {
                self.accumulate(Op::CooperativeVectorReduceSumAccumulateNV, &[1, 2, 0].map(|index| operands[index]))
            }
            Intrinsic::TensorWrite => {
                let words = [ids(&operands[..3]), self.tensor_operands(&operands[3..])].concat();
                self.module.numbered(Op::TensorWriteARM as u16, None, &words)
            }
            _ => {
                let ty = self.type_of(call.expression);
                self.module.instruction(Op::TensorQuerySizeARM, ty, operands, &[])
            }
        }
    }

    fn vector_product(&mut self, operands: &[Id], has_bias: bool) -> Id {
        let is_signed = |ty| self.module.scalar(ty).is_some_and(Scalar::is_signed);
        let mut mask = Operands::empty();
        mask.set(Operands::MATRIX_B_SIGNED_COMPONENTS_KHR, is_signed(self.module.type_of(operands[1])));
        mask.set(Operands::MATRIX_RESULT_SIGNED_COMPONENTS_KHR, is_signed(self.module.pointee_of(operands[0])));
        let mut words = ids(&operands[1..]);
        words.extend((!mask.is_empty()).then_some(Word::Literal(mask.bits())));
        let op = if has_bias { Op::CooperativeVectorMatrixMulAddNV } else { Op::CooperativeVectorMatrixMulNV };
        self.store_result(op, operands[0], &words)
    }

    fn accumulate(&mut self, op: Op, operands: &[Id]) -> Id {
        self.module.require(Capability::CooperativeVectorTrainingNV);
        self.module.effect(op, operands, &[]);
        Id::NONE
    }

    /// The result goes to the third argument, whose access chain comes only with the store.
    pub(super) fn tensor_read(&mut self, mut call: Call<'_>, arguments: &[ExprId]) -> Id {
        arguments[..2].iter().for_each(|&argument| self.add_value(&mut call, argument));
        let (mut place, data) = (self.place(arguments[2]), &self.tree[arguments[2]]);
        arguments[3..].iter().for_each(|&argument| self.add_value(&mut call, argument));
        let words = [ids(&call.operands[..2]), self.tensor_operands(&call.operands[2..])].concat();
        let ty = self.type_of(data);
        let result = self.module.numbered(Op::TensorReadARM as u16, Some(ty), &words);
        if self.repairs {
            self.assign(&mut place, result, data.ty, data.qualifier);
        } else {
            self.store(&mut place, result, data.ty, data.qualifier);
        }
        Id::NONE
    }

    /// From the mask, and the value that it may announce.
    fn tensor_operands(&self, stated: &[Id]) -> Vec<Word> {
        const NON_TEMPORAL: u32 = 1;
        let mask = self.module.low_word(stated[0]) & (NON_TEMPORAL | OUT_OF_BOUNDS_VALUE);
        let value = stated.get(1).filter(|_| mask & OUT_OF_BOUNDS_VALUE != 0);
        (mask != 0).then_some(Word::Literal(mask)).into_iter().chain(value.copied().map(Word::Id)).collect()
    }
}
