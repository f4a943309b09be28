//! Parts of the language that only some versions have, or that need an `#extension` line.

#[allow(clippy::enum_glob_use, reason = "this is a table of them")]
use crate::extension::Extension::{self, *};
use crate::extension::ExtensionSet;
use crate::options::Language;

#[derive(Debug)]
pub(crate) struct Feature {
    /// The first versions that have it without an extension.
    pub desktop: u32,
    pub es: u32,
    /// Any of these brings it.
    pub extensions: ExtensionSet,
}

pub(crate) const NEVER: u32 = u32::MAX;

impl Feature {
    pub(crate) const fn of(extensions: ExtensionSet) -> Self {
        Self { desktop: NEVER, es: NEVER, extensions }
    }

    const fn or(mut self, extension: Extension) -> Self {
        self.extensions.set(extension, true);
        self
    }

    /// The first version of the same profile that has it.
    pub(crate) fn since(&self, language: Language) -> u32 {
        if language.is_es { self.es } else { self.desktop }
    }

    #[inline]
    pub(crate) fn is_in(&self, language: Language, extensions: ExtensionSet) -> bool {
        language.version >= self.since(language) || extensions.intersects(self.extensions)
    }
}

const fn since(desktop: u32, es: u32, extensions: &[Extension]) -> Feature {
    Feature { desktop, es, extensions: ExtensionSet::of(extensions) }
}

const fn with(extensions: &[Extension]) -> Feature {
    since(NEVER, NEVER, extensions)
}

const ALL_TYPES: Extension = ExtShaderExplicitArithmeticTypes;

pub(crate) const ALWAYS: Feature = since(0, 0, &[]);
pub(crate) const DESKTOP: Feature = since(0, NEVER, &[]);
pub(crate) const DESKTOP_430: Feature = since(430, NEVER, &[]);
pub(crate) const DESKTOP_460: Feature = since(460, NEVER, &[]);
pub(crate) const STRAY_SEMICOLONS: Feature = since(460, NEVER, &[]);
pub(crate) const ARRAYS_OF_ARRAYS: Feature = since(430, 0, &[]);
pub(crate) const COMPUTE: Feature = since(430, 0, &[ArbComputeShader]);
pub(crate) const BUFFERS: Feature = since(430, 0, &[ArbShaderStorageBufferObject]);
pub(crate) const GPU_SHADER5: Feature = since(0, 320, &[ExtGpuShader5, OesGpuShader5]);
pub(crate) const ENHANCED_LAYOUTS: Feature = since(440, NEVER, &[ArbEnhancedLayouts]);
pub(crate) const INTEGER_MIX: Feature = since(450, 0, &[ExtShaderIntegerMix]);

pub(crate) const CUBE_ARRAYS: Feature = since(0, 320, &[ExtTextureCubeMapArray, OesTextureCubeMapArray]);
pub(crate) const TEXTURE_BUFFERS: Feature = since(0, 320, &[ExtTextureBuffer, OesTextureBuffer]);
pub(crate) const MULTISAMPLED_ARRAYS: Feature = since(0, 320, &[OesTextureStorageMultisample2dArray]);
pub(crate) const IMAGE_SIZE: Feature = since(430, 0, &[ArbShaderImageSize]);
pub(crate) const IMAGE_SAMPLES: Feature = since(450, NEVER, &[ArbShaderTextureImageSamples]);
pub(crate) const IMAGE_ATOMICS: Feature = since(0, 320, &[OesShaderImageAtomic]);
pub(crate) const UNFORMATTED_LOADS: Feature = with(&[ExtShaderImageLoadFormatted]);
pub(crate) const SAMPLERLESS: Feature = with(&[ExtSamplerlessTextureFunctions]);

pub(crate) const INT8: Feature = with(&[ALL_TYPES, ExtShaderExplicitArithmeticTypesInt8, NvGpuShader5]);
pub(crate) const INT16: Feature =
    with(&[ALL_TYPES, ExtShaderExplicitArithmeticTypesInt16, AmdGpuShaderInt16, NvGpuShader5]);
