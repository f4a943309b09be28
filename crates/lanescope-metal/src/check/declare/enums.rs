//! Enums.

use lanescope_source::preprocess::Symbol;

use crate::check::names::{Entity, ScopeKind};
use crate::check::{Checker, ScopeId};
use crate::fault::{Fault, Result};
use crate::program::{Constant, EnumId, Scalar, Type, TypeId};
use crate::syntax::{Enum, Enumerator};

pub(in crate::check) struct EnumInfo {
    pub name: Symbol,
    pub home: ScopeId,
    pub scope: ScopeId,
    pub is_scoped: bool,
    /// What it becomes in arithmetic, before the promotion to `int`.
    pub promoted: Scalar,
    /// Each with its bits.
    pub enumerators: Vec<(Symbol, u64)>,
    is_defined: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_enum(&mut self, syntax: &'a Enum<'a>) -> Result<TypeId> {
        let name = syntax.name.map(|path| path.last().name);
        if let (Some(path), None, None, false) = (syntax.name, syntax.enumerators, syntax.underlying, syntax.is_scoped)
        {
            return Ok(self.resolve_type_name(path)?.ty);
        }
        let fixed = match syntax.underlying {
            Some(written) => {
                let ty = self.resolve_type(written)?.ty;
                match *self.ty(ty) {
                    Type::Scalar(scalar) if !scalar.is_float() => Some(scalar),
                    _ => {
                        return Err(Fault::wrong(
                            written.span,
                            format!("an enum cannot be held in `{}`", self.spell(ty)),
                        ));
                    }
                }
            }
            None => syntax.is_scoped.then_some(Scalar::Int),
        };
        let id = if let Some(id) = name.and_then(|name| self.undefined_enum(name)) {
            id
        } else {
            let (home, promoted) = (self.home(), fixed.unwrap_or(Scalar::Int));
            let scope = self.scopes.open(ScopeKind::Enum, self.scope);
            let (is_scoped, is_defined) = (syntax.is_scoped, false);
            self.enums.push(EnumInfo {
                name: name.unwrap_or_default(),
                home,
                scope,
                is_scoped,
                promoted,
                enumerators: Vec::new(),
                is_defined,
            });
            let id = self.program.types.enums.push(promoted);
            if let Some(name) = name {
                let ty = self.program.types.intern(Type::Enum(id));
                self.enter(name, Entity::Type(ty.plain()), syntax.span)?;
            }
            id
        };
        if let Some(enumerators) = syntax.enumerators {
            self.enums[id].is_defined = true;
            self.define_enumerators(id, enumerators, fixed)?;
        }
        Ok(self.program.types.intern(Type::Enum(id)))
    }

    fn undefined_enum(&self, name: Symbol) -> Option<EnumId> {
        let Entity::Type(ty) = self.scopes.own(self.home(), name).last()?.entity else { return None };
        if let Type::Enum(id) = *self.ty(ty.ty) { Some(id).filter(|&id| !self.enums[id].is_defined) } else { None }
    }

    /// Until the list ends, an enumerator is a plain integer.
    fn define_enumerators(
        &mut self,
        id: EnumId,
        enumerators: &'a [Enumerator<'a>],
        fixed: Option<Scalar>,
    ) -> Result<()> {
        let (scope, mut numbers) = (self.enums[id].scope, Vec::<i128>::new());
        let narrowest = |numbers: &[i128], choices: &[Scalar]| {
            choices.iter().copied().find(|scalar| numbers.iter().all(|&number| scalar.holds(number)))
        };
        let by_rank = [Scalar::Int, Scalar::Uint, Scalar::Long, Scalar::Ulong];
        for enumerator in enumerators {
            let number = match enumerator.value {
                Some(value) => self.within(scope, |this| this.integer_constant(value))?,
                None => numbers.last().map_or(0, |last| last + 1),
            };
            let scalar =
                narrowest(&[number], fixed.as_ref().map_or(&by_rank, std::slice::from_ref)).ok_or_else(|| {
                    Fault::wrong(
                        enumerator.span,
                        format!("{number} does not fit `{}`", fixed.unwrap_or(Scalar::Ulong).name()),
                    )
                })?;
            let entity = Entity::Value(TypeId::of(scalar), Constant::Bits(scalar.wrap(number)));
            self.within(scope, |this| this.enter(enumerator.name, entity, enumerator.span))?;
            numbers.push(number);
        }
        let held =
            fixed.or_else(|| narrowest(&numbers, &[Scalar::Uint, Scalar::Int, Scalar::Ulong])).unwrap_or(Scalar::Long);
        self.enums[id].promoted = fixed.or_else(|| narrowest(&numbers, &by_rank)).unwrap_or(held);
        self.program.types.enums[id] = held;
        let ty = self.program.types.intern(Type::Enum(id));
        for (enumerator, number) in enumerators.iter().zip(numbers) {
            let entity = Entity::Value(ty, Constant::Bits(held.wrap(number)));
            self.enums[id].enumerators.push((enumerator.name, held.wrap(number)));
            self.scopes.replace(scope, enumerator.name, entity.clone());
            if !self.enums[id].is_scoped {
                self.enter(enumerator.name, entity, enumerator.span)?;
            }
        }
        Ok(())
    }
}
