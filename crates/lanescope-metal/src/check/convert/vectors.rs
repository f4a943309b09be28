//! Vectors and matrices from their parts.

use super::Users;
use crate::check::Checker;
use crate::check::expr::{Form, Operand};
use crate::fault::{Fault, Result};
use crate::program::{ExprId, ExprKind, Scalar, Type, TypeId};
use crate::text::Span;

impl<'a> Checker<'a> {
    /// A list may stop short, and leaves zeros. In parentheses, one scalar fills every lane.
    pub(super) fn vector_value(
        &mut self,
        ty: TypeId,
        operands: &[Operand<'a>],
        is_list: bool,
        span: Span,
    ) -> Result<ExprId> {
        let (scalar, length) = self.program.types.lanes(ty).unwrap_or((Scalar::Float, 1));
        if let [only] = operands
            && (matches!(only.form, Form::List(_)) && !is_list || !self.conversion_functions(only)?.is_empty())
            && let Some(converted) = self.convert(only, ty, Users::Explicit)?
        {
            return Ok(converted.expr);
        }
        let (mut parts, mut count) = (Vec::new(), 0);
        for operand in operands {
            let lanes = self.program.types.lanes(self.bare_type(operand));
            let part = self.program.types.vector(scalar, lanes.map_or(1, |(_, lanes)| lanes));
            let value = if lanes.is_some() {
                self.value(operand)?
            } else {
                self.convert_or_fail(operand, part, Users::Explicit)?
            };
            parts.push(self.retyped(value, part));
            count += usize::from(lanes.map_or(1, |(_, lanes)| lanes));
        }
        if is_list && count < length.into() {
            let zero = self.zero(TypeId::of(scalar), span);
            parts.extend(std::iter::repeat_n(zero, usize::from(length) - count));
            count = length.into();
        }
        let plain = self.program.types.vector(scalar, length);
        let value = match parts[..] {
            // Projects write `uint4(x, uint2(0))` or the reverse, which Apple's compiler takes: the scalar fills two lanes.
            [first, rest] if (count, length) == (3, 4) && self.type_of(first) == TypeId::of(scalar) => {
                let parts = vec![self.spread(first, scalar, 2), rest];
                self.node(ExprKind::Compose(parts), plain, span)
            }
            [first, rest] if (count, length) == (3, 4) => {
                let parts = vec![first, self.spread(rest, scalar, 2)];
                self.node(ExprKind::Compose(parts), plain, span)
            }
            [only] if count == 1 => self.node(ExprKind::Splat(only), plain, span),
            _ if count != usize::from(length) => {
                return Err(Fault::wrong(
                    span,
                    format!("`{}` has {length} components, but {count} are given", self.spell(ty)),
                ));
            }
            [only] => only,
            _ => self.node(ExprKind::Compose(parts), plain, span),
        };
        Ok(self.retyped(value, ty))
    }

    /// From a matrix of its shape, a scalar for the diagonal, its columns, or all its scalars.
    pub(super) fn matrix_value(&mut self, ty: TypeId, operands: &[Operand<'a>], span: Span) -> Result<ExprId> {
        let Type::Matrix { scalar, columns, rows } = *self.ty(ty) else { return self.direct_value(ty, operands, span) };
        let (column, mut steps) = (self.program.types.vector(scalar, rows), Vec::new());
        let parts = match operands {
            [Operand { form: Form::List(items), .. }] if !items.is_empty() => {
                return self.matrix_value(ty, items, span);
            }
            [only] if let Some(converted) = self.convert(only, ty, Users::Explicit)? => return Ok(converted.expr),
            [only] if matches!(*self.ty(self.bare_type(only)), Type::Matrix { columns: c, rows: r, .. } if (c, r) == (columns, rows)) =>
            {
                let value = self.value(only)?;
                return Ok(self.retyped(value, ty));
            }
            [only] => {
                let value = self.implicitly(only, TypeId::of(scalar))?;
                let (value, zero) = (self.remembered(value, &mut steps), self.zero(TypeId::of(scalar), span));
                let lanes = |at| (0..rows).map(|row| if row == at { value } else { zero }).collect();
                (0..columns).map(|at| self.node(ExprKind::Compose(lanes(at)), column, span)).collect()
            }
            _ if operands.len() == usize::from(columns) => {
                operands.iter().map(|operand| self.implicitly(operand, column)).collect::<Result<_>>()?
            }
            _ if operands.len() == usize::from(columns * rows) => operands
                .chunks(rows.into())
                .map(|scalars| self.vector_value(column, scalars, false, span))
                .collect::<Result<_>>()?,
            _ => {
                let (name, scalars) = (self.spell(ty), columns * rows);
                return Err(Fault::wrong(
                    span,
                    format!("`{name}` is made from one scalar, {columns} columns or {scalars} scalars"),
                ));
            }
        };
        let value = self.node(ExprKind::Compose(parts), ty, span);
        Ok(self.after(steps, value))
    }
}