pub(crate) const INT64: Feature =
    with(&[ALL_TYPES, ExtShaderExplicitArithmeticTypesInt64, ArbGpuShaderInt64, NvGpuShader5]);
pub(crate) const FLOAT16: Feature =
    with(&[ALL_TYPES, ExtShaderExplicitArithmeticTypesFloat16, AmdGpuShaderHalfFloat, NvGpuShader5]);
pub(crate) const INT8_STORAGE: Feature = INT8.or(ExtShader8bitStorage);
pub(crate) const INT16_STORAGE: Feature = INT16.or(ExtShader16bitStorage);
pub(crate) const FLOAT16_STORAGE: Feature = FLOAT16.or(ExtShader16bitStorage);
pub(crate) const SHORT_CONVERSIONS: Feature = with(&[AmdGpuShaderInt16]);
pub(crate) const NV_CONVERSIONS: Feature = with(&[NvGpuShader5]);
pub(crate) const IMPLICIT_CONVERSIONS: Feature = since(0, NEVER, &[ExtShaderImplicitConversions]);
/// AMD's extension widens a 16-bit float, and brings no other conversion.
pub(crate) const HALF_CONVERSIONS: Feature = with(&[AmdGpuShaderHalfFloat, NvGpuShader5]);
pub(crate) const INT32_NAMES: Feature = with(&[ALL_TYPES, ExtShaderExplicitArithmeticTypesInt32, NvGpuShader5]);
pub(crate) const FLOAT32_NAMES: Feature = with(&[ALL_TYPES, ExtShaderExplicitArithmeticTypesFloat32, NvGpuShader5]);
pub(crate) const FLOAT64_NAMES: Feature = with(&[ALL_TYPES, ExtShaderExplicitArithmeticTypesFloat64, NvGpuShader5]);
/// Any one of the explicit types brings the implicit conversions among all of them.
pub(crate) const EXPLICIT_CONVERSIONS: Feature = with(&[
    ALL_TYPES,
    ExtShaderExplicitArithmeticTypesInt8,
    ExtShaderExplicitArithmeticTypesInt16,
    ExtShaderExplicitArithmeticTypesInt32,
    ExtShaderExplicitArithmeticTypesInt64,
    ExtShaderExplicitArithmeticTypesFloat16,
    ExtShaderExplicitArithmeticTypesFloat32,
    ExtShaderExplicitArithmeticTypesFloat64,
]);

pub(crate) const SUBGROUP_BASIC: Feature = with(&[KhrShaderSubgroupBasic]);
pub(crate) const SUBGROUP_VOTE: Feature = with(&[KhrShaderSubgroupVote]);
pub(crate) const SUBGROUP_BALLOT: Feature = with(&[KhrShaderSubgroupBallot]);
pub(crate) const SUBGROUP_SHUFFLE: Feature = with(&[KhrShaderSubgroupShuffle]);
pub(crate) const SUBGROUP_RELATIVE: Feature = with(&[KhrShaderSubgroupShuffleRelative]);
pub(crate) const SUBGROUP_ROTATE: Feature = with(&[KhrShaderSubgroupRotate]);
pub(crate) const SUBGROUP_ARITHMETIC: Feature = with(&[KhrShaderSubgroupArithmetic]);
pub(crate) const SUBGROUP_CLUSTERED: Feature = with(&[KhrShaderSubgroupClustered]);
pub(crate) const SUBGROUP_QUAD: Feature = with(&[KhrShaderSubgroupQuad]);
pub(crate) const SUBGROUP_INT8: Feature = with(&[ExtShaderSubgroupExtendedTypesInt8]);
pub(crate) const SUBGROUP_INT16: Feature = with(&[ExtShaderSubgroupExtendedTypesInt16]);
pub(crate) const SUBGROUP_INT64: Feature = with(&[ExtShaderSubgroupExtendedTypesInt64]);
pub(crate) const SUBGROUP_FLOAT16: Feature = with(&[ExtShaderSubgroupExtendedTypesFloat16]);

