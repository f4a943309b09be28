//! The names that start with `gl_`.

use crate::features::{self, Feature};
use crate::options::Language;
use crate::tree::{ArbVariable, ArmVariable, BuiltInVariable, NvVariable, Precision, Scalar, TileVariable, TypeId};

pub(crate) struct Predeclared {
    pub ty: TypeId,
    pub precision: Precision,
    pub feature: &'static Feature,
    pub value: BuiltInValue,
}

#[derive(Clone, Copy)]
pub(crate) enum BuiltInValue {
    Variable(BuiltInVariable),
    /// As many of these as the type has components.
    Constant([i32; 3]),
}

pub(crate) fn variable(name: &str, language: Language) -> Option<Predeclared> {
    let name = name.strip_prefix("gl_")?;
    if let Some(&(_, variable, size, precision, feature)) = INPUTS.iter().find(|row| row.0 == name) {
        let ty = TypeId::vector(Scalar::Uint, size);
        return Some(Predeclared { ty, precision, feature, value: BuiltInValue::Variable(variable) });
    }
    if let Some(&(_, variable, scalar, precision, feature)) = VENDOR_INPUTS.iter().find(|row| row.0 == name) {
        let ty = TypeId::scalar(scalar);
        return Some(Predeclared { ty, precision, feature, value: BuiltInValue::Variable(variable) });
    }
    let constant = |size, values, precision, feature| {
        let ty = TypeId::vector(Scalar::Int, size);
        Predeclared { ty, precision, feature, value: BuiltInValue::Constant(values) }
    };
    let among = |table: &[(&str, i32)], name: &str, precision, feature| {
        table.iter().find(|row| row.0 == name).map(|&(_, value)| constant(1, [value; 3], precision, feature))
    };
    let on_es = if language.is_es { Precision::Medium } else { Precision::None };
    match name {
        "MaxComputeWorkGroupCount" => Some(constant(3, [65535; 3], Precision::None, &features::COMPUTE)),
        "MaxComputeWorkGroupSize" => Some(constant(3, MAX_LOCAL_SIZE, Precision::None, &features::COMPUTE)),
        "MinProgramTexelOffset" => Some(constant(1, [*TEXEL_OFFSETS.start(); 3], Precision::Medium, &features::ALWAYS)),
        "MaxProgramTexelOffset" => Some(constant(1, [*TEXEL_OFFSETS.end(); 3], Precision::Medium, &features::ALWAYS)),
        _ if name.starts_with("Max") => among(LIMITS, &name[3..], Precision::None, &features::ALWAYS)
            .or_else(|| among(BASIC_LIMITS, &name[3..], on_es, &features::ALWAYS))
            .or_else(|| {
                let table = if language.is_es { ES_LIMITS } else { DESKTOP_LIMITS };
                among(table, &name[3..], on_es, &features::ALWAYS)
            }),
        _ => among(SCOPES_AND_SEMANTICS, name, Precision::None, &features::MEMORY_SCOPES)
            .or_else(|| among(UNGATED, name, Precision::None, &features::ALWAYS))
            .or_else(|| vendor_constant(name)),
    }
}

fn vendor_constant(name: &str) -> Option<Predeclared> {
    VENDOR_CONSTANTS.iter().find_map(|&(prefix, ty, feature, rest)| {
        let wanted = name.strip_prefix(prefix)?;
        let (_, value) = rest.split_ascii_whitespace().filter_map(|it| it.split_once('=')).find(|it| it.0 == wanted)?;
        let value = BuiltInValue::Constant([value.parse().ok()?; 3]);
        Some(Predeclared { ty, precision: Precision::None, feature, value })
    })
}

/// The names that a misspelt one may have been meant as.
pub(crate) fn variable_names() -> impl Iterator<Item = String> {
    let constants = SCOPES_AND_SEMANTICS.iter().chain(UNGATED).map(|row| row.0);
    INPUTS
        .iter()
        .map(|row| row.0)
        .chain(VENDOR_INPUTS.iter().map(|row| row.0))
        .chain(constants)
        .map(|name| format!("gl_{name}"))
}

/// The one built-in name that a compute shader can declare again.
pub(crate) const MICROMAP_SWITCH: &str = "gl_EnableOpacityMicromapEXT";
pub(crate) const MAX_LOCAL_SIZE: [i32; 3] = [1024, 1024, 64];
pub(crate) const TEXEL_OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;

