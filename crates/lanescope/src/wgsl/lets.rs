//! Gives each `let` a variable of its name and stores its value there, since a module has no other place for the name.

use std::collections::HashMap;

use naga::proc::TypeResolution;
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{Block, Expression, Function, Handle, LocalVariable, Module, Span, Statement, Type, TypeInner, UniqueArena};

use super::source::Source;
use super::walk::inner_blocks;

/// The most tokens between `let` and its `=`.
const MOST_TOKENS_IN_HEAD: usize = 64;

type Stores = HashMap<Handle<Expression>, (Statement, Span)>;

pub(super) fn keep_in_variables(source: &Source, module: &mut Module, info: &ModuleInfo) {
    for (handle, function) in module.functions.iter_mut() {
        keep(source, function, &info[handle], &mut module.types);
    }
    for (index, entry) in module.entry_points.iter_mut().enumerate() {
        keep(source, &mut entry.function, info.get_entry_point(index), &mut module.types);
    }
}

fn keep(source: &Source, function: &mut Function, info: &FunctionInfo, types: &mut UniqueArena<Type>) {
    let mut stores = Stores::new();
    for &value in function.named_expressions.keys() {
        let Some(name) = declared_name(source, function.expressions.get_span(value)) else { continue };
        let span = naga::Span::new(source.tokens[name].start as u32, source.tokens[name].end as u32);
        let inner = info[value].ty.inner_with(types);
        let is_data = matches!(inner, TypeInner::Array { .. } | TypeInner::Struct { .. }) || inner.scalar().is_some();
        let ty = match &info[value].ty {
            _ if !is_data => continue,
            &TypeResolution::Handle(ty) => ty,
            TypeResolution::Value(inner) => types.insert(Type { name: None, inner: inner.clone() }, span),
        };
        let variable = LocalVariable { name: Some(source.token(name).to_owned()), ty, init: None };
        let variable = function.local_variables.append(variable, span);
        let pointer = function.expressions.append(Expression::LocalVariable(variable), span);
        stores.insert(value, (Statement::Store { pointer, value }, span));
    }
    insert_stores(&mut function.body, &mut stores);
}

/// The index of the name's token, if the expression starts the value of a `let`. naga's own name for it may be that of
/// a later `let` that only repeats it.
fn declared_name(source: &Source, span: Span) -> Option<usize> {
    let first = source.token_from(source.own(span)?.start);
    let equals =
        (0..first).rev().find(|&index| source.token(index) != "(").filter(|&index| source.token(index) == "=")?;
    let mut head = (0..equals).rev().take(MOST_TOKENS_IN_HEAD);
    let start = head.find(|&index| matches!(source.token(index), "let" | ";" | "{" | "}"))?;
    (source.token(start) == "let").then_some(start + 1)
}

fn insert_stores(block: &mut Block, stores: &mut Stores) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        for inner in inner_blocks(&mut statement) {
            insert_stores(inner, stores);
        }
        let results: Vec<_> = match statement {
            Statement::Emit(ref range) => range.clone().collect(),
            Statement::Call { result, .. } | Statement::Atomic { result, .. } => Vec::from_iter(result),
            Statement::WorkGroupUniformLoad { result, .. }
            | Statement::SubgroupBallot { result, .. }
            | Statement::SubgroupGather { result, .. }
            | Statement::SubgroupCollectiveOperation { result, .. } => vec![result],
            _ => Vec::new(),
        };
        block.push(statement, span);
        for (store, span) in results.iter().filter_map(|result| stores.remove(result)) {
            block.push(store, span);
        }
    }
}
