//! What a module asks of a device. A driver may crash on a module that asks for more than it has.

use ash::vk::{self, SubgroupFeatureFlags as Lanes};
use lanescope_launch::Launch;
use lanescope_spirv::spec::{Capability as C, ExecutionMode, Op, StorageClass};
use lanescope_spirv::{Instruction, Module, literal_string};

use self::Need::{Extension, Nothing, Subgroups};
use crate::features::{self as f, Feature, Features, Group};
use crate::{Adapter, Error, Kernel, Settings};

/// The minor version of Vulkan below which no device is used.
const OLDEST_VERSION: u32 = 2;

#[derive(Clone, Copy)]
pub(crate) enum Need {
    Nothing,
    Feature(Feature),
    Extension(Group),
    Subgroups(Lanes),
}

/// `index` is the place of the boolean in its structure.
const fn flag(group: Group, index: usize, name: &'static str) -> Need {
    Need::Feature(Feature { group, index, name })
}

macro_rules! core_flag {
    ($field:ident, $name:literal) => {
        flag(f::CORE, std::mem::offset_of!(vk::PhysicalDeviceFeatures, $field) / size_of::<vk::Bool32>(), $name)
    };
}

const ROBUSTNESS: Need = flag(f::ROBUSTNESS, 0, "robustBufferAccess2");
const FULL_SUBGROUPS: Need = flag(f::SIZE_CONTROL, 1, "computeFullSubgroups");
pub(crate) const IMAGE_FLOAT_ATOMICS: Need = flag(f::ATOMIC_FLOAT, 8, "shaderImageFloat32Atomics");
pub(crate) const MIRROR_CLAMP: Need = Extension(f::MIRROR_CLAMP);
pub(crate) const ADDRESSES: Feature = Feature { group: f::ADDRESSES, index: 0, name: "bufferDeviceAddress" };
pub(crate) const SIZE_CONTROL: Feature = Feature { group: f::SIZE_CONTROL, index: 0, name: "subgroupSizeControl" };