pub(crate) const MEMORY_SCOPES: Feature = with(&[KhrMemoryScopeSemantics]);
pub(crate) const ATOMIC_INT64: Feature = with(&[ExtShaderAtomicInt64, NvShaderAtomicInt64]);
pub(crate) const ATOMIC_FLOAT: Feature = with(&[ExtShaderAtomicFloat]);
pub(crate) const ATOMIC_FLOAT2: Feature = with(&[ExtShaderAtomicFloat2]);
pub(crate) const ATOMIC_HALF_VECTORS: Feature = with(&[NvShaderAtomicFp16Vector]);
pub(crate) const NON_TEMPORAL: Feature = with(&[ExtNontemporalKeyword]);

pub(crate) const REFERENCES: Feature = with(&[ExtBufferReference]);
pub(crate) const REFERENCE_ARITHMETIC: Feature = with(&[ExtBufferReference2]);
pub(crate) const REFERENCE_UVEC2: Feature = with(&[ExtBufferReferenceUvec2]);

pub(crate) const ATTRIBUTES: Feature =
    with(&[ExtControlFlowAttributes, ExtControlFlowAttributes2, QcomMultipleWaitQueues]);
pub(crate) const FUNCTION_ATTRIBUTES: Feature =
    with(&[ExtMaximalReconvergence, ExtSubgroupUniformControlFlow, ExtFunctionControlAttributes]);
pub(crate) const INLINING: Feature = with(&[ExtFunctionControlAttributes]);
pub(crate) const UNIFORM_CONTROL_FLOW: Feature = with(&[ExtSubgroupUniformControlFlow]);
pub(crate) const MAXIMAL_RECONVERGENCE: Feature = with(&[ExtMaximalReconvergence]);
pub(crate) const COOPERATIVE_MATRIX: Feature = with(&[KhrCooperativeMatrix]);
pub(crate) const DEBUG_PRINTF: Feature = with(&[ExtDebugPrintf]);
pub(crate) const INTEGER_DOT: Feature = with(&[ExtIntegerDotProduct]);
pub(crate) const NON_UNIFORM: Feature = with(&[ExtNonuniformQualifier]);
pub(crate) const NULL_INITIALIZER: Feature = with(&[ExtNullInitializer]);
pub(crate) const SCALAR_LAYOUT: Feature = with(&[ExtScalarBlockLayout]);
pub(crate) const SHARED_BLOCKS: Feature = with(&[ExtSharedMemoryBlock]);

pub(crate) const BFLOAT16: Feature = with(&[ExtBfloat16]);
pub(crate) const FLOAT_E5M2: Feature = with(&[ExtFloatE5m2]);
pub(crate) const FLOAT_E4M3: Feature = with(&[ExtFloatE4m3]);
pub(crate) const FLOAT8: Feature = with(&[ExtFloatE4m3, ExtFloatE5m2]);
pub(crate) const FLOAT_E2M1: Feature = with(&[ExtFloatE2m1]);
pub(crate) const FLOAT_E3M2: Feature = with(&[ExtFloatE3m2]);
pub(crate) const FLOAT_E2M3: Feature = with(&[ExtFloatE2m3]);
pub(crate) const UE8M0: Feature = with(&[ExtFloatUe8m0]);
pub(crate) const MXINT8: Feature = with(&[ExtFloatMxint8]);

pub(crate) const NV_MATRIX: Feature = with(&[NvCooperativeMatrix]);
pub(crate) const NV_INTEGER_MATRIX: Feature = with(&[NvIntegerCooperativeMatrix]);
pub(crate) const MATRIX2: Feature = with(&[NvCooperativeMatrix2]);
pub(crate) const DECODE_VECTOR: Feature = with(&[NvCooperativeMatrixDecodeVector]);
pub(crate) const MATRIX_CONVERSION: Feature = with(&[QcomCooperativeMatrixConversion]);
pub(crate) const COOPERATIVE_VECTOR: Feature = with(&[NvCooperativeVector]);
pub(crate) const LONG_VECTOR: Feature = with(&[ExtLongVector]);
pub(crate) const TENSORS: Feature = with(&[ArmTensors]);
pub(crate) const BFLOAT16_TENSORS: Feature = with(&[ArmTensorsBfloat16]);
pub(crate) const E5M2_TENSORS: Feature = with(&[ArmTensorsFloatE5m2]);
pub(crate) const E4M3_TENSORS: Feature = with(&[ArmTensorsFloatE4m3]);