/// Each is a `uint` or a vector of this many.
#[rustfmt::skip]
const INPUTS: [(&str, BuiltInVariable, u8, Precision, &Feature); 18] = [
    ("NumWorkGroups", BuiltInVariable::NumWorkGroups, 3, Precision::High, &features::COMPUTE),
    ("WorkGroupSize", BuiltInVariable::WorkGroupSize, 3, Precision::High, &features::COMPUTE),
    ("WorkGroupID", BuiltInVariable::WorkGroupId, 3, Precision::High, &features::COMPUTE),
    ("LocalInvocationID", BuiltInVariable::LocalInvocationId, 3, Precision::High, &features::COMPUTE),
    ("GlobalInvocationID", BuiltInVariable::GlobalInvocationId, 3, Precision::High, &features::COMPUTE),
    ("LocalInvocationIndex", BuiltInVariable::LocalInvocationIndex, 1, Precision::High, &features::COMPUTE),
    ("NumSubgroups", BuiltInVariable::NumSubgroups, 1, Precision::High, &features::SUBGROUP_BASIC),
    ("SubgroupID", BuiltInVariable::SubgroupId, 1, Precision::High, &features::SUBGROUP_BASIC),
    ("SubgroupSize", BuiltInVariable::SubgroupSize, 1, Precision::Medium, &features::SUBGROUP_BASIC),
    ("SubgroupInvocationID", BuiltInVariable::SubgroupLocalInvocationId, 1, Precision::Medium, &features::SUBGROUP_BASIC),
    ("SubgroupEqMask", BuiltInVariable::SubgroupEqMask, 4, Precision::High, &features::SUBGROUP_BALLOT),
    ("SubgroupGeMask", BuiltInVariable::SubgroupGeMask, 4, Precision::High, &features::SUBGROUP_BALLOT),
    ("SubgroupGtMask", BuiltInVariable::SubgroupGtMask, 4, Precision::High, &features::SUBGROUP_BALLOT),
    ("SubgroupLeMask", BuiltInVariable::SubgroupLeMask, 4, Precision::High, &features::SUBGROUP_BALLOT),
    ("SubgroupLtMask", BuiltInVariable::SubgroupLtMask, 4, Precision::High, &features::SUBGROUP_BALLOT),
    ("TileOffsetQCOM", BuiltInVariable::Tile(TileVariable::Offset), 2, Precision::High, &features::TILE_SHADING),
    ("TileDimensionQCOM", BuiltInVariable::Tile(TileVariable::Dimension), 3, Precision::High, &features::TILE_SHADING),
    ("TileApronSizeQCOM", BuiltInVariable::Tile(TileVariable::ApronSize), 2, Precision::High, &features::TILE_SHADING),
];

#[rustfmt::skip]
const SCOPES_AND_SEMANTICS: &[(&str, i32)] = &[
    ("ScopeDevice", 1), ("ScopeWorkgroup", 2), ("ScopeSubgroup", 3), ("ScopeInvocation", 4),
    ("SemanticsRelaxed", 0), ("SemanticsAcquire", 2), ("SemanticsRelease", 4), ("SemanticsAcquireRelease", 8),
    ("SemanticsMakeAvailable", 0x2000), ("SemanticsMakeVisible", 0x4000), ("SemanticsVolatile", 0x8000),
    ("StorageSemanticsNone", 0), ("StorageSemanticsBuffer", 0x40), ("StorageSemanticsShared", 0x100),
    ("StorageSemanticsImage", 0x800), ("StorageSemanticsOutput", 0x1000),
];

/// glslang has these without their extension.
#[rustfmt::skip]
const UNGATED: &[(&str, i32)] = &[
    ("ScopeQueueFamily", 5), ("MatrixUseA", 0), ("MatrixUseB", 1), ("MatrixUseAccumulator", 2),
    ("MatrixOperandsSaturatingAccumulation", 0x10),
    ("CooperativeMatrixLayoutRowMajor", 0), ("CooperativeMatrixLayoutColumnMajor", 1),
];

