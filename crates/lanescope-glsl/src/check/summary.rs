//! What a type holds at any depth. It is worked out once for each struct, so no rule has to walk a type.

use bitflags::bitflags;
use lanescope_source::preprocess::{Location, Symbol};
use rustc_hash::FxHashMap;

use super::{Checked, Checker, Fault};
use crate::limits::{MAX_TYPE_DEPTH, MAX_TYPE_MEMBERS};
use crate::tree::{ArraySize, Member, Scalar, Struct, StructId, Type, TypeId};

bitflags! {
    /// References are not followed.
    #[derive(Clone, Copy, Default)]
    pub(super) struct Holds: u16 {
        const INT8 = 1;
        const INT16 = 1 << 1;
        const FLOAT16 = 1 << 2;
        /// Anything that is not opaque.
        const DATA = 1 << 3;
        const OPAQUE = 1 << 4;
        const REFERENCE = 1 << 5;
        const COOPERATIVE_MATRIX = 1 << 6;
        const SPECIALIZED_SIZE = 1 << 7;
        const OPEN_SIZE = 1 << 8;
        /// A float of fewer than eight bits.
        const SUB_BYTE = 1 << 9;
        /// What is opaque and must be a `uniform`.
        const DESCRIPTOR = 1 << 10;
        /// What has no layout in a block, besides a cooperative matrix.
        const PRIVATE = 1 << 11;
        /// A float that can only be converted.
        const ENCODED = 1 << 12;
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    pub holds: Holds,
    depth: u32,
    /// With those of the structs in it. An array counts once.
    members: u32,
}

#[derive(Default)]
pub(super) struct Summaries {
    of_structs: FxHashMap<StructId, Summary>,
    positions: FxHashMap<(StructId, Symbol), u32>,
    first_components: FxHashMap<StructId, Vec<usize>>,
}

impl Checker<'_> {
    /// Whether the type holds any of these.
    #[inline(always)]
    pub(super) fn holds(&self, ty: TypeId, any: Holds) -> bool {
        any.intersects(if ty.is_common() { Holds::DATA } else { self.summary(ty).holds })
    }

    pub(super) fn summary(&self, ty: TypeId) -> Summary {
        let holds = match self.tree[ty] {
            Type::Array(element, size) => return self.array_summary(element, size),
            Type::Struct(id) => return self.struct_summary(id),
            Type::Opaque(_) | Type::Tensor(..) | Type::AccelerationStructure => Holds::OPAQUE | Holds::DESCRIPTOR,
            Type::RayQuery | Type::Function => Holds::OPAQUE,
            Type::Addressing { .. } => Holds::DATA | Holds::PRIVATE,
            Type::LongVector(vector) if vector.is_cooperative => scalar_holds(vector.scalar) | Holds::PRIVATE,
            Type::Reference(_) => Holds::DATA | Holds::REFERENCE,
            Type::CooperativeMatrix(matrix) => scalar_holds(matrix.scalar) | Holds::COOPERATIVE_MATRIX,
            other => other.scalar().map_or(Holds::empty(), scalar_holds),
        };
        Summary { holds, ..Summary::default() }
    }

    pub(super) fn struct_summary(&self, id: StructId) -> Summary {
        self.summaries.of_structs[&id]
    }

    fn array_summary(&self, element: TypeId, size: ArraySize) -> Summary {
        let inner = self.summary(element);
        let own = match size {
            ArraySize::Open(_) => Holds::OPEN_SIZE,
            ArraySize::Known(extent) if extent.specialized.is_some() => Holds::SPECIALIZED_SIZE,
            ArraySize::Known(_) => Holds::empty(),
        };
        Summary { holds: inner.holds | own, depth: inner.depth + 1, ..inner }
    }

    pub(super) fn member_position(&self, id: StructId, name: Symbol) -> Option<usize> {
        self.summaries.positions.get(&(id, name)).map(|&position| position as usize)
    }

    /// Where a member starts among the components of a constant.
    pub(super) fn first_component(&mut self, id: StructId, position: usize) -> usize {
        let tree = &*self.tree;
        let next =
            |sum: &mut usize, member: &Member| Some(std::mem::replace(sum, *sum + tree.component_count(member.ty)));
        self.summaries.first_components.entry(id).or_insert_with(|| tree[id].members.iter().scan(0, next).collect())
            [position]
    }

    pub(super) fn add_struct(&mut self, definition: Struct) -> Checked<StructId> {
        let id = self.tree.structs.push(definition);
        self.summarize(id).map(|()| id)
    }

    /// Takes note of a struct that is new or has got its members, and checks it against the limits.
    pub(super) fn summarize(&mut self, id: StructId) -> Checked<()> {
        let (mut whole, at) = (Summary::default(), self.tree[id].at);
        for (position, member) in (0..).zip(&self.tree[id].members) {
            if let Some(earlier) = self.summaries.positions.insert((id, member.name), position) {
                let fault = self.error(member.at, format!("there are two members `{}`", self.text(member.name)));
                return Err(self.pointing_at(fault, self.tree[id].members[earlier as usize].at, "the first is here"));
            }
            let own = self.summary(member.ty);
            let members = whole.members.saturating_add(own.members + 1);
            whole = Summary { holds: whole.holds | own.holds, depth: whole.depth.max(own.depth + 1), members };
        }
        self.summaries.of_structs.insert(id, whole);
        if whole.members > MAX_TYPE_MEMBERS {
            let message = format!("this has more than {MAX_TYPE_MEMBERS} members, with those of the structs in it");
            return Err(self.give_up(at, message));
        }
        self.limit_type_depth(whole, at)
    }

    pub(super) fn limit_type_depth(&mut self, summary: Summary, at: Location) -> Checked<()> {
        if summary.depth > MAX_TYPE_DEPTH { Err(self.too_deep_type(at)) } else { Ok(()) }
    }

    pub(crate) fn too_deep_type(&mut self, at: Location) -> Fault {
        self.give_up(at, format!("arrays and structs nest more than {MAX_TYPE_DEPTH} deep in this type"))
    }
}

#[inline]
fn scalar_holds(scalar: Scalar) -> Holds {
    match scalar {
        Scalar::Int8 | Scalar::Uint8 => Holds::DATA | Holds::INT8,
        Scalar::Int16 | Scalar::Uint16 => Holds::DATA | Holds::INT16,
        Scalar::Float16 => Holds::DATA | Holds::FLOAT16,
        Scalar::E2M1 | Scalar::E3M2 | Scalar::E2M3 => Holds::DATA | Holds::SUB_BYTE | Holds::ENCODED,
        Scalar::BFloat16 | Scalar::E5M2 | Scalar::E4M3 | Scalar::Ue8M0 | Scalar::MxInt8 => Holds::DATA | Holds::ENCODED,
        _ => Holds::DATA,
    }
}
