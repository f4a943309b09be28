//! The rules that tie several types of an operation together.

use lanescope_source::counted;

use super::fault;
use crate::dialect::Rule;
use crate::error::Result;
use crate::tree::{Operation, Tree, Type, TypeId, Value};

/// The counts and the classes of the operands and the result have been checked.
pub(super) fn check(tree: &Tree, operation: &Operation) -> Result<()> {
    let operand = |index: usize| tree.type_of(operation.operands[index]);
    let result = || tree.type_of(operation.results[0]);
    let require = |holds: bool, cause: &str| if holds { Ok(()) } else { Err(fault(operation, cause)) };
    match operation.definition.form().rule {
        Rule::Nothing => Ok(()),
        Rule::Gives(class) if class.has(tree, result()) => Ok(()),
        Rule::Gives(class) => {
            Err(fault(operation, format_args!("works on {}, not on {}", class.description(), tree.describe(result()))))
        }
        Rule::Copy => require(tree.pointee(operand(0)) == tree.pointee(operand(1)), "needs pointers to the same type"),
        Rule::Chain(first) => chain(tree, operation, first),
        Rule::Construct => construct(tree, operation, result()),
        Rule::Shuffle => shuffle(tree, operation, [operand(0), operand(1), result()]),
        Rule::Bitcast => {
            require(operand(0) != result(), "must change the type")?;
            let bits = |ty| {
                Some(
                    u64::from(tree.width(tree.scalar(ty)).filter(|&width| width > 1)?) * u64::from(tree.components(ty)),
                )
            };
            let is_pointer = |ty| tree.pointee(tree.scalar(ty)).is_some();
            require(
                [operand(0), result()].iter().all(|&ty| bits(ty).is_some() || is_pointer(ty)),
                "works on numbers and pointers",
            )?;
            require(
                bits(operand(0)).zip(bits(result())).is_none_or(|(from, to)| from == to),
                "must keep the number of bits",
            )
        }
        Rule::Resize => {
            let (from, to) = (tree.scalar(operand(0)), tree.scalar(result()));
            let is_float = matches!(tree.types[from], Type::Float(_));
            require(if is_float { from != to } else { tree.width(from) != tree.width(to) }, "must change the width")
        }
        Rule::Select => {
            let conditions = tree.components(operand(0));
            require(
                conditions == 1 || conditions == tree.components(result()),
                "needs one condition, or one for each component",
            )
        }
        Rule::Product => require(
            is_product(tree, [operand(0), operand(1), result()]),
            "has dimensions or elements that do not agree",
        ),
        Rule::PointerCall => {
            let refusal =
                || fault(operation, format_args!("needs a function pointer, not {}", tree.describe(operand(0))));
            let function = tree.pointee(operand(0)).filter(|&ty| tree.signature(ty).is_some()).ok_or_else(refusal)?;
            check_call(tree, operation, function, &operation.operands[1..])
        }
    }
}

pub(crate) fn check_call(tree: &Tree, operation: &Operation, function: TypeId, arguments: &[Value]) -> Result<()> {
    let (parameters, result) = tree.signature(function).ok_or_else(|| fault(operation, "needs a function"))?;
    match_types(tree, operation, arguments, parameters.iter().copied(), "argument")?;
    let own = operation.results.first().map(|&own| tree.type_of(own));
    if own.map_or(tree.types[result] == Type::Void, |own| own == result) {
        return Ok(());
    }
    let own = own.map_or_else(|| "nothing".to_owned(), |own| tree.describe(own));
    Err(fault(operation, format_args!("calls a {}, but expects {own}", tree.describe(function))))
}

pub(super) fn match_types(
    tree: &Tree,
    operation: &Operation,
    values: &[Value],
    wanted: impl ExactSizeIterator<Item = TypeId>,
    noun: &str,
) -> Result<()> {
    if values.len() != wanted.len() {
        return Err(fault(operation, format_args!("needs {}, not {}", counted(wanted.len(), noun), values.len())));
    }
    match values
        .iter()
        .map(|&value| tree.type_of(value))
        .zip(wanted)
        .enumerate()
        .find(|(_, (own, wanted))| own != wanted)
    {
        Some((index, (own, wanted))) => {
            let (own, wanted) = (tree.describe(own), tree.describe(wanted));
            Err(fault(operation, format_args!("needs {wanted} for {noun} {}, not {own}", index + 1)))
        }
        None => Ok(()),
    }
}

