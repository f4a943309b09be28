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

// Of several that bring a feature, an error suggests the last.
extensions! {
    AmdGpuShaderHalfFloat "GL_AMD_gpu_shader_half_float"
    ArbComputeShader "GL_ARB_compute_shader"
    ArbEnhancedLayouts "GL_ARB_enhanced_layouts"
    ArbExplicitAttribLocation "GL_ARB_explicit_attrib_location"
    ArbExplicitUniformLocation "GL_ARB_explicit_uniform_location"
    ArbGpuShader5 "GL_ARB_gpu_shader5"
    ArbGpuShaderFp64 "GL_ARB_gpu_shader_fp64"
    ArbGpuShaderInt64 "GL_ARB_gpu_shader_int64"
    ArbSeparateShaderObjects "GL_ARB_separate_shader_objects"
    ArbShaderAtomicCounters "GL_ARB_shader_atomic_counters"
    ArbShaderBitEncoding "GL_ARB_shader_bit_encoding"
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
    ExtBfloat16 "GL_EXT_bfloat16"
ExtBufferReference "GL_EXT_buffer_reference"
    ExtBufferReference2 "GL_EXT_buffer_reference2"
    ExtBufferReferenceUvec2 "GL_EXT_buffer_reference_uvec2"
    ExtControlFlowAttributes "GL_EXT_control_flow_attributes"
    ExtControlFlowAttributes2 "GL_EXT_control_flow_attributes2"
    ExtDebugPrintf "GL_EXT_debug_printf"
    ExtFloatE2m1 "GL_EXT_float_e2m1"
    ExtFloatE2m3 "GL_EXT_float_e2m3"
    ExtFloatE3m2 "GL_EXT_float_e3m2"
    ExtFloatE4m3 "GL_EXT_float_e4m3"
    ExtFloatE5m2 "GL_EXT_float_e5m2"
    ExtFloatMxint8 "GL_EXT_float_mxint8"
    ExtFloatUe8m0 "GL_EXT_float_ue8m0"
    ExtGpuShader5 "GL_EXT_gpu_shader5"
    ExtIntegerDotProduct "GL_EXT_integer_dot_product"
    ExtMaximalReconvergence "GL_EXT_maximal_reconvergence"
    ExtNonuniformQualifier "GL_EXT_nonuniform_qualifier"
    ExtNullInitializer "GL_EXT_null_initializer"
    ExtSamplerlessTextureFunctions "GL_EXT_samplerless_texture_functions"
    ExtScalarBlockLayout "GL_EXT_scalar_block_layout"
    ExtShader16bitStorage "GL_EXT_shader_16bit_storage"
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
    ExtShaderIntegerMix "GL_EXT_shader_integer_mix"
    ExtShaderSubgroupExtendedTypesFloat16 "GL_EXT_shader_subgroup_extended_types_float16"
    ExtShaderSubgroupExtendedTypesInt16 "GL_EXT_shader_subgroup_extended_types_int16"
    ExtShaderSubgroupExtendedTypesInt64 "GL_EXT_shader_subgroup_extended_types_int64"
    ExtShaderSubgroupExtendedTypesInt8 "GL_EXT_shader_subgroup_extended_types_int8"
    ExtSharedMemoryBlock "GL_EXT_shared_memory_block"
    ExtSubgroupUniformControlFlow "GL_EXT_subgroup_uniform_control_flow"
    ExtTextureBuffer "GL_EXT_texture_buffer"
    ExtTextureCubeMapArray "GL_EXT_texture_cube_map_array"
    GoogleCppStyleLineDirective "GL_GOOGLE_cpp_style_line_directive"
    GoogleIncludeDirective "GL_GOOGLE_include_directive"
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
    OesGpuShader5 "GL_OES_gpu_shader5"
    OesShaderImageAtomic "GL_OES_shader_image_atomic"
    OesTextureBuffer "GL_OES_texture_buffer"
    OesTextureCubeMapArray "GL_OES_texture_cube_map_array"
    OesTextureStorageMultisample2dArray "GL_OES_texture_storage_multisample_2d_array"
}

impl Extension {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|extension| extension.name() == name)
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
            Self::KhrShaderSubgroupArithmetic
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
