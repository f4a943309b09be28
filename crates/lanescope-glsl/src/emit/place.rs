//! Places: a base with the indices and the swizzle that are still pending on it.
//!
//! The indices are evaluated where they stand. The `OpAccessChain`, and its pointer type, come only with the load or
//! store.

use lanescope_spirv::spec::{Decoration, MemoryAccess, Op, StorageClass};
use smallvec::SmallVec;

use super::Emitter;
use super::coherence::{Coherence, Direction};
use super::heaps::PathId;
use super::module::{Access, Id};
use crate::tree::{Expr, Modes, Precision, Qualifier, Scalar, Swizzle, Type, TypeId};

#[derive(Clone)]
pub(super) struct Place {
    /// A pointer, unless `is_value`.
    base: Id,
    is_value: bool,
    indices: SmallVec<[Id; 4]>,
    /// What the indices lead to.
    ty: Id,
    swizzle: Option<Swizzle>,
    /// An index into the vector, after the swizzle.
    component: Option<Id>,
    /// The access chain, once it is written.
    chain: Option<Id>,
    /// If `base` is a heap of descriptors, the way to the one that the indices start from.
    pub heap: Option<PathId>,
    pub coherence: Coherence,
    /// Whether one of the indices is `nonuniformEXT`.
    pub is_non_uniform: bool,
}

impl Default for Place {
    /// That of an expression without a value.
    #[inline]
    fn default() -> Self {
        Self::new(Id::NONE, true, Id::NONE)
    }
}

impl Place {
    #[inline]
    fn new(base: Id, is_value: bool, ty: Id) -> Self {
        let (indices, coherence) = (SmallVec::new(), Coherence::default());
        Self {
            base,
            is_value,
            indices,
            ty,
            swizzle: None,
            component: None,
            chain: None,
            heap: None,
            coherence,
            is_non_uniform: false,
        }
    }

    /// For an empty place.
    #[inline]
    pub(super) fn start_at(&mut self, pointer: Id, pointee: Id) {
        (self.base, self.is_value, self.ty) = (pointer, false, pointee);
    }

    pub(super) fn pop_index(&mut self) -> Option<Id> {
        self.indices.pop()
    }

    pub(super) fn retype(&mut self, ty: Id) {
        self.ty = ty;
    }

    pub(super) fn set_component(&mut self, index: Id) {
        self.component = Some(index);
    }

    /// Whether a pointer can stand for it.
    pub(super) fn is_addressable(&self) -> bool {
        self.swizzle.is_none_or(|swizzle| swizzle.components().len() == 1)
    }
}

