//! The extensions that we support, and sets of them.

mod known;

pub(crate) use known::Predefinition;

macro_rules! extensions {
    ($($variant:ident $name:literal)*) => {
        /// An extension that we support.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) enum Extension {
            $($variant,)*
        }

        impl Extension {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant,)*];

            pub(crate) const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

extensions! {
    AmdGcnShader "GL_AMD_gcn_shader"
    AmdGpuShaderHalfFloat "GL_AMD_gpu_shader_half_float"
    AmdGpuShaderInt16 "GL_AMD_gpu_shader_int16"
    AmdShaderBallot "GL_AMD_shader_ballot"
    AmdShaderTrinaryMinmax "GL_AMD_shader_trinary_minmax"
    ArbComputeShader "GL_ARB_compute_shader"
    ArbDerivativeControl "GL_ARB_derivative_control"
    ArbEnhancedLayouts "GL_ARB_enhanced_layouts"
    ArbExplicitAttribLocation "GL_ARB_explicit_attrib_location"
    ArbExplicitUniformLocation "GL_ARB_explicit_uniform_location"
    ArbGpuShader5 "GL_ARB_gpu_shader5"
    ArbGpuShaderFp64 "GL_ARB_gpu_shader_fp64"
    ArbGpuShaderInt64 "GL_ARB_gpu_shader_int64"
    ArbSeparateShaderObjects "GL_ARB_separate_shader_objects"
    ArbShaderAtomicCounters "GL_ARB_shader_atomic_counters"
    ArbShaderBallot "GL_ARB_shader_ballot"
    ArbShaderBitEncoding "GL_ARB_shader_bit_encoding"
    ArbShaderClock "GL_ARB_shader_clock"
    ArbShaderGroupVote "GL_ARB_shader_group_vote"
    ArbShaderImageLoadStore "GL_ARB_shader_image_load_store"
    ArbShaderImageSize "GL_ARB_shader_image_size"
    ArbShaderStorageBufferObject "GL_ARB_shader_storage_buffer_object"
    ArbShaderTextureImageSamples "GL_ARB_shader_texture_image_samples"
    ArbShadingLanguage420pack "GL_ARB_shading_language_420pack"
    ArbShadingLanguageInclude "GL_ARB_shading_language_include"
    ArbShadingLanguagePacking "GL_ARB_shading_language_packing"
    ArbTextureCubeMapArray "GL_ARB_texture_cube_map_array"
    ArbTextureGather "GL_ARB_texture_gather"
    ArbTextureMultisample "GL_ARB_texture_multisample"
    ArbTextureRectangle "GL_ARB_texture_rectangle"
    ArbUniformBufferObject "GL_ARB_uniform_buffer_object"
    ArmShaderCoreBuiltins "GL_ARM_shader_core_builtins"
    ArmTensors "GL_ARM_tensors"
    ArmTensorsBfloat16 "GL_ARM_tensors_bfloat16"
    ArmTensorsFloatE4m3 "GL_ARM_tensors_float_e4m3"
    ArmTensorsFloatE5m2 "GL_ARM_tensors_float_e5m2"
    ExtBfloat16 "GL_EXT_bfloat16"
    ExtBufferReference "GL_EXT_buffer_reference"
    ExtBufferReference2 "GL_EXT_buffer_reference2"
    ExtBufferReferenceUvec2 "GL_EXT_buffer_reference_uvec2"
    ExtControlFlowAttributes "GL_EXT_control_flow_attributes"
    ExtControlFlowAttributes2 "GL_EXT_control_flow_attributes2"
    ExtDebugPrintf "GL_EXT_debug_printf"
    ExtDescriptorHeap "GL_EXT_descriptor_heap"
    ExtDeviceGroup "GL_EXT_device_group"
    ExtExpectAssume "GL_EXT_expect_assume"
    ExtFloatE2m1 "GL_EXT_float_e2m1"
    ExtFloatE2m3 "GL_EXT_float_e2m3"
    ExtFloatE3m2 "GL_EXT_float_e3m2"
    ExtFloatE4m3 "GL_EXT_float_e4m3"
    ExtFloatE5m2 "GL_EXT_float_e5m2"
    ExtFloatMxint8 "GL_EXT_float_mxint8"
    ExtFloatUe8m0 "GL_EXT_float_ue8m0"
    ExtFunctionControlAttributes "GL_EXT_function_control_attributes"
    ExtGpuShader5 "GL_EXT_gpu_shader5"
    ExtIntegerDotProduct "GL_EXT_integer_dot_product"
    ExtLongVector "GL_EXT_long_vector"
    ExtMaximalReconvergence "GL_EXT_maximal_reconvergence"
    ExtNontemporalKeyword "GL_EXT_nontemporal_keyword"
    ExtNonuniformQualifier "GL_EXT_nonuniform_qualifier"
    ExtNullInitializer "GL_EXT_null_initializer"
    ExtOpacityMicromap "GL_EXT_opacity_micromap"
    ExtOpacityMicromapRayQueryMode "GL_EXT_opacity_micromap_ray_query_mode"
    ExtRayFlagsPrimitiveCulling "GL_EXT_ray_flags_primitive_culling"
    ExtRayQuery "GL_EXT_ray_query"
    ExtRayTracing "GL_EXT_ray_tracing"
    ExtRayTracingPositionFetch "GL_EXT_ray_tracing_position_fetch"
    ExtSamplerlessTextureFunctions "GL_EXT_samplerless_texture_functions"
    ExtScalarBlockLayout "GL_EXT_scalar_block_layout"
    ExtShader16bitStorage "GL_EXT_shader_16bit_storage"
    ExtShader64bitIndexing "GL_EXT_shader_64bit_indexing"
    ExtShader8bitStorage "GL_EXT_shader_8bit_storage"
    ExtShaderAtomicFloat "GL_EXT_shader_atomic_float"
    ExtShaderAtomicFloat2 "GL_EXT_shader_atomic_float2"
    ExtShaderAtomicInt64 "GL_EXT_shader_atomic_int64"
    ExtShaderExplicitArithmeticTypes "GL_EXT_shader_explicit_arithmetic_types"
    ExtShaderExplicitArithmeticTypesFloat16 "GL_EXT_shader_explicit_arithmetic_types_float16"
    ExtShaderExplicitArithmeticTypesFloat32 "GL_EXT_shader_explicit_arithmetic_types_float32"
    ExtShaderExplicitArithmeticTypesFloat64 "GL_EXT_shader_explicit_arithmetic_types_float64"
    ExtShaderExplicitArithmeticTypesInt16 "GL_EXT_shader_explicit_arithmetic_types_int16"
    ExtShaderExplicitArithmeticTypesInt32 "GL_EXT_shader_explicit_arithmetic_types_int32"
    ExtShaderExplicitArithmeticTypesInt64 "GL_EXT_shader_explicit_arithmetic_types_int64"
    ExtShaderExplicitArithmeticTypesInt8 "GL_EXT_shader_explicit_arithmetic_types_int8"
    ExtShaderImageInt64 "GL_EXT_shader_image_int64"
    ExtShaderImageLoadFormatted "GL_EXT_shader_image_load_formatted"
    ExtShaderImplicitConversions "GL_EXT_shader_implicit_conversions"
    ExtShaderIntegerMix "GL_EXT_shader_integer_mix"
    ExtShaderNonConstantGlobalInitializers "GL_EXT_shader_non_constant_global_initializers"
    ExtShaderQuadControl "GL_EXT_shader_quad_control"
    ExtShaderRealtimeClock "GL_EXT_shader_realtime_clock"
    ExtShaderSubgroupExtendedTypesFloat16 "GL_EXT_shader_subgroup_extended_types_float16"
    ExtShaderSubgroupExtendedTypesInt16 "GL_EXT_shader_subgroup_extended_types_int16"
    ExtShaderSubgroupExtendedTypesInt64 "GL_EXT_shader_subgroup_extended_types_int64"
    ExtShaderSubgroupExtendedTypesInt8 "GL_EXT_shader_subgroup_extended_types_int8"
    ExtSharedMemoryBlock "GL_EXT_shared_memory_block"
    ExtSpecConstantComposites "GL_EXT_spec_constant_composites"
    ExtSpirvIntrinsics "GL_EXT_spirv_intrinsics"
    ExtSplitBarrier "GL_EXT_split_barrier"
    ExtSubgroupUniformControlFlow "GL_EXT_subgroup_uniform_control_flow"
    ExtTextureBuffer "GL_EXT_texture_buffer"
    ExtTextureCubeMapArray "GL_EXT_texture_cube_map_array"
    GoogleCppStyleLineDirective "GL_GOOGLE_cpp_style_line_directive"
    GoogleIncludeDirective "GL_GOOGLE_include_directive"
    IntelShaderIntegerFunctions2 "GL_INTEL_shader_integer_functions2"
    KhrComputeShaderDerivatives "GL_KHR_compute_shader_derivatives"
    KhrCooperativeMatrix "GL_KHR_cooperative_matrix"
    KhrMemoryScopeSemantics "GL_KHR_memory_scope_semantics"
    KhrShaderSubgroupArithmetic "GL_KHR_shader_subgroup_arithmetic"
    KhrShaderSubgroupBallot "GL_KHR_shader_subgroup_ballot"
    KhrShaderSubgroupBasic "GL_KHR_shader_subgroup_basic"
    KhrShaderSubgroupClustered "GL_KHR_shader_subgroup_clustered"
    KhrShaderSubgroupQuad "GL_KHR_shader_subgroup_quad"
    KhrShaderSubgroupRotate "GL_KHR_shader_subgroup_rotate"
    KhrShaderSubgroupShuffle "GL_KHR_shader_subgroup_shuffle"
    KhrShaderSubgroupShuffleRelative "GL_KHR_shader_subgroup_shuffle_relative"
    KhrShaderSubgroupVote "GL_KHR_shader_subgroup_vote"
    NvClusterAccelerationStructure "GL_NV_cluster_acceleration_structure"
    NvComputeShaderDerivatives "GL_NV_compute_shader_derivatives"
    NvCooperativeMatrix "GL_NV_cooperative_matrix"
    NvCooperativeMatrix2 "GL_NV_cooperative_matrix2"
    NvCooperativeMatrixDecodeVector "GL_NV_cooperative_matrix_decode_vector"
    NvCooperativeVector "GL_NV_cooperative_vector"
    NvDisplacementMicromap "GL_NV_displacement_micromap"
    NvGpuShader5 "GL_NV_gpu_shader5"
    NvIntegerCooperativeMatrix "GL_NV_integer_cooperative_matrix"
    NvLinearSweptSpheres "GL_NV_linear_swept_spheres"
    NvShaderAtomicFp16Vector "GL_NV_shader_atomic_fp16_vector"
    NvShaderAtomicInt64 "GL_NV_shader_atomic_int64"
    NvShaderSmBuiltins "GL_NV_shader_sm_builtins"
    NvShaderSubgroupPartitioned "GL_NV_shader_subgroup_partitioned"
    OesGpuShader5 "GL_OES_gpu_shader5"
    OesShaderImageAtomic "GL_OES_shader_image_atomic"
    OesTextureBuffer "GL_OES_texture_buffer"
    OesTextureCubeMapArray "GL_OES_texture_cube_map_array"
    OesTextureStorageMultisample2dArray "GL_OES_texture_storage_multisample_2d_array"
    QcomCooperativeMatrixConversion "GL_QCOM_cooperative_matrix_conversion"
    QcomMultipleWaitQueues "GL_QCOM_multiple_wait_queues"
    QcomTileShading "GL_QCOM_tile_shading"
}

