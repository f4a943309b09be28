//! The lengths of the arrays that are declared as `[]`.

use lanescope_source::Severity;
use lanescope_source::preprocess::{Location, Symbol};

use super::Report;
use super::globals::block_of;
use crate::tree::{ArraySize, Extent, OpenSizeId, Storage, Tree, Type, TypeId, Variable, VariableId};

/// A variable, or a member of its block.
#[derive(Clone, Copy)]
struct Part {
    name: Symbol,
    ty: TypeId,
    at: Location,
    /// The last member of a buffer is sized at run time, however it is indexed.
    ends_buffer: bool,
}

/// Lets the first declaration of an object know what the later one does about its arrays.
pub(super) fn join(tree: &mut Tree, first: VariableId, later: VariableId, report: &mut Report) {
    for [old, new] in paired_parts(tree, first, later) {
        let (Type::Array(_, old_size), Type::Array(_, new_size)) = (tree[old.ty], tree[new.ty]) else { continue };
        let [old_reach, new_reach] =
            [old_size, new_size].map(|size| open(tree, size).map_or(0, |open| tree[open].reached));
        if let Some(length) =
            tree.extent(old_size).or(tree.extent(new_size)).filter(|it| it.value < old_reach.max(new_reach))
        {
            let (name, index) = (tree.names.text(new.name), old_reach.max(new_reach) - 1);
            let message =
                format!("`{name}` has {} elements in one unit, and another unit uses element {index}", length.value);
            report.clash(
                tree,
                Severity::Error,
                message,
                new.at,
                (old.at, "declared here before"),
                "state the same length in every unit",
            );
        }
        if let Some(merged) = open(tree, old_size) {
            tree[merged].reached = old_reach.max(new_reach);
            tree[merged].is_variably_indexed |= open(tree, new_size).is_some_and(|open| tree[open].is_variably_indexed);
            tree[merged].settled = tree.extent(new_size);
        }
    }
}

/// An array that only constants index gets the length that they need.
pub(super) fn settle(tree: &mut Tree) {
    if tree.open_sizes.is_empty() {
        return;
    }
    let mut parts = Vec::new();
    for id in tree.variables.keys().filter(|&id| tree.linkage.first_declaration(id) == id) {
        let is_open = |part: &Part| matches!(tree[part.ty], Type::Array(_, ArraySize::Open(_)));
        parts.extend(parts_of(tree, &tree[id]).filter(is_open));
    }
    for part in parts {
        if let Type::Array(_, size) = tree[part.ty]
            && let Some(open) = open(tree, size).filter(|&open| !part.ends_buffer && !tree[open].is_variably_indexed)
        {
            tree[open].settled = Some(Extent::fixed(tree[open].reached.max(1)));
        }
    }
    for id in tree.variables.keys() {
        let first = tree.linkage.first_declaration(id);
        for [old, new] in if first == id { Vec::new() } else { paired_parts(tree, first, id) } {
            // As in glslang, the tree of a later unit shows the length that its own indices need. The object has that
            // of its first declaration.
            if let (Type::Array(_, whole), Type::Array(_, size)) = (tree[old.ty], tree[new.ty])
                && let Some(open) = open(tree, size).filter(|_| tree.extent(whole).is_some())
            {
                tree[open].settled = Some(Extent::fixed(tree[open].reached.max(1)));
            }
        }
    }
}

/// None for an array that has a length by now.
fn open(tree: &Tree, size: ArraySize) -> Option<OpenSizeId> {
    if let ArraySize::Open(open) = size { Some(open).filter(|&open| tree[open].settled.is_none()) } else { None }
}

fn parts_of<'a>(tree: &'a Tree, variable: &Variable) -> impl Iterator<Item = Part> + use<'a> {
    let members = block_of(tree, variable).map_or(&[][..], |block| &block.members);
    let is_buffer = variable.qualifier.storage == Storage::Buffer;
    let whole = Part { name: variable.name, ty: variable.ty, at: variable.at, ends_buffer: false };
    std::iter::once(whole).chain(members.iter().enumerate().map(move |(index, member)| Part {
        name: member.name,
        ty: member.ty,
        at: member.at,
        ends_buffer: is_buffer && index + 1 == members.len(),
    }))
}

fn paired_parts(tree: &Tree, first: VariableId, later: VariableId) -> Vec<[Part; 2]> {
    parts_of(tree, &tree[first]).zip(parts_of(tree, &tree[later])).map(<[Part; 2]>::from).collect()
}
