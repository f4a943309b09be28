//! Fills the holes of one pattern from another. Deduction matches against known types, and partial ordering against
//! patterns, whose own holes then stand for nothing but themselves.

use std::rc::Rc;

use super::pattern::number_pattern;
use super::{Argument, Pattern, Shape, TemplateName};
use crate::check::Checker;
use crate::library::BuiltinTemplate;
use crate::program::{Constant, Qualifiers, Space, Type, TypeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strictness {
    Exact,
    /// For a call, whose conversions are checked afterwards: `const` may differ, and a class may be derived.
    Loose,
}

#[derive(Clone)]
pub(super) struct Bindings {
    pub holes: Vec<Option<Pattern>>,
    /// This many of the first holes have explicit arguments, and match anything.
    pub explicit: usize,
    /// A hole, and a second filling that it was offered.
    pub conflict: Option<(usize, Pattern)>,
    /// The holes that are packs, if that is known.
    pub packs: Option<Vec<usize>>,
    pub strictness: Strictness,
}

impl Bindings {
    pub(super) fn new(holes: usize, strictness: Strictness) -> Self {
        Self { holes: vec![None; holes], explicit: 0, conflict: None, packs: None, strictness }
    }

    pub(super) fn can_learn_from(&self, pattern: &Pattern) -> bool {
        pattern.contains(&|shape| matches!(*shape, Shape::Hole(index) if index >= self.explicit))
    }
}

impl Checker<'_> {
    pub(super) fn matches(&mut self, pattern: &Pattern, given: &Pattern, bindings: &mut Bindings) -> bool {
        let is_loose = bindings.strictness == Strictness::Loose;
        if matches!(pattern.shape, Shape::Opaque(_)) || is_loose && !bindings.can_learn_from(pattern) {
            return true;
        }
        let (wanted, has) = (pattern.qualifiers, given.qualifiers);
        if wanted.space.is_some_and(|space| has.space != Some(space)) || !is_loose && !has.includes(wanted) {
            return false;
        }
        let rest = Qualifiers {
            is_const: has.is_const && !wanted.is_const,
            is_volatile: has.is_volatile && !wanted.is_volatile,
            space: has.space.filter(|&space| wanted.space.is_none() && space != Space::Thread),
        };
        if let Shape::Hole(index) = pattern.shape {
            return self.fill(index, Pattern { qualifiers: rest, shape: given.shape.clone() }, bindings);
        }
        if !is_loose && rest != Qualifiers::default() && !matches!(pattern.shape, Shape::Array { .. }) {
            return false;
        }
        if pattern.is_known() {
            return self.is_same_filling(&pattern.unqualified(), &given.unqualified());
        }
        if let (Shape::Instance(..), &Shape::Type(ty), true) = (&pattern.shape, &given.shape, is_loose)
            && let Some(class) = self.class_of(ty)
        {
            return self.lineage(class).into_iter().any(|base| {
                let mut trial = bindings.clone();
                let fits = self.match_parts(&pattern.shape, &Shape::Type(self.classes[base].ty), rest, &mut trial);
                if fits {
                    *bindings = trial;
                }
                fits
            });
        }
        self.match_parts(&pattern.shape, &given.shape, rest, bindings)
    }

    fn match_parts(&mut self, pattern: &Shape, given: &Shape, rest: Qualifiers, bindings: &mut Bindings) -> bool {
        match (pattern, &self.opened(given)) {
            (Shape::Pointer(to), Shape::Pointer(given)) => self.matches(to, given, bindings),
            (Shape::Reference { to, is_rvalue }, Shape::Reference { to: given, is_rvalue: given_rvalue }) => {
                is_rvalue == given_rvalue && self.matches(to, given, bindings)
            }
            (Shape::Array { element, length }, Shape::Array { element: given, length: given_length }) => {
                self.matches(element, &Pattern { qualifiers: rest, ..given.unqualified() }, bindings)
                    && match (length, given_length) {
                        (Some(length), Some(given)) => self.matches(length, given, bindings),
                        _ => length.is_none() && given_length.is_none(),
                    }
            }
            (Shape::Function(parts), Shape::Function(given)) => self.match_signatures(parts, given, bindings),
            (Shape::Instance(template, arguments), Shape::Instance(given, given_arguments)) => {
                let is_same =
                    if template.is_known() { template == given } else { self.matches(template, given, bindings) };
                is_same && self.match_lists(arguments, given_arguments, bindings)
            }
            _ => false,
        }
    }

    /// Each list has parameters and then a result.
    pub(super) fn match_signatures(&mut self, parts: &[Pattern], given: &[Pattern], bindings: &mut Bindings) -> bool {
        let (Some((result, parameters)), Some((given_result, given))) = (parts.split_last(), given.split_last()) else {
            return false;
        };
        let has_pack = parameters.iter().any(|parameter| matches!(parameter.shape, Shape::Expansion(_)));
        (has_pack || parameters.len() == given.len())
            && self.matches(result, given_result, bindings)
            && self.match_lists(parameters, given, bindings)
    }

    /// More may be given than there are patterns, since those leave out default arguments.
    pub(super) fn match_lists(&mut self, patterns: &[Pattern], given: &[Pattern], bindings: &mut Bindings) -> bool {
        for (index, pattern) in patterns.iter().enumerate() {
            if let Shape::Expansion(each) = &pattern.shape {
                return self.match_expansion(
                    each,
                    &given[index..],
                    bindings,
                    &|this, item, bindings| match &item.shape {
                        Shape::Expansion(inner) => this.matches(each, inner, bindings),
                        _ => this.matches(each, item, bindings),
                    },
                );
            }
            match given.get(index) {
                Some(item) if !matches!(item.shape, Shape::Expansion(_)) && self.matches(pattern, item, bindings) => {}
                _ => return false,
            }
        }
        true
    }

    /// Each item gives the packs in `each` their next filling. Where packs are not marked, they are its last hole.
    pub(super) fn match_expansion<T>(
        &mut self,
        each: &Pattern,
        items: &[T],
        bindings: &mut Bindings,
        match_item: &dyn Fn(&mut Self, &T, &mut Bindings) -> bool,
    ) -> bool {
        let is_named = |index: &usize| each.contains(&|shape| *shape == Shape::Hole(*index));
        let packs: Vec<_> = match &bindings.packs {
            Some(packs) => packs.iter().copied().filter(|&index| index >= bindings.explicit).filter(is_named).collect(),
            None => (0..bindings.holes.len()).rfind(is_named).into_iter().collect(),
        };
        let earlier: Vec<_> = packs.iter().map(|&index| bindings.holes[index].take()).collect();
        let mut fillings = vec![Vec::new(); packs.len()];
        for item in items {
            if !match_item(self, item, bindings) {
                return false;
            }
            packs.iter().zip(&mut fillings).for_each(|(&index, filling)| filling.extend(bindings.holes[index].take()));
        }
        packs.into_iter().zip(earlier).zip(fillings).all(|((index, earlier), filling)| {
            bindings.holes[index] = earlier;
            self.fill(index, Shape::Pack(filling.into()).into(), bindings)
        })
    }

    fn fill(&self, index: usize, filling: Pattern, bindings: &mut Bindings) -> bool {
        match bindings.holes.get_mut(index) {
            Some(Some(known)) if self.is_same_filling(known, &filling) => true,
            Some(hole @ None) => {
                *hole = Some(filling);
                true
            }
            _ => {
                bindings.conflict = Some((index, filling));
                false
            }
        }
    }

    fn is_same_filling(&self, a: &Pattern, b: &Pattern) -> bool {
        let number = |pattern: &Pattern| match pattern.shape {
            Shape::Value(ty, Constant::Bits(bits)) => {
                self.program.types.lanes(ty).map(|(scalar, _)| scalar.integer(bits))
            }
            _ => None,
        };
        a == b || number(a).is_some_and(|a| Some(a) == number(b))
    }

    /// A known type as the pattern that would make it.
    pub(in crate::check) fn opened(&self, shape: &Shape) -> Shape {
        let Shape::Type(ty) = *shape else { return shape.clone() };
        let plain = |ty: TypeId| Pattern::from(ty.plain());
        let instance = |template, arguments| Shape::Instance(Rc::new(Shape::Template(template).into()), arguments);
        let builtin = |template, scalar, sizes: &[u8]| {
            let sizes = sizes.iter().map(|&size| number_pattern(size.into()));
            instance(TemplateName::Builtin(template), std::iter::once(plain(TypeId::of(scalar))).chain(sizes).collect())
        };
        match *self.ty(ty) {
            Type::Pointer(to) => Shape::Pointer(Rc::new(to.into())),
            Type::Reference { to, is_rvalue } => Shape::Reference { to: Rc::new(to.into()), is_rvalue },
            Type::Array { element, length } => Shape::Array {
                element: Rc::new(plain(element)),
                length: length.map(|length| Rc::new(number_pattern(length.into()))),
            },
            Type::Function { result, ref parameters } => {
                Shape::Function(parameters.iter().copied().chain([result]).map(plain).collect())
            }
            Type::Vector { scalar, length, is_packed: false } => builtin(BuiltinTemplate::Vector, scalar, &[length]),
            Type::Vector { scalar, length, is_packed: true } => {
                builtin(BuiltinTemplate::PackedVector, scalar, &[length])
            }
            Type::Matrix { scalar, columns, rows } => builtin(BuiltinTemplate::Matrix, scalar, &[columns, rows]),
            Type::Atomic(scalar) => builtin(BuiltinTemplate::Atomic, scalar, &[]),
            Type::Class(class) => self.classes[class].origin.as_ref().map_or(Shape::Type(ty), |origin| {
                instance(
                    TemplateName::Declared(origin.template),
                    Argument::flattened(&origin.arguments).map(Pattern::from).collect(),
                )
            }),
            _ => Shape::Type(ty),
        }
    }
}
