//! The implicit conversions among numbers, vectors and pointers.

use lanescope_source::preprocess::TokenKind;

use super::rank::Binding;
use super::{Converted, Level, Rank};
use crate::check::Checker;
use crate::fault::Result;
use crate::program::{Constant, ExprId, ExprKind, Qualified, Scalar, Type, TypeId};
use crate::text::Span;

impl Checker<'_> {
    pub(super) fn standard_conversion(
        &mut self,
        value: ExprId,
        target: TypeId,
        span: Span,
    ) -> Result<Option<Converted>> {
        let source = self.type_of(value);
        if source == target {
            let binding = matches!(self.ty(target), Type::Pointer(_)).then_some((Binding::Pointer, 0));
            return Ok(Some(Converted { expr: value, rank: Rank { binding, ..Rank::EXACT } }));
        }
        let rank = match (self.ty(source), self.ty(target)) {
            (&Type::Pointer(from), &Type::Pointer(to))
                if self.differ_as_chars(from.ty, to.ty)
                    && from.space() == to.space()
                    && to.qualifiers.includes(from.qualifiers) =>
            {
                Rank::of(Level::Conversion)
            }
            (Type::Vector { .. }, Type::Vector { .. }) if self.differ_as_chars(source, target) => {
                Rank::of(Level::Conversion)
            }
            (&Type::Pointer(from), &Type::Pointer(to)) => return self.pointer_conversion(value, from, to, span),
            (_, Type::Pointer(_)) if self.is_null(value) => {
                let expr = self.constant_expr(Constant::Bits(0), target, span);
                return Ok(Some(Converted { expr, rank: Rank::of(Level::Conversion) }));
            }
            (Type::Pointer(_) | Type::Null, Type::Scalar(Scalar::Bool)) => {
                Rank { second: u8::MAX, ..Rank::of(Level::Conversion) }
            }
            (_, &Type::Scalar(to)) => match self.number_level(source, to) {
                Some(level) => Rank::of(level),
                None => return Ok(None),
            },
            (Type::Vector { .. }, Type::Vector { .. })
                if self.program.types.lanes(source) == self.program.types.lanes(target) =>
            {
                Rank::of(Level::Repacking)
            }
            (_, &Type::Vector { scalar, length, .. }) => {
                let Some(level) = self.number_level(source, scalar) else { return Ok(None) };
                let vector = self.spread(value, scalar, length);
                let expr = self.retyped(vector, target);
                return Ok(Some(Converted { expr, rank: Rank { second: level as u8, ..Rank::of(Level::Splat) } }));
            }
            _ => return Ok(None),
        };
        Ok(Some(Converted { expr: self.retyped(value, target), rank }))
    }

    /// Whether one has `char` where the other has `signed char`.
    fn differ_as_chars(&self, a: TypeId, b: TypeId) -> bool {
        let types = &self.program.types;
        let listed = |ty| types.lanes(ty).map(|(scalar, length)| (scalar.listed(), length, types.layout(ty)));
        types.lanes(a) != types.lanes(b) && listed(a) == listed(b)
    }

    /// What a scalar or an unscoped enum counts as in arithmetic.
    pub(in crate::check) fn number(&self, ty: TypeId) -> Option<Scalar> {
        match *self.ty(ty) {
            Type::Scalar(scalar) => Some(scalar),
            Type::Enum(id) if !self.enums[id].is_scoped => Some(self.enums[id].promoted),
            _ => None,
        }
    }

    fn number_level(&self, source: TypeId, to: Scalar) -> Option<Level> {
        let from = self.number(source)?;
        Some(match (from, to) {
            _ if source == TypeId::of(to) => Level::Exact,
            (Scalar::Half | Scalar::Bfloat, Scalar::Float) => Level::Promotion,
            _ if from == to || from.promoted() == to => Level::Promotion,
            (_, Scalar::Bfloat) | (Scalar::Bfloat, Scalar::Half) => Level::Doubtful,
            _ => Level::Conversion,
        })
    }

    /// `nullptr`, or a literal 0.
    pub(in crate::check) fn is_null(&self, value: ExprId) -> bool {
        let expr = &self.program.exprs[value];
        expr.ty == TypeId::NULL
            || matches!(expr.kind, ExprKind::Constant(Constant::Bits(0)))
                && self.number(expr.ty).is_some_and(Scalar::is_integer)
                && self.text.tokens[expr.span.first as usize].kind == TokenKind::Number
    }

    fn pointer_conversion(
        &mut self,
        value: ExprId,
        from: Qualified,
        to: Qualified,
        span: Span,
    ) -> Result<Option<Converted>> {
        if from.space() != to.space() || !to.qualifiers.includes(from.qualifiers) {
            return Ok(None);
        }
        let (value, rank) = if self.only_gains_qualifiers(from, to) {
            (value, Rank::EXACT)
        } else if to.ty == TypeId::VOID && !matches!(self.ty(from.ty), Type::Function { .. }) {
            (value, Rank { second: u8::MAX - 1, ..Rank::of(Level::Conversion) })
        } else if let Some(path) = self.way_to_base(from.ty, to.ty, span)? {
            (self.unless_null(value, span, |this, pointer| this.along(pointer, &path, span)), Rank::to_base(path.len()))
        } else {
            return Ok(None);
        };
        let target = self.program.types.pointer(to);
        let binding = Some((Binding::Pointer, to.qualifiers.added_to(from.qualifiers)));
        Ok(Some(Converted { expr: self.retyped(value, target), rank: Rank { binding, ..rank } }))
    }

    /// A level may gain `const` only if all levels above it are `const`.
    fn only_gains_qualifiers(&self, from: Qualified, to: Qualified) -> bool {
        from.ty == to.ty
            || matches!((self.ty(from.ty), self.ty(to.ty)), (&Type::Pointer(from), &Type::Pointer(inner))
                if to.qualifiers.is_const
                    && from.space() == inner.space()
                    && inner.qualifiers.includes(from.qualifiers)
                    && self.only_gains_qualifiers(from, inner))
    }

    /// Moves a pointer between a class and its base. A null pointer stays null.
    pub(in crate::check) fn unless_null(
        &mut self,
        pointer: ExprId,
        span: Span,
        moved: impl FnOnce(&mut Self, ExprId) -> ExprId,
    ) -> ExprId {
        let mut steps = Vec::new();
        let pointer = self.remembered(pointer, &mut steps);
        let then = moved(self, pointer);
        let ty = self.type_of(then);
        let (condition, otherwise) =
            (self.retyped(pointer, TypeId::BOOL), self.constant_expr(Constant::Bits(0), ty, span));
        let chosen = self.node(ExprKind::Choose { condition, then, otherwise }, ty, span);
        self.after(steps, chosen)
    }

    /// The fields that lead from one type to another that is the same, or its base.
    pub(in crate::check) fn way_to_base(&mut self, from: TypeId, to: TypeId, span: Span) -> Result<Option<Vec<u32>>> {
        match (self.class_of(from), self.class_of(to)) {
            _ if from == to => Ok(Some(Vec::new())),
            (Some(class), Some(base)) => {
                self.complete(class, span)?;
                Ok(self.base_path(class, base))
            }
            _ => Ok(None),
        }
    }
}