/// Without an index, any part will do, and so the composite cannot be a struct.
pub(super) fn step_into(tree: &Tree, operation: &Operation, ty: TypeId, index: Option<u32>) -> Result<TypeId> {
    let refusal = |cause: &str| fault(operation, format_args!("{cause} {}", tree.describe(ty)));
    match index {
        None if tree.structure(ty).is_some() => Err(refusal("needs a `spirv.Constant` for an index into")),
        Some(index) if tree.part_count(ty).is_some_and(|count| index >= count) => {
            Err(refusal(&format!("has the index {index}, which lies outside")))
        }
        _ => tree.part(ty, index.unwrap_or(0)).ok_or_else(|| refusal("cannot index into")),
    }
}

fn chain(tree: &Tree, operation: &Operation, first: usize) -> Result<()> {
    let (base, result) = (tree.type_of(operation.operands[0]), tree.type_of(operation.results[0]));
    // An index past an array's end is a finding of the run, and no fault of the text.
    let step = |ty, &index: &Value| {
        let member = tree.structure(ty).and_then(|_| tree.word(tree.constant(index)?));
        step_into(tree, operation, ty, member)
    };
    let part = operation.operands[first..].iter().try_fold(tree.pointee(base).expect("the base is a pointer"), step)?;
    if tree.pointee(result) != Some(part) {
        let (part, result) = (tree.describe(part), tree.describe(result));
        return Err(fault(operation, format_args!("gives a pointer to {part}, not a {result}")));
    }
    if tree.storage_class(base) == tree.storage_class(result) {
        Ok(())
    } else {
        Err(fault(operation, "must keep the storage class"))
    }
}

fn construct(tree: &Tree, operation: &Operation, result: TypeId) -> Result<()> {
    let parts = &operation.operands;
    if let Type::Vector { element, count } = tree.types[result] {
        let types = || parts.iter().map(|&part| tree.type_of(part));
        let given: u64 = types().map(|ty| u64::from(tree.components(ty))).sum();
        if given == u64::from(count) && types().all(|ty| tree.scalar(ty) == element) {
            return Ok(());
        }
        let (count, element) = (counted(count as usize, "component"), tree.describe(element));
        return Err(fault(operation, format_args!("needs {count} of the type {element}")));
    }
    let count = if matches!(tree.types[result], Type::Cooperative { .. }) { Some(1) } else { tree.part_count(result) };
    let count = count.ok_or_else(|| fault(operation, format_args!("cannot make a {}", tree.describe(result))))?;
    match_types(
        tree,
        operation,
        parts,
        (0..count).map(|index| tree.part(result, index).expect("it has the part")),
        "part",
    )
}

fn shuffle(tree: &Tree, operation: &Operation, [first, second, result]: [TypeId; 3]) -> Result<()> {
    const UNDEFINED: u32 = u32::MAX;
    let picks = tree.items(operation.property("components"));
    let available = u64::from(tree.components(first)) + u64::from(tree.components(second));
    if [first, second].iter().any(|&ty| tree.scalar(ty) != tree.scalar(result)) {
        return Err(fault(operation, "needs vectors of one element type"));
    }
    if picks.len() != tree.components(result) as usize {
        return Err(fault(
            operation,
            format_args!("picks {} for a {}", counted(picks.len(), "component"), tree.describe(result)),
        ));
    }
    match picks
        .iter()
        .filter_map(|&pick| tree.word(pick))
        .find(|&pick| pick != UNDEFINED && u64::from(pick) >= available)
    {
        Some(pick) => Err(fault(operation, format_args!("picks the component {pick}, but has only {available}"))),
        None => Ok(()),
    }
}

/// A vector on the left is a row, and one on the right a column.
fn is_product(tree: &Tree, [left, right, result]: [TypeId; 3]) -> bool {
    let is_row = matches!(tree.types[left], Type::Vector { .. });
    let shape = |ty, is_row| match tree.types[ty] {
        Type::Matrix { column, count } => (tree.components(column), count, tree.scalar(column)),
        _ if is_row => (1, tree.components(ty), tree.scalar(ty)),
        _ => (tree.components(ty), 1, tree.scalar(ty)),
    };
    let ((rows, inner, element), right) = (shape(left, is_row), shape(right, false));
    (right.0, right.2) == (inner, element) && shape(result, is_row) == (rows, right.1, element)
}
