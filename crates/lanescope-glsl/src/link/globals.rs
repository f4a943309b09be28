//! Finds the globals of different units that are one object.

use std::collections::hash_map::Entry;

use lanescope_source::Severity;
use lanescope_source::preprocess::{Location, Symbol};
use rustc_hash::FxHashMap;

use super::{Report, conflicts, sizes};
use crate::tree::{
    BuiltInVariable, ConstantValue, ExprId, ExprKind, Storage, Struct, Tree, Type, Unit, Variable, VariableId,
};

/// The globals of the units so far.
#[derive(Default)]
pub(super) struct Names {
    /// By the block's name, whatever the instance is called.
    blocks: FxHashMap<Symbol, VariableId>,
    instances: FxHashMap<Symbol, VariableId>,
    others: FxHashMap<Symbol, VariableId>,
    /// The members of the blocks without an instance name.
    bare_members: FxHashMap<Symbol, Location>,
}

impl Names {
    pub(super) fn of(tree: &Tree, unit: &Unit) -> Self {
        let mut names = Self::default();
        unit.globals.iter().for_each(|&global| names.add(tree, global));
        names
    }

    pub(super) fn join(&mut self, tree: &mut Tree, program: &mut Unit, unit: &Unit, report: &mut Report) {
        let known = program.globals.len();
        for &later in &unit.globals {
            match self.find(tree, &tree[later]) {
                Some(first) if tree[later].qualifier.built_in == Some(BuiltInVariable::WorkGroupSize) => {
                    conflicts::check_work_group_size(tree, [first, later], [program, unit], report);
                }
                Some(first) => join_pair(tree, first, later, report),
                None => {
                    self.check_bare_members(tree, &tree[later], report);
                    program.globals.push(later);
                }
            }
        }
        program.globals[known..].iter().for_each(|&global| self.add(tree, global));
    }

    fn add(&mut self, tree: &Tree, id: VariableId) {
        let variable = &tree[id];
        let Some(block) = block_of(tree, variable) else {
            self.others.entry(variable.name).or_insert(id);
            return;
        };
        self.blocks.entry(block.name).or_insert(id);
        if variable.is_anonymous_block {
            self.bare_members.extend(block.members.iter().map(|member| (member.name, member.at)));
        } else {
            self.instances.entry(variable.name).or_insert(id);
        }
    }

    fn find(&self, tree: &Tree, variable: &Variable) -> Option<VariableId> {
        let same_kind = match block_of(tree, variable) {
            Some(block) => self.blocks.get(&block.name),
            None => self.instances.get(&variable.name),
        };
        same_kind.or_else(|| self.others.get(&variable.name)).copied()
    }

    fn check_bare_members(&self, tree: &Tree, variable: &Variable, report: &mut Report) {
        let members =
            block_of(tree, variable).filter(|_| variable.is_anonymous_block).map_or(&[][..], |block| &block.members);
        for member in members {
            if let Some(&earlier) = self.bare_members.get(&member.name) {
                let message =
                    format!("`{}` is a member of two blocks without an instance name", tree.names.text(member.name));
                report.clash(
                    tree,
                    Severity::Error,
                    message,
                    member.at,
                    (earlier, "the other member"),
                    "rename one of them, or give its block an instance name",
                );
            }
        }
    }
}

/// Each unit has its own variable for a built-in input.
pub(super) fn join_built_ins(tree: &mut Tree) {
    let mut firsts = FxHashMap::default();
    for (id, variable) in tree.variables.iter().filter(|(_, variable)| variable.qualifier.built_in.is_some()) {
        match firsts.entry(variable.name) {
            Entry::Occupied(first) => drop(tree.linkage.joined.insert(id, *first.get())),
            Entry::Vacant(free) => drop(free.insert(id)),
        }
    }
}

