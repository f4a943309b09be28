//! Arrays of characters from strings.

use std::rc::Rc;

use lanescope_source::preprocess::Symbol;

use crate::check::Checker;
use crate::check::expr::{Form, Operand};
use crate::fault::{Fault, Result};
use crate::program::{Constant, ExprId, ExprKind, Initial, Scalar, Type, TypeId};

impl<'a> Checker<'a> {
    /// None unless the operand is a string and the type an array of characters.
    pub(super) fn array_of_string(&mut self, operand: &Operand<'a>, ty: TypeId) -> Result<Option<ExprId>> {
        let Type::Array { element, length } = *self.ty(ty) else { return Ok(None) };
        let is_text = matches!(self.ty(element), Type::Scalar(Scalar::Char | Scalar::Schar | Scalar::Uchar));
        let Some(characters) = self.characters(operand).filter(|_| is_text) else { return Ok(None) };
        let (needed, span) = (characters.len() as u64, operand.span);
        if length.is_some_and(|length| length < needed) {
            let message =
                format!("with its zero, this string has {needed} characters, too many for `{}`", self.spell(ty));
            return Err(Fault::wrong(span, message));
        }
        let parts = characters.iter().map(|character| self.constant_expr(character.clone(), element, span)).collect();
        let ty = self.program.types.intern(Type::Array { element, length: length.or(Some(needed)) });
        Ok(Some(self.node(ExprKind::Compose(parts), ty, span)))
    }

    /// A string is the only constant that has no name.
    fn characters(&self, operand: &Operand<'a>) -> Option<Rc<[Constant]>> {
        let Form::Place { address, .. } = operand.form else { return None };
        let ExprKind::Global(global) = self.program.exprs[address].kind else { return None };
        let global = &self.program.globals[global];
        match &global.initial {
            Initial::Constant(Constant::Parts(parts)) if global.name == Symbol::default() => Some(Rc::clone(parts)),
            _ => None,
        }
    }
}
