//! Conversions that must keep the value.

use crate::check::Checker;
use crate::check::expr::Operand;
use crate::check::report::attempt;
use crate::evaluate::float_value;
use crate::fault::{Fault, Result};
use crate::program::{Constant, ExprId, Scalar, Type, TypeId};

impl<'a> Checker<'a> {
    /// In braces and as a template's argument, a number must not be able to change its value.
    pub(in crate::check) fn without_narrowing(&mut self, operand: &Operand<'a>, ty: TypeId) -> Result<ExprId> {
        let converted = self.implicitly(operand, ty)?;
        let from = self.number(self.bare_type(operand));
        let (Some(from), &Type::Scalar(to)) = (from, self.ty(ty)) else { return Ok(converted) };
        let is_wider = from == Scalar::Bool
            || from.is_signed() == to.is_signed() && to.bytes() >= from.bytes()
            || to.is_signed() && to.bytes() > from.bytes();
        let is_safe = match (from.is_float(), to.is_float()) {
            _ if from == to => true,
            (true, keeps_fraction) => keeps_fraction,
            (false, false) if is_wider && to != Scalar::Bool => true,
            (false, _) => {
                let value = self.value(operand)?;
                match (attempt(self.constant_number(value))?, self.try_constant(converted)?) {
                    (Ok(number), Ok(Constant::Bits(bits))) if to.is_float() => float_value(to, bits) == number as f64,
                    (Ok(number), _) => to.holds(number),
                    (Err(_), _) => false,
                }
            }
        };
        if is_safe {
            return Ok(converted);
        }
        Err(Fault::wrong(operand.span, format!("`{}` cannot be narrowed to `{}` here", from.name(), to.name()))
            .with_note("add a cast"))
    }
}
