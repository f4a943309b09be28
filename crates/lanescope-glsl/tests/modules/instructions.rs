use lanescope_glsl::{DebugInfo, Options, Source, compile};

use crate::programs::words;
use crate::{Listing, options};

#[track_caller]
fn listing(target: &str, source: &str) -> Listing {
    Listing::of(&[source], &options(target))
}

#[test]
fn an_empty_shader_has_the_first_five_ids() {
    let source = Source::new("empty.comp", "#version 450\nvoid main() {}\n");
    let words = words(compile(&[source], &options("vulkan1.0"), &Vec::new()));
    assert_eq!(words[..5], [0x0723_0203, 0x0001_0000, 0, 6, 0]);
    assert_eq!(words[words.len() - 9..], [0x5_0036, 2, 4, 0, 3, 0x2_00f8, 5, 0x1_00fd, 0x1_0038]);
}

#[test]
fn a_buffer_changes_its_class_and_joins_the_interface_with_the_version() {
    let source = "layout(binding = 0) buffer B { uint x; } b; void main() { b.x = gl_LocalInvocationIndex; }";
    listing("vulkan1.0", source).has(&[
        "\"main\" %gl_LocalInvocationIndex\n",
        "BufferBlock",
        "%_ptr_Uniform_B Uniform",
    ]);
    listing("vulkan1.2", source).has(&["\"main\" %b %gl_LocalInvocationIndex\n", "%B Block", "B StorageBuffer"]);
}

#[test]
fn only_a_right_side_that_does_work_is_branched_around() {
    let source = |right| {
        format!("layout(binding = 0) buffer B {{ int n; }}; void main() {{ int i; bool b = i > 0 || {right}; }}")
    };
    listing("vulkan1.0", &source("i < 3")).has(&["OpLogicalOr"]).counts("OpPhi", 0);
    listing("vulkan1.0", &source("i < n")).has(&["OpLogicalNot", "OpSelectionMerge", "OpAccessChain", "OpPhi"]);
}

#[test]
fn code_that_nothing_reaches_is_dropped_with_its_decorations() {
    let source = "void main() { mediump float x; for (;;) { if (x > 0.0) return; else return; x = sin(x); } }";
    listing("vulkan1.0", source).counts("OpUnreachable", 2).counts("Sin", 0).counts("RelaxedPrecision", 2);
}

#[test]
fn a_partial_swizzle_is_stored_by_components_and_a_whole_one_by_a_shuffle() {
    let source = |target| format!("void main() {{ vec3 v; v.{target}; }}");
    listing("vulkan1.0", &source("zx = v.xy")).has(&["%v %uint_2", "OpStore", "%v %uint_0", "OpStore"]);
    listing("vulkan1.0", &source("zxy = v")).has(&[" 4 5 3\n", "OpStore %v"]);
}

#[test]
fn a_table_that_a_variable_indexes_is_copied_or_is_an_initializer() {
    let source = "const int T[2] = { 7, 8 }; void main() { int i; i = T[i]; }";
    listing("vulkan1.1", source).has(&["OpStore %indexable"]).counts("NonWritable", 0);
    listing("vulkan1.2", source).has(&["%indexable NonWritable"]).counts("OpStore %indexable", 0);
}

#[test]
fn narrow_types_need_arithmetic_only_where_they_are_computed_with() {
    let source = |value| {
        let head = "#extension GL_EXT_shader_explicit_arithmetic_types : require\nlayout(binding = 0) buffer B";
        format!("{head} {{ float16_t h; }}; void main() {{ h = {value}; }}")
    };
    listing("vulkan1.1", &source("float16_t(float(h) + 1.0)")).has(&["16BitAccess"]).counts("Capability Float16", 0);
    listing("vulkan1.1", &source("h + h")).has(&["Capability Float16", "16BitAccess"]);
}

#[test]
fn halves_are_rounded_towards_zero() {
    let values = "1.0019hf, 65535.0hf, 65536.0hf, 1.1e-7hf, -1e-9hf";
    let source = format!(
        "#extension GL_EXT_shader_explicit_arithmetic_types : require\nvoid main() {{ float16_t h[] = {{ {values} }}; }}"
    );
    listing("vulkan1.1", &source).has(&[" 0x1.004p+0\n", " 0x1.ffcp+15\n", " 0x1p+16\n", " 0x1p-24\n", " -0x0p+0\n"]);
}