#[rustfmt::skip]
fn of_capability(adapter: &Adapter, capability: C) -> Option<Need> {
    Some(match capability {
        C::Matrix | C::Shader | C::DeviceGroup | C::ShaderNonUniform | C::ImageQuery | C::DerivativeControl
        | C::Sampled1D | C::Image1D | C::SampledBuffer | C::ImageBuffer | C::StorageImageExtendedFormats
        | C::SignedZeroInfNanPreserve | C::DenormPreserve | C::DenormFlushToZero
        | C::RoundingModeRTE | C::RoundingModeRTZ => Nothing,
        C::Float64 => core_flag!(shader_float64, "shaderFloat64"),
        C::Int64 => core_flag!(shader_int64, "shaderInt64"),
        C::Int16 => core_flag!(shader_int16, "shaderInt16"),
        C::UniformBufferArrayDynamicIndexing => core_flag!(shader_uniform_buffer_array_dynamic_indexing, "shaderUniformBufferArrayDynamicIndexing"),
        C::StorageBufferArrayDynamicIndexing => core_flag!(shader_storage_buffer_array_dynamic_indexing, "shaderStorageBufferArrayDynamicIndexing"),
        C::SampledImageArrayDynamicIndexing => core_flag!(shader_sampled_image_array_dynamic_indexing, "shaderSampledImageArrayDynamicIndexing"),
        C::StorageImageArrayDynamicIndexing => core_flag!(shader_storage_image_array_dynamic_indexing, "shaderStorageImageArrayDynamicIndexing"),
        C::ImageCubeArray | C::SampledCubeArray => core_flag!(image_cube_array, "imageCubeArray"),
        C::ImageGatherExtended => core_flag!(shader_image_gather_extended, "shaderImageGatherExtended"),
        C::MinLod => core_flag!(shader_resource_min_lod, "shaderResourceMinLod"),
        // From Vulkan 1.3 on, each format says so for itself.
        C::StorageImageReadWithoutFormat | C::StorageImageWriteWithoutFormat if adapter.has_version(3) => Nothing,
        C::StorageImageReadWithoutFormat => core_flag!(shader_storage_image_read_without_format, "shaderStorageImageReadWithoutFormat"),
        C::StorageImageWriteWithoutFormat => core_flag!(shader_storage_image_write_without_format, "shaderStorageImageWriteWithoutFormat"),
        C::Int64ImageEXT => flag(f::IMAGE_INT64, 0, "shaderImageInt64Atomics"),
        C::Float16 => flag(f::SMALL_TYPES, 0, "shaderFloat16"),
        C::Int8 => flag(f::SMALL_TYPES, 1, "shaderInt8"),
        C::StorageBuffer16BitAccess => flag(f::STORAGE_16, 0, "storageBuffer16BitAccess"),
        C::UniformAndStorageBuffer16BitAccess => flag(f::STORAGE_16, 1, "uniformAndStorageBuffer16BitAccess"),
        C::StoragePushConstant16 => flag(f::STORAGE_16, 2, "storagePushConstant16"),
        C::StorageBuffer8BitAccess => flag(f::STORAGE_8, 0, "storageBuffer8BitAccess"),
        C::UniformAndStorageBuffer8BitAccess => flag(f::STORAGE_8, 1, "uniformAndStorageBuffer8BitAccess"),
        C::StoragePushConstant8 => flag(f::STORAGE_8, 2, "storagePushConstant8"),
        C::VariablePointersStorageBuffer => flag(f::VARIABLE_POINTERS, 0, "variablePointersStorageBuffer"),
        C::VariablePointers => flag(f::VARIABLE_POINTERS, 1, "variablePointers"),
        C::Int64Atomics => flag(f::ATOMIC_INT64, 0, "shaderBufferInt64Atomics"),
        C::UniformBufferArrayNonUniformIndexing => flag(f::INDEXING, 3, "shaderUniformBufferArrayNonUniformIndexing"),
        C::StorageBufferArrayNonUniformIndexing => flag(f::INDEXING, 5, "shaderStorageBufferArrayNonUniformIndexing"),
        C::UniformTexelBufferArrayDynamicIndexing => flag(f::INDEXING, 1, "shaderUniformTexelBufferArrayDynamicIndexing"),
        C::StorageTexelBufferArrayDynamicIndexing => flag(f::INDEXING, 2, "shaderStorageTexelBufferArrayDynamicIndexing"),
        C::SampledImageArrayNonUniformIndexing => flag(f::INDEXING, 4, "shaderSampledImageArrayNonUniformIndexing"),
        C::StorageImageArrayNonUniformIndexing => flag(f::INDEXING, 6, "shaderStorageImageArrayNonUniformIndexing"),
        C::UniformTexelBufferArrayNonUniformIndexing => flag(f::INDEXING, 8, "shaderUniformTexelBufferArrayNonUniformIndexing"),
        C::StorageTexelBufferArrayNonUniformIndexing => flag(f::INDEXING, 9, "shaderStorageTexelBufferArrayNonUniformIndexing"),
        C::RuntimeDescriptorArray => flag(f::INDEXING, 19, "runtimeDescriptorArray"),
        C::PhysicalStorageBufferAddresses => Need::Feature(ADDRESSES),
        C::VulkanMemoryModel => flag(f::MEMORY_MODEL, 0, "vulkanMemoryModel"),
        C::VulkanMemoryModelDeviceScope => flag(f::MEMORY_MODEL, 1, "vulkanMemoryModelDeviceScope"),
        C::DotProduct | C::DotProductInputAll | C::DotProductInput4x8Bit
        | C::DotProductInput4x8BitPacked => flag(f::DOT_PRODUCT, 0, "shaderIntegerDotProduct"),
        C::AtomicFloat32AddEXT => flag(f::ATOMIC_FLOAT, 1, "shaderBufferFloat32AtomicAdd"),
        C::AtomicFloat64AddEXT => flag(f::ATOMIC_FLOAT, 3, "shaderBufferFloat64AtomicAdd"),
        C::AtomicFloat16AddEXT => flag(f::ATOMIC_FLOAT_2, 1, "shaderBufferFloat16AtomicAdd"),
        C::AtomicFloat16MinMaxEXT => flag(f::ATOMIC_FLOAT_2, 2, "shaderBufferFloat16AtomicMinMax"),
        C::AtomicFloat32MinMaxEXT => flag(f::ATOMIC_FLOAT_2, 3, "shaderBufferFloat32AtomicMinMax"),
        C::AtomicFloat64MinMaxEXT => flag(f::ATOMIC_FLOAT_2, 4, "shaderBufferFloat64AtomicMinMax"),
        C::WorkgroupMemoryExplicitLayoutKHR => flag(f::SHARED_LAYOUT, 0, "workgroupMemoryExplicitLayout"),
        C::WorkgroupMemoryExplicitLayout8BitAccessKHR => flag(f::SHARED_LAYOUT, 2, "workgroupMemoryExplicitLayout8BitAccess"),
        C::WorkgroupMemoryExplicitLayout16BitAccessKHR => flag(f::SHARED_LAYOUT, 3, "workgroupMemoryExplicitLayout16BitAccess"),
        C::CooperativeMatrixKHR => flag(f::COOPERATIVE_MATRIX, 0, "cooperativeMatrix"),
        C::ShaderClockKHR => flag(f::CLOCK, 0, "shaderSubgroupClock"),
        C::GroupNonUniformRotateKHR => flag(f::ROTATE, 0, "shaderSubgroupRotate"),
        C::QuadControlKHR => flag(f::QUAD_CONTROL, 0, "shaderQuadControl"),
        C::ExpectAssumeKHR => flag(f::EXPECT_ASSUME, 0, "shaderExpectAssume"),
        C::FloatControls2 => flag(f::FLOAT_CONTROLS_2, 0, "shaderFloatControls2"),
        C::BFloat16TypeKHR => flag(f::BFLOAT_16, 0, "shaderBFloat16Type"),
        C::BFloat16DotProductKHR => flag(f::BFLOAT_16, 1, "shaderBFloat16DotProduct"),
        C::BFloat16CooperativeMatrixKHR => flag(f::BFLOAT_16, 2, "shaderBFloat16CooperativeMatrix"),
        C::UntypedPointersKHR => flag(f::UNTYPED_POINTERS, 0, "shaderUntypedPointers"),
        C::ReplicatedCompositesEXT => flag(f::REPLICATED, 0, "shaderReplicatedComposites"),
        C::FMAKHR => flag(f::FMA, 1, "shaderFmaFloat32"),
        C::SubgroupBallotKHR => Extension(f::OLD_BALLOT),
        C::SubgroupVoteKHR => Extension(f::OLD_VOTE),
        C::GroupNonUniform => Subgroups(Lanes::BASIC),
        C::GroupNonUniformVote => Subgroups(Lanes::VOTE),
        C::GroupNonUniformArithmetic => Subgroups(Lanes::ARITHMETIC),
        C::GroupNonUniformBallot => Subgroups(Lanes::BALLOT),
        C::GroupNonUniformShuffle => Subgroups(Lanes::SHUFFLE),
        C::GroupNonUniformShuffleRelative => Subgroups(Lanes::SHUFFLE_RELATIVE),
        C::GroupNonUniformClustered => Subgroups(Lanes::CLUSTERED),
        C::GroupNonUniformQuad => Subgroups(Lanes::QUAD),
        _ => return None,
    })
}

