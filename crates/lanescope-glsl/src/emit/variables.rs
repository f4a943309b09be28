//! Variables, each of which is made at its first use.

use lanescope_spirv::spec::{BuiltIn, Capability, Decoration, StorageClass};

use super::Emitter;
use super::module::{Id, Narrow};
use crate::tree::{
    ArraySize, BuiltInVariable, Expr, Flags, LayoutId, Precision, Scalar, Storage, Type, TypeId, Variable, VariableId,
};

impl Emitter<'_> {
    /// A pointer, or the value of a constant or of a `const` parameter. `node` is the use, if there is one.
    #[inline]
    pub(super) fn variable(&mut self, variable: VariableId, node: Option<&Expr>) -> Id {
        match self.variables[variable] {
            Id::NONE => self.declare_variable(variable, node),
            known => known,
        }
    }

    pub(super) fn is_reference(&self, ty: TypeId) -> bool {
        matches!(self.tree[self.tree.innermost(ty)], Type::Reference(_))
    }

    #[inline(never)]
    fn declare_variable(&mut self, id: VariableId, node: Option<&Expr>) -> Id {
        let first = self.tree.linkage.first_declaration(id);
        if self.variables[first] != Id::NONE {
            self.variables[id] = self.variables[first];
            return self.variables[first];
        }
        if let Some(BuiltInVariable::Heap(heap)) = self.tree[id].qualifier.built_in {
            return self.heap_variable(heap);
        }
        let variable = &self.as_first_used(id, node);
        let built_in = variable.qualifier.built_in.map(|built_in| self.built_in(built_in));
        let constant = variable.qualifier.is_constant().then(|| self.named_constant(variable)).flatten();
        let made = constant.unwrap_or_else(|| self.allocate(variable));
        self.variables[id] = made;
        self.variables[first] = made;

        self.relax(made, variable.qualifier.precision);
        if let Some(built_in) = built_in.filter(|&it| it != BuiltIn::WorkgroupSize || !self.module.is_at_least(6)) {
            self.module.decorate_with(made, Decoration::BuiltIn, built_in as u32);
        }
        self.decorate_layout(made, variable);
        if !variable.qualifier.flags.is_empty() {
            self.decorate_flags(made, variable);
        }
        if self.is_reference(variable.ty) {
            let is_restrict = variable.qualifier.has(Flags::RESTRICT);
            self.module
                .decorate(made, if is_restrict { Decoration::RestrictPointer } else { Decoration::AliasedPointer });
        }
        self.stated_decorations(made, None, variable.qualifier);
        made
    }

    /// As in glslang, the first use gives a variable the precision that it lacks, and makes a texture a depth image
    /// if it joins it with a `samplerShadow`.
    fn as_first_used(&self, id: VariableId, node: Option<&Expr>) -> Variable {
        let (mut variable, first) = (self.tree[id], self.tree.linkage.first_declaration(id));
        // Only the first declaration knows how far all units index an open array.
        if first != id && self.tree.contains(variable.ty, &|ty| matches!(ty, Type::Array(_, ArraySize::Open(_)))) {
            variable.ty = self.tree[first].ty;
        }
        if let Some(node) = node {
            if variable.qualifier.precision == Precision::None {
                variable.qualifier.precision = node.qualifier.precision;
            }
            if matches!(self.tree[node.ty], Type::Opaque(_)) {
                variable.ty = node.ty;
            }
        }
        variable
    }

    fn allocate(&mut self, variable: &Variable) -> Id {
        let class = self.storage_class(variable);
        let ty = if matches!(variable.qualifier.built_in, Some(BuiltInVariable::Arb(_))) && variable.ty != TypeId::UINT
        {
            // SPIR-V has the masks as four words.
            let words = self.module.vector_type(Scalar::Uint, 4);
            self.ty(variable.ty);
            words
        } else {
            self.qualified_type(variable.ty, variable.qualifier)
        };
        let narrow = self.narrow_scalars(variable.ty, ty);
        if !narrow.is_empty() {
            self.require_narrow_storage(variable, class, narrow);
        }
        let initializer = variable.qualifier.has(Flags::ZEROED).then(|| self.module.null_constant(ty));
        let id = self.module.variable(class, ty, initializer);
        if class == StorageClass::Function && self.module.holds_pointer(ty) && !self.is_reference(variable.ty) {
            self.module.decorate(id, Decoration::AliasedPointer);
        }
        self.module.name(id, if variable.is_anonymous_block { "" } else { self.tree.names.text(variable.name) });
        id
    }

    fn storage_class(&mut self, variable: &Variable) -> StorageClass {
        match variable.qualifier.storage {
            _ if self.is_ray_query(variable.ty) => StorageClass::Private,
            Storage::Input => StorageClass::Input,
            Storage::Spirv => {
                let class = self.tree[variable.qualifier.layout].storage_class;
                class.and_then(StorageClass::from_u32).unwrap_or(StorageClass::Private)
            }
            Storage::Buffer if self.has_storage_buffers() => {
                self.module.extend_before(3, "SPV_KHR_storage_buffer_storage_class");
                StorageClass::StorageBuffer
            }
            Storage::Uniform if self.tree[variable.qualifier.layout].is_push_constant => StorageClass::PushConstant,
            Storage::Uniform if self.tree[variable.qualifier.layout].is_tile_attachment => {
                self.module.require_from("SPV_QCOM_tile_shading", Capability::TileShadingQCOM);
                StorageClass::TileAttachmentQCOM
            }
            Storage::Uniform | Storage::Buffer if self.tree.is_block(variable.ty) => StorageClass::Uniform,
            Storage::Uniform | Storage::Buffer => StorageClass::UniformConstant,
            Storage::Shared => {
                if self.tree.is_block(variable.ty) {
                    self.module.extend("SPV_KHR_workgroup_memory_explicit_layout");
                    self.module.require(Capability::WorkgroupMemoryExplicitLayoutKHR);
                }
                StorageClass::Workgroup
            }
            Storage::Global => StorageClass::Private,
            _ => StorageClass::Function,
        }
    }

    fn require_narrow_storage(&mut self, variable: &Variable, class: StorageClass, narrow: Narrow) {
        match class {
            StorageClass::Workgroup if self.tree.is_block(variable.ty) => {
                if narrow.intersects(Narrow::ANY16) {
                    self.module.require(Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR);
                }
                if narrow.contains(Narrow::INT8) {
                    self.module.require(Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR);
                }
            }
            // The 16-bit capabilities tell a `BufferBlock` from a `Block`, and the 8-bit ones go by the class.
            StorageClass::Uniform if variable.qualifier.storage == Storage::Buffer => {
                self.module.require_storage(StorageClass::StorageBuffer, narrow & Narrow::ANY16);
                self.module.require_storage(class, narrow & Narrow::INT8);
            }
            _ => self.module.require_storage(class, narrow),
        }
    }

    fn decorate_layout(&mut self, id: Id, variable: &Variable) {
        let layout = &self.tree[variable.qualifier.layout];
        let is_external = matches!(variable.qualifier.storage, Storage::Uniform | Storage::Buffer);
        if !is_external && variable.qualifier.layout == LayoutId::default() {
            return;
        }
        let is_block = self.tree.is_block(variable.ty);
        let is_opaque = self.tree[self.tree.innermost(variable.ty)].is_opaque();
        let default = (is_external && !layout.is_push_constant && (is_block || is_opaque)).then_some(0);
        let stated = [
            (Decoration::SpecId, layout.constant_id),
            (Decoration::Offset, layout.offset.filter(|_| !is_block)),
            (Decoration::Location, layout.location),
            (Decoration::DescriptorSet, layout.set.or(default)),
            (Decoration::Binding, layout.binding.or(default)),
        ];
        for (decoration, value) in stated {
            if let Some(value) = value {
                self.module.decorate_with(id, decoration, value);
            }
        }
    }

    fn decorate_flags(&mut self, id: Id, variable: &Variable) {
        for decoration in self.memory_decorations(variable.qualifier.flags) {
            self.module.decorate(id, decoration);
        }
    }

    fn built_in(&mut self, variable: BuiltInVariable) -> BuiltIn {
        const BASIC: &[Capability] = &[Capability::GroupNonUniform];
        const BALLOT: &[Capability] = &[Capability::GroupNonUniform, Capability::GroupNonUniformBallot];
        let (built_in, capabilities): (_, &[_]) = match variable {
            BuiltInVariable::NumWorkGroups => (BuiltIn::NumWorkgroups, &[]),
            BuiltInVariable::WorkGroupSize => (BuiltIn::WorkgroupSize, &[]),
            BuiltInVariable::WorkGroupId => (BuiltIn::WorkgroupId, &[]),
            BuiltInVariable::LocalInvocationId => (BuiltIn::LocalInvocationId, &[]),
            BuiltInVariable::GlobalInvocationId => (BuiltIn::GlobalInvocationId, &[]),
            BuiltInVariable::LocalInvocationIndex => (BuiltIn::LocalInvocationIndex, &[]),
            BuiltInVariable::NumSubgroups => (BuiltIn::NumSubgroups, BASIC),
            BuiltInVariable::SubgroupId => (BuiltIn::SubgroupId, BASIC),
            BuiltInVariable::SubgroupSize => (BuiltIn::SubgroupSize, BASIC),
            BuiltInVariable::SubgroupLocalInvocationId => (BuiltIn::SubgroupLocalInvocationId, BASIC),
            BuiltInVariable::SubgroupEqMask => (BuiltIn::SubgroupEqMask, BALLOT),
            BuiltInVariable::SubgroupGeMask => (BuiltIn::SubgroupGeMask, BALLOT),
            BuiltInVariable::SubgroupGtMask => (BuiltIn::SubgroupGtMask, BALLOT),
            BuiltInVariable::SubgroupLeMask => (BuiltIn::SubgroupLeMask, BALLOT),
            BuiltInVariable::SubgroupLtMask => (BuiltIn::SubgroupLtMask, BALLOT),
            BuiltInVariable::DeviceIndex => {
                self.module.extend_before(3, "SPV_KHR_device_group");
                (BuiltIn::DeviceIndex, &[Capability::DeviceGroup])
            }
            BuiltInVariable::Arb(variable) => {
                use BuiltIn as B;
                const ALL: [B; 7] = [
                    B::SubgroupSize,
                    B::SubgroupLocalInvocationId,
                    B::SubgroupEqMask,
                    B::SubgroupGeMask,
                    B::SubgroupGtMask,
                    B::SubgroupLeMask,
                    B::SubgroupLtMask,
                ];
                self.module.extend("SPV_KHR_shader_ballot");
                (ALL[variable as usize], &[Capability::SubgroupBallotKHR])
            }
            BuiltInVariable::Nv(variable) => {
                const ALL: [BuiltIn; 4] =
                    [BuiltIn::WarpsPerSMNV, BuiltIn::SMCountNV, BuiltIn::WarpIDNV, BuiltIn::SMIDNV];
                self.module.extend("SPV_NV_shader_sm_builtins");
                (ALL[variable as usize], &[Capability::ShaderSMBuiltinsNV])
            }
            BuiltInVariable::Arm(variable) => {
                use BuiltIn as B;
                const ALL: [B; 5] = [B::CoreCountARM, B::CoreIDARM, B::CoreMaxIDARM, B::WarpIDARM, B::WarpMaxIDARM];
                self.module.extend("SPV_ARM_core_builtins");
                (ALL[variable as usize], &[Capability::CoreBuiltinsARM])
            }
            BuiltInVariable::Tile(variable) => {
                const ALL: [BuiltIn; 3] =
                    [BuiltIn::TileOffsetQCOM, BuiltIn::TileDimensionQCOM, BuiltIn::TileApronSizeQCOM];
                self.module.extend("SPV_QCOM_tile_shading");
                // glslang leaves the capability to the attachments.
                (ALL[variable as usize], if self.repairs { &[Capability::TileShadingQCOM] } else { &[] })
            }
            BuiltInVariable::Heap(_) => unreachable!("a heap is declared apart"),
        };
        for &capability in capabilities {
            self.module.require(capability);
        }
        built_in
    }
}