#[test]
fn a_named_specialization_formula_is_made_once_and_a_written_one_each_time() {
    let source = "layout(constant_id = 5) const int N = 2; const int M = N * 3; void main() { int i = M; i = M; i = N + 1; i = N + 1; }";
    listing("vulkan1.0", source)
        .has(&["%N SpecId 5"])
        .counts("OpSpecConstantOp %int IMul", 1)
        .counts("OpSpecConstantOp %int IAdd", 2);
}

#[test]
fn a_specialized_local_size_is_a_built_in_until_ids_can_state_it() {
    let source = "layout(local_size_x_id = 1, local_size_y = 2) in; void main() {}";
    listing("vulkan1.2", source).has(&["LocalSize 1 2 1", "BuiltIn WorkgroupSize"]);
    listing("vulkan1.3", source).has(&["LocalSizeId"]).counts("BuiltIn", 0).counts("SpecId 1", 2);
}

#[test]
fn coherence_is_a_decoration_or_an_operand_by_the_memory_model() {
    let source = "layout(binding = 0) buffer B { coherent int x; }; void main() { x = x; }";
    listing("vulkan1.2", source).has(&["%B 0 Coherent"]).counts("MakePointer", 0);
    let source =
        format!("#extension GL_KHR_memory_scope_semantics : require\n#pragma use_vulkan_memory_model\n{source}");
    let operands = ["MakePointerVisible|NonPrivatePointer %uint_5", "MakePointerAvailable|NonPrivatePointer %uint_5"];
    listing("vulkan1.2", &source).has(&operands).counts("Coherent", 0);
}

#[test]
fn a_cooperative_matrix_variable_brings_the_vulkan_memory_model() {
    let source = "#extension GL_KHR_cooperative_matrix : require
        void main() { coopmat<float, 3, 16, 16, gl_MatrixUseA> m; m = -m; }";
    listing("vulkan1.1", source).has(&["SPV_KHR_vulkan_memory_model", "OpMemoryModel Logical Vulkan"]);
}

#[test]
fn a_sampled_image_is_repeated_in_the_block_of_its_use() {
    let source = "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;
        void main() { vec4 v; v = textureLod(sampler2D(t, s), v.x > 0.0 ? v.xy : v.zw, 0.0); }";
    listing("vulkan1.0", source).has(&[
        "OpSampledImage",
        "OpSelectionMerge",
        "OpSampledImage",
        "OpImageSampleExplicitLod",
    ]);
}

#[test]
fn debug_information_comes_in_four_amounts() {
    let source = "void main() {\n    int count;\n    count = 1;\n}";
    let with = |debug| Listing::of(&[source], &Options { debug, ..options("vulkan1.1") });
    with(DebugInfo::None).counts("OpName", 0).counts("OpSource", 0);
    with(DebugInfo::Names).has(&["OpSource GLSL 460\n", "OpName %count"]).counts("OpLine", 0);
    let lines = ["OpString \"0.comp\"", "int count;", "OpName %count", "OpLine %1 4 0", "OpStore %count"];
    with(DebugInfo::Lines).has(&lines).counts("OpModuleProcessed", 0);
    with(DebugInfo::Full).has(&lines).has(&["OpModuleProcessed \"target-env vulkan1.1\""]);
}

#[test]
fn a_long_source_text_is_continued() {
    let source = format!("void main() {{}} // {}", "x".repeat(600_000));
    Listing::of(&[&source], &Options { debug: DebugInfo::Lines, ..options("vulkan1.0") })
        .counts("OpSourceContinued", 2);
}

#[test]
fn a_module_for_running_converts_the_bools_that_glslang_only_copies() {
    let source = "layout(binding = 0) buffer B { bool flags[2]; }; void main() { bool copy[2] = flags; }";
    let repaired = Listing::of(&[source], &Options { debug: DebugInfo::Lines, ..options("vulkan1.2") });
    repaired.counts("OpINotEqual", 2).counts("OpCopyLogical", 0);
}

#[test]
fn an_escape_keeps_its_low_byte_as_in_glslang() {
    let source = "#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT(\"a\\x141\\502\\0b\"); }";
    Listing::of(&[source], &options("vulkan1.1")).has(&["OpString \"aAB\""]);
}
