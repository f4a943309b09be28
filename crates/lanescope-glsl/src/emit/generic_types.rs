//! The types that extensions bring.

use lanescope_spirv::spec::{Capability, Op};

use super::Emitter;
use super::module::{Id, Narrow, Shape};
use crate::extension::Extension;
use crate::tree::{CooperativeMatrix, Extent, LongVector, Scalar, Type, TypeId, Value};

impl Emitter<'_> {
    pub(super) fn cooperative_matrix_type(&mut self, matrix: CooperativeMatrix) -> Id {
        let component = self.cooperative_component(matrix.scalar);
        match matrix.usage {
            Some(_) => self.module.require_from("SPV_KHR_cooperative_matrix", Capability::CooperativeMatrixKHR),
            None => self.module.require_from("SPV_NV_cooperative_matrix", Capability::CooperativeMatrixNV),
        }
        match Narrow::of(matrix.scalar) {
            Narrow::BFLOAT16 => self.module.require(Capability::BFloat16CooperativeMatrixKHR),
            Narrow::FLOAT8 => self.module.require(Capability::Float8CooperativeMatrixEXT),
            _ => {}
        }
        let [scope, rows, columns] = matrix.extents().map(|extent| self.extent(extent));
        let usage = matrix.usage.map_or(Id::NONE, |usage| self.module.uint(usage));
        self.module.cooperative_matrix_type(component, [scope, rows, columns, usage])
    }

    pub(super) fn long_vector_type(&mut self, LongVector { scalar, length, is_cooperative }: LongVector) -> Id {
        if is_cooperative {
            self.cooperative_component(scalar);
            self.module.require_from("SPV_NV_cooperative_vector", Capability::CooperativeVectorNV);
        } else {
            self.module.scalar_type(scalar);
            self.module.require_arithmetic(Narrow::of(scalar) - Narrow::INT16);
            if length.specialized.is_some() || !(2..=4).contains(&length.value) {
                self.module.require_from("SPV_EXT_long_vector", Capability::LongVectorEXT);
            }
            if length.specialized.is_none() {
                return self.module.long_vector_type(scalar, length.value);
            }
        }
        let length = self.extent(length);
        self.module.vector_type_by_id(scalar, length)
    }

    fn cooperative_component(&mut self, scalar: Scalar) -> Id {
        self.types.has_cooperative = true;
        if self.repairs {
            self.module.require(Capability::VulkanMemoryModel);
        }
        self.module.require_arithmetic(Narrow::of(scalar) - Narrow::INT16);
        self.module.scalar_type(scalar)
    }

    pub(super) fn tensor_type(&mut self, scalar: Scalar, rank: Extent) -> Id {
        self.module.require_from("SPV_ARM_tensors", Capability::TensorsARM);
        self.module.require_arithmetic(Narrow::of(scalar));
        let operands = [self.module.scalar_type(scalar), self.extent(rank)];
        self.module.numbered_type(Op::TypeTensorARM as u16, &operands.map(Id::word), Shape::Handle)
    }

    pub(super) fn addressing_type(&mut self, is_view: bool, parameters: &[Extent]) -> Id {
        self.module.require_from("SPV_NV_tensor_addressing", Capability::TensorAddressingNV);
        let (op, count) = if is_view {
            (Op::TypeTensorViewNV, 2 + parameters[0].value as usize)
        } else {
            (Op::TypeTensorLayoutNV, 2)
        };
        let operand = |(index, &extent): (usize, &Extent)| match extent.specialized {
            None if is_view && index == 1 => self.module.constant(Value::bool(extent.value != 0)),
            _ => self.extent(extent),
        };
        let operands: Vec<u32> = parameters[..count].iter().enumerate().map(operand).map(Id::word).collect();
        self.module.numbered_type(op as u16, &operands, Shape::Other)
    }

    pub(super) fn ray_type(&mut self, op: Op) -> Id {
        if self.unit.requests(Extension::ExtRayQuery) {
            self.module.require_from("SPV_KHR_ray_query", Capability::RayQueryKHR);
        }
        self.module.numbered_type(op as u16, &[], Shape::Handle)
    }

    pub(super) fn is_ray_query(&self, ty: TypeId) -> bool {
        self.tree[self.tree.innermost(ty)] == Type::RayQuery
    }

    pub(super) fn require_matrix2(&mut self, capability: Capability) {
        self.module.require_from("SPV_NV_cooperative_matrix2", capability);
    }
}
