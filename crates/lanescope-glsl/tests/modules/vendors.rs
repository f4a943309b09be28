//! The instructions of the vendors' extensions, and of the later ones from Khronos.

use lanescope_glsl::{DebugInfo, Options};

use crate::programs::folder;
use crate::{Listing, options};

#[track_caller]
fn shader(name: &str) -> Listing {
    let text = std::fs::read_to_string(folder().join(format!("vendor-{name}.comp"))).unwrap();
    Listing::of(&[&text], &options("vulkan1.3"))
}

/// As `run` compiles it.
#[track_caller]
fn repaired(extensions: &[&str], source: &str) -> Listing {
    let lines: Vec<_> = extensions.iter().map(|name| format!("#extension GL_{name} : require\n")).collect();
    Listing::of(&[&(lines.concat() + source)], &Options { debug: DebugInfo::Lines, ..options("vulkan1.3") })
}

#[test]
fn a_small_float_has_an_encoding_and_is_converted_to_compute() {
    shader("small-floats")
        .has(&["OpTypeFloat 16 BFloat16KHR", "OpTypeFloat 8 Float8E4M3EXT", "OpTypeFloat 8 Float8E5M2EXT"])
        .has(&["OpCapability BFloat16DotProductKHR", "OpCapability BFloat16CooperativeMatrixKHR"])
        .has(&["OpDot %bfloat16", "OpFConvert %float"])
        .counts("SaturatedToLargestFloat8NormalConversionEXT", 1);
}

#[test]
fn a_constant_of_a_small_float_keeps_only_the_bits_that_fit() {
    let source = "bfloat16_t a = bfloat16_t(1.5078125); bfloat16_t b = bfloat16_t(259.5);
                  floate4m3_t c = floate4m3_t(-448.0); floate5m2_t d = floate5m2_t(0.375); void main() {}";
    repaired(&["EXT_bfloat16", "EXT_float_e4m3", "EXT_float_e5m2"], source).has(&[
        " 0x1.82p+0\n",
        " 0x1.02p+8\n",
        " -0x1.cp+8\n",
        " 0x1.8p-2\n",
    ]);
}

#[test]
fn intrinsics_are_written_as_the_source_numbers_them() {
    shader("spirv")
        .has(&["OpExecutionMode %main DenormPreserve 32", "OpExecutionMode %main RoundingModeRTE 32"])
        .has(&["OpMemberDecorate %Data 0 NonWritable", "OpDecorate %lane BuiltIn LocalInvocationIndex"])
        .has(&[
            "OpMemberDecorateString %Data 1 UserSemantic \"when\"",
            "OpDecorateString %data UserSemantic \"the data\"",
        ])
        .has(&["%lane = OpVariable %_ptr_Input_uint Input", "%total = OpVariable %_ptr_Workgroup_uint Workgroup"])
        .has(&[
            " FClamp ",
            "OpCompositeExtract %float",
            " Modf ",
            "OpFNegate",
            "OpStore %total",
            "OpReadClockKHR %ulong %int_3",
        ])
        .has(&["OpRayQueryInitializeKHR %query", "OpRayQueryProceedKHR %bool %query"])
        .counts("OpFunctionCall", 0);
}

#[test]
fn a_storage_class_holds_whatever_qualifier_follows_it() {
    repaired(&["EXT_spirv_intrinsics"], "spirv_storage_class(4) highp uint total; void main() { total = 1; }")
        .has(&["%total = OpVariable %_ptr_Workgroup_uint Workgroup"]);
}

#[test]
fn a_function_is_an_operand_of_the_matrix_instruction_that_calls_it() {
    shader("matrices")
        .has(&[
            "OpCreateTensorLayoutNV",
            "OpTensorLayoutSetBlockSizeNV",
            "OpCreateTensorViewNV",
            "OpTensorViewSetClipNV",
        ])
        .has(&[
            "OpTensorLayoutSliceNV",
            " DecodeFunc %decode_",
            "%decode4_",
            " Row %larger_",
            "%masked_",
            "TransposeNV",
        ])
        .has(&["OpExtractSubArrayQCOM", "OpBitCastArrayQCOM", "ConstructCoopMatQCOM", "ExtractCoopMatQCOM"])
        .counts("OpFunctionCall", 0);
}

#[test]
fn the_first_matrices_of_nvidia_have_instructions_of_their_own() {
    shader("old-matrices")
        .has(&["OpTypeCooperativeMatrixNV %half %uint_3 %SIDE %uint_8", "OpConstantCompositeReplicateEXT"])
        .has(&[
            "OpCooperativeMatrixLoadNV",
            "OpCooperativeMatrixMulAddNV",
            "OpConvertFToS",
            "OpCooperativeMatrixStoreNV",
        ])
        .counts("CooperativeMatrixKHR", 0);
}