/// Most extensions need only what their capabilities do.
fn of_extension(name: &str) -> Need {
    match name {
        "SPV_KHR_subgroup_uniform_control_flow" => flag(f::UNIFORM_FLOW, 0, "shaderSubgroupUniformControlFlow"),
        "SPV_KHR_maximal_reconvergence" => flag(f::RECONVERGENCE, 0, "shaderMaximalReconvergence"),
        "SPV_KHR_relaxed_extended_instruction" => flag(f::RELAXED_EXTENDED, 0, "shaderRelaxedExtendedInstruction"),
        "SPV_KHR_non_semantic_info" => Extension(f::NON_SEMANTIC),
        "SPV_AMD_shader_trinary_minmax" => Extension(f::TRINARY),
        _ => Nothing,
    }
}

/// Also gives what the module calls it.
fn of_instruction(adapter: &Adapter, instruction: Instruction) -> Result<(Need, String), Error> {
    Ok(match (instruction.op(), instruction.operands()) {
        (Some(Op::Capability), &[number]) => {
            let capability = C::from_u32(number);
            let name = capability.map_or(format!("the capability {number}"), |it| format!("the capability {it:?}"));
            let unknown = || Error::new(format!("{name} is not supported with `--on vulkan`"));
            (capability.and_then(|it| of_capability(adapter, it)).ok_or_else(unknown)?, name)
        }
        (Some(Op::Extension), words) => {
            let (name, _) = literal_string(words);
            (of_extension(&name), name)
        }
        (Some(Op::ExecutionModeId), &[_, mode, ..]) if mode == ExecutionMode::LocalSizeId as u32 => {
            (flag(f::MAINTENANCE_4, 0, "maintenance4"), "LocalSizeId".to_owned())
        }
        (Some(Op::Variable), &[class, _]) if class == StorageClass::Workgroup as u32 => {
            (flag(f::ZEROED_SHARED, 0, "shaderZeroInitializeWorkgroupMemory"), "zeroed shared memory".to_owned())
        }
        _ => (Nothing, String::new()),
    })
}