/// What follows `gl_Max`, with glslang's default for it.
#[rustfmt::skip]
const LIMITS: &[(&str, i32)] = &[
    ("AtomicCounterBindings", 1), ("AtomicCounterBufferSize", 16384), ("CombinedAtomicCounterBuffers", 1),
    ("CombinedAtomicCounters", 8), ("CombinedImageUniforms", 8), ("CombinedShaderOutputResources", 8),
    ("ComputeAtomicCounterBuffers", 1), ("ComputeAtomicCounters", 8), ("ComputeImageUniforms", 8),
    ("ComputeTextureImageUnits", 16), ("ComputeUniformComponents", 1024), ("FragmentAtomicCounterBuffers", 1),
    ("FragmentAtomicCounters", 8), ("FragmentImageUniforms", 8), ("GeometryAtomicCounterBuffers", 0),
    ("GeometryAtomicCounters", 0), ("GeometryImageUniforms", 0), ("GeometryInputComponents", 64),
    ("GeometryOutputComponents", 128), ("GeometryOutputVertices", 256), ("GeometryTextureImageUnits", 16),
    ("GeometryTotalOutputComponents", 1024), ("GeometryUniformComponents", 1024), ("ImageUnits", 8),
    ("PatchVertices", 32), ("Samples", 4), ("TessControlAtomicCounterBuffers", 0), ("TessControlAtomicCounters", 0),
    ("TessControlImageUniforms", 0), ("TessControlInputComponents", 128), ("TessControlOutputComponents", 128),
    ("TessControlTextureImageUnits", 16), ("TessControlTotalOutputComponents", 4096),
    ("TessControlUniformComponents", 1024), ("TessEvaluationAtomicCounterBuffers", 0),
    ("TessEvaluationAtomicCounters", 0), ("TessEvaluationImageUniforms", 0), ("TessEvaluationInputComponents", 128),
    ("TessEvaluationOutputComponents", 128), ("TessEvaluationTextureImageUnits", 16),
    ("TessEvaluationUniformComponents", 1024), ("TessGenLevel", 64), ("TessPatchComponents", 120),
    ("VertexAtomicCounterBuffers", 0), ("VertexAtomicCounters", 0), ("VertexImageUniforms", 0),
];

/// These are mediump on ES.
#[rustfmt::skip]
const BASIC_LIMITS: &[(&str, i32)] = &[
    ("CombinedTextureImageUnits", 80), ("DrawBuffers", 32), ("FragmentUniformVectors", 16), ("TextureImageUnits", 32),
    ("VertexAttribs", 64), ("VertexTextureImageUnits", 32), ("VertexUniformVectors", 128),
];

/// These do not exist on ES.
#[rustfmt::skip]
const DESKTOP_LIMITS: &[(&str, i32)] = &[
    ("ClipDistances", 8), ("ClipPlanes", 6), ("CombinedClipAndCullDistances", 8),
    ("CombinedImageUnitsAndFragmentOutputs", 8), ("CullDistances", 8), ("FragmentInputComponents", 128),
    ("FragmentUniformComponents", 4096), ("GeometryVaryingComponents", 64), ("ImageSamples", 0), ("Lights", 32),
    ("TextureCoords", 32), ("TextureUnits", 32), ("TransformFeedbackBuffers", 4),
    ("TransformFeedbackInterleavedComponents", 64), ("VaryingComponents", 60), ("VaryingVectors", 8),
    ("VertexOutputComponents", 64), ("VertexUniformComponents", 4096), ("Viewports", 16),
];

/// These exist only on ES, and are mediump.
#[rustfmt::skip]
const ES_LIMITS: &[(&str, i32)] = &[
    ("FragmentInputVectors", 15), ("VertexOutputVectors", 16),
];

#[rustfmt::skip]
const VENDOR_INPUTS: [(&str, BuiltInVariable, Scalar, Precision, &Feature); 17] = [
    ("SubGroupSizeARB", BuiltInVariable::Arb(ArbVariable::Size), Scalar::Uint, Precision::None, &features::ARB_BALLOT),
    ("SubGroupInvocationARB", BuiltInVariable::Arb(ArbVariable::Invocation), Scalar::Uint, Precision::None, &features::ARB_BALLOT),
    ("SubGroupEqMaskARB", BuiltInVariable::Arb(ArbVariable::EqMask), Scalar::Uint64, Precision::None, &features::ARB_BALLOT),
    ("SubGroupGeMaskARB", BuiltInVariable::Arb(ArbVariable::GeMask), Scalar::Uint64, Precision::None, &features::ARB_BALLOT),
    ("SubGroupGtMaskARB", BuiltInVariable::Arb(ArbVariable::GtMask), Scalar::Uint64, Precision::None, &features::ARB_BALLOT),
    ("SubGroupLeMaskARB", BuiltInVariable::Arb(ArbVariable::LeMask), Scalar::Uint64, Precision::None, &features::ARB_BALLOT),
    ("SubGroupLtMaskARB", BuiltInVariable::Arb(ArbVariable::LtMask), Scalar::Uint64, Precision::None, &features::ARB_BALLOT),
    ("DeviceIndex", BuiltInVariable::DeviceIndex, Scalar::Int, Precision::High, &features::DEVICE_GROUP),
    ("WarpsPerSMNV", BuiltInVariable::Nv(NvVariable::WarpsPerSm), Scalar::Uint, Precision::High, &features::SM_BUILT_INS),
    ("SMCountNV", BuiltInVariable::Nv(NvVariable::SmCount), Scalar::Uint, Precision::High, &features::SM_BUILT_INS),
    ("WarpIDNV", BuiltInVariable::Nv(NvVariable::WarpId), Scalar::Uint, Precision::High, &features::SM_BUILT_INS),
    ("SMIDNV", BuiltInVariable::Nv(NvVariable::SmId), Scalar::Uint, Precision::High, &features::SM_BUILT_INS),
    ("CoreCountARM", BuiltInVariable::Arm(ArmVariable::CoreCount), Scalar::Uint, Precision::High, &features::CORE_BUILT_INS),
    ("CoreIDARM", BuiltInVariable::Arm(ArmVariable::CoreId), Scalar::Uint, Precision::High, &features::CORE_BUILT_INS),
    ("CoreMaxIDARM", BuiltInVariable::Arm(ArmVariable::CoreMaxId), Scalar::Uint, Precision::High, &features::CORE_BUILT_INS),
    ("WarpIDARM", BuiltInVariable::Arm(ArmVariable::WarpId), Scalar::Uint, Precision::High, &features::CORE_BUILT_INS),
    ("WarpMaxIDARM", BuiltInVariable::Arm(ArmVariable::WarpMaxId), Scalar::Uint, Precision::High, &features::CORE_BUILT_INS),
];