pub(crate) const RAY_QUERY: Feature = with(&[ExtRayQuery]);
pub(crate) const RAY_TRACING: Feature = with(&[ExtRayTracing]);
pub(crate) const ACCELERATION_STRUCTURES: Feature = with(&[ExtRayQuery, ExtRayTracing, NvDisplacementMicromap]);
pub(crate) const PRIMITIVE_CULLING: Feature = with(&[ExtRayFlagsPrimitiveCulling]);
pub(crate) const POSITION_FETCH: Feature = with(&[ExtRayTracingPositionFetch]);
pub(crate) const OPACITY_MICROMAP: Feature = with(&[ExtOpacityMicromap]);
pub(crate) const MICROMAP_MODE: Feature = with(&[ExtOpacityMicromapRayQueryMode]);
pub(crate) const DISPLACEMENT_MICROMAP: Feature = with(&[NvDisplacementMicromap]);
pub(crate) const CLUSTERS: Feature = with(&[NvClusterAccelerationStructure]);
pub(crate) const SWEPT_SPHERES: Feature = with(&[NvLinearSweptSpheres]);

pub(crate) const ARB_BALLOT: Feature = with(&[ArbShaderBallot]);
pub(crate) const ARB_VOTE: Feature = with(&[ArbShaderGroupVote]);
pub(crate) const NV_VOTE: Feature = with(&[NvGpuShader5]);
pub(crate) const AMD_BALLOT: Feature = with(&[AmdShaderBallot]);
pub(crate) const PARTITIONED: Feature = with(&[NvShaderSubgroupPartitioned]);
pub(crate) const QUAD_CONTROL: Feature = with(&[ExtShaderQuadControl]);
pub(crate) const SM_BUILT_INS: Feature = with(&[NvShaderSmBuiltins]);
pub(crate) const CORE_BUILT_INS: Feature = with(&[ArmShaderCoreBuiltins]);
pub(crate) const DEVICE_GROUP: Feature = with(&[ExtDeviceGroup]);
pub(crate) const SPLIT_BARRIER: Feature = with(&[ExtSplitBarrier]);

pub(crate) const GCN: Feature = with(&[AmdGcnShader]);
pub(crate) const TRINARY: Feature = with(&[AmdShaderTrinaryMinmax]);
pub(crate) const INTEGER_FUNCTIONS2: Feature = with(&[IntelShaderIntegerFunctions2]);
pub(crate) const CLOCK: Feature = with(&[ArbShaderClock]);
pub(crate) const REALTIME_CLOCK: Feature = with(&[ExtShaderRealtimeClock]);
pub(crate) const EXPECT_ASSUME: Feature = with(&[ExtExpectAssume]);
pub(crate) const NV_DERIVATIVES: Feature = with(&[NvComputeShaderDerivatives]);
pub(crate) const KHR_DERIVATIVES: Feature = with(&[KhrComputeShaderDerivatives]);
pub(crate) const DERIVATIVES: Feature = with(&[KhrComputeShaderDerivatives, NvComputeShaderDerivatives]);
pub(crate) const WIDE_INDICES: Feature = with(&[ExtShader64bitIndexing]);
pub(crate) const SPECIALIZED_COMPOSITES: Feature = with(&[ExtSpecConstantComposites]);
pub(crate) const COMPUTED_GLOBALS: Feature = since(0, NEVER, &[ExtShaderNonConstantGlobalInitializers]);
pub(crate) const DESCRIPTOR_HEAP: Feature = with(&[ExtDescriptorHeap]);
pub(crate) const TILE_SHADING: Feature = with(&[QcomTileShading]);
pub(crate) const SPIRV_INTRINSICS: Feature = with(&[ExtSpirvIntrinsics]);
pub(crate) const STRINGS: Feature = DEBUG_PRINTF.or(ExtSpirvIntrinsics);