impl Extension {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|extension| extension.name() == name)
    }

    /// Whether an error should rather suggest another extension that brings the same feature.
    pub(crate) fn is_second_choice(self) -> bool {
        self.name().starts_with("GL_NV_")
            || matches!(self, Self::ExtControlFlowAttributes2 | Self::ExtRayTracing | Self::ExtSpirvIntrinsics)
    }

    /// The extension that an `#extension` line for this one also applies to.
    pub(crate) fn implied(self) -> Option<Self> {
        Some(match self {
            Self::GoogleIncludeDirective | Self::ArbShadingLanguageInclude => Self::GoogleCppStyleLineDirective,
            Self::ExtBufferReference2 | Self::ExtBufferReferenceUvec2 => Self::ExtBufferReference,
            Self::ExtShaderSubgroupExtendedTypesFloat16 => Self::ExtShaderExplicitArithmeticTypesFloat16,
            Self::ExtShaderSubgroupExtendedTypesInt8 => Self::ExtShaderExplicitArithmeticTypesInt8,
            Self::ExtShaderSubgroupExtendedTypesInt16 => Self::ExtShaderExplicitArithmeticTypesInt16,
            Self::ExtShaderSubgroupExtendedTypesInt64 => Self::ExtShaderExplicitArithmeticTypesInt64,
            Self::NvIntegerCooperativeMatrix => Self::NvCooperativeMatrix,
            Self::NvCooperativeMatrix2 => Self::KhrCooperativeMatrix,
            Self::NvShaderSubgroupPartitioned
            | Self::KhrShaderSubgroupArithmetic
            | Self::KhrShaderSubgroupBallot
            | Self::KhrShaderSubgroupClustered
            | Self::KhrShaderSubgroupQuad
            | Self::KhrShaderSubgroupShuffle
            | Self::KhrShaderSubgroupShuffleRelative
            | Self::KhrShaderSubgroupVote => Self::KhrShaderSubgroupBasic,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ExtensionSet([u64; 3]);

const _: () = assert!(Extension::ALL.len() <= 8 * size_of::<ExtensionSet>());

impl ExtensionSet {
    pub(crate) const fn of(mut extensions: &[Extension]) -> Self {
        let mut set = Self([0; 3]);
        while let [first, rest @ ..] = extensions {
            set.set(*first, true);
            extensions = rest;
        }
        set
    }

    pub(crate) fn contains(self, extension: Extension) -> bool {
        self.0[extension as usize / 64] >> (extension as u32 % 64) & 1 != 0
    }

    #[inline]
    pub(crate) fn intersects(self, other: Self) -> bool {
        self.0[0] & other.0[0] | self.0[1] & other.0[1] | self.0[2] & other.0[2] != 0
    }

    pub(crate) const fn set(&mut self, extension: Extension, is_member: bool) {
        let (word, bit) = (&mut self.0[extension as usize / 64], 1 << (extension as u32 % 64));
        *word = if is_member { *word | bit } else { *word & !bit };
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Extension> {
        Extension::ALL.iter().copied().filter(move |&extension| self.contains(extension))
    }
}
