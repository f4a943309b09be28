//! From an expression to its place: variables, indices, members and swizzles.

use lanescope_spirv::spec::{Capability, Op};

use super::Emitter;
use super::module::{Id, Shape};
use super::place::Place;
use crate::tree::{Dimension, Expr, ExprId, ExprKind, OpaqueKind, Scalar, Storage, Swizzle, Type, TypeId, VariableId};

impl Emitter<'_> {
    /// Evaluates an expression up to, but without, the load.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let tree = self.tree;
        let expression = &tree[id];
        match expression.kind {
            ExprKind::Variable(variable) => self.variable_place(variable, expression),
            ExprKind::Index(base, _) | ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => {
                self.locate(expression.at);
                let outer = self.begin_node(expression);
                let mut place = self.place(base);
                self.select(&mut place, &tree[base], expression.kind);
                self.module.is_specializing = outer;
                place
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                self.conditional(expression, condition, [then, otherwise])
            }
            ExprKind::Comma(operands) => {
                let none = self.place_of_value(Id::NONE);
                tree[operands].iter().fold(none, |_, &operand| self.place(operand))
            }
            _ => {
                let value = self.compute(expression);
                self.place_of_value(value)
            }
        }
    }

    fn variable_place(&mut self, variable: VariableId, expression: &Expr) -> Place {
        self.locate(expression.at);
        let twin = self.is_in_formula.then(|| self.tree.linkage.equal_constants.get(&variable)).flatten();
        let id = self.variable(twin.copied().unwrap_or(variable), expression.qualifier.precision);
        if self.is_held_in_memory(id) { self.place_at(id) } else { self.place_of_value(id) }
    }

    /// A constant or a `const` parameter is not, even if it is a buffer reference.
    #[inline]
    pub(super) fn is_held_in_memory(&self, variable: Id) -> bool {
        use lanescope_spirv::spec::StorageClass::PhysicalStorageBuffer;
        matches!(self.module.shape_of(variable), Shape::Pointer(class, _) if class != PhysicalStorageBuffer)
    }

    fn select(&mut self, place: &mut Place, base: &Expr, selection: ExprKind) {
        let tree = self.tree;
        let mut coherence = self.coherence(base.ty, base.qualifier);
        if let Type::Vector(scalar, _) = tree[base.ty] {
            coherence.alignment = scalar.bits() / 8;
        }
        let is_vector = matches!(tree[base.ty], Type::Vector(..));
        match selection {
            ExprKind::Member(_, member) => {
                if matches!(tree[base.ty], Type::Reference(_)) {
                    let address = self.load(place, base);
                    *place = self.place_at(address);
                }
                let index = self.module.int(member);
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
                    self.push_swizzle(place, Swizzle::new(&[value.as_u64() as u8]));
                }
                Some(&[value, ..]) => {
                    let index = self.module.int(value.as_u64() as u32);
                    self.push_index(place, index);
                }
                _ => {
                    let value = self.index(index);
                    let is_non_uniform = self.is_non_uniform(tree[index].qualifier);
                    self.require_indexing(base, is_non_uniform);
                    place.is_non_uniform |= is_non_uniform;
                    if is_vector {
                        self.type_of(base);
                        place.set_component(value);
                    } else {
                        self.push_index(place, value);
                    }
                }
            },
            _ => {}
        }
        place.coherence = place.coherence.join(coherence);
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
