//! Explicit conversions.

use super::{Form, Operand};
use crate::check::Checker;
use crate::check::convert::{Start, Users};
use crate::fault::{Fault, Result};
use crate::program::{Constant, ExprId, ExprKind, Qualified, Scalar, Type, TypeId};
use crate::syntax::CastKind;
use crate::text::Span;

impl<'a> Checker<'a> {
    /// `T(x, y)` and `T{x, y}`.
    pub(super) fn functional_cast(&mut self, ty: TypeId, start: Start<'a>, span: Span) -> Result<Operand<'a>> {
        match &start {
            Start::Parentheses(operands) if let [only] = &operands[..] => {
                return self.cast(CastKind::C, ty, only, span);
            }
            Start::Parentheses(operands) | Start::Braces(operands) if operands.is_empty() && ty == TypeId::VOID => {
                return Ok(Operand::value(self.nothing(Vec::new(), span), span));
            }
            _ => {}
        }
        let value = self.initial_value(ty, Some(start), span)?;
        Ok(self.as_declared(value, ty, span))
    }

    pub(super) fn cast(
        &mut self,
        kind: CastKind,
        ty: TypeId,
        operand: &Operand<'a>,
        span: Span,
    ) -> Result<Operand<'a>> {
        let is_static = matches!(kind, CastKind::Static | CastKind::C);
        let made = match self.ty(ty).clone() {
            _ if kind == CastKind::Bits => Some(self.bit_cast(ty, operand, span)?),
            Type::Void if is_static => {
                let steps = vec![self.discarded(operand)?];
                Some(self.nothing(steps, span))
            }
            Type::Reference { to, .. } => self.reference_cast(kind, ty, to, operand)?,
            Type::Class(_) | Type::Vector { .. } | Type::Matrix { .. } if is_static => {
                self.require_complete(ty, span)?;
                Some(self.direct_value(ty, std::slice::from_ref(operand), span)?)
            }
            _ if is_static && let Some(converted) = self.convert(operand, ty, Users::Explicit)? => Some(converted.expr),
            _ => {
                let value = self.arithmetic_value(operand, None)?;
                self.forced(kind, value, ty, span)?
            }
        };
        let made = made.ok_or_else(|| {
            Fault::wrong(span, format!("{} cannot be cast to `{}`", self.describe(operand), self.spell(ty)))
        })?;
        // A cast of a literal 0 is no null pointer.
        let made =
            if self.is_null(made) && ty != TypeId::NULL { self.node(ExprKind::Convert(made), ty, span) } else { made };
        Ok(self.as_declared(made, ty, span))
    }

    fn reference_cast(
        &mut self,
        kind: CastKind,
        ty: TypeId,
        to: Qualified,
        operand: &Operand<'a>,
    ) -> Result<Option<ExprId>> {
        let pointer = self.program.types.pointer(to);
        if let Form::Place { address, .. } = operand.form {
            let from = self.pointee_of(address).ty;
            if kind != CastKind::Reinterpret
                && let Some(path) = self.way_to_base(from, to.ty, operand.span)?
            {
                let base = self.along(address, &path, operand.span);
                return self.forced(kind, base, pointer, operand.span);
            }
            // A cast to a `const` reference of another type converts the value, if it can.
            let is_downcast = self.way_to_base(to.ty, from, operand.span)?.is_some();
            if kind != CastKind::Reinterpret
                && !is_downcast
                && let Some(converted) = self.convert(operand, ty, Users::Explicit)?
            {
                return Ok(Some(self.retyped(converted.expr, pointer)));
            }
            return self.forced(kind, address, pointer, operand.span);
        }
        Ok(self.convert(operand, ty, Users::Explicit)?.map(|converted| self.retyped(converted.expr, pointer)))
    }

