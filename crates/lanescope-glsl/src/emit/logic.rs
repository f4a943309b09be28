//! The operators that may branch: `&&`, `||` and `?:`.

use lanescope_spirv::spec::{Op, SelectionControl};

use super::Emitter;
use super::module::Id;
use super::place::Place;
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Intrinsic, Storage, Type, TypeId, UnaryOp};

impl Emitter<'_> {
    /// Whether the right side of `&&` or `||` is more than glslang evaluates whatever the left side is.
    pub(super) fn needs_branch(&self, right: ExprId) -> bool {
        use BinaryOp::{Equal, Greater, GreaterEqual, Less, LessEqual, LogicalXor, NotEqual};
        // glslang branches even for specialization constants, which are then none any more.
        if self.module.is_specializing && (self.repairs || self.current.is_none()) {
            return false;
        }
        let (tree, kind) = (self.tree, self.tree[right].kind);
        let is_simple = match kind {
            ExprKind::Constant(..) | ExprKind::Variable(_) => return !self.is_cheap(right),
            ExprKind::Unary(UnaryOp::LogicalNot, _)
            | ExprKind::Convert(_)
            | ExprKind::Member(..)
            | ExprKind::Binary(Equal | NotEqual | Less | Greater | LessEqual | GreaterEqual | LogicalXor, ..) => true,
            ExprKind::Index(_, index) => tree.constant(index).is_some(),
            ExprKind::BuiltIn(built_in, ..) => matches!(built_in.intrinsic, Intrinsic::Any | Intrinsic::All),
            _ => false,
        };
        !(is_simple && tree.children(kind).all(|operand| self.is_cheap(operand)))
    }

    #[inline(never)]
    pub(super) fn short_circuit(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Id {
        let boolean = self.ty(TypeId::BOOL);
        let first = (self.value(left), self.module.label(self.module.current_block()));
        let goes_on = if op == BinaryOp::LogicalOr {
            self.module.operation(Op::LogicalNot, boolean, &[first.0])
        } else {
            first.0
        };
        let fork = self.begin_if(goes_on, SelectionControl::NONE);
        let second = (self.value(right), self.module.label(self.module.current_block()));
        self.end_if(fork);
        self.module.phi(boolean, [first, second])
    }

    #[inline(never)]
    pub(super) fn conditional(&mut self, expression: &Expr, condition: ExprId, arms: [ExprId; 2]) -> Place {
        let tree = self.tree;
        let condition = self.value(condition);
        let is_bare =
            |arm: ExprId| matches!(tree[arm].kind, ExprKind::Variable(_)) || tree[arm].qualifier.is_constant();
        if self.can_select(expression.ty) && arms.into_iter().all(is_bare) {
            let outer = self.begin_node(expression);
            let value = self.select_value(expression, condition, arms);
            self.module.is_specializing = outer;
            return self.place_of_value(value);
        }
        let result = (expression.ty != TypeId::VOID).then(|| {
            let ty = self.type_of_choice(expression);
            let variable = self.module.temporary(ty, None, None);
            self.relax(variable, expression.qualifier.precision)
        });
        let fork = self.begin_if(condition, SelectionControl::NONE);
        self.arm(expression, arms[0], result);
        self.begin_else(fork);
        self.arm(expression, arms[1], result);
        self.end_if(fork);
        result.map_or_else(Place::default, |result| self.place_at(result))
    }

    fn arm(&mut self, expression: &Expr, arm: ExprId, result: Option<Id>) {
        let Some(result) = result else { return self.evaluate(arm) };
        let value = self.value(arm);
        self.assign(&mut self.place_at(result), value, expression.ty, expression.qualifier);
    }

    fn can_select(&self, ty: TypeId) -> bool {
        match self.tree[ty] {
            Type::Void => false,
            Type::CooperativeMatrix(_) => !self.repairs,
            _ if self.module.is_at_least(4) => true,
            // glslang takes an array of vectors for a vector.
            Type::Array(..) => !self.repairs && matches!(self.tree[self.tree.innermost(ty)], Type::Vector(..)),
            Type::Matrix { .. } | Type::Struct(_) | Type::LongVector(_) => false,
            _ => true,
        }
    }

    fn select_value(&mut self, expression: &Expr, mut condition: Id, arms: [ExprId; 2]) -> Id {
        let ty = self.type_of_choice(expression);
        let values = arms.map(|arm| self.value(arm));
        self.locate(expression.at);
        if self.module.shape_of(values[0]).is_vector() && !self.module.is_at_least(4) {
            condition = self.module.spread(condition, self.module.type_of(values[0]));
        }
        let [then, otherwise] = values.map(|value| self.change_layout(value, ty));
        self.module.operation(Op::Select, ty, &[condition, then, otherwise])
    }

    fn is_cheap(&self, leaf: ExprId) -> bool {
        use Storage::{Const, Global, In, InOut, ReadOnly, Temporary, Uniform};
        let leaf = &self.tree[leaf];
        match leaf.kind {
            ExprKind::Constant(..) => true,
            ExprKind::Variable(_) => {
                matches!(leaf.qualifier.storage, Temporary | Global | In | InOut | Const | ReadOnly | Uniform)
            }
            _ => false,
        }
    }
}
