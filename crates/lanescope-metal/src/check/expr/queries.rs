//! Questions about types: `decltype`, `sizeof`, `alignof` and the compiler's traits.

use super::{Form, Operand};
use crate::check::Checker;
use crate::check::convert::Users;
use crate::check::names::{Entity, Named, Wanted};
use crate::check::report::attempt;
use crate::fault::{Fault, Result};
use crate::program::{self, Constant, ExprId, Layout, Qualified, Scalar, Type, TypeId};
use crate::syntax::{self, Expr, ExprKind, Trait};
use crate::text::Span;

impl<'a> Checker<'a> {
    fn unevaluated<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.is_unevaluated, true);
        let result = work(self);
        self.frame.is_unevaluated = outer;
        result
    }

    pub(in crate::check) fn declared_type(&mut self, expr: &'a Expr<'a>) -> Result<Qualified> {
        let operand = self.unevaluated(|this| this.expr(expr))?;
        if let Form::Functions(_) = operand.form {
            let address = self.only_function(&operand)?;
            return Ok(if matches!(expr.kind, ExprKind::Prefix(..)) {
                self.type_of(address).plain()
            } else {
                self.pointee_of(address)
            });
        }
        let (ExprKind::Name(_) | ExprKind::Member { .. }, Form::Place { address, .. }) = (expr.kind, &operand.form)
        else {
            return self.type_by_category(&operand);
        };
        // A variable or a field that is a reference has been loaded.
        let holder =
            if let program::ExprKind::Load(holder) = self.program.exprs[*address].kind { holder } else { *address };
        Ok(match self.program.exprs[holder].kind {
            program::ExprKind::Field { object, index }
                if let Some(class) = self.class_of(self.pointee_of(object).ty) =>
            {
                self.classes[class].fields[index as usize].declared
            }
            program::ExprKind::Element { .. } => self.pointee_of(holder).ty.plain(),
            _ => {
                let declared = self.pointee_of(holder);
                Qualified { qualifiers: declared.qualifiers.unplaced(), ..declared }
            }
        })
    }

    /// An object counts as a reference to it.
    pub(in crate::check) fn type_by_category(&mut self, operand: &Operand<'a>) -> Result<Qualified> {
        match (&operand.form, self.operand_type(operand)) {
            (&Form::Place { is_expiring, .. }, Some(ty)) => Ok(self.reference(ty, is_expiring).plain()),
            (_, Some(ty)) => Ok(ty),
            _ => Err(Fault::wrong(operand.span, format!("{} has no type", self.describe(operand)))),
        }
    }

    pub(super) fn query(&mut self, expr: &'a Expr<'a>) -> Result<ExprId> {
        let span = expr.span;
        let number = match expr.kind {
            ExprKind::SizeOfValue(value) => self.measured_type(value).and_then(|ty| self.layout_of(ty, span))?.size,
            ExprKind::SizeOfType(ty) => self.resolve_type(ty).and_then(|ty| self.layout_of(ty.ty, span))?.size,
            ExprKind::AlignOf(ty) => self.resolve_type(ty).and_then(|ty| self.layout_of(ty.ty, span))?.align,
            ExprKind::SizeOfPack(name) => self
                .pack(name, span.first)
                .ok_or_else(|| Fault::wrong(span, format!("`{}` is not a pack", self.name(name))))?
                .len() as u64,
            ExprKind::Trait(question, types) => {
                let holds = self.unevaluated(|this| this.holds(question, types, span))?;
                return Ok(self.constant_expr(Constant::Bits(holds.into()), TypeId::BOOL, span));
            }
            _ => return self.expr(expr).and_then(|operand| self.value(&operand)),
        };
        Ok(self.constant_expr(Constant::Bits(number), TypeId::of(Scalar::Ulong), span))
    }

    fn measured_type(&mut self, value: &'a Expr<'a>) -> Result<TypeId> {
        if let ExprKind::Parenthesized(&Expr { kind: ExprKind::Name(path), .. }) = value.kind
            && let Named::One(Entity::Type(ty)) = self.resolve(path, Wanted::Anything)?
        {
            return Ok(ty.ty);
        }
        let operand = self.unevaluated(|this| this.expr(value))?;
        Ok(self.type_by_category(&operand)?.ty)
    }

    fn layout_of(&mut self, ty: TypeId, span: Span) -> Result<Layout> {
        let ty = self.program.types.referred(ty);
        self.require_complete(ty, span)?;
        Ok(self.program.types.layout(ty))
    }

    fn holds(&mut self, question: Trait, written: &'a [syntax::Type<'a>], span: Span) -> Result<bool> {
        let types = written.iter().map(|ty| self.resolve_type(ty).map(|ty| ty.ty)).collect::<Result<Vec<_>>>()?;
        let mut sample = |ty: &TypeId| self.call_result(program::ExprKind::Sequence(Vec::new()), *ty, span);
        let samples: Vec<_> = types.iter().map(&mut sample).collect();
        Ok(match (question, &types[..]) {
            (Trait::IsEnum, &[ty]) => matches!(self.ty(ty), Type::Enum(_)),
            (Trait::IsClass | Trait::IsUnion, &[ty]) => match self.class_of(ty) {
                Some(class) => {
                    self.complete(class, span)?;
                    self.program.types.classes[class].is_union == (question == Trait::IsUnion)
                }
                None => false,
            },
            (Trait::IsBaseOf, &[base, derived]) => {
                self.class_of(base).is_some() && self.way_to_base(derived, base, span)?.is_some()
            }
            (Trait::IsConvertible, &[from, to]) => {
                from == to
                    || attempt(self.convert(&samples[0], to, Users::Allowed))?
                        .is_ok_and(|converted| converted.is_some())
            }
            (Trait::IsConstructible, &[ty, ..]) => {
                attempt(self.require_complete(ty, span).and_then(|()| self.direct_value(ty, &samples[1..], span)))?
                    .is_ok()
            }
            _ => return Err(Fault::wrong(span, "this trait has the wrong number of types")),
        })
    }
}