/// The rules on how many blocks of a kind a program can have.
pub(super) fn check_blocks(tree: &Tree, program: &Unit, report: &mut Report) {
    let globals = || program.globals.iter().map(|&global| &tree[global]);
    let mut pushed = globals().filter(|variable| tree[variable.qualifier.layout].is_push_constant);
    if let (Some(first), Some(second)) = (pushed.next(), pushed.next()) {
        let message = "a program can have only one `push_constant` block".to_owned();
        report.clash(
            tree,
            Severity::Error,
            message,
            declared_at(tree, second),
            (declared_at(tree, first), "the first one"),
            "put all push constants into one block",
        );
    }
    let shared = |is_block: bool| {
        globals().find(|variable| {
            variable.qualifier.storage == Storage::Shared && block_of(tree, variable).is_some() == is_block
        })
    };
    if let (Some(block), Some(plain)) = (shared(true), shared(false)) {
        let message =
            format!("the shared variable `{}` cannot be used beside a shared block", tree.names.text(plain.name));
        report.clash(
            tree,
            Severity::Error,
            message,
            plain.at,
            (declared_at(tree, block), "the shared block"),
            "shared blocks overlay all of the shared memory, so make the variable a member",
        );
    }
}

/// Also for an array of blocks.
pub(super) fn block_of<'a>(tree: &'a Tree, variable: &Variable) -> Option<&'a Struct> {
    let Type::Struct(id) = tree[tree.innermost(variable.ty)] else { return None };
    Some(&tree[id]).filter(|block| block.block.is_some())
}

/// A block goes by its own name.
pub(super) fn declared_at(tree: &Tree, variable: &Variable) -> Location {
    block_of(tree, variable).map_or(variable.at, |block| block.at)
}

fn join_pair(tree: &mut Tree, first: VariableId, later: VariableId, report: &mut Report) {
    if !conflicts::check(tree, &tree[first], &tree[later], report) {
        return;
    }
    sizes::join(tree, first, later, report);
    let stated = tree[tree[later].qualifier.layout];
    tree[first].qualifier.layout = tree.changed_layout(tree[first].qualifier.layout, |layout| {
        layout.binding = layout.binding.or(stated.binding);
        layout.location = layout.location.or(stated.location);
    });
    // As in glslang, a specialization constant stays one for each unit that declares it.
    if !tree[later].qualifier.is_constant() {
        tree.linkage.joined.insert(later, first);
    } else if tree[first].qualifier == tree[later].qualifier && tree[first].qualifier.is_specialized() {
        let is_equal = match (tree[first].value, tree[later].value) {
            (Some(ConstantValue::Formula(old)), Some(ConstantValue::Formula(new))) => is_same_formula(tree, old, new),
            (Some(ConstantValue::Known(_)), Some(ConstantValue::Known(_))) => true,
            _ => false,
        };
        tree.linkage.equal_constants.extend(is_equal.then_some((later, first)));
    }
}

pub(super) fn is_same_formula(tree: &Tree, first: ExprId, later: ExprId) -> bool {
    let (old, new) = (tree[first].kind, tree[later].kind);
    let is_same_node = match (old, new) {
        (ExprKind::Variable(old), ExprKind::Variable(new)) => {
            let is_same_built_in = tree[old].qualifier.built_in.is_some() && tree[old].name == tree[new].name;
            is_same_built_in || tree.linkage.equal_constants.get(&new) == Some(&old)
        }
        (ExprKind::Constant(old, _), ExprKind::Constant(new, _)) => tree[old] == tree[new],
        (ExprKind::Unary(old, _), ExprKind::Unary(new, _)) => old == new,
        (ExprKind::Binary(old, ..), ExprKind::Binary(new, ..)) => old == new,
        (ExprKind::Swizzle(_, old), ExprKind::Swizzle(_, new)) => old == new,
        (ExprKind::Construct(old), ExprKind::Construct(new)) => old.len() == new.len(),
        (ExprKind::Convert(_), ExprKind::Convert(_))
        | (ExprKind::Index(..), ExprKind::Index(..))
        | (ExprKind::Conditional(..), ExprKind::Conditional(..)) => true,
        _ => false,
    };
    is_same_node
        && tree[first].ty == tree[later].ty
        && tree.children(old).zip(tree.children(new)).all(|(old, new)| is_same_formula(tree, old, new))
}