    /// The conversions that need a cast.
    fn forced(&mut self, kind: CastKind, value: ExprId, ty: TypeId, span: Span) -> Result<Option<ExprId>> {
        let source = self.type_of(value);
        let is_integer = |ty| self.program.types.integral(ty).is_some();
        let is_allowed = match (self.ty(source), self.ty(ty)) {
            (&Type::Pointer(from), &Type::Pointer(to)) => return self.pointer_cast(kind, value, from, to, span),
            (Type::Scalar(_) | Type::Enum(_), Type::Scalar(_) | Type::Enum(_)) => {
                source == ty || matches!(kind, CastKind::Static | CastKind::C)
            }
            (Type::Pointer(_) | Type::Null, _) => is_integer(ty) && matches!(kind, CastKind::Reinterpret | CastKind::C),
            (_, Type::Pointer(_)) => is_integer(source) && matches!(kind, CastKind::Reinterpret | CastKind::C),
            _ => false,
        };
        Ok(is_allowed.then(|| self.retyped(value, ty)))
    }

    fn pointer_cast(
        &mut self,
        kind: CastKind,
        value: ExprId,
        from: Qualified,
        to: Qualified,
        span: Span,
    ) -> Result<Option<ExprId>> {
        if from.space() != to.space() {
            let (from, to) = (from.space().name(), to.space().name());
            return Err(Fault::wrong(span, format!("a cast cannot turn `{from}` memory into `{to}` memory")));
        }
        if !to.qualifiers.includes(from.qualifiers) && !matches!(kind, CastKind::Const | CastKind::C) {
            return Err(Fault::wrong(span, "this cast drops `const` or `volatile`").with_note("`const_cast` does that"));
        }
        let ty = self.program.types.pointer(to);
        if matches!(kind, CastKind::Static | CastKind::C)
            && let Some(path) = self.way_to_base(to.ty, from.ty, span)?
        {
            return Ok(Some(self.derived_pointer(value, to, &path, span)));
        }
        let is_allowed = match kind {
            CastKind::Static => from.ty == TypeId::VOID,
            CastKind::Const => from.ty == to.ty,
            _ => true,
        };
        Ok(is_allowed.then(|| self.retyped(value, ty)))
    }

    /// Steps back from a base to the object that `path` leads from.
    fn derived_pointer(&mut self, pointer: ExprId, to: Qualified, path: &[u32], span: Span) -> ExprId {
        let (mut offset, mut outer) = (0, to.ty);
        for &index in path {
            let Some(class) = self.class_of(outer) else { break };
            let field = &self.program.types.classes[class].fields[index as usize];
            (offset, outer) = (offset + field.offset, field.ty);
        }
        let ty = self.program.types.pointer(to);
        if offset == 0 {
            return self.retyped(pointer, ty);
        }
        self.unless_null(pointer, span, |this, pointer| {
            let bytes = this.program.types.pointer(to.with_type(TypeId::of(Scalar::Uchar)));
            let count = this.constant_expr(Constant::Bits(offset.wrapping_neg()), TypeId::of(Scalar::Long), span);
            let pointer = this.retyped(pointer, bytes);
            let moved = this.node(ExprKind::Offset { pointer, count }, bytes, span);
            this.retyped(moved, ty)
        })
    }

    fn bit_cast(&mut self, ty: TypeId, operand: &Operand<'a>, span: Span) -> Result<ExprId> {
        let value = self.value(operand)?;
        let source = self.type_of(value);
        let [from, to] = [source, ty].map(|ty| self.program.types.layout(ty).size);
        let [Some(a), Some(b)] = [source, ty].map(|ty| self.program.types.lanes(ty)) else {
            return Err(Fault::wrong(
                span,
                format!("`as_type` takes scalars and vectors, not `{}` and `{}`", self.spell(source), self.spell(ty)),
            ));
        };
        if from != to {
            let (source, ty) = (self.spell(source), self.spell(ty));
            return Err(Fault::wrong(
                span,
                format!("`as_type` cannot turn the {from} bytes of `{source}` into the {to} of `{ty}`"),
            ));
        }
        // A `bool` is a byte that holds 0 or 1.
        let [plain_source, plain] = [(source, a), (ty, b)].map(|(ty, (scalar, length))| match self.ty(ty) {
            Type::Vector { .. } | Type::Scalar(_) if scalar != Scalar::Bool => ty,
            _ => self.program.types.vector(if scalar == Scalar::Bool { Scalar::Uchar } else { scalar }, length),
        });
        let value = self.retyped(value, plain_source);
        let value = if plain == plain_source { value } else { self.node(ExprKind::Bitcast(value), plain, span) };
        Ok(self.retyped(value, ty))
    }
}