/// Each group is a prefix, and one text with the rest of each name and its value.
#[rustfmt::skip]
const VENDOR_CONSTANTS: [(&str, TypeId, &Feature, &str); 11] = [
    ("CooperativeMatrix", TypeId::INT, &features::ALWAYS, "
        LayoutRowBlockedInterleavedARM=4202 LayoutColumnBlockedInterleavedARM=4203
        ReduceRowNV=1 ReduceColumnNV=2 ReduceRowAndColumnNV=3 Reduce2x2NV=4 ClampModeUndefinedNV=0 ClampModeConstantNV=1
        ClampModeClampToEdgeNV=2 ClampModeRepeatNV=3 ClampModeMirrorRepeatNV=4"),
    ("CooperativeVectorMatrixLayout", TypeId::INT, &features::ALWAYS, "
        RowMajorNV=0 ColumnMajorNV=1 InferencingOptimalNV=2 TrainingOptimalNV=3"),
    ("ComponentType", TypeId::INT, &features::ALWAYS, "
        Float16NV=0 Float32NV=1 Float64NV=2 SignedInt8NV=3 SignedInt16NV=4 SignedInt32NV=5 SignedInt64NV=6
        UnsignedInt8NV=7 UnsignedInt16NV=8 UnsignedInt32NV=9 UnsignedInt64NV=10 SignedInt8PackedNV=1000491000
        UnsignedInt8PackedNV=1000491001 FloatE4M3NV=1000491002 FloatE5M2NV=1000491003"),
    ("TensorOperands", TypeId::UINT, &features::ALWAYS, "NonTemporalARM=1 OutOfBoundsValueARM=2"),
    ("RayFlags", TypeId::UINT, &features::ALWAYS, "
        NoneEXT=0 OpaqueEXT=1 NoOpaqueEXT=2 TerminateOnFirstHitEXT=4 SkipClosestHitShaderEXT=8
        CullBackFacingTrianglesEXT=16 CullFrontFacingTrianglesEXT=32 CullOpaqueEXT=64 CullNoOpaqueEXT=128
        NoneNV=0 OpaqueNV=1 NoOpaqueNV=2 TerminateOnFirstHitNV=4 SkipClosestHitShaderNV=8 CullBackFacingTrianglesNV=16
        CullFrontFacingTrianglesNV=32 CullOpaqueNV=64 CullNoOpaqueNV=128 SkipBuiltinPrimitivesNV=256"),
    ("RayFlags", TypeId::UINT, &features::PRIMITIVE_CULLING, "SkipTrianglesEXT=256 SkipAABBEXT=512"),
    ("RayFlags", TypeId::UINT, &features::OPACITY_MICROMAP, "ForceOpacityMicromap2StateEXT=1024"),
    ("RayQuery", TypeId::UINT, &features::ALWAYS, "
        CandidateIntersectionEXT=0 CommittedIntersectionEXT=1 CommittedIntersectionNoneEXT=0
        CommittedIntersectionTriangleEXT=1 CommittedIntersectionGeneratedEXT=2 CandidateIntersectionTriangleEXT=0
        CandidateIntersectionAABBEXT=1"),
    ("HitKind", TypeId::UINT, &features::ALWAYS, "FrontFacingTriangleEXT=254 BackFacingTriangleEXT=255"),
    ("ClusterID", TypeId::INT, &features::ALWAYS, "NoneNV=-1"),
    ("Enable", TypeId::BOOL, &features::MICROMAP_MODE, "OpacityMicromapEXT=0"),
];
