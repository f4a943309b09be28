//! Walks over the statements and variables of naga's IR.

use naga::{Block, Handle, Module, Span, Statement, Type};

/// The first statement that passes the test, in the order of the source.
pub(super) fn find(block: &Block, test: &dyn Fn(&Statement) -> bool) -> Option<Span> {
    block.span_iter().find_map(|(statement, &span)| {
        let inner: Vec<&Block> = match statement {
            _ if test(statement) => return Some(span),
            Statement::Block(block) => vec![block],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            _ => Vec::new(),
        };
        inner.into_iter().find_map(|block| find(block, test))
    })
}

pub(super) fn inner_blocks(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}

/// The type and the declaration of each variable, the global ones first.
pub(super) fn variables(module: &Module) -> impl Iterator<Item = (Handle<Type>, Span)> {
    let globals = &module.global_variables;
    let functions = module.functions.iter().map(|(_, function)| function);
    let locals = functions.chain(module.entry_points.iter().map(|entry| &entry.function)).flat_map(|function| {
        function.local_variables.iter().map(|(handle, local)| (local.ty, function.local_variables.get_span(handle)))
    });
    globals.iter().map(|(handle, global)| (global.ty, globals.get_span(handle))).chain(locals)
}
