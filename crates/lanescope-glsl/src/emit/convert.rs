//! Conversions between types of component, and of buffer references.

use lanescope_spirv::spec::{Capability, Op};

use super::Emitter;
use super::module::Id;
use super::operators::by_kind;
use crate::tree::{Expr, ExprId, Scalar, Type};

impl Emitter<'_> {
    #[inline(never)]
    pub(super) fn conversion(&mut self, expression: &Expr, operand: ExprId) -> Id {
        self.locate(expression.at);
        let mut value = self.value(operand);
        let (marks, ty) = (self.marks(expression.qualifier), self.type_of(expression));
        let (source, target) = (self.tree[self.tree[operand].ty], self.tree[expression.ty]);
        let (Some(from), Some(to)) = (source.scalar(), target.scalar()) else {
            let op = match (source, target) {
                (_, Type::AccelerationStructure) => Op::ConvertUToAccelerationStructureKHR,
                (Type::Scalar(_), _) => Op::ConvertUToPtr,
                (_, Type::Scalar(_)) => Op::ConvertPtrToU,
                _ => Op::Bitcast,
            };
            let result = self.module.operation(op, ty, &[value]);
            return self.mark(result, marks.without_precise());
        };
        if let (Type::CooperativeMatrix(from), Type::CooperativeMatrix(to)) = (source, target)
            && from.usage != to.usage
        {
            self.require_matrix2(Capability::CooperativeMatrixConversionsNV);
        }
        let op = match (from, to) {
            _ if matches!(target, Type::Matrix { .. }) => return self.by_columns(Op::FConvert, ty, &[value], marks),
            (_, Scalar::Bool) => {
                let zero = self.splat(if from.is_float() { from } else { Scalar::integer(from.bits(), false) }, 0, ty);
                return self.module.operation(
                    by_kind(from, [Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual]),
                    ty,
                    &[value, zero],
                );
            }
            (Scalar::Bool, _) => {
                let numbers = [0, 1].map(|number| self.module.number(to, number));
                let [zero, one] = numbers.map(|number| self.module.spread_constant(number, ty));
                let result = self.module.operation(Op::Select, ty, &[value, one, zero]);
                return self.mark(result, marks.without_precise());
            }
            _ if to.is_float() => by_kind(from, [Op::FConvert, Op::ConvertSToF, Op::ConvertUToF]),
            _ if from.is_float() => by_kind(to, [Op::FConvert, Op::ConvertFToS, Op::ConvertFToU]),
            _ if from.is_signed() == to.is_signed() => resize(from),
            _ => {
                if from.bits() != to.bits() {
                    let resized = self.module.with_components(ty, Scalar::integer(to.bits(), from.is_signed()));
                    value = self.module.operation(resize(from), resized, &[value]);
                }
                // A specialization constant cannot be made by `OpBitcast`.
                if self.module.is_specializing {
                    let zero = self.splat(Scalar::integer(to.bits(), false), 0, ty);
                    return self.module.operation(Op::IAdd, ty, &[value, zero]);
                }
                Op::Bitcast
            }
        };
        let result = self.module.operation(op, ty, &[value]);
        self.mark(result, marks.without_precise())
    }
}

fn resize(integer: Scalar) -> Op {
    if integer.is_signed() { Op::SConvert } else { Op::UConvert }
}
