//! Implicit conversions and initialization.

mod aggregate;
mod construct;
mod lists;
mod narrowing;
mod rank;
mod references;
mod standard;
mod strings;
mod user;
mod vectors;

pub(super) use self::construct::Start;
pub(super) use self::rank::{Level, Rank};
use super::Checker;
use super::expr::{Form, Operand};
use crate::fault::{Fault, Result};
use crate::program::{ExprId, Space, Type, TypeId};

pub(super) struct Converted {
    /// For a reference, an address.
    pub expr: ExprId,
    pub rank: Rank,
}

/// Whether constructors and conversion functions may take part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Users {
    Barred,
    Allowed,
    /// Also those that are `explicit`.
    Explicit,
}

impl<'a> Checker<'a> {
    pub(super) fn implicitly(&mut self, operand: &Operand<'a>, target: TypeId) -> Result<ExprId> {
        self.convert_or_fail(operand, target, Users::Allowed)
    }

    pub(super) fn convert_or_fail(&mut self, operand: &Operand<'a>, target: TypeId, users: Users) -> Result<ExprId> {
        match self.convert(operand, target, users)? {
            Some(converted) => Ok(converted.expr),
            None => Err(Fault::wrong(operand.span, self.why_not_convertible(operand, target))),
        }
    }

    pub(super) fn convert(&mut self, operand: &Operand<'a>, target: TypeId, users: Users) -> Result<Option<Converted>> {
        self.check_budget(operand.span)?;
        if let Type::Reference { to, is_rvalue } = *self.ty(target) {
            return self.bind_reference(operand, to, is_rvalue, users);
        }
        match &operand.form {
            Form::List(items) => return self.convert_list(items, target, users, operand.span),
            Form::Designated(..) => return Ok(None),
            Form::Functions(functions) => {
                let signature = self.program.types.pointee(target).map(|to| to.ty);
                let address = signature.map(|ty| self.function_of_type(functions, ty, operand.span)).transpose()?;
                return Ok(address.flatten().map(|expr| Converted { expr, rank: Rank::EXACT }));
            }
            _ => {}
        }
        if let Some(expr) = self.array_of_string(operand, target)? {
            return Ok(Some(Converted { expr, rank: Rank::EXACT }));
        }
        let source = self.bare_type(operand);
        if self.class_of(source).is_some() || self.class_of(target).is_some() {
            return self.convert_class(operand, source, target, users);
        }
        if matches!(self.ty(source), Type::Atomic(_) | Type::Void) {
            return Ok(None);
        }
        let value = self.value(operand)?;
        self.standard_conversion(value, target, operand.span)
    }

    pub(super) fn why_not_convertible(&self, operand: &Operand<'a>, target: TypeId) -> String {
        let (given, wanted) = (self.describe(operand), self.spell(target));
        let Some(source) = self.operand_type(operand) else { return format!("{given} does not convert to `{wanted}`") };
        let is_place = operand.is_lvalue();
        let pointee = match *self.ty(source.ty) {
            Type::Pointer(to) => Some(to),
            Type::Array { .. } => Some(source),
            _ => None,
        };
        let spaces = |from: Space, to: Space| format!(": `{}` memory is not `{}` memory", from.name(), to.name());
        let cause = match (self.ty(source.ty), self.ty(target), pointee) {
            (_, &Type::Reference { to, is_rvalue }, _) => {
                return match () {
                    () if self.is_component(operand) => format!("`{wanted}` cannot refer to a component of a vector"),
                    () if is_place && source.space() != to.space() => {
                        format!("`{wanted}` cannot refer to this{}", spaces(source.space(), to.space()))
                    }
                    () if !is_place && !is_rvalue && (!to.qualifiers.is_const || to.space() != Space::Thread) => {
                        format!("`{wanted}` cannot refer to a temporary")
                    }
                    () => format!("`{wanted}` cannot refer to `{}`", self.spell_qualified(source)),
                };
            }
            (_, Type::Pointer(to), Some(from)) if from.space() != to.space() => spaces(from.space(), to.space()),
            (Type::Vector { length, .. }, Type::Vector { length: wanted, .. }, _) if length == wanted => {
                " without a cast".to_owned()
            }
            (Type::Enum(_), Type::Scalar(_), _) | (Type::Scalar(_), Type::Enum(_), _) => " without a cast".to_owned(),
            (Type::Atomic(_), ..) => ": read it with `atomic_load_explicit`".to_owned(),
            _ => String::new(),
        };
        format!("{given} does not convert to `{wanted}`{cause}")
    }
}
