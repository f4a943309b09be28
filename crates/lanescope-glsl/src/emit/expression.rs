//! The walk over expressions, assignments and unary operators.

use lanescope_spirv::spec::Op;
use smallvec::SmallVec;

use super::Emitter;
use super::marks::Marks;
use super::module::{Access, Id, Shape};
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Scalar, Storage, Type, TypeId, UnaryOp};

impl Emitter<'_> {
    /// Evaluates an expression and loads it.
    pub(super) fn value(&mut self, id: ExprId) -> Id {
        let expression = &self.tree[id];
        // For most values, a load has nothing to add.
        if let Some(pointer) = self.plain_variable(expression) {
            let loaded = self.module.load(pointer, Access::PLAIN);
            return self.relax(loaded, expression.qualifier.precision);
        }
        if self.is_plain(expression) {
            match expression.kind {
                ExprKind::Constant(values, _) => {
                    return self.constant(expression.ty, expression.qualifier, &self.tree[values]);
                }
                ExprKind::Binary(op, left, right) => return self.binary(expression, op, left, right),
                ExprKind::Convert(_) | ExprKind::Construct(_) | ExprKind::BuiltIn(..) => {
                    return self.compute(expression);
                }
                _ => {}
            }
        }
        self.value_through_place(id)
    }

    /// The arguments of a constructor or of an image function. A variable that stands twice in a row is loaded once.
    pub(super) fn values(&mut self, arguments: &[ExprId]) -> SmallVec<[Id; 8]> {
        let mut values = SmallVec::with_capacity(arguments.len());
        let mut last = None;
        for &argument in arguments {
            let variable =
                if let ExprKind::Variable(variable) = self.tree[argument].kind { Some(variable) } else { None };
            match values.last() {
                Some(&same) if variable.is_some() && variable == last => {
                    self.locate(self.tree[argument].at);
                    values.push(same);
                }
                _ => values.push(self.value(argument)),
            }
            last = variable;
        }
        values
    }

    /// Evaluates an expression for its effects.
    pub(super) fn evaluate(&mut self, id: ExprId) {
        let expression = &self.tree[id];
        if matches!(expression.kind, ExprKind::Assign(..) | ExprKind::Unary(..)) {
            self.compute(expression);
        } else {
            self.place(id);
        }
    }

    /// Evaluates an operation, which is any expression that is no place.
    pub(super) fn compute(&mut self, expression: &Expr) -> Id {
        let tree = self.tree;
        let outer = self.begin_node(expression);
        let value = match expression.kind {
            ExprKind::Constant(values, _) => self.constant(expression.ty, expression.qualifier, &tree[values]),
            ExprKind::String(text) => self.module.string_operand(tree.names.text(text)),
            ExprKind::Function(function) => self.function_id(function),
            ExprKind::Instruction(function, arguments, _) => {
                self.stated_instruction(expression, function, &tree[arguments])
            }
            ExprKind::Unary(op, operand) => self.unary(expression, op, operand),
            ExprKind::Convert(operand) => self.conversion(expression, operand),
            ExprKind::Binary(op, left, right) => self.binary(expression, op, left, right),
            ExprKind::Assign(op, target, source) => self.assignment(expression, op, target, source),
            ExprKind::Construct(arguments) => self.constructor(expression, &tree[arguments]),
            ExprKind::Call(function, arguments) => self.call(expression, function, &tree[arguments]),
            ExprKind::BuiltIn(built_in, arguments, precision) => {
                self.built_in_call(expression, built_in.intrinsic, &tree[arguments], precision)
            }
            ExprKind::Variable(_)
            | ExprKind::Index(..)
            | ExprKind::Member(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Conditional(..)
            | ExprKind::Comma(_) => unreachable!("a place is no operation"),
        };
        self.module.is_specializing = outer;
        value
    }

    /// Starts to specialize if the node asks for it, and gives the state to go back to.
    #[inline]
    pub(super) fn begin_node(&mut self, expression: &Expr) -> bool {
        let outer = self.module.is_specializing;
        self.module.is_specializing |= expression.qualifier.is_specialized();
        outer
    }

    /// Whether it is a scalar or vector that is the same in every layout and has no qualifier but its precision.
    #[inline(always)]
    fn is_plain(&self, expression: &Expr) -> bool {
        expression.qualifier.flags.is_empty() && matches!(self.tree[expression.ty], Type::Scalar(_) | Type::Vector(..))
    }

    /// The pointer to a plain variable in the invocation's own memory, which needs no [`super::place::Place`].
    #[inline(always)]
    fn plain_variable(&mut self, expression: &Expr) -> Option<Id> {
        use Storage::{Global, In, InOut, Out, Temporary};
        let ExprKind::Variable(variable) = expression.kind else { return None };
        if !matches!(expression.qualifier.storage, Temporary | Global | In | Out | InOut) || !self.is_plain(expression)
        {
            return None;
        }
        self.locate(expression.at);
        Some(self.variable(variable, Some(expression)))
    }

    #[inline(never)]
    fn value_through_place(&mut self, id: ExprId) -> Id {
        let mut place = self.place(id);
        self.load(&mut place, &self.tree[id])
    }

    #[inline(never)]
    fn binary(&mut self, expression: &Expr, op: BinaryOp, left: ExprId, right: ExprId) -> Id {
        self.locate(expression.at);
        if matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr) && self.needs_branch(right) {
            return self.short_circuit(op, left, right);
        }
        let operands = [self.value(left), self.value(right)];
        let (marks, ty) = (self.marks(expression.qualifier), self.type_of(expression));
        self.operate(op, self.tree[left].ty, ty, operands, marks)
    }

    #[inline(never)]
    fn assignment(&mut self, expression: &Expr, op: Option<BinaryOp>, target: ExprId, source: ExprId) -> Id {
        let left = &self.tree[target];
        self.locate(expression.at);
        if op.is_none()
            && let Some(pointer) = self.plain_variable(left)
        {
            let value = self.value(source);
            self.locate(expression.at);
            self.module.store(pointer, value, Access::PLAIN);
            return value;
        }
        let mut place = self.place(target);
        let mut value = self.value(source);
        self.locate(expression.at);
        if let Some(op) = op {
            // The load and the store each get an access chain of their own.
            let old = self.load(&mut place.clone(), left);
            let is_non_uniform =
                self.is_non_uniform(left.qualifier) || self.is_non_uniform(self.tree[source].qualifier);
            let marks = Marks { is_non_uniform, ..self.marks(expression.qualifier) };
            let ty = self.type_of(expression);
            value = self.operate(op, expression.ty, ty, [old, value], marks);
        }
        self.assign(&mut place, value, left.ty, left.qualifier);
        value
    }

    #[inline(never)]
    fn unary(&mut self, expression: &Expr, op: UnaryOp, operand: ExprId) -> Id {
        self.locate(expression.at);
        let is_float = self.tree.scalar_of(expression.ty).is_some_and(Scalar::is_float);
        let op = match op {
            UnaryOp::Length => {
                return self.length(&self.tree[operand], self.tree.scalar_of(expression.ty).unwrap_or(Scalar::Int));
            }
            UnaryOp::PreIncrement => return self.step(expression, BinaryOp::Add, operand)[1],
            UnaryOp::PreDecrement => return self.step(expression, BinaryOp::Subtract, operand)[1],
            UnaryOp::PostIncrement => return self.step(expression, BinaryOp::Add, operand)[0],
            UnaryOp::PostDecrement => return self.step(expression, BinaryOp::Subtract, operand)[0],
            UnaryOp::Negate if is_float => Op::FNegate,
            UnaryOp::Negate => Op::SNegate,
            UnaryOp::LogicalNot => Op::LogicalNot,
            UnaryOp::BitwiseNot => Op::Not,
            UnaryOp::Copy => Op::CopyObject,
        };
        let value = self.value(operand);
        // glslang asks for the type twice, which shows if a formula sizes it.
        self.type_of(expression);
        let (marks, ty) = (self.marks(expression.qualifier), self.type_of(expression));
        if op == Op::FNegate && matches!(self.tree[expression.ty], Type::Matrix { .. }) {
            return self.by_columns(op, ty, &[value], marks);
        }
        let result = self.module.operation(op, ty, &[value]);
        self.mark(result, marks)
    }

    /// `++` or `--`. Gives the old value and the new one.
    fn step(&mut self, expression: &Expr, op: BinaryOp, operand: ExprId) -> [Id; 2] {
        let mut place = self.place(operand);
        let old = self.load(&mut place, &self.tree[operand]);
        let (marks, ty) = (self.marks(expression.qualifier), self.type_of(expression));
        // As in glslang, the 1 is signed for every integer, and the store has no memory operands of its own.
        let one = match self.tree.scalar_of(expression.ty).unwrap_or(Scalar::Int) {
            scalar if scalar.is_float() => self.module.number(scalar, 1),
            scalar => self.module.number(Scalar::integer(scalar.bits(), true), 1),
        };
        let new = self.operate(op, expression.ty, ty, [old, one], marks);
        self.store_with(&mut place, new, Access::PLAIN);
        [old, new]
    }

    fn length(&mut self, operand: &Expr, result: Scalar) -> Id {
        let unsigned = TypeId::scalar(Scalar::integer(result.bits(), false));
        let length = match (self.tree[operand.ty], operand.kind) {
            (Type::Array(..), ExprKind::Member(block, member)) => {
                let mut place = self.place(block);
                let pointer = if matches!(self.tree[self.tree[block].ty], Type::Reference(_)) {
                    self.load(&mut place, &self.tree[block])
                } else {
                    self.pointer_to(&mut place)
                };
                let unsigned = self.ty(unsigned);
                self.module.instruction(Op::ArrayLength, unsigned, &[pointer], &[member])
            }
            (Type::LongVector(vector), _) => match self.type_of(operand) {
                ty if let Shape::VectorById(_, length) = self.module.shape(ty) => length,
                _ => self.module.int(vector.length.value),
            },
            (matrix, _) => {
                let (ty, unsigned) = (self.type_of(operand), self.ty(unsigned));
                // The caller takes this back.
                self.module.is_specializing |= matrix.is_nv_matrix();
                let op =
                    if matrix.is_nv_matrix() { Op::CooperativeMatrixLengthNV } else { Op::CooperativeMatrixLengthKHR };
                self.module.operation(op, unsigned, &[ty])
            }
        };
        if self.module.is_specializing {
            let (zero, int) = (self.module.int(0), self.module.scalar_type(result));
            return self.module.operation(Op::IAdd, int, &[length, zero]);
        }
        let int = self.module.scalar_type(result);
        self.module.operation(Op::Bitcast, int, &[length])
    }
}