pub(crate) fn check_version(adapter: &Adapter, module: &Module) -> Result<(), Error> {
    let (spirv, has) = (module.version().minor, adapter.version());
    let (needed, who) = if spirv > 5 { (3, "SPIR-V 1.6") } else { (OLDEST_VERSION, "`--on vulkan`") };
    if has < needed {
        return Err(adapter.refusal(&format!("has Vulkan 1.{has}, and {who} needs 1.{needed}")));
    }
    Ok(())
}

pub(crate) fn check_features(
    adapter: &Adapter,
    features: &Features,
    module: &Module,
    robust: bool,
) -> Result<(), Error> {
    let asked = module.instructions().take_while(|instruction| !instruction.is(Op::Function));
    for asked in asked
        .clone()
        .map(|it| of_instruction(adapter, it))
        .chain(robust.then(|| Ok((ROBUSTNESS, "--robust".to_owned()))))
    {
        let (need, asker) = asked?;
        check(adapter, features, need, &asker)?;
    }
    asked.filter(|instruction| instruction.is(Op::ExecutionMode)).try_for_each(|mode| check_float_mode(adapter, mode))
}

pub(crate) fn check(adapter: &Adapter, features: &Features, need: Need, asker: &str) -> Result<(), Error> {
    let lacked = match need {
        Need::Feature(feature) if !features.has(feature) => format!("the feature {}", feature.name),
        Extension(group) if !features.has_group(group) => group.extension.to_string_lossy().into_owned(),
        Subgroups(kind) if !adapter.subgroup_operations.contains(kind) => format!("{kind:?} subgroup operations"),
        _ => return Ok(()),
    };
    Err(adapter.refusal(&format!("lacks {lacked}, which {asker} needs")))
}

