//! What holds for the whole module: the capabilities of its modes, and the execution modes.

use lanescope_spirv::spec::{Capability, Decoration, ExecutionMode, ExecutionModel, Op};

use super::Emitter;
use super::module::Id;
use crate::extension::Extension;
use crate::options::Stage;
use crate::tree::{Modes, Scalar, Value};

impl Emitter<'_> {
    pub(super) fn require_modes(&mut self) {
        self.module.replicates = self.modes.contains(Modes::REPLICATED_COMPOSITES);
        if self.modes.contains(Modes::PHYSICAL_STORAGE_BUFFER) {
            self.module.extend_before(5, "SPV_KHR_physical_storage_buffer");
            self.module.require(Capability::PhysicalStorageBufferAddresses);
        }
        if self.has_memory_model() {
            self.module.require(Capability::VulkanMemoryModel);
        }
        if self.modes.contains(Modes::VARIABLE_POINTERS) {
            self.module.require(Capability::VariablePointers);
        }
        if self.modes.contains(Modes::PRIMITIVE_CULLING) {
            self.module.require(Capability::RayTraversalPrimitiveCullingKHR);
        }
        if self.modes.contains(Modes::TWO_STATE_MICROMAPS) {
            self.module.require_from("SPV_EXT_opacity_micromap", Capability::RayTracingOpacityMicromapEXT);
        }
    }

    pub(super) fn declare_stage(&mut self) -> ExecutionModel {
        self.module.require(Capability::Shader);
        if self.modes.contains(Modes::UNIFORM_CONTROL_FLOW) {
            self.module.extend("SPV_KHR_subgroup_uniform_control_flow");
            self.set_mode(ExecutionMode::SubgroupUniformControlFlowKHR, &[]);
        }
        if self.modes.contains(Modes::MAXIMAL_RECONVERGENCE) {
            self.module.extend("SPV_KHR_maximal_reconvergence");
            self.set_mode(ExecutionMode::MaximallyReconvergesKHR, &[]);
        }
        if self.modes.contains(Modes::WIDE_INDICES) {
            self.module.require_from("SPV_EXT_shader_64bit_indexing", Capability::Shader64BitIndexingEXT);
            self.set_mode(ExecutionMode::Shader64BitIndexingEXT, &[]);
        }
        match self.unit.stage {
            Stage::Compute => {
                self.declare_local_size();
                self.declare_derivative_groups();
                ExecutionModel::GLCompute
            }
        }
    }

    fn declare_local_size(&mut self) {
        if self.module.is_at_least(6) && self.unit.local_size_ids.iter().any(Option::is_some) {
            let sizes = self.local_size_constants().map(Id::word);
            self.module.execution_mode(Op::ExecutionModeId, ExecutionMode::LocalSizeId as u32, &sizes);
        } else if self.unit.shading_rate.iter().any(Option::is_some) {
            let rate = self.unit.shading_rate.map(|rate| rate.map_or(1, |rate| rate.value));
            self.set_mode(ExecutionMode::TileShadingRateQCOM, &rate);
            if self.repairs {
                self.module.require_from("SPV_QCOM_tile_shading", Capability::TileShadingQCOM);
            }
        } else {
            self.set_mode(ExecutionMode::LocalSize, &self.local_size());
        }
    }

    fn declare_derivative_groups(&mut self) {
        let (capability, mode) = match self.modes & Modes::DERIVATIVES {
            Modes::QUAD_DERIVATIVES => {
                (Capability::ComputeDerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupQuadsKHR)
            }
            Modes::LINEAR_DERIVATIVES => {
                (Capability::ComputeDerivativeGroupLinearKHR, ExecutionMode::DerivativeGroupLinearKHR)
            }
            _ => return,
        };
        let is_khr = self.modes.contains(Modes::KHR_DERIVATIVES);
        let extension = if is_khr { "SPV_KHR_compute_shader_derivatives" } else { "SPV_NV_compute_shader_derivatives" };
        self.module.require_from(extension, capability);
        self.set_mode(mode, &[]);
    }

    pub(super) fn declare_micromap_mode(&mut self) {
        // These are newer than the `spirv` crate.
        const MODE: u32 = 6031;
        const CAPABILITY: u32 = 6032;
        if !self.unit.requests(Extension::ExtOpacityMicromapRayQueryMode) {
            return;
        }
        let switch = match self.unit.micromap_switch {
            // One that no code reads has no name.
            Some(variable)
                if self.variables[variable] == Id::NONE
                    && let Some(id) = self.tree[self.tree[variable].qualifier.layout].constant_id =>
            {
                let constant = self.module.specialization_constant(Value::bool(false));
                self.module.decorate_with(constant, Decoration::SpecId, id);
                constant
            }
            Some(variable) => self.variable(variable, None),
            None => self.module.constant(Value::bool(false)),
        };
        self.module.extend("SPV_KHR_opacity_micromap");
        self.module.require_number(CAPABILITY);
        self.module.execution_mode(Op::ExecutionModeId, MODE, &[switch.word()]);
    }

    fn set_mode(&mut self, mode: ExecutionMode, operands: &[u32]) {
        self.module.execution_mode(Op::ExecutionMode, mode as u32, operands);
    }

    fn local_size(&self) -> [u32; 3] {
        self.unit.local_size.map(|size| size.map_or(1, |size| size.value))
    }

    /// Those that can be specialized are new each time.
    pub(super) fn local_size_constants(&mut self) -> [Id; 3] {
        let sizes = self.local_size();
        std::array::from_fn(|axis| {
            let Some(id) = self.unit.local_size_ids[axis] else { return self.module.uint(sizes[axis]) };
            let constant = self.module.specialization_constant(Value::integer(Scalar::Uint, sizes[axis].into()));
            self.module.decorate_with(constant, Decoration::SpecId, id.value);
            constant
        })
    }
}
