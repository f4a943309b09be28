//! From an expression to its place: variables, indices, members and swizzles.

use lanescope_spirv::spec::{Capability, Op, StorageClass};

use super::Emitter;
use super::module::{Access, Id, Shape};
use super::place::Place;
use crate::tree::{
    BuiltInVariable, Dimension, Expr, ExprId, ExprKind, Flags, Modes, OpaqueKind, Scalar, Storage, Swizzle, Type,
    TypeId, VariableId,
};

impl Emitter<'_> {
    /// Evaluates an expression up to, but without, the load.
    #[inline(always)]
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let mut place = Place::default();
        self.find_place(&self.tree[id], &mut place);
        place
    }

    /// Fills in an empty place, which spares moving it at each step of a chain.
    #[inline(always)]
    fn find_place(&mut self, expression: &Expr, place: &mut Place) {
        if let ExprKind::Variable(variable) = expression.kind
            && expression.qualifier.built_in.is_none()
            && !self.is_in_formula
        {
            self.start_at_variable(variable, expression, place);
        } else {
            self.find_other_place(expression, place);
        }
    }

    #[inline(always)]
    fn start_at_variable(&mut self, variable: VariableId, expression: &Expr, place: &mut Place) -> Id {
        self.locate(expression.at);
        let id = self.variable(variable, Some(expression));
        // A constant or a `const` parameter is a value, even if it is a buffer reference.
        match self.module.shape_of(id) {
            Shape::Pointer(class, pointee) if class != StorageClass::PhysicalStorageBuffer => {
                place.start_at(id, pointee);
            }
            _ => *place = self.place_of_value(id),
        }
        id
    }

    fn find_other_place(&mut self, expression: &Expr, place: &mut Place) {
        let tree = self.tree;
        match expression.kind {
            ExprKind::Variable(variable) if let Some(BuiltInVariable::Heap(heap)) = expression.qualifier.built_in => {
                self.locate(expression.at);
                self.enter_heap(variable, heap, place);
            }
            ExprKind::Variable(variable) => {
                let twin = self.is_in_formula.then(|| tree.linkage.equal_constants.get(&variable)).flatten();
                let id = self.start_at_variable(twin.copied().unwrap_or(variable), expression, place);
                if let Some(BuiltInVariable::Arb(_)) = expression.qualifier.built_in
                    && expression.ty == TypeId::scalar(Scalar::Uint64)
                {
                    let ballot = self.module.load(id, Access::PLAIN);
                    let mask = self.low_half_of_ballot(ballot);
                    *place = self.place_of_value(mask);
                }
            }
            ExprKind::Index(base, _) | ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => {
                self.locate(expression.at);
                let outer = self.begin_node(expression);
                self.find_place(&tree[base], place);
                self.select(place, &tree[base], &expression.kind);
                if let (Some(path), Some(BuiltInVariable::Heap(_))) = (place.heap, expression.qualifier.built_in) {
                    self.step_in_heap(place, path, tree[base].qualifier, expression.ty);
                }
                self.module.is_specializing = outer;
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                *place = self.conditional(expression, condition, [then, otherwise]);
            }
            ExprKind::Comma(operands) => tree[operands].iter().for_each(|&operand| *place = self.place(operand)),
            _ => {
                let value = self.compute(expression);
                *place = self.place_of_value(value);
            }
        }
    }

    fn select(&mut self, place: &mut Place, base: &Expr, selection: &ExprKind) {
        let tree = self.tree;
        let mut coherence = self.coherence(base.ty, base.qualifier);
        if let Type::Vector(scalar, _) = tree[base.ty] {
            coherence.alignment = scalar.bits() / 8;
        }
        let is_vector = matches!(tree[base.ty], Type::Vector(..));
        match *selection {
            ExprKind::Member(_, member) => {
                if matches!(tree[base.ty], Type::Reference(_)) {
                    let address = self.load(place, base);
                    *place = self.place_at(address);
                }
                let is_unnamed = matches!(base.kind, ExprKind::Variable(block) if tree[block].is_anonymous_block);
                let index = if is_unnamed && self.promotes(Scalar::Uint) && !self.repairs {
                    self.module.number(Scalar::Int64, member as i32)
                } else {
                    self.module.int(member)
                };
                self.push_index(place, index);
            }
            ExprKind::Swizzle(_, swizzle) => {
                self.type_of(base);
                self.push_swizzle(place, swizzle);
                place.is_non_uniform |= self.is_non_uniform(base.qualifier);
            }
            ExprKind::Index(_, index) => match tree.constant(index) {
                Some(&[value, ..]) if is_vector => {
                    self.type_of(base);
                    self.push_swizzle(place, Swizzle::new([value.as_u64() as u8]));
                }
                Some(&[value, ..]) => {
                    let is_wide = value.scalar.bits() == 64 || self.promotes(value.scalar);
                    let index = if is_wide {
                        self.module.constant(value.to(Scalar::Int64))
                    } else {
                        self.module.int(value.as_u64() as u32)
                    };
                    self.push_index(place, index);
                }
                _ => {
                    let value = self.index(index);
                    let is_non_uniform = self.is_non_uniform(tree[index].qualifier);
                    self.require_indexing(base, tree[index].qualifier.has(Flags::NON_UNIFORM));
                    place.is_non_uniform |= is_non_uniform;
                    if is_vector {
                        self.type_of(base);
                        place.set_component(value);
                    } else if tree[index].ty == TypeId::UINT && self.promotes(Scalar::Uint) {
                        let [_, wide] = [Scalar::Int64, Scalar::Uint64].map(|scalar| self.module.scalar_type(scalar));
                        let value = self.module.operation(Op::UConvert, wide, &[value]);
                        self.push_index(place, value);
                    } else {
                        self.push_index(place, value);
                    }
                }
            },
            _ => {}
        }
        place.coherence = place.coherence.join(coherence);
    }

    #[inline]
    fn promotes(&self, index: Scalar) -> bool {
        self.modes.contains(Modes::PROMOTED_INDICES) && index == Scalar::Uint
    }

    /// SPIR-V reads an index as signed, so a narrow unsigned one is widened.
    fn index(&mut self, index: ExprId) -> Id {
        let value = self.value(index);
        if !matches!(self.tree[self.tree[index].ty], Type::Scalar(Scalar::Uint8 | Scalar::Uint16)) {
            return value;
        }
        let uint = self.ty(TypeId::UINT);
        self.module.operation(Op::UConvert, uint, &[value])
    }

    /// For an index that is no constant into an array of descriptors.
    #[inline(never)]
    fn require_indexing(&mut self, array: &Expr, is_non_uniform: bool) {
        let (uniform, non_uniform) = match self.tree[self.tree.innermost(array.ty)] {
            Type::Opaque(opaque) => match (opaque.kind, opaque.dimension) {
                (OpaqueKind::Sampler, _) => return,
                (OpaqueKind::Image, Dimension::Buffer) => (
                    Some(Capability::StorageTexelBufferArrayDynamicIndexing),
                    Capability::StorageTexelBufferArrayNonUniformIndexing,
                ),
                (_, Dimension::Buffer) => (
                    Some(Capability::UniformTexelBufferArrayDynamicIndexing),
                    Capability::UniformTexelBufferArrayNonUniformIndexing,
                ),
                (OpaqueKind::Image, _) => (None, Capability::StorageImageArrayNonUniformIndexing),
                _ => (None, Capability::SampledImageArrayNonUniformIndexing),
            },
            Type::Struct(id) if self.tree[id].block.is_some() => match array.qualifier.storage {
                Storage::Buffer => (None, Capability::StorageBufferArrayNonUniformIndexing),
                Storage::Uniform => (None, Capability::UniformBufferArrayNonUniformIndexing),
                _ => return,
            },
            _ => return,
        };
        if let Some(capability) = if is_non_uniform { Some(non_uniform) } else { uniform } {
            self.require_descriptor_indexing(capability);
        }
    }
}
