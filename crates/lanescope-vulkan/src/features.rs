//! The optional parts of Vulkan that a compute kernel can need. All that a device has of them are turned on.
//!
//! Every structure of features is a header and then a list of booleans, so one type serves for all, also for those that are
//! newer than `ash`.

use std::ffi::{CStr, c_void};
use std::ptr;

use ash::vk::{self, TaggedStructure};

use crate::Adapter;

/// An extension, with its structure of features if it has one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Group {
    pub extension: &'static CStr,
    /// The minor version from which Vulkan itself has it.
    core: u32,
    structure: Option<vk::StructureType>,
}

const NEVER: u32 = u32::MAX;

macro_rules! groups {
    ($($name:ident $extension:literal $core:tt $($structure:expr)?;)*) => {
        $(pub(crate) const $name: Group = Group { extension: $extension, core: $core, structure: [$($structure)?].first().copied() };)*
        const GROUPS: &[Group] = &[$($name),*];
    };
}

groups! {
    CORE c"" 0 vk::PhysicalDeviceFeatures2::STRUCTURE_TYPE;
    STORAGE_16 c"" 1 vk::PhysicalDevice16BitStorageFeatures::STRUCTURE_TYPE;
    VARIABLE_POINTERS c"" 1 vk::PhysicalDeviceVariablePointersFeatures::STRUCTURE_TYPE;
    STORAGE_8 c"" 2 vk::PhysicalDevice8BitStorageFeatures::STRUCTURE_TYPE;
    SMALL_TYPES c"" 2 vk::PhysicalDeviceShaderFloat16Int8Features::STRUCTURE_TYPE;
    ATOMIC_INT64 c"" 2 vk::PhysicalDeviceShaderAtomicInt64Features::STRUCTURE_TYPE;
    INDEXING c"" 2 vk::PhysicalDeviceDescriptorIndexingFeatures::STRUCTURE_TYPE;
    SCALAR_LAYOUT c"" 2 vk::PhysicalDeviceScalarBlockLayoutFeatures::STRUCTURE_TYPE;
    UNIFORM_LAYOUT c"" 2 vk::PhysicalDeviceUniformBufferStandardLayoutFeatures::STRUCTURE_TYPE;
    SUBGROUP_TYPES c"" 2 vk::PhysicalDeviceShaderSubgroupExtendedTypesFeatures::STRUCTURE_TYPE;
    ADDRESSES c"" 2 vk::PhysicalDeviceBufferDeviceAddressFeatures::STRUCTURE_TYPE;
    MEMORY_MODEL c"" 2 vk::PhysicalDeviceVulkanMemoryModelFeatures::STRUCTURE_TYPE;
    SIZE_CONTROL c"VK_EXT_subgroup_size_control" 3 vk::PhysicalDeviceSubgroupSizeControlFeatures::STRUCTURE_TYPE;
    DOT_PRODUCT c"VK_KHR_shader_integer_dot_product" 3 vk::PhysicalDeviceShaderIntegerDotProductFeatures::STRUCTURE_TYPE;
    ZEROED_SHARED c"VK_KHR_zero_initialize_workgroup_memory" 3 vk::PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures::STRUCTURE_TYPE;
    MAINTENANCE_4 c"VK_KHR_maintenance4" 3 vk::PhysicalDeviceMaintenance4Features::STRUCTURE_TYPE;
    NON_SEMANTIC c"VK_KHR_shader_non_semantic_info" 3;
    IMAGE_ROBUSTNESS c"VK_EXT_image_robustness" 3 vk::PhysicalDeviceImageRobustnessFeatures::STRUCTURE_TYPE;
    MIRROR_CLAMP c"VK_KHR_sampler_mirror_clamp_to_edge" NEVER;
    IMAGE_INT64 c"VK_EXT_shader_image_atomic_int64" NEVER vk::PhysicalDeviceShaderImageAtomicInt64FeaturesEXT::STRUCTURE_TYPE;
    ATOMIC_FLOAT c"VK_EXT_shader_atomic_float" NEVER vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT::STRUCTURE_TYPE;
    ATOMIC_FLOAT_2 c"VK_EXT_shader_atomic_float2" NEVER vk::PhysicalDeviceShaderAtomicFloat2FeaturesEXT::STRUCTURE_TYPE;
    SHARED_LAYOUT c"VK_KHR_workgroup_memory_explicit_layout" NEVER vk::PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR::STRUCTURE_TYPE;
    COOPERATIVE_MATRIX c"VK_KHR_cooperative_matrix" NEVER vk::PhysicalDeviceCooperativeMatrixFeaturesKHR::STRUCTURE_TYPE;
    CLOCK c"VK_KHR_shader_clock" NEVER vk::PhysicalDeviceShaderClockFeaturesKHR::STRUCTURE_TYPE;
    ROTATE c"VK_KHR_shader_subgroup_rotate" NEVER vk::PhysicalDeviceShaderSubgroupRotateFeaturesKHR::STRUCTURE_TYPE;
    UNIFORM_FLOW c"VK_KHR_shader_subgroup_uniform_control_flow" NEVER vk::PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR::STRUCTURE_TYPE;
    RECONVERGENCE c"VK_KHR_shader_maximal_reconvergence" NEVER vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR::STRUCTURE_TYPE;
    QUAD_CONTROL c"VK_KHR_shader_quad_control" NEVER vk::PhysicalDeviceShaderQuadControlFeaturesKHR::STRUCTURE_TYPE;
    EXPECT_ASSUME c"VK_KHR_shader_expect_assume" NEVER vk::PhysicalDeviceShaderExpectAssumeFeaturesKHR::STRUCTURE_TYPE;
    FLOAT_CONTROLS_2 c"VK_KHR_shader_float_controls2" NEVER vk::PhysicalDeviceShaderFloatControls2FeaturesKHR::STRUCTURE_TYPE;
    ROBUSTNESS c"VK_EXT_robustness2" NEVER vk::PhysicalDeviceRobustness2FeaturesEXT::STRUCTURE_TYPE;
    PORTABILITY c"VK_KHR_portability_subset" NEVER vk::PhysicalDevicePortabilitySubsetFeaturesKHR::STRUCTURE_TYPE;
    BFLOAT_16 c"VK_KHR_shader_bfloat16" NEVER vk::StructureType::from_raw(1_000_141_000);
    UNTYPED_POINTERS c"VK_KHR_shader_untyped_pointers" NEVER vk::StructureType::from_raw(1_000_387_000);
    RELAXED_EXTENDED c"VK_KHR_shader_relaxed_extended_instruction" NEVER vk::StructureType::from_raw(1_000_558_000);
    REPLICATED c"VK_EXT_shader_replicated_composites" NEVER vk::StructureType::from_raw(1_000_564_000);
    FMA c"VK_KHR_shader_fma" NEVER vk::StructureType::from_raw(1_000_579_000);
    OLD_BALLOT c"VK_EXT_shader_subgroup_ballot" NEVER;
    OLD_VOTE c"VK_EXT_shader_subgroup_vote" NEVER;
    TRINARY c"VK_AMD_shader_trinary_minmax" NEVER;
}

