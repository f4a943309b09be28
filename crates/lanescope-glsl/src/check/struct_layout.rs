//! How a block's layout reaches its members, and the members of the structs in it.

use rustc_hash::FxHashMap;

use super::{Checked, Checker};
use crate::layout::{place, round_up};
use crate::tree::{Layout, LayoutId, MatrixOrder, Member, Packing, Struct, StructId, Type, TypeId};

/// The copies of structs with a layout on their members.
#[derive(Default)]
pub(super) struct Copies {
    by_request: FxHashMap<(StructId, MatrixOrder, Option<Packing>), StructId>,
    /// Layouts that come to the same members share a copy, and so a type in SPIR-V.
    by_members: FxHashMap<(StructId, Vec<(TypeId, LayoutId)>), StructId>,
}

impl Checker<'_> {
    /// `stated` is the block's layout without the defaults. glslang treats a packing that is only the default
    /// differently: it neither checks the offsets nor marks the nested members with it.
    pub(super) fn lay_out_members(&mut self, members: &mut [Member], stated: &Layout) -> Checked<()> {
        let mut end = 0;
        for member in members {
            let order = self.tree[member.qualifier.layout].matrix_order.expect("a block's member has an order");
            if let Some(packing) = stated.packing {
                end = self.place_member(member, packing, order, end)?;
            }
            member.ty = self.laid_out(member.ty, order, stated.packing)?;
        }
        Ok(())
    }

    /// Gives the member its offset, and returns where it ends.
    fn place_member(&mut self, member: &mut Member, packing: Packing, order: MatrixOrder, start: u32) -> Checked<u32> {
        let (placement, own) = (place(self.tree, member.ty, packing, order), self.tree[member.qualifier.layout]);
        if let Some(offset) = own.offset.filter(|offset| !offset.is_multiple_of(placement.alignment)) {
            let message =
                format!("the offset {offset} is no multiple of {}, the member's alignment", placement.alignment);
            return Err(self.error(member.at, message));
        }
        let offset = round_up(own.offset.unwrap_or(start), placement.alignment.max(own.align.unwrap_or(1)));
        member.qualifier.layout =
            self.tree.changed_layout(member.qualifier.layout, |layout| layout.offset = Some(offset));
        Ok(offset.saturating_add(placement.size))
    }

    fn laid_out(&mut self, ty: TypeId, order: MatrixOrder, packing: Option<Packing>) -> Checked<TypeId> {
        let laid_out = match self.tree[ty] {
            Type::Array(element, size) => Type::Array(self.laid_out(element, order, packing)?, size),
            Type::Struct(id) => Type::Struct(self.laid_out_struct(id, order, packing)?),
            _ => return Ok(ty),
        };
        Ok(self.tree.types.intern(laid_out))
    }

    fn laid_out_struct(&mut self, id: StructId, order: MatrixOrder, packing: Option<Packing>) -> Checked<StructId> {
        if let Some(&copy) = self.struct_copies.by_request.get(&(id, order, packing)) {
            return Ok(copy);
        }
        let mut members = self.tree[id].members.clone();
        for member in &mut members {
            let has_order = matches!(self.tree[self.tree.innermost(member.ty)], Type::Matrix { .. } | Type::Struct(_));
            let is_packed = !matches!(self.tree[member.ty], Type::Scalar(_) | Type::Vector(..) | Type::Reference(_));
            member.ty = self.laid_out(member.ty, order, packing)?;
            member.qualifier.layout = self.tree.layouts.intern(Layout {
                matrix_order: has_order.then_some(order),
                packing: packing.filter(|_| is_packed),
                ..self.tree[member.qualifier.layout]
            });
        }
        let key =
            |members: &[Member]| members.iter().map(|member| (member.ty, member.qualifier.layout)).collect::<Vec<_>>();
        let own = key(&members);
        let copy = match self.struct_copies.by_members.get(&(id, own.clone())) {
            _ if own == key(&self.tree[id].members) => id,
            Some(&copy) => copy,
            None => self.add_struct(Struct { members, ..self.tree[id] })?,
        };
        self.struct_copies.by_members.insert((id, own), copy);
        self.struct_copies.by_request.insert((id, order, packing), copy);
        Ok(copy)
    }
}
