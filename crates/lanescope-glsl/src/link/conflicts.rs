//! The ways in which two declarations of one global can disagree.

use lanescope_source::Severity;
use lanescope_source::preprocess::Location;

use super::Report;
use super::globals::{block_of, declared_at, is_same_formula};
use crate::tree::{ConstantValue, Extent, Flags, Member, Struct, Tree, Type, TypeId, Unit, Variable, VariableId};

pub(super) const CURE: &str = "declare it alike in every unit, for example in a file that they include";

/// The qualifiers that must be the same in both.
const FLAGS: [(Flags, &str); 12] = [
    (Flags::COHERENT, "coherent"),
    (Flags::DEVICE_COHERENT, "devicecoherent"),
    (Flags::QUEUE_FAMILY_COHERENT, "queuefamilycoherent"),
    (Flags::WORKGROUP_COHERENT, "workgroupcoherent"),
    (Flags::SUBGROUP_COHERENT, "subgroupcoherent"),
    (Flags::NON_PRIVATE, "nonprivate"),
    (Flags::VOLATILE, "volatile"),
    (Flags::NON_TEMPORAL, "nontemporal"),
    (Flags::RESTRICT, "restrict"),
    (Flags::READ_ONLY, "readonly"),
    (Flags::WRITE_ONLY, "writeonly"),
    (Flags::PRECISE, "precise"),
];

/// How the later declaration differs, and where the two stand.
struct Difference {
    how: String,
    places: [Location; 2],
}

/// Gives whether the two agree.
pub(super) fn check(tree: &Tree, first: &Variable, later: &Variable, report: &mut Report) -> bool {
    let blocks = block_of(tree, first).zip(block_of(tree, later));
    let name = match blocks {
        Some((block, _)) => format!("the block `{}`", tree.names.text(block.name)),
        None => format!("`{}`", tree.names.text(later.name)),
    };
    let places = [first, later].map(|variable| declared_at(tree, variable));
    let difference = blocks.and_then(|(first, later)| member_difference(tree, first, later)).or_else(|| {
        let how = type_difference(tree, first.ty, later.ty).or_else(|| declaration_difference(tree, first, later))?;
        Some(Difference { how, places })
    });
    if let Some(Difference { how, places: [earlier, at] }) = difference {
        report.clash(tree, Severity::Error, format!("{name} {how}"), at, (earlier, "declared here before"), CURE);
        return false;
    }
    if first.name != later.name && !first.is_anonymous_block {
        let [old, new] = [first, later].map(|variable| tree.names.text(variable.name));
        let message = format!("{name} has the instance name `{new}` here and `{old}` in an earlier unit");
        report.clash(
            tree,
            Severity::Warning,
            message,
            later.at,
            (first.at, "declared here before"),
            "both names stand for the same memory",
        );
    }
    true
}

/// Each unit that states a local size has folded its own value of `gl_WorkGroupSize`, so the whole sizes must agree.
pub(super) fn check_work_group_size(tree: &Tree, sizes: [VariableId; 2], units: [&Unit; 2], report: &mut Report) {
    if !values_differ(tree, &tree[sizes[0]], &tree[sizes[1]]) || report.has_errors() {
        return;
    }
    let stated =
        |unit: &Unit| unit.local_size.into_iter().chain(unit.local_size_ids).flatten().map(|it| it.at).collect();
    let [merged, later]: [Vec<Location>; 2] = units.map(stated);
    let earlier = merged.into_iter().find(|at| !later.contains(at)).unwrap_or_default();
    let message = "the local size is not the same as in an earlier unit".to_owned();
    report.clash(
        tree,
        Severity::Error,
        message,
        later.first().copied().unwrap_or_default(),
        (earlier, "first stated here"),
        "a size that is left out counts as 1; state the local size in one unit only",
    );
}

fn member_difference(tree: &Tree, first: &Struct, later: &Struct) -> Option<Difference> {
    let differing = first.members.iter().zip(&later.members).find_map(|(old, new)| {
        let name = tree.names.text(new.name);
        let how = if old.name != new.name {
            format!("has the member `{name}` here, where an earlier unit has `{}`", tree.names.text(old.name))
        } else if let Some(how) = type_difference(tree, old.ty, new.ty).or_else(|| open_difference(tree, old, new)) {
            format!("has a member `{name}` that {how}")
        } else {
            let (old, new) = (&tree[old.qualifier.layout], &tree[new.qualifier.layout]);
            let aspects = [
                (old.matrix_order != new.matrix_order, "matrix order"),
                (old.offset != new.offset, "offset"),
                (old.align != new.align, "alignment"),
            ];
            format!("gives its member `{name}` another {} than in an earlier unit", aspects.iter().find(|it| it.0)?.1)
        };
        Some(Difference { how, places: [old.at, new.at] })
    });
    let [old, new] = [first, later].map(|block| block.members.len());
    differing.or_else(|| {
        let how = format!("has {new} member{} here and {old} in an earlier unit", if new == 1 { "" } else { "s" });
        (old != new).then_some(Difference { how, places: [first.at, later.at] })
    })
}

