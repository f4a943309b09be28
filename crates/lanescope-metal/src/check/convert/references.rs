//! Binding a reference, or the object of a method.

use super::rank::Binding;
use super::{Converted, Rank, Users};
use crate::check::Checker;
use crate::check::expr::{Form, Operand};
use crate::fault::Result;
use crate::program::{ClassId, Qualified, Qualifiers, Space, Type};

/// The cost of binding an lvalue reference to a temporary, which outweighs any added qualifiers.
const WRONG_CATEGORY: u8 = 4;

impl<'a> Checker<'a> {
    pub(super) fn bind_reference(
        &mut self,
        operand: &Operand<'a>,
        to: Qualified,
        is_rvalue: bool,
        users: Users,
    ) -> Result<Option<Converted>> {
        if matches!(self.ty(to.ty), Type::Function { .. }) {
            let pointer = self.program.types.pointer(to);
            return self.convert(operand, pointer, users);
        }
        let takes_temporaries = is_rvalue || to.qualifiers.is_const && !to.qualifiers.is_volatile;
        let ranked = |rank: Rank, from: Qualifiers, is_temporary: bool| {
            let cost = to.qualifiers.added_to(from) + if is_temporary && !is_rvalue { WRONG_CATEGORY } else { 0 };
            Rank { binding: Some((Binding::Reference, cost)), ..rank }
        };
        if let Form::Place { address, is_expiring } = operand.form
            && !self.is_component(operand)
        {
            let from = self.pointee_of(address);
            if let Some(path) = self.way_to_base(from.ty, to.ty, operand.span)? {
                let fits = if is_expiring { takes_temporaries } else { !is_rvalue };
                if !fits || from.space() != to.space() || !to.qualifiers.includes(from.qualifiers) {
                    return Ok(None);
                }
                let rank = ranked(Rank::to_base(path.len()), from.qualifiers, is_expiring);
                return Ok(Some(Converted { expr: self.along(address, &path, operand.span), rank }));
            }
        }
        if !takes_temporaries || to.space() != Space::Thread {
            return Ok(None);
        }
        let converted = self.convert(operand, to.ty, users)?;
        Ok(converted.map(|Converted { expr, rank }| Converted {
            expr: self.materialize(expr),
            rank: ranked(rank, Qualifiers::default(), true),
        }))
    }

    /// A temporary may be the object of any method for thread memory.
    pub(in crate::check) fn bind_object(
        &mut self,
        object: &Operand<'a>,
        class: ClassId,
        qualifiers: Qualifiers,
    ) -> Option<Converted> {
        let from = self.operand_type(object)?.placed();
        let path = self.base_path(self.class_of(from.ty)?, class)?;
        // Textures and lambdas have their methods in every address space, and can only be read outside thread memory.
        let is_everywhere = self.program.types.handle(from.ty).is_some() || self.classes[class].closure.is_some();
        if is_everywhere && from.space() != Space::Thread && qualifiers.is_const {
            let copy = Operand::value(self.value(object).ok()?, object.span);
            return self.bind_object(&copy, class, qualifiers);
        }
        if from.qualifiers.space != qualifiers.space || !qualifiers.includes(from.qualifiers) {
            return None;
        }
        let address = self.address(object).ok()?;
        let binding = Some((Binding::Reference, qualifiers.added_to(from.qualifiers)));
        Some(Converted { expr: self.along(address, &path, object.span), rank: Rank { binding, ..Rank::EXACT } })
    }
}
