//! The names that start with `gl_`.

use crate::features::{self, Feature};
use crate::options::Language;
use crate::tree::{BuiltInVariable, Precision, Scalar, TypeId};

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
            .or_else(|| among(UNGATED, name, Precision::None, &features::ALWAYS)),
    }
}

/// The names that a misspelt one may have been meant as.
pub(crate) fn variable_names() -> impl Iterator<Item = String> {
    let constants = SCOPES_AND_SEMANTICS.iter().chain(UNGATED).map(|row| row.0);
    INPUTS.iter().map(|row| row.0).chain(constants).map(|name| format!("gl_{name}"))
}

pub(crate) const MAX_LOCAL_SIZE: [i32; 3] = [1024, 1024, 64];
pub(crate) const TEXEL_OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;

/// Each is a `uint` or a vector of this many.
#[rustfmt::skip]
const INPUTS: [(&str, BuiltInVariable, u8, Precision, &Feature); 15] = [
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