/// As in glslang, a later unit can give a member its length, but cannot leave it out.
fn open_difference(tree: &Tree, first: &Member, later: &Member) -> Option<String> {
    let is_open = |member: &Member| matches!(tree[member.ty], Type::Array(_, size) if tree.extent(size).is_none());
    (is_open(later) && !is_open(first)).then(|| "has no length here, but has one in an earlier unit".to_owned())
}

fn type_difference(tree: &Tree, first: TypeId, later: TypeId) -> Option<String> {
    if is_compatible(tree, first, later) {
        return None;
    }
    let [old, new] = [first, later].map(|ty| tree.spell(ty));
    Some(if old == new {
        format!("has the type `{new}`, which an earlier unit defines in another way")
    } else {
        format!("has the type `{new}` here and `{old}` in an earlier unit")
    })
}

pub(super) fn is_compatible(tree: &Tree, first: TypeId, later: TypeId) -> bool {
    match (tree[first], tree[later]) {
        (Type::Array(first, old), Type::Array(later, new)) => {
            tree.extent(old).zip(tree.extent(new)).is_none_or(|(old, new)| is_same_extent(tree, old, new))
                && is_compatible(tree, first, later)
        }
        (Type::Struct(first), Type::Struct(later)) => {
            let (first, later) = (&tree[first], &tree[later]);
            let is_alike = |(old, new): (&Member, &Member)| old.name == new.name && is_compatible(tree, old.ty, new.ty);
            first.name == later.name
                && first.members.len() == later.members.len()
                && first.members.iter().zip(&later.members).all(is_alike)
        }
        (Type::CooperativeMatrix(first), Type::CooperativeMatrix(later)) => {
            let extents = [(first.scope, later.scope), (first.rows, later.rows), (first.columns, later.columns)];
            (first.scalar, first.usage) == (later.scalar, later.usage)
                && extents.into_iter().all(|(old, new)| is_same_extent(tree, old, new))
        }
        _ => tree.same_type(first, later),
    }
}

/// glslang compares specialization constants by their position in each unit, and we by what they are.
fn is_same_extent(tree: &Tree, first: Extent, later: Extent) -> bool {
    first.value == later.value
        && match (first.specialized, later.specialized) {
            (Some(first), Some(later)) => is_same_formula(tree, first, later),
            (first, later) => first == later,
        }
}

fn declaration_difference(tree: &Tree, first: &Variable, later: &Variable) -> Option<String> {
    let (old, new) = (first.qualifier, later.qualifier);
    let (old_layout, new_layout) = (&tree[old.layout], &tree[new.layout]);
    let both_differ = |old: Option<u32>, new: Option<u32>| old.zip(new).is_some_and(|(old, new)| old != new);
    let aspects = [
        (old.storage != new.storage, "storage qualifier"),
        (old.precision != new.precision, "precision"),
        (old_layout.matrix_order != new_layout.matrix_order, "matrix order"),
        (old_layout.packing != new_layout.packing, "memory layout"),
        (both_differ(old_layout.binding, new_layout.binding), "binding"),
        (both_differ(old_layout.location, new_layout.location), "location"),
        (values_differ(tree, first, later), "value"),
    ];
    if let Some((_, aspect)) = aspects.into_iter().find(|&(differs, _)| differs) {
        return Some(format!("has another {aspect} than in an earlier unit"));
    }
    let only_one = |what: &str, is_here: bool| {
        format!(
            "{what} {}",
            if is_here { "here, but not in an earlier unit" } else { "in an earlier unit, but not here" }
        )
    };
    if first.is_anonymous_block != later.is_anonymous_block {
        return Some(only_one("has an instance name", first.is_anonymous_block));
    }
    let (flag, name) = FLAGS.into_iter().find(|&(flag, _)| old.has(flag) != new.has(flag))?;
    Some(only_one(&format!("is `{name}`"), new.has(flag)))
}

fn values_differ(tree: &Tree, first: &Variable, later: &Variable) -> bool {
    matches!((first.value, later.value), (Some(ConstantValue::Known(old)), Some(ConstantValue::Known(new))) if tree[old] != tree[new])
}
