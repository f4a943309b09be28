//! The built-in operators on numbers, vectors, matrices and pointers.

use super::Operand;
use crate::check::Checker;
use crate::fault::{Fault, Result};
use crate::program::{BinaryOp, ExprId, ExprKind, Scalar, Type, TypeId, UnaryOp};
use crate::syntax::Prefix;
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(super) fn unary(&mut self, op: Prefix, operand: &Operand<'a>, span: Span) -> Result<ExprId> {
        let is_vector = matches!(self.ty(self.bare_type(operand)), Type::Vector { .. });
        let value =
            if op == Prefix::Not && !is_vector { self.truth(operand)? } else { self.arithmetic_value(operand, None)? };
        let ty = self.type_of(value);
        let value = match (op, self.ty(ty), self.arithmetic_lanes(ty)) {
            (Prefix::Plus, Type::Pointer(_), _) | (Prefix::Plus | Prefix::Minus, Type::Matrix { .. }, _) => value,
            (Prefix::Not, _, Some((_, length))) => self.spread(value, Scalar::Bool, length),
            (Prefix::Plus | Prefix::Minus | Prefix::Complement, _, Some((scalar, length)))
                if if op == Prefix::Complement {
                    !scalar.is_float()
                } else {
                    length == 1 || scalar != Scalar::Bool
                } =>
            {
                self.spread(value, if length == 1 { scalar.promoted() } else { scalar }, length)
            }
            _ => {
                return Err(Fault::wrong(
                    span,
                    format!("`{}` cannot be applied to {}", op.text(), self.describe(operand)),
                ));
            }
        };
        let op = match op {
            Prefix::Plus => return Ok(value),
            Prefix::Minus => UnaryOp::Negate,
            _ => UnaryOp::Not,
        };
        Ok(self.node(ExprKind::Unary(op, value), self.type_of(value), span))
    }

    fn arithmetic_lanes(&self, ty: TypeId) -> Option<(Scalar, u8)> {
        match *self.ty(ty) {
            Type::Vector { scalar, length, .. } => Some((scalar, length)),
            _ => self.number(ty).map(|scalar| (scalar, 1)),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Result<ExprId> {
        let (x, y) = (self.type_of(left), self.type_of(right));
        let made = match (self.ty(x), self.ty(y)) {
            (Type::Pointer(_) | Type::Null, _) | (_, Type::Pointer(_) | Type::Null) => {
                self.on_pointers(op, left, right, span)?
            }
            (Type::Matrix { .. }, _) | (_, Type::Matrix { .. }) => self.on_matrices(op, left, right, span),
            (&Type::Enum(id), _) if x == y && op.is_comparison() => {
                let scalar = self.program.types.enums[id].promoted();
                let (left, right) = (self.spread(left, scalar, 1), self.spread(right, scalar, 1));
                Some(self.node(ExprKind::Binary(op, left, right), TypeId::BOOL, span))
            }
            _ => self.on_numbers(op, left, right, span),
        };
        made.ok_or_else(|| {
            let fault = Fault::wrong(
                span,
                format!("`{}` cannot be applied to `{}` and `{}`", op.text(), self.spell(x), self.spell(y)),
            );
            match (self.arithmetic_lanes(x), self.arithmetic_lanes(y)) {
                (Some((first, _)), Some((second, _)))
                    if op == BinaryOp::Remainder && (first.is_float() || second.is_float()) =>
                {
                    fault.with_note("`fmod` gives the remainder of floats")
                }
                (Some(first), Some(second)) if first.0 != second.0 && first.1.max(second.1) > 1 => {
                    fault.with_note("vectors do not convert implicitly")
                }
                _ if matches!(self.ty(x), Type::Atomic(_)) || matches!(self.ty(y), Type::Atomic(_)) => {
                    fault.with_note("an atomic is used only through the `atomic_` functions")
                }
                _ => fault,
            }
        })
    }

    /// Scalars are promoted and converted as in C++. Vectors never are, and a scalar takes the type of a vector.
    fn on_numbers(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Option<ExprId> {
        use BinaryOp::{And, Equal, NotEqual, Or, Remainder, ShiftLeft, ShiftRight, Xor};
        let ((a, m), (b, n)) =
            (self.arithmetic_lanes(self.type_of(left))?, self.arithmetic_lanes(self.type_of(right))?);
        let (is_shift, length) = (matches!(op, ShiftLeft | ShiftRight), m.max(n));
        let scalar = match (m, n) {
            _ if (is_shift || matches!(op, Remainder | And | Or | Xor)) && (a.is_float() || b.is_float()) => {
                return None;
            }
            (1, 1) if is_shift => a.promoted(),
            (1, 1) => a.common(b),
            (_, 1) if a.is_float() || !b.is_float() => a,
            (1, _) if b.is_float() || !a.is_float() => b,
            _ if m == n && (a == b || is_shift) => a,
            _ => return None,
        };
        if scalar == Scalar::Bool && !matches!(op, And | Or | Xor | Equal | NotEqual) {
            return None;
        }
        let (left, right) = (self.spread(left, scalar, length), self.spread(right, scalar, length));
        let ty = self.program.types.vector(if op.is_comparison() { Scalar::Bool } else { scalar }, length);
        Some(self.node(ExprKind::Binary(op, left, right), ty, span))
    }

    fn on_matrices(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Option<ExprId> {
        let (x, y) = (self.type_of(left), self.type_of(right));
        let (left, right, ty) = match (op, self.ty(x).clone(), self.ty(y).clone()) {
            (BinaryOp::Add | BinaryOp::Subtract, ..) if x == y => (left, right, x),
            (
                BinaryOp::Multiply,
                Type::Matrix { scalar, columns: inner, rows },
                Type::Matrix { scalar: other, columns, rows: other_inner },
            ) if (scalar, inner) == (other, other_inner) => {
                (left, right, self.program.types.intern(Type::Matrix { scalar, columns, rows }))
            }
            (BinaryOp::Multiply, Type::Matrix { scalar, columns, rows }, _)
                if self.program.types.lanes(y) == Some((scalar, columns)) =>
            {
                (left, self.spread(right, scalar, columns), self.program.types.vector(scalar, rows))
            }
            (BinaryOp::Multiply, _, Type::Matrix { scalar, columns, rows })
                if self.program.types.lanes(x) == Some((scalar, rows)) =>
            {
                (self.spread(left, scalar, rows), right, self.program.types.vector(scalar, columns))
            }
            (BinaryOp::Multiply | BinaryOp::Divide, Type::Matrix { scalar, .. }, _) if self.number(y).is_some() => {
                (left, self.spread(right, scalar, 1), x)
            }
            (BinaryOp::Multiply, _, Type::Matrix { scalar, .. }) if self.number(x).is_some() => {
                (self.spread(left, scalar, 1), right, y)
            }
            _ => return None,
        };
        Some(self.node(ExprKind::Binary(op, left, right), ty, span))
    }

    fn on_pointers(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Result<Option<ExprId>> {
        let (x, y) = (self.type_of(left), self.type_of(right));
        let integer = |ty| self.number(ty).filter(|scalar| !scalar.is_float()).map(Scalar::promoted);
        let long = TypeId::of(Scalar::Long);
        let (pointer, count) = match (op, self.program.types.pointee(x), self.program.types.pointee(y)) {
            (BinaryOp::Add, Some(_), None) if let Some(scalar) = integer(y) => (left, self.spread(right, scalar, 1)),
            (BinaryOp::Add, None, Some(_)) if let Some(scalar) = integer(x) => (right, self.spread(left, scalar, 1)),
            (BinaryOp::Subtract, Some(_), None) if integer(y).is_some() => {
                let count = self.retyped(right, long);
                (left, self.node(ExprKind::Unary(UnaryOp::Negate, count), long, span))
            }
            (BinaryOp::Subtract, Some(a), Some(b)) if (a.ty, a.space()) == (b.ty, b.space()) => {
                self.require_complete(a.ty, span)?;
                return Ok(Some(self.node(ExprKind::Distance { to: left, from: right }, long, span)));
            }
            _ if op.is_comparison() => {
                let pair = self.comparable_pointers(left, right, span)?;
                return Ok(pair.map(|(left, right)| self.node(ExprKind::Binary(op, left, right), TypeId::BOOL, span)));
            }
            _ => return Ok(None),
        };
        self.offset(pointer, count, span).map(Some)
    }

    fn comparable_pointers(&mut self, left: ExprId, right: ExprId, span: Span) -> Result<Option<(ExprId, ExprId)>> {
        let mut types = [self.type_of(left), self.type_of(right)];
        if let [Some(a), Some(b)] = types.map(|ty| self.program.types.pointee(ty)) {
            let qualifiers = a.qualifiers.union(b.qualifiers);
            types = [a.ty, b.ty].map(|ty| self.program.types.pointer(crate::program::Qualified { ty, qualifiers }));
        }
        for ty in types {
            let mut convert =
                |value| self.convert(&Operand::value(value, span), ty, crate::check::convert::Users::Barred);
            if let (Some(left), Some(right)) = (convert(left)?, convert(right)?) {
                return Ok(Some((left.expr, right.expr)));
            }
        }
        Ok(None)
    }
}