#[test]
fn a_vector_has_its_length_as_a_number_unless_that_can_be_specialized() {
    shader("vectors")
        .has(&["OpTypeVector %float 8", "%uint %WIDTH\n", "%half %uint_16\n", "OpTypeTensorARM %float %uint_2"])
        .has(&["OpCooperativeVectorLoadNV", "MatrixMulAddNV", "OuterProductAccumulateNV", "OpCooperativeVectorStoreNV"])
        .has(&[" OutOfBoundsValueARM %float_1", "OpTensorQuerySizeARM", " NontemporalARM\n"]);
}

#[test]
fn an_array_sized_by_a_formula_gets_the_result_of_a_bitcast() {
    let source = "layout(constant_id = 0) const uint N = 8;
                  void main() { uint from[N / 2]; float to[N / 2]; bitcastQCOM(from, to); }";
    repaired(&["QCOM_cooperative_matrix_conversion"], source).has(&["OpBitCastArrayQCOM", "OpStore"]);
}

#[test]
fn a_ray_query_is_private_and_is_never_copied() {
    shader("rays")
        .has(&[
            "%query_0 = OpVariable %_ptr_Private_",
            "OpRayQueryProceedKHR %bool %query_0",
            "%is_solid_rq1_ %query_0",
        ])
        .has(&["OpRayQueryGetIntersectionTriangleVertexPositionsKHR", "OpStore %corners"])
        .has(&["OpConvertUToAccelerationStructureKHR", "OpRayQueryIsSphereHitNV %bool %shadow %int_1"]);
}

#[test]
fn each_vendor_has_its_own_instructions_for_lanes_and_clocks() {
    shader("lanes")
        .has(&["DerivativeGroupQuads", "BuiltIn SubgroupLtMask", "BuiltIn SMIDNV", "BuiltIn CoreIDARM"])
        .has(&["OpSubgroupBallotKHR", "OpReadClockKHR %ulong %uint_3", "OpReadClockKHR %ulong %uint_1", " TimeAMD"])
        .has(&["OpGroupFAdd", " FMid3AMD ", "OpGroupSMinNonUniformAMD", " SMax3AMD ", "PartitionedInclusiveScan"])
        .has(&["OpAssumeTrueKHR", "OpExpectKHR", "OpUCountLeadingZerosINTEL", "OpDPdx ", "OpImageSampleImplicitLod"]);
}

#[test]
fn descriptors_are_found_through_their_heap() {
    shader("heaps")
        .has(&["\"main\" %resource_heap %sampler_heap", "Shader64BitIndexingEXT"])
        .has(&["ArrayStrideIdEXT %uint_64", "OpMemberDecorate %screens_heap 0 NonReadable"])
        .has(&["OpUntypedAccessChainKHR", "OpBufferPointerEXT %_ptr_Uniform_Settings", "OpUntypedImageTexelPointerEXT"])
        .counts(" Binding ", 0)
        .counts(" NonUniform\n", 0);
}

#[test]
fn each_component_of_a_swizzle_is_stored_through_the_heap() {
    let source = "layout(descriptor_heap) buffer B { vec4 v; } b[]; void main() { b[1].v.xz = vec2(1, 2); }";
    repaired(&["EXT_descriptor_heap"], source).has(&["OpBufferPointerEXT", "OpStore", "OpBufferPointerEXT", "OpStore"]);
}

#[test]
fn hints_reach_the_accesses_and_functions_that_they_are_about() {
    shader("hints")
        .has(&["OpFunction %float DontInline ", "OpFunction %void Inline "])
        .has(&["OpCapability AtomicFloat16VectorNV", "OpAtomicFAddEXT %v2half", "OpAtomicFMaxEXT %v4half"])
        .counts("Nontemporal", 4);
}

#[test]
fn a_shading_rate_stands_in_for_the_local_size() {
    shader("es")
        .has(&["TileShadingRateQCOM 2 4 1", "BuiltIn TileOffsetQCOM", " TileAttachmentQCOM\n"])
        .counts("LocalSize", 0);
}

#[test]
fn a_module_for_running_declares_the_extensions_that_glslang_forgets() {
    let source = "int i; void main() { [[multiple_wait_queuesQCOM(2)]] while (i < 9) i = max3(i, 1, 2) * 2; }";
    repaired(&["AMD_shader_trinary_minmax", "QCOM_multiple_wait_queues"], source)
        .has(&["OpExtension \"SPV_AMD_shader_trinary_minmax\"", "OpExtension \"SPV_QCOM_multiple_wait_queues\""])
        .has(&[" MultipleWaitQueuesQCOM 2\n"]);
}
