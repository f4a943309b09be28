//! Conversions between types of component, and of buffer references.

use lanescope_spirv::spec::Op;

use super::Emitter;
use super::module::{Id, Shape};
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
                (Type::Scalar(_), _) => Op::ConvertUToPtr,
                (_, Type::Scalar(_)) => Op::ConvertPtrToU,
                _ => Op::Bitcast,
            };
            let result = self.module.operation(op, ty, &[value]);
            return self.mark(result, marks.without_precise());
        };
        let size = target.vector_size().map_or(1, u32::from);
        let op = match (from, to) {
            _ if matches!(target, Type::Matrix { .. }) => return self.by_columns(Op::FConvert, ty, &[value], marks),
            (_, Scalar::Bool) => {
                let zero =
                    self.splat(if from.is_float() { from } else { Scalar::integer(from.bits(), false) }, 0, size);
                return self.module.operation(
                    by_kind(from, [Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual]),
                    ty,
                    &[value, zero],
                );
            }
            (Scalar::Bool, _) => {
                let numbers = [0, 1].map(|number| self.module.number(to, number));
                let [zero, one] = numbers.map(|number| self.module.spread_constant(to, number, size));
                let result = self.module.operation(Op::Select, ty, &[value, one, zero]);
                return self.mark(result, marks.without_precise());
            }
            _ if to.is_float() => by_kind(from, [Op::FConvert, Op::ConvertSToF, Op::ConvertUToF]),
            _ if from.is_float() => by_kind(to, [Op::FConvert, Op::ConvertFToS, Op::ConvertFToU]),
            _ if from.is_signed() == to.is_signed() => resize(from),
            _ => {
                if from.bits() != to.bits() {
                    let resized = self.with_components(ty, Scalar::integer(to.bits(), from.is_signed()));
                    value = self.module.operation(resize(from), resized, &[value]);
                }
                // A specialization constant cannot be made by `OpBitcast`.
                if self.module.is_specializing {
                    let zero = self.splat(Scalar::integer(to.bits(), false), 0, size);
                    return self.module.operation(Op::IAdd, ty, &[value, zero]);
                }
                Op::Bitcast
            }
        };
        let result = self.module.operation(op, ty, &[value]);
        self.mark(result, marks.without_precise())
    }

    /// The scalar, vector or cooperative matrix of the same form with other components.
    fn with_components(&mut self, ty: Id, scalar: Scalar) -> Id {
        let Shape::CooperativeMatrix(_, parameters) = self.module.shape(ty) else {
            return self.module.vector_type(scalar, self.module.part_count(ty));
        };
        let component = self.module.scalar_type(scalar);
        self.module.cooperative_matrix_type(component, parameters)
    }
}

fn resize(integer: Scalar) -> Op {
    if integer.is_signed() { Op::SConvert } else { Op::UConvert }
}
