//! Holds one operation against its row of the table.

use std::fmt::Display;

use lanescope_source::counted;
use lanescope_spirv::spec::Op;

use super::{fault, rules};
use crate::dialect::{self, Class, Fit, Kind, Style, Vocabulary};
use crate::error::Result;
use crate::tree::{Attribute, AttributeId, Key, Operation, Sign, Tree, Type, TypeId};

pub(crate) fn check_signature(tree: &Tree, operation: &Operation) -> Result<()> {
    let form = operation.definition.form();
    let (fewest, most) = form.rest.counts();
    let operand_counts = (form.operands.len() + fewest, form.operands.len().saturating_add(most));
    check_count(operation, operation.operands.len(), operand_counts, "operand")?;
    check_count(operation, operation.results.len(), form.result.counts(), "result")?;
    check_count(operation, operation.successors.len(), successor_counts(operation), "successor")?;
    check_properties(tree, operation)?;
    let has_region = matches!(
        operation.definition.kind,
        Kind::Module | Kind::Function | Kind::Selection | Kind::Loop | Kind::SpecOperation
    );
    if !has_region && !operation.region.is_empty() {
        return Err(fault(operation, "has no region"));
    }
    // An operand may be measured against the result, so a result that stands alone comes first.
    let check_results = || {
        let mut results = operation.results.iter().zip(form.result.fit());
        results.try_for_each(|(&result, fit)| check_fit(tree, operation, fit, tree.type_of(result), "its result"))
    };
    let stands_alone = matches!(form.result.fit(), Some(Fit::Is(_)));
    if stands_alone {
        check_results()?;
    }
    for (index, &operand) in operation.operands.iter().enumerate() {
        let fit = form.fit(index).expect("the operands have been counted");
        check_fit(tree, operation, fit, tree.type_of(operand), format_args!("operand {}", index + 1))?;
    }
    if !stands_alone {
        check_results()?;
    }
    rules::check(tree, operation)
}

/// The one type that fits, if there is just one and the operands that lead to it have known types.
pub(crate) fn implied_type(
    tree: &Tree,
    operation: &Operation,
    fit: Fit,
    operand_type: impl Fn(usize) -> Option<TypeId>,
) -> Result<Option<TypeId>> {
    let result = || operation.results.first().map(|&result| tree.type_of(result));
    let inside = |ty: Option<TypeId>, class: Class, inner: &dyn Fn(TypeId) -> Option<TypeId>| {
        let refusal = |ty| fault(operation, format_args!("needs {}, not {}", class.description(), tree.describe(ty)));
        ty.map(|ty| inner(ty).ok_or_else(|| refusal(ty))).transpose()
    };
    match fit {
        Fit::Any | Fit::Is(_) | Fit::Like(..) => Ok(None),
        Fit::Same(index) => Ok(operand_type(index)),
        Fit::Outcome => Ok(result()),
        Fit::Valued => Ok(operation.property("value").and_then(|value| tree.stated_type(value))),
        Fit::Pointee(index) => inside(operand_type(index), Class::Pointer, &|ty| tree.pointee(ty)),
        Fit::Half => inside(result(), Class::Struct, &|ty| tree.part(ty, 1).and(tree.part(ty, 0))),
        Fit::Element(index) => Ok(operand_type(index).map(|ty| tree.scalar(tree.part(ty, 0).unwrap_or(ty)))),
        Fit::ImageOf(index) => inside(operand_type(index), Class::SampledImage, &|ty| match tree.types[ty] {
            Type::SampledImage(image) => Some(image),
            _ => None,
        }),
        Fit::Part(index) => {
            let indices = tree.items(operation.property("indices"));
            let step = |ty, &index: &AttributeId| rules::step_into(tree, operation, ty, tree.word(index));
            match operand_type(index) {
                _ if indices.is_empty() => Err(fault(operation, "needs at least one index")),
                whole => whole.map(|whole| indices.iter().try_fold(whole, step)).transpose(),
            }
        }
    }
}

#[inline]
fn check_fit(tree: &Tree, operation: &Operation, fit: Fit, ty: TypeId, whose: impl Display) -> Result<()> {
    let operand_type = |index: usize| Some(tree.type_of(operation.operands[index]));
    let wanted = match fit {
        Fit::Is(class) | Fit::Like(class, _) if !class.has(tree, ty) => class.description().to_owned(),
        Fit::Like(_, index) => match operand_type(index).map(|other| tree.components(other)) {
            Some(count) if count != tree.components(ty) => counted(count as usize, "component"),
            _ => return Ok(()),
        },
        _ => match implied_type(tree, operation, fit, operand_type)? {
            Some(wanted) if wanted != ty => tree.describe(wanted),
            _ => return Ok(()),
        },
    };
    Err(fault(operation, format_args!("needs {wanted} for {whose}, not {}", tree.describe(ty))))
}

