//! Where values lie in the memory of a block: the std140, std430 and scalar rules.
//!
//! All sums saturate at [`TOO_FAR`], which is refused where it would get into a module.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::tree::{MatrixOrder, Member, Packing, Scalar, StructId, Tree, Type, TypeId};

/// SPIR-V has 32 bits for an offset or a stride.
pub(crate) const TOO_FAR: u32 = u32::MAX;
/// std140 aligns arrays, matrices and structs as it does a `vec4`.
const VEC4_ALIGNMENT: u32 = 16;
/// That of a `buffer_reference` block without `buffer_reference_align`.
const DEFAULT_REFERENCE_ALIGNMENT: u32 = 16;

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Placement {
    pub alignment: u32,
    pub size: u32,
    /// From one element of an array, or one column or row of a matrix, to the next. 0 for other types.
    pub stride: u32,
}

/// The structs that have been placed, since a small source can nest very many.
#[derive(Default)]
pub(crate) struct Placements(RefCell<FxHashMap<(StructId, Packing, MatrixOrder), Placement>>);

/// `order` holds for the matrices that state none. An array that is sized at run time counts as one element.
pub(crate) fn place(tree: &Tree, ty: TypeId, packing: Packing, order: MatrixOrder) -> Placement {
    match tree[ty] {
        Type::Scalar(scalar) => vector(scalar, 1, packing),
        Type::Vector(scalar, size) => vector(scalar, size.into(), packing),
        Type::LongVector(long) => vector(long.scalar, long.length.value, packing),
        Type::Matrix { scalar, columns, rows } => {
            let (size, count) = if order == MatrixOrder::RowMajor { (columns, rows) } else { (rows, columns) };
            repeated(vector(scalar, size.into(), packing), count.into(), packing)
        }
        Type::Array(element, size) => {
            let count = tree.extent(size).map_or(1, |extent| extent.value);
            repeated(place(tree, element, packing, order), count, packing)
        }
        // Linking can still change the lengths in a block.
        Type::Struct(id) if tree[id].block.is_some() => structure(tree, id, packing, order),
        Type::Struct(id) => {
            let known = tree.placements.0.borrow().get(&(id, packing, order)).copied();
            known.unwrap_or_else(|| {
                let placement = structure(tree, id, packing, order);
                tree.placements.0.borrow_mut().insert((id, packing, order), placement);
                placement
            })
        }
        Type::Reference(_) | Type::Opaque(_) => vector(Scalar::Uint64, 1, packing),
        Type::CooperativeMatrix(matrix) => vector(matrix.scalar, 1, packing),
        _ => vector(Scalar::Uint, 1, packing),
    }
}

/// The bytes by which `reference + 1` steps. As in glslang, the block ends where its last member does, even if an
/// earlier one has a higher offset, and that member is measured in the block's matrix order, not in its own.
pub(crate) fn block_size(tree: &Tree, block: StructId) -> u32 {
    let layout = tree[tree[block].block.unwrap_or_default().layout];
    let packing = layout.packing.unwrap_or(Packing::Std430);
    let order = layout.matrix_order.unwrap_or(MatrixOrder::ColumnMajor);
    let (offset, _) = tree[block].members.iter().fold((0, 0), |(_, end), member| {
        let placement = place(tree, member.ty, packing, member_order(tree, member, order));
        let offset = tree[member.qualifier.layout].offset.unwrap_or_else(|| round_up(end, placement.alignment));
        (offset, offset.saturating_add(placement.size))
    });
    let end =
        tree[block].members.last().map_or(0, |last| offset.saturating_add(place(tree, last.ty, packing, order).size));
    round_up(end, reference_alignment(tree, block))
}

/// What the address of a `buffer_reference` block is a multiple of.
pub(crate) fn reference_alignment(tree: &Tree, block: StructId) -> u32 {
    tree[tree[block].block.unwrap_or_default().layout].buffer_reference_align.unwrap_or(DEFAULT_REFERENCE_ALIGNMENT)
}

/// A member's own order overrides that of what holds it.
pub(crate) fn member_order(tree: &Tree, member: &Member, outer: MatrixOrder) -> MatrixOrder {
    tree[member.qualifier.layout].matrix_order.unwrap_or(outer)
}

pub(crate) fn round_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment.max(1)).unwrap_or(TOO_FAR)
}

fn vector(scalar: Scalar, size: u32, packing: Packing) -> Placement {
    let bytes = scalar.bits().div_ceil(8);
    let aligned_as = if packing == Packing::Scalar { 1 } else { size.min(4).next_power_of_two() };
    Placement { alignment: bytes * aligned_as, size: bytes * size, stride: 0 }
}

fn repeated(element: Placement, count: u32, packing: Packing) -> Placement {
    let alignment = element.alignment.max(least_alignment(packing));
    let stride = round_up(element.size, alignment);
    let last = if packing == Packing::Scalar { element.size } else { stride };
    Placement { alignment, size: stride.saturating_mul(count.saturating_sub(1)).saturating_add(last), stride }
}

fn structure(tree: &Tree, id: StructId, packing: Packing, order: MatrixOrder) -> Placement {
    let (mut alignment, mut end) = (least_alignment(packing), 0);
    for member in &tree[id].members {
        let placement = place(tree, member.ty, packing, member_order(tree, member, order));
        alignment = alignment.max(placement.alignment);
        end = round_up(end, placement.alignment).saturating_add(placement.size);
    }
    Placement { alignment, size: if packing == Packing::Scalar { end } else { round_up(end, alignment) }, stride: 0 }
}

fn least_alignment(packing: Packing) -> u32 {
    if packing == Packing::Std140 { VEC4_ALIGNMENT } else { 1 }
}
