//! Conversions to and from classes: copies, constructors and conversion functions.

use smallvec::smallvec;

use super::{Converted, Level, Rank, Users};
use crate::check::Checker;
use crate::check::declare::Receiver;
use crate::check::expr::Operand;
use crate::check::names::{Entity, Found, Member};
use crate::check::overload::{Call, Callee, Candidate};
use crate::check::report::attempt;
use crate::fault::{Fault, Result};
use crate::program::{ClassId, ExprId, ExprKind, FunctionId, TypeId};
use crate::syntax;
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(super) fn convert_class(
        &mut self,
        operand: &Operand<'a>,
        source: TypeId,
        target: TypeId,
        users: Users,
    ) -> Result<Option<Converted>> {
        let span = operand.span;
        if let Some(path) = self.way_to_base(source, target, span)? {
            let base = if path.is_empty() {
                operand.clone()
            } else {
                let address = self.address(operand)?;
                Operand::place(self.along(address, &path, span), span)
            };
            return Ok(Some(Converted { expr: self.copy(&base)?, rank: Rank::to_base(path.len()) }));
        }
        if users == Users::Barred {
            return Ok(None);
        }
        if let Some(class) = self.class_of(target)
            && self.complete(class, span)?
        {
            let constructors = self.constructors(class, users);
            let call = Call { users: Users::Barred, ..self.class_call(class, std::slice::from_ref(operand), span) };
            if let Ok(chosen) = self.choose(&constructors, &call)? {
                let through = chosen.callee.declared();
                return Ok(Some(Converted {
                    expr: self.construct(class, chosen, span)?,
                    rank: Rank { through, ..Rank::of(Level::User) },
                }));
            }
        }
        if let Some(function) = self.function_of_lambda(operand)? {
            let converted = self.convert(&function, target, Users::Barred)?;
            let steps = vec![self.discarded(operand)?];
            return Ok(converted.map(|it| Converted { expr: self.after(steps, it.expr), rank: Rank::of(Level::User) }));
        }
        self.convert_by_function(operand, target, users)
    }

    pub(super) fn constructors(&self, class: ClassId, users: Users) -> Vec<Member> {
        let own = self.classes[class]
            .constructors
            .iter()
            .filter(|member| users == Users::Explicit || !self.is_explicit(member));
        let inherited = self.classes[class].constructing_bases.iter().flat_map(|&base| self.constructors(base, users));
        let is_copying = |member: &Member| matches!(member.entity, Entity::Function(function) if self.is_copying(function).is_some());
        own.cloned().chain(inherited.filter(|member| !is_copying(member))).collect()
    }

    fn is_explicit(&self, member: &Member) -> bool {
        match member.entity {
            Entity::Function(function) => self.functions[function].specifiers.is_explicit,
            Entity::FunctionTemplate(template) => self.templates[template]
                .declared
                .subject
                .declarator()
                .is_some_and(|declarator| declarator.specifiers.is_explicit),
            _ => false,
        }
    }

    pub(in crate::check) fn conversion_functions(&mut self, operand: &Operand<'a>) -> Result<Vec<Member>> {
        let class = self.class_of(self.bare_type(operand));
        let (Some(class), Some(name)) = (class, self.text.names.get("operator")) else { return Ok(Vec::new()) };
        self.complete(class, operand.span)?;
        Ok(self
            .lineage(class)
            .into_iter()
            .flat_map(|class| self.scopes.own(self.classes[class].scope, name))
            .cloned()
            .collect())
    }

    /// The conversion functions that `operator T` names.
    pub(in crate::check) fn conversions_to(&mut self, all: &[Member], target: &'a syntax::Type<'a>) -> Result<Found> {
        let (ty, span) = (self.resolve_type(target)?.ty, target.span);
        let mut found = Found::new();
        for member in all {
            if let Some(function) = self.conversion_function(member, ty, span)?
                && self.result_of(function, span)? == ty
            {
                found.push(Member { entity: Entity::Function(function), ..member.clone() });
            }
        }
        if found.is_empty() {
            return Err(Fault::wrong(span, format!("the class has no `operator {}`", self.spell(ty))));
        }
        Ok(found)
    }

    fn conversion_function(&mut self, member: &Member, target: TypeId, span: Span) -> Result<Option<FunctionId>> {
        Ok(match member.entity {
            Entity::Function(function) => Some(function),
            Entity::FunctionTemplate(template) => attempt(self.deduce_conversion(template, target, span))?.ok(),
            _ => None,
        })
    }

    /// The functions are ranked by their object first, and only then by what must follow them.
    pub(in crate::check) fn convert_by_function(
        &mut self,
        operand: &Operand<'a>,
        target: TypeId,
        users: Users,
    ) -> Result<Option<Converted>> {
        let (span, mut fitting) = (operand.span, Vec::new());
        for member in self.conversion_functions(operand)? {
            let Some(function) = self.conversion_function(&member, target, span)? else { continue };
            let Some((result, object)) = self.call_conversion(function, operand)? else { continue };
            let Some(after) = self.convert(&result, target, Users::Barred)? else { continue };
            if !self.is_explicit(&member) || users == Users::Explicit && after.rank.level == Level::Exact {
                let (callee, arguments) = (Callee::Declared(function), vec![after.expr]);
                fitting.push(Candidate { callee, member, arguments, ranks: smallvec![object, after.rank] });
            }
        }
        let Some(closest) = fitting.iter().map(|candidate| candidate.ranks[0]).min_by(|a, b| a.compare(*b)) else {
            return Ok(None);
        };
        fitting.retain(|candidate| candidate.ranks[0].compare(closest).is_eq());
        Ok(self.best(fitting, 0)?.ok().map(|chosen| {
            let through = chosen.callee.declared();
            Converted {
                expr: chosen.arguments[0],
                rank: Rank { through, second: chosen.ranks[1].level as u8, ..Rank::of(Level::User) },
            }
        }))
    }

    /// What a conversion function gives, and how well it fits its object.
    fn call_conversion(&mut self, function: FunctionId, object: &Operand<'a>) -> Result<Option<(Operand<'a>, Rank)>> {
        let Receiver::Method(class, qualifiers) = self.functions[function].receiver else { return Ok(None) };
        let Some(bound) = self.bind_object(object, class, qualifiers) else { return Ok(None) };
        let result = self.result_of(function, object.span)?;
        Ok(Some((self.call_result(ExprKind::Call(function, vec![bound.expr]), result, object.span), bound.rank)))
    }

    /// The value of an operand of a built-in operator. A class is converted to `preferred` only if it leaves a choice.
    pub(in crate::check) fn arithmetic_value(
        &mut self,
        operand: &Operand<'a>,
        preferred: Option<TypeId>,
    ) -> Result<ExprId> {
        if let Some(function) = self.function_of_lambda(operand)? {
            let (steps, address) = (vec![self.discarded(operand)?], self.value(&function)?);
            return Ok(self.after(steps, address));
        }
        let mut targets = Vec::new();
        for member in self.conversion_functions(operand)? {
            let target = match member.entity {
                _ if self.is_explicit(&member) => None,
                Entity::Function(function) => {
                    let result = self.result_of(function, operand.span)?;
                    Some(self.program.types.referred(result))
                }
                _ => preferred,
            };
            targets.extend(target.filter(|&target| self.class_of(target).is_none() && !targets.contains(&target)));
        }
        let target = if let [only] = targets[..] { Some(only) } else { preferred.filter(|_| !targets.is_empty()) };
        match target.map(|target| self.convert_by_function(operand, target, Users::Allowed)).transpose()?.flatten() {
            Some(converted) => Ok(converted.expr),
            None => self.value(operand),
        }
    }

    pub(super) fn class_call<'c>(&self, class: ClassId, arguments: &'c [Operand<'a>], span: Span) -> Call<'c, 'a> {
        Call::new(self.program.types.classes[class].name, arguments, span)
    }
}