/// One boolean of a group.
#[derive(Clone, Copy)]
pub(crate) struct Feature {
    pub group: Group,
    pub index: usize,
    pub name: &'static str,
}

/// Has room for the longest list, which is that of Vulkan 1.0.
#[repr(C)]
struct Structure {
    s_type: vk::StructureType,
    p_next: *mut c_void,
    flags: [vk::Bool32; size_of::<vk::PhysicalDeviceFeatures>() / size_of::<vk::Bool32>()],
}

// SAFETY: `p_next` leads only to other structures of the same `Features`, and is written anew before each use.
unsafe impl Send for Structure {}
// SAFETY: Nothing follows `p_next` through a shared reference.
unsafe impl Sync for Structure {}

/// The groups that a device has, with their booleans.
pub(crate) struct Features(Vec<(Group, Option<Structure>)>);

impl Features {
    /// Exact bounds may cost time, so they are asked for only if `robust`.
    pub(crate) fn of(adapter: &Adapter, robust: bool) -> Self {
        let is_offered = |group: &&Group| adapter.has_version(group.core) || adapter.has_extension(group.extension);
        let groups = GROUPS.iter().filter(is_offered).filter(|&&group| robust || group != ROBUSTNESS);
        let empty = |s_type| Structure { s_type, p_next: ptr::null_mut(), flags: [vk::FALSE; _] };
        let mut features = Self(groups.map(|&group| (group, group.structure.map(empty))).collect());
        // SAFETY: The chain starts with a `VkPhysicalDeviceFeatures2`, since `CORE` is the first group. The device knows
        // each of its structures, and none is longer than ours.
        unsafe { adapter.instance.get_physical_device_features2(adapter.handle, &mut *features.chain().cast()) };
        features
    }

    /// Links the structures, and gives the first. The chain lasts until `self` is next borrowed.
    pub(crate) fn chain(&mut self) -> *mut c_void {
        self.0.iter_mut().rev().filter_map(|(_, structure)| structure.as_mut()).fold(
            ptr::null_mut(),
            |next, structure| {
                structure.p_next = next;
                ptr::from_mut(structure).cast()
            },
        )
    }

    pub(crate) fn extensions(&self, adapter: &Adapter) -> Vec<&'static CStr> {
        self.0.iter().filter(|(group, _)| !adapter.has_version(group.core)).map(|(group, _)| group.extension).collect()
    }

    pub(crate) fn has_group(&self, wanted: Group) -> bool {
        self.0.iter().any(|(group, _)| *group == wanted)
    }

    pub(crate) fn has(&self, feature: Feature) -> bool {
        let structure = self.0.iter().find(|(group, _)| *group == feature.group).and_then(|it| it.1.as_ref());
        structure.is_some_and(|structure| structure.flags[feature.index] != vk::FALSE)
    }
}