impl Emitter<'_> {
    #[inline]
    pub(super) fn place_at(&self, pointer: Id) -> Place {
        Place::new(pointer, false, self.module.pointee_of(pointer))
    }

    #[inline]
    pub(super) fn place_of_value(&self, value: Id) -> Place {
        Place::new(value, true, self.module.type_of(value))
    }

    #[inline(always)]
    pub(super) fn push_index(&self, place: &mut Place, index: Id) {
        place.ty = self.module.part(place.ty, self.module.low_word(index));
        place.indices.push(index);
    }

    pub(super) fn push_swizzle(&self, place: &mut Place, swizzle: Swizzle) {
        let chosen = match place.swizzle {
            None => swizzle,
            Some(outer) => {
                let pick = |&index: &u8| outer.components().get(usize::from(index)).copied().unwrap_or(0);
                Swizzle::new(swizzle.components().iter().map(pick))
            }
        };
        let is_whole = chosen.components().iter().copied().eq(0..self.module.part_count(place.ty) as u8);
        place.swizzle = (!is_whole).then_some(chosen);
    }

    /// The SPIR-V type of what is kept there, which for a `bool` may be a `uint`.
    #[inline(always)]
    pub(super) fn stored_type(&mut self, place: &Place) -> Id {
        if place.swizzle.is_none() && place.component.is_none() {
            return place.ty;
        }
        let Some(scalar) = self.module.scalar(place.ty) else { return place.ty };
        let size = place.swizzle.map_or(1, |swizzle| swizzle.components().len() as u32);
        let swizzled = self.module.vector_type(scalar, size);
        if place.component.is_some() { self.module.scalar_type(scalar) } else { swizzled }
    }

    /// The pointer to a place, but for a swizzle of several components.
    #[inline]
    pub(super) fn pointer_to(&mut self, place: &mut Place) -> Id {
        if place.swizzle.is_some() || place.component.is_some() {
            self.index_component(place);
        }
        if place.indices.is_empty() && place.heap.is_none() {
            return place.base;
        }
        let chain = place.chain.unwrap_or_else(|| self.access_chain(place, place.ty));
        *place.chain.insert(chain)
    }

    #[inline(always)]
    fn access_chain(&mut self, place: &Place, pointee: Id) -> Id {
        let base = place.heap.map_or(place.base, |path| self.pointer_in_heap(place.base, path));
        if place.indices.is_empty() { base } else { self.module.access_chain(base, &place.indices, pointee) }
    }

    #[inline(never)]
    fn index_component(&mut self, place: &mut Place) {
        self.index_single_component(place);
        if let Some(mut component) = place.component.take() {
            if let Some(swizzle) = place.swizzle.take() {
                let parts: SmallVec<[Id; 4]> =
                    swizzle.components().iter().map(|&it| self.module.uint(it.into())).collect();
                let ty = self.module.vector_type(Scalar::Uint, parts.len() as u32);
                let table = self.module.composite_constant(ty, &parts);
                component = self.extract_dynamic(table, component);
            }
            self.push_index(place, component);
        }
    }

    #[inline]
    pub(super) fn is_physical(&self, place: &Place) -> bool {
        self.modes.contains(Modes::PHYSICAL_STORAGE_BUFFER)
            && !place.is_value
            && self.module.class_of(place.base) == StorageClass::PhysicalStorageBuffer
    }

    /// The value of the expression that the place stands for.
    pub(super) fn load(&mut self, place: &mut Place, expression: &Expr) -> Id {
        let stored = self.stored_type(place);
        let coherence = place.coherence.join(self.coherence(expression.ty, expression.qualifier));
        let access = self.access(coherence, Direction::Load);
        let (precision, is_non_uniform) = (expression.qualifier.precision, self.is_non_uniform(expression.qualifier));
        let mut value = if place.is_value {
            self.select_from_value(place, precision)
        } else {
            let pointer = self.pointer_to(place);
            self.mark_non_uniform(pointer, place.is_non_uniform);
            let loaded = self.module.load(pointer, self.aligned(place, access));
            self.mark_non_uniform(loaded, is_non_uniform);
            self.relax(loaded, precision)
        };
        if let Some(swizzle) = place.swizzle {
            value = self.module.shuffle(value, swizzle.components());
            self.relax(value, precision);
        }
        if let Some(component) = place.component {
            value = self.extract_dynamic(value, component);
            self.relax(value, precision);
        }
        self.mark_non_uniform(value, is_non_uniform && (place.swizzle.is_some() || place.component.is_some()));
        if self.tree.scalar_of(expression.ty) == Some(Scalar::Bool) {
            value = self.loaded_bool(value, stored, expression.ty, expression.qualifier);
        }
        value
    }

    /// Stores a value that has the place's own SPIR-V type, or is a `bool` or a vector of them.
    pub(super) fn store(&mut self, place: &mut Place, mut value: Id, ty: TypeId, qualifier: Qualifier) {
        if matches!(self.tree[ty], Type::Scalar(Scalar::Bool) | Type::Vector(Scalar::Bool, _)) {
            let stored = self.stored_type(place);
            value = self.convert_bool(value, stored);
        }
        let access = self.access(place.coherence.join(self.coherence(ty, qualifier)), Direction::Store);
        self.store_with(place, value, access);
    }

    pub(super) fn store_with(&mut self, place: &mut Place, mut value: Id, access: Access) {
        let access = self.aligned(place, access);
        self.index_single_component(place);
        if let Some(swizzle) = place.swizzle.filter(|_| place.component.is_none())
            && swizzle.components().len() as u32 != self.module.part_count(place.ty)
        {
            return self.store_components(place, swizzle, value, access);
        }
        let pointer = self.pointer_to(place);
        self.mark_non_uniform(pointer, place.is_non_uniform);
        if let Some(swizzle) = place.swizzle {
            let mut sources = [0, 1, 2, 3];
            let size = swizzle.components().len();
            for (from, &to) in swizzle.components().iter().enumerate() {
                sources[usize::from(to)] = (size + from) as u32;
            }
            // glslang gives the load the operands of the store, and leaves out the scope that they need.
            let mut mask = access.mask - MemoryAccess::MAKE_POINTER_AVAILABLE;
            mask.set(MemoryAccess::MAKE_POINTER_VISIBLE, mask != access.mask);
            let old = self.module.load(pointer, Access { mask, ..access });
            value = self.module.instruction(Op::VectorShuffle, place.ty, &[old, value], &sources[..size]);
        }
        self.module.store(pointer, value, access);
    }

    #[inline(never)]
    fn store_components(&mut self, place: &mut Place, swizzle: Swizzle, value: Id, access: Access) {
        for (from, &to) in (0..).zip(swizzle.components()) {
            place.indices.push(self.module.uint(to.into()));
            let pointer = self.access_chain(place, self.module.part(place.ty, 0));
            place.indices.pop();
            self.mark_non_uniform(pointer, place.is_non_uniform);
            let component = self.module.extract(value, &[from]);
            self.module.store(pointer, component, access);
        }
    }

    #[inline(always)]
    fn aligned(&self, place: &Place, mut access: Access) -> Access {
        access.mask.set(MemoryAccess::ALIGNED, self.is_physical(place));
        access
    }

    #[inline(always)]
    fn index_single_component(&mut self, place: &mut Place) {
        if let Some(swizzle) = place.swizzle
            && let &[component] = swizzle.components()
        {
            place.swizzle = None;
            let index = self.module.uint(component.into());
            self.push_index(place, index);
        }
    }

    /// Applies the indices to a value. One that is no constant needs the value in a variable.
    #[inline(never)]
    fn select_from_value(&mut self, place: &mut Place, precision: Precision) -> Id {
        self.index_single_component(place);
        if place.indices.is_empty() {
            return place.base;
        }
        let literals: Option<SmallVec<[u32; 4]>> =
            place.indices.iter().map(|&index| self.module.literal(index)).collect();
        if let Some(literals) = literals {
            let part = self.module.extract(place.base, &literals);
            return self.relax(part, precision);
        }
        let (value, ty) = (place.base, self.module.type_of(place.base));
        if self.module.shape(ty).is_vector() {
            let component = self.extract_dynamic(value, place.indices[0]);
            return self.relax(component, precision);
        }
        if self.module.is_at_least(4) && self.module.is_constant(value) {
            place.base = self.module.temporary(ty, Some("indexable"), Some(value));
            self.module.decorate(place.base, Decoration::NonWritable);
        } else {
            place.base = self.module.temporary(ty, Some("indexable"), None);
            self.module.store(place.base, value, Access::PLAIN);
        }
        place.is_value = false;
        let pointer = self.pointer_to(place);
        let loaded = self.module.load(pointer, Access::PLAIN);
        self.relax(loaded, precision)
    }

    fn extract_dynamic(&mut self, vector: Id, index: Id) -> Id {
        let ty = self.module.part(self.module.type_of(vector), 0);
        self.module.instruction(Op::VectorExtractDynamic, ty, &[vector, index], &[])
    }
}