#[inline]
fn check_count(operation: &Operation, count: usize, (fewest, most): (usize, usize), noun: &str) -> Result<()> {
    let wanted = match (fewest, most) {
        _ if (fewest..=most).contains(&count) => return Ok(()),
        _ if fewest == most => counted(most, noun),
        _ if count < fewest => format!("at least {}", counted(fewest, noun)),
        _ => format!("at most {}", counted(most, noun)),
    };
    Err(fault(operation, format_args!("must have {wanted}, not {count}")))
}

fn successor_counts(operation: &Operation) -> (usize, usize) {
    match operation.definition.kind {
        Kind::Branch => (1, 1),
        Kind::BranchConditional => (2, 2),
        Kind::Switch => (1, usize::MAX),
        _ if operation.definition.is(Op::SelectionMerge) => (1, 1),
        _ if operation.definition.is(Op::LoopMerge) => (2, 2),
        _ => (0, 0),
    }
}

fn check_properties(tree: &Tree, operation: &Operation) -> Result<()> {
    for &(key, value) in &operation.attributes {
        let Key::Property(name) = key else { continue };
        let attribute = &tree.attributes[value];
        let is_word = |&item: &AttributeId| tree.integer(item).and(tree.word(item)).is_some();
        let enumerant = |wanted: Vocabulary| matches!(*attribute, Attribute::Enum(own, _) if own == wanted);
        let (fits, wanted) = match dialect::style(name) {
            Style::Enum(vocabulary, _) => (enumerant(vocabulary), vocabulary.mnemonic()),
            Style::Access { .. } => (enumerant(Vocabulary::MemoryAccess), Vocabulary::MemoryAccess.mnemonic()),
            Style::Word => (is_word(&value), "32-bit integer"),
            Style::Words | Style::Indices => {
                (matches!(attribute, Attribute::List(items) if items.iter().all(is_word)), "list of 32-bit integers")
            }
            Style::Attributes => (matches!(attribute, Attribute::List(_)), "list"),
            Style::Definition => (matches!(attribute, Attribute::String(_)), "string"),
            Style::Symbol => (matches!(attribute, Attribute::Symbol(_)), "symbol"),
            Style::Type => (matches!(attribute, Attribute::Type(_)), "type"),
            Style::Any => continue,
        };
        if !fits {
            return Err(fault(operation, format_args!("needs a {wanted} for `{name}`")));
        }
    }
    Ok(())
}

impl Class {
    #[inline]
    pub(super) fn has(self, tree: &Tree, ty: TypeId) -> bool {
        let (own, scalar) = (&tree.types[ty], || &tree.types[tree.scalar(ty)]);
        match self {
            Self::Integers => matches!(scalar(), Type::Integer { .. }),
            Self::Signless => matches!(scalar(), Type::Integer { sign: Sign::Signless, .. }),
            Self::Floats => matches!(scalar(), Type::Float(_)),
            Self::NarrowFloats => matches!(scalar(), Type::Float(float) if float.width <= 32),
            Self::Booleans => matches!(scalar(), Type::Bool),
            Self::Integer => matches!(own, Type::Integer { .. }),
            Self::Float => matches!(own, Type::Float(_)),
            Self::Boolean => matches!(own, Type::Bool),
            Self::Number => matches!(own, Type::Integer { .. } | Type::Float(_)),
            Self::Vector => matches!(own, Type::Vector { .. }),
            Self::Matrix => matches!(own, Type::Matrix { .. }),
            Self::Pointer => matches!(own, Type::Pointer { .. }),
            Self::Struct => matches!(own, Type::Struct(_) | Type::Named(_)),
            Self::Composite => tree.part(ty, 0).is_some() || Self::Struct.has(tree, ty),
            Self::Image => matches!(own, Type::Image { .. }),
            Self::SampledImage => matches!(own, Type::SampledImage(_)),
            Self::Cooperative => matches!(own, Type::Cooperative { .. }),
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Integers => "integers",
            Self::Signless => "signless integers",
            Self::Floats => "floats",
            Self::NarrowFloats => "floats of at most 32 bits",
            Self::Booleans => "booleans",
            Self::Integer => "an integer",
            Self::Float => "a float",
            Self::Boolean => "a boolean",
            Self::Number => "a number",
            Self::Vector => "a vector",
            Self::Matrix => "a matrix",
            Self::Pointer => "a pointer",
            Self::Struct => "a struct",
            Self::Composite => "a composite",
            Self::Image => "an image",
            Self::SampledImage => "a sampled image",
            Self::Cooperative => "a cooperative matrix",
        }
    }
}
