//! Which of the functions with one name a call means.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use lanescope_source::preprocess::Symbol;
use rustc_hash::{FxHashMap, FxHasher};

use super::conversions::rank;
use super::{Checked, Checker, Fault, Name, Site};
use crate::builtins::{self, Overload, Parameter, Row};
use crate::features;
use crate::tree::{FunctionId, Intrinsic, Scalar, Storage, Type, TypeId};

/// The most candidates that an error lists.
const MAX_CANDIDATES: usize = 6;
/// So many overloads are quicker to try than a signature is to spell.
const MAX_TRIED_IN_TURN: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Callee {
    User(FunctionId),
    BuiltIn(&'static Row),
}

/// The rows of the table that have been looked up, with their overloads if those are fixed.
#[derive(Default)]
pub(super) struct BuiltIns {
    families: FxHashMap<Symbol, Family>,
    /// By name and first argument, where in its family the last exact match was.
    matches: FxHashMap<(Symbol, Option<TypeId>), usize>,
}

type Family = (&'static Row, Rc<[Overload]>);

impl Checker<'_> {
    /// An exact match wins. Otherwise the user's functions hide the built-in ones of their name.
    pub(super) fn resolve(&mut self, name: Name, arguments: &[TypeId], site: Site) -> Checked<(Callee, Overload)> {
        if let Some(function) = self.own_function(name.symbol, arguments) {
            return Ok((Callee::User(function), self.overload_of(function)));
        }
        let built_in = self.built_in_overloads(name.symbol, arguments);
        if let Some((row, overloads)) = &built_in {
            let last = self.built_ins.matches.entry((name.symbol, arguments.first().copied())).or_default();
            let is_exact = |&index: &usize| overloads.get(index).is_some_and(|one| one.takes_exactly(arguments));
            if let Some(exact) = Some(*last).filter(is_exact).or_else(|| (0..overloads.len()).find(is_exact)) {
                *last = exact;
                return Ok((Callee::BuiltIn(row), overloads[exact].clone()));
            }
        }
        let own = self.overloads.get(&name.symbol).map_or(&[][..], |own| own);
        match built_in {
            _ if !own.is_empty() => {
                let fits = |&function: &FunctionId| self.is_viable(&self.overload_of(function), arguments);
                let kin = self.kin.get(&self.kinship(name.symbol, arguments.iter().copied()));
                // If none fits, the error lists the nearest of all.
                let own = kin.filter(|kin| kin.iter().any(fits)).map_or(own, |kin| kin);
                let overloads: Vec<Overload> = own.iter().map(|&function| self.overload_of(function)).collect();
                let best = self.best(&overloads, name, arguments, site)?;
                Ok((Callee::User(own[best]), overloads[best].clone()))
            }
            Some((row, overloads)) => {
                Ok((Callee::BuiltIn(row), overloads[self.best(&overloads, name, arguments, site)?].clone()))
            }
            None => Err(self.unknown_function(name, site)),
        }
    }

    pub(super) fn add_overload(&mut self, name: Symbol, function: FunctionId) {
        let overloads = self.overloads.entry(name).or_default();
        overloads.push(function);
        let unlisted = match overloads[..] {
            [_] => return,
            [first, _] => [Some(first), Some(function)],
            _ => [Some(function), None],
        };
        for function in unlisted.into_iter().flatten() {
            let types = self.tree[function].parameters.iter().map(|&parameter| self.tree[parameter].ty);
            self.kin.entry(self.kinship(name, types)).or_default().push(function);
        }
    }

    /// A name, and the parts of types that no conversion changes. A call can only mean a function with the same.
    fn kinship(&self, name: Symbol, types: impl Iterator<Item = TypeId>) -> (Symbol, u64) {
        let mut hasher = FxHasher::default();
        for ty in types {
            self.sizes(ty).for_each(|size| size.map(|size| size.value).hash(&mut hasher));
            match self.tree[self.tree.innermost(ty)] {
                Type::Struct(id) | Type::Reference(id) => self.tree[id].name.hash(&mut hasher),
                _ => hasher.write_u8(1),
            }
        }
        (name, hasher.finish())
    }

    fn own_function(&self, name: Symbol, arguments: &[TypeId]) -> Option<FunctionId> {
        let takes_them = |&function: &FunctionId| {
            let parameters = &self.tree[function].parameters;
            parameters.len() == arguments.len()
                && parameters.iter().zip(arguments).all(|(&parameter, &ty)| self.tree[parameter].ty == ty)
        };
        let first = self.overloads.get(&name)?.iter().copied().take(MAX_TRIED_IN_TURN).find(takes_them);
        first.or_else(|| {
            self.signatures.get(&self.tree.names.made(&self.signature(name, arguments.iter().copied()))?).copied()
        })
    }

    pub(super) fn built_in_overloads(&mut self, name: Symbol, arguments: &[TypeId]) -> Option<Family> {
        let (tree, language) = (&mut *self.tree, self.unit.language);
        let (row, fixed) = match self.built_ins.families.entry(name) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(free) => {
                let row = builtins::function(tree.names.text(name))?;
                free.insert((row, row.overloads(tree, language, &[]).into())).clone()
            }
        };
        if row.follows_arguments() {
            return Some((row, row.overloads(tree, language, arguments).into()));
        }
        let long =
            arguments.iter().find_map(|&ty| if let Type::LongVector(long) = tree[ty] { Some(long) } else { None });
        Some(match long.filter(|_| row.function.intrinsic != Intrinsic::Regroup) {
            Some(long) => (row, builtins::long_overloads(tree, row.function.intrinsic, &fixed, long, arguments).into()),
            None => (row, fixed),
        })
    }

    pub(super) fn overload_of(&self, function: FunctionId) -> Overload {
        let function = &self.tree[function];
        let parameters = function.parameters.iter().map(|&parameter| {
            let (ty, qualifier) = (self.tree[parameter].ty, self.tree[parameter].qualifier);
            Parameter { ty, direction: qualifier.storage, precision: qualifier.precision, flags: qualifier.flags }
        });
        Overload {
            result: function.result,
            result_precision: function.result_qualifier.precision,
            parameters: parameters.collect(),
        }
    }

    /// The overload that takes no argument worse than any other does, and some argument better.
    #[inline(never)]
    fn best(&self, overloads: &[Overload], name: Name, arguments: &[TypeId], site: Site) -> Checked<usize> {
        let viable: Vec<usize> =
            (0..overloads.len()).filter(|&index| self.is_viable(&overloads[index], arguments)).collect();
        let gains = |candidate: usize, over: usize| {
            let pairs = overloads[candidate].parameters.iter().zip(&overloads[over].parameters);
            pairs.zip(arguments).any(|((first, second), &argument)| self.is_better(argument, first.ty, second.ty))
        };
        let beats = |candidate, other| gains(candidate, other) && !gains(other, candidate);
        match viable.iter().copied().reduce(|best, candidate| if beats(candidate, best) { candidate } else { best }) {
            Some(best) if viable.iter().all(|&other| other == best || beats(best, other)) => Ok(best),
            Some(_) => {
                let unbeaten = viable.iter().filter(|&&index| !viable.iter().any(|&other| beats(other, index)));
                let candidates = unbeaten.map(|&index| &overloads[index]).collect();
                Err(self.failed_call("fits several overloads equally well", candidates, name, arguments, site))
            }
            None => Err(self.failed_call("fits no overload", overloads.iter().collect(), name, arguments, site)),
        }
    }

    fn is_viable(&self, overload: &Overload, arguments: &[TypeId]) -> bool {
        let converts = |from, to| {
            self.tree.same_type(from, to)
                || self.scalars_of_one_shape(from, to).is_some_and(|(from, to)| self.converts_implicitly(from, to))
        };
        overload.parameters.len() == arguments.len()
            && overload.parameters.iter().zip(arguments).all(|(parameter, &ty)| {
                (!parameter.is_input() || converts(ty, parameter.ty))
                    && (!parameter.is_output() || converts(parameter.ty, ty))
            })
    }

    fn scalars_of_one_shape(&self, first: TypeId, second: TypeId) -> Option<(Scalar, Scalar)> {
        let shape = |ty| match self.tree[ty] {
            Type::Matrix { columns, rows, .. } => Some((columns, rows.into())),
            Type::Scalar(_) => Some((0, 1)),
            other => Some((1, other.fixed_length()?)),
        };
        (shape(first)? == shape(second)?).then_some((self.tree[first].scalar()?, self.tree[second].scalar()?))
    }

    fn is_better(&self, argument: TypeId, candidate: TypeId, other: TypeId) -> bool {
        let (is_exact, other_is_exact) =
            (self.tree.same_type(argument, candidate), self.tree.same_type(argument, other));
        let scalars = [argument, candidate, other].map(|ty| self.tree[ty].scalar());
        match scalars {
            _ if is_exact || other_is_exact => !other_is_exact,
            [Some(from), Some(to), Some(other)] if self.has(&features::EXPLICIT_CONVERSIONS) => {
                rank(from, to).is_some_and(|own| rank(from, other).is_none_or(|other| own < other))
            }
            [Some(Scalar::Float), Some(Scalar::Double), other] => other != Some(Scalar::Double),
            [_, to, other] => (to, other) == (Some(Scalar::Float), Some(Scalar::Double)),
        }
    }

    #[cold]
    fn failed_call(
        &self,
        complaint: &str,
        mut candidates: Vec<&Overload>,
        name: Name,
        arguments: &[TypeId],
        site: Site,
    ) -> Fault {
        if self.scopes.is_excused(name.symbol) && self.overloads.contains_key(&name.symbol) {
            return Fault::ALREADY_REPORTED;
        }
        let name = self.text(name.symbol);
        let is_usable = |ty| {
            self.tree.scalar_of(ty).is_none_or(|scalar| {
                self.computes_with(scalar) && (scalar.is_float() || scalar.bits() < 64 || self.has(&features::INT64))
            })
        };
        candidates.retain(|overload| overload.parameters.iter().all(|parameter| is_usable(parameter.ty)));
        candidates.sort_by_key(|overload| self.distance(overload, arguments));
        let listed = candidates.iter().take(MAX_CANDIDATES).map(|overload| {
            let parameters = overload.parameters.iter().map(|parameter| match parameter.direction {
                Storage::Out => format!("out {}", self.tree.spell(parameter.ty)),
                Storage::InOut => format!("inout {}", self.tree.spell(parameter.ty)),
                _ => self.tree.spell(parameter.ty),
            });
            format!(
                "there is `{} {name}({})`",
                self.tree.spell(overload.result),
                parameters.collect::<Vec<_>>().join(", ")
            )
        });
        let rest = candidates.len().checked_sub(MAX_CANDIDATES + 1).map(|rest| format!("and {} more", rest + 1));
        let given: Vec<String> = arguments.iter().map(|&ty| self.tree.spell(ty)).collect();
        self.error(site, format!("`{name}({})` {complaint}", given.join(", "))).notes(listed.chain(rest))
    }

    /// How far an overload is from a call, for the order of a list.
    fn distance(&self, overload: &Overload, arguments: &[TypeId]) -> usize {
        let one = |(parameter, &ty): (&Parameter, &TypeId)| {
            let same_scalar = self.tree.scalar_of(parameter.ty) == self.tree.scalar_of(ty);
            let same_size = self.tree.component_count(parameter.ty) == self.tree.component_count(ty);
            2 * usize::from(!same_scalar) + usize::from(!same_size)
        };
        4 * overload.parameters.len().abs_diff(arguments.len())
            + overload.parameters.iter().zip(arguments).map(one).sum::<usize>()
    }
}