/// Cooperative matrices need every lane of a subgroup.
pub(crate) fn check_full_subgroups(
    adapter: &Adapter,
    features: &Features,
    kernel: &Kernel,
    size: u32,
) -> Result<(), Error> {
    let width = kernel.workgroup_size[0];
    if !width.is_multiple_of(size) {
        let cause = format!(
            "has subgroups of {size} lanes, which cooperative matrices must fill, but a workgroup is {width} wide"
        );
        return Err(adapter.refusal(&cause));
    }
    check(adapter, features, FULL_SUBGROUPS, "a cooperative matrix")
}

fn check_float_mode(adapter: &Adapter, instruction: Instruction) -> Result<(), Error> {
    use ExecutionMode::{
        DenormFlushToZero, DenormPreserve, RoundingModeRTE, RoundingModeRTZ, SignedZeroInfNanPreserve,
    };
    let &[_, mode, bits @ (16 | 32 | 64)] = instruction.operands() else { return Ok(()) };
    let modes = [SignedZeroInfNanPreserve, DenormPreserve, DenormFlushToZero, RoundingModeRTE, RoundingModeRTZ];
    let mut offered = modes.into_iter().zip(adapter.float_controls);
    match offered.find(|&(known, widths)| known as u32 == mode && widths[bits as usize / 32] == vk::FALSE) {
        Some((mode, _)) => Err(adapter.refusal(&format!("lacks the execution mode {mode:?} for {bits}-bit floats"))),
        None => Ok(()),
    }
}

pub(crate) fn check_limit(adapter: &Adapter, what: &str, needed: u64, most: u32) -> Result<(), Error> {
    if needed > most.into() {
        return Err(adapter.refusal(&format!("allows at most {most} {what}, and the launch has {needed}")));
    }
    Ok(())
}

pub(crate) fn check_sizes(adapter: &Adapter, kernel: &Kernel, launch: &Launch) -> Result<(), Error> {
    let limits = &adapter.limits;
    for (axis, name) in ['x', 'y', 'z'].into_iter().enumerate() {
        let (groups, size) = (limits.max_compute_work_group_count[axis], limits.max_compute_work_group_size[axis]);
        check_limit(adapter, &format!("workgroups along {name}"), launch.groups[axis].into(), groups)?;
        check_limit(
            adapter,
            &format!("invocations along a workgroup's {name}"),
            kernel.workgroup_size[axis].into(),
            size,
        )?;
    }
    check_limit(adapter, "invocations in a workgroup", invocations(kernel), limits.max_compute_work_group_invocations)?;
    check_limit(adapter, "bytes of shared memory", kernel.shared_bytes, limits.max_compute_shared_memory_size)
}

/// The size to demand of the driver, which may otherwise pick one for each kernel.
pub(crate) fn subgroup_size(
    adapter: &Adapter,
    features: &Features,
    kernel: &Kernel,
    settings: Settings,
) -> Result<Option<u32>, Error> {
    let size = settings.subgroup_size.unwrap_or(adapter.subgroup_size);
    let can_ask = features.has(SIZE_CONTROL) && adapter.subgroup_sizes.contains(&size) && size.is_power_of_two();
    let subgroups = invocations(kernel).div_ceil(size.max(1).into());
    match check_limit(adapter, &format!("subgroups of {size} in a workgroup"), subgroups, adapter.most_sized_subgroups)
    {
        Ok(()) if can_ask => Ok(Some(size)),
        _ if size == adapter.subgroup_size => Ok(None),
        Err(error) if can_ask => Err(error),
        _ => Err(adapter.refusal(&match (*adapter.subgroup_sizes.start(), *adapter.subgroup_sizes.end()) {
            (least, most) if least < most => format!("has subgroups of {least} to {most} lanes, and not of {size}"),
            _ => format!("has subgroups of {} lanes, and not of {size}", adapter.subgroup_size),
        })),
    }
}

fn invocations(kernel: &Kernel) -> u64 {
    kernel.workgroup_size.iter().map(|&size| u64::from(size)).product()
}
