//! Which variables the entry point can reach.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Bodies, entry_point};
use crate::options::Options;
use crate::tree::{ExprId, ExprKind, Item, StmtId, StmtKind, Tree, Unit, VariableId};

#[derive(Clone, Copy)]
enum Node {
    Statement(StmtId),
    Expression(ExprId),
}

/// The first declarations of the variables that the entry point can reach. Code that a constant condition rules out
/// does not count, nor does the initializer of a global that is not used.
pub(super) fn used_variables(tree: &Tree, program: &Unit, options: &Options) -> FxHashSet<VariableId> {
    let mut bodies: Bodies = program.functions().map(|function| (tree[function].signature, function)).collect();
    let mut initializers: FxHashMap<_, _> =
        program.items.iter().rev().filter_map(|&item| initializer(tree, item)).collect();
    let body = |function| tree.functions[function].definition.as_ref()?.body.map(Node::Statement);
    let mut pending: Vec<_> = entry_point(tree, &bodies, options).and_then(body).into_iter().collect();
    let mut used = FxHashSet::default();
    while let Some(node) = pending.pop() {
        let kind = match node {
            Node::Statement(statement) => {
                add_parts(tree, tree[statement].kind, &mut pending);
                continue;
            }
            Node::Expression(expression) => tree[expression].kind,
        };
        match kind {
            ExprKind::Variable(variable) => {
                let variable = tree.linkage.first_declaration(variable);
                used.insert(variable);
                pending.extend(initializers.remove(&variable).map(Node::Expression));
            }
            ExprKind::Call(function, _) | ExprKind::Function(function) => {
                pending.extend(bodies.remove(&tree[function].signature).and_then(body));
            }
            ExprKind::Conditional(condition, then, otherwise) if let Some(holds) = known(tree, condition) => {
                pending.push(Node::Expression(if holds { then } else { otherwise }));
                continue;
            }
            _ => {}
        }
        pending.extend(tree.children(kind).map(Node::Expression));
    }
    used
}

/// As in glslang, only a declaration with a single initializer is found.
fn initializer(tree: &Tree, item: Item) -> Option<(VariableId, ExprId)> {
    let Item::Initializers(statement) = item else { return None };
    let &[only] = sequence(tree, statement) else { return None };
    let StmtKind::Expression(assignment) = tree[only].kind else { return None };
    let ExprKind::Assign(_, target, value) = tree[assignment].kind else { return None };
    let ExprKind::Variable(variable) = tree[target].kind else { return None };
    Some((tree.linkage.first_declaration(variable), value))
}

fn add_parts(tree: &Tree, statement: StmtKind, pending: &mut Vec<Node>) {
    let (expressions, statements) = match statement {
        StmtKind::Sequence(list) => return pending.extend(tree[list].iter().copied().map(Node::Statement)),
        StmtKind::Switch { selector, body, .. } if tree.constant(selector).is_some() => {
            return pending.extend(chosen_statements(tree, selector, sequence(tree, body)).map(Node::Statement));
        }
        StmtKind::Switch { selector, body, .. } => ([Some(selector), None], [Some(body), None]),
        StmtKind::Expression(expression) => ([Some(expression), None], [None; 2]),
        StmtKind::Return(value) => ([value, None], [None; 2]),
        StmtKind::If { condition, then, otherwise, .. } => match known(tree, condition) {
            Some(holds) => ([None; 2], [if holds { then } else { otherwise }, None]),
            None => ([Some(condition), None], [then, otherwise]),
        },
        StmtKind::Loop(repeat) => ([repeat.test, repeat.step], [repeat.body, None]),
        StmtKind::Label(_) | StmtKind::Break | StmtKind::Continue => return,
    };
    pending.extend(expressions.into_iter().flatten().map(Node::Expression));
    pending.extend(statements.into_iter().flatten().map(Node::Statement));
}

/// What a `switch` on a constant runs, up to its first `break`.
fn chosen_statements<'a>(tree: &'a Tree, selector: ExprId, body: &'a [StmtId]) -> impl Iterator<Item = StmtId> {
    let is_chosen = |&label: &StmtId| matches!(tree[label].kind, StmtKind::Label(Some(value)) if tree.constant(value) == tree.constant(selector));
    let is_default = |&label: &StmtId| matches!(tree[label].kind, StmtKind::Label(None));
    let start = body.iter().position(is_chosen).or_else(|| body.iter().position(is_default)).unwrap_or(body.len());
    let statements = body[start..].iter().flat_map(|&run| sequence(tree, run)).copied();
    statements.take_while(|&statement| !matches!(tree[statement].kind, StmtKind::Break))
}

fn sequence(tree: &Tree, statement: StmtId) -> &[StmtId] {
    if let StmtKind::Sequence(list) = tree[statement].kind { &tree[list] } else { &[] }
}

fn known(tree: &Tree, condition: ExprId) -> Option<bool> {
    Some(tree.constant(condition)?.first()?.as_bool())
}
