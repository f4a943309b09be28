//! What a constructor does before its body.

use crate::check::Checker;
use crate::check::names::{Entity, Named, Wanted};
use crate::fault::{Fault, Result};
use crate::program::{ClassId, ExprId, Statement};
use crate::syntax::{Initializer, MemberInitializer};
use crate::text::Span;

/// An initializer, and the fields that lead to its member. They are none where another constructor is called.
type Given<'a> = (Vec<u32>, &'a MemberInitializer<'a>);

impl<'a> Checker<'a> {
    pub(super) fn initialize_members(
        &mut self,
        class: ClassId,
        this: ExprId,
        members: &'a [MemberInitializer<'a>],
        span: Span,
        code: &mut Vec<Statement>,
    ) -> Result<()> {
        let mut given: Vec<Given<'a>> = Vec::new();
        for member in members {
            let path = self.initialized_member(class, member)?;
            if given.iter().any(|(earlier, _)| *earlier == path || earlier.is_empty() || path.is_empty()) {
                return Err(Fault::wrong(member.name.span, "this is initialized twice"));
            }
            given.push((path, member));
        }
        if let [(path, member)] = &given[..]
            && path.is_empty()
        {
            return self.initialize_with(this, member.initializer, member.name.span, code);
        }
        let is_union = self.program.types.classes[class].is_union;
        for index in 0..self.classes[class].fields.len() as u32 {
            let (field, address) = (self.classes[class].fields[index as usize], self.field(this, index, span));
            let mut own = given.iter().filter(|(path, _)| path[0] == index).peekable();
            match field.default {
                _ if own.peek().is_some() => own.try_for_each(|(path, member)| {
                    let address = self.along(this, path, member.name.span);
                    self.initialize_with(address, member.initializer, member.name.span, code)
                })?,
                _ if is_union && (!given.is_empty() || field.default.is_none()) => {}
                // A default does not see the constructor's parameters.
                Some(default) => self.within(self.classes[class].scope, |this| {
                    this.initialize_with(address, default, field.span, code)
                })?,
                None => {
                    self.check_may_be_unset(
                        field.declared,
                        self.program.types.classes[class].fields[index as usize].name,
                        span,
                    )?;
                    self.default_initialize(address, span, code)?;
                }
            }
        }
        Ok(())
    }

    fn initialized_member(&mut self, class: ClassId, member: &'a MemberInitializer<'a>) -> Result<Vec<u32>> {
        let path = match self.within(self.classes[class].scope, |this| this.resolve(member.name, Wanted::Anything)) {
            Ok(Named::One(Entity::Field(owner, path))) if owner == class => Some(path.to_vec()),
            _ => {
                let ty = self.resolve_type_name(member.name)?.ty;
                self.class_of(ty).and_then(|base| self.base_path(class, base)).filter(|path| path.len() <= 1)
            }
        };
        path.ok_or_else(|| Fault::wrong(member.name.span, "this is neither a field nor a direct base of the class"))
    }

    fn initialize_with(
        &mut self,
        address: ExprId,
        initializer: Initializer<'a>,
        span: Span,
        code: &mut Vec<Statement>,
    ) -> Result<()> {
        let ty = self.pointee_of(address).ty;
        let start = self.start(initializer)?;
        let value = self.initial_value(ty, Some(start), span)?;
        // An empty base shares its byte with the next field, so nothing is stored in it.
        let is_empty = self.class_of(ty).is_some_and(|class| self.is_empty(class));
        code.push(Statement::Expr(if is_empty { value } else { self.initialize(address, value, span) }));
        Ok(())
    }
}
