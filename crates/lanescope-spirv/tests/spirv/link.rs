use lanescope_source::Diagnostic;
use lanescope_spirv::{LinkOptions, Module, Version, validate};

use crate::{CALLEE, CALLER, assert_refused, bare, module};

const PROGRAM: LinkOptions =
    LinkOptions { create_library: false, allow_partial_linkage: false, use_highest_version: false, knows_simd: false };

fn link(texts: &[&str], options: LinkOptions) -> Result<Module, Diagnostic> {
    lanescope_spirv::link(&texts.iter().map(module).collect::<Vec<_>>(), options)
}

#[test]
fn imports_become_their_exports_and_types_merge() {
    let linked = link(&[CALLER, CALLEE], PROGRAM).unwrap();
    assert_eq!(validate(&linked, None), Ok(()));
    let text = bare(&linked);
    for (part, count) in [
        ("OpExtInstImport", 1),
        ("OpTypeStruct", 1),
        ("OpTypeArray", 1),
        ("OpTypeForwardPointer", 1),
        ("OpConstant ", 2),
        ("OpFunction ", 2),
        ("OpFunctionCall %uint %visit ", 1),
        ("\"walk\" %lane\n", 1),
        ("Linkage", 0),
        ("OtherNode", 0),
        ("visit_declared", 0),
    ] {
        assert_eq!(text.matches(part).count(), count, "{part} in {text}");
    }
}

#[test]
fn a_library_can_be_linked_again() {
    let library = link(&[CALLEE], LinkOptions { create_library: true, ..PROGRAM }).unwrap();
    let partial = link(&[CALLER], LinkOptions { allow_partial_linkage: true, ..PROGRAM }).unwrap();
    let at_once = link(&[CALLER, CALLEE], PROGRAM).unwrap();
    assert_eq!(lanescope_spirv::link(&[partial, library], PROGRAM).unwrap().words(), at_once.words());
}

#[test]
fn what_does_not_fit_together_is_refused() {
    let newer = CALLEE.replace("1.0", "1.2");
    for (texts, message) in [
        (&[CALLER][..], "input:24: error: \"visit\" is imported, but no module exports it"),
        (&[CALLEE, CALLEE], "\"visit\" is exported more than once"),
        (&[CALLER, CALLER, CALLEE], "an entry point \"walk\""),
        (&[CALLER, &CALLEE.replace("%u32 2", "%u32 3")], "\"visit\" is imported with another type"),
        (&[CALLER, &CALLEE.replace("%u32 =", "OpDecorate %Node CPacked %u32 =")], "another type"),
        (&[CALLER, &CALLEE.replace("%u32 =", "OpDecorate %total Constant %u32 =")], "other decorations"),
        (&[CALLER, &CALLEE.replace("Physical32", "Physical64")], "memory model"),
        (&[CALLER, &newer], "this is SPIR-V 1.2"),
    ] {
        assert_refused(link(texts, PROGRAM), message);
    }
    let raised = link(&[CALLER, &newer], LinkOptions { use_highest_version: true, ..PROGRAM });
    assert_eq!(raised.unwrap().version(), Version::new(1, 2));
}

fn kernel(name: &str, width: &str) -> String {
    format!(
        r#"; Version: 1.0
        OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %f "{name}"
        OpExecutionMode %f LocalSize 1 1 1 OpName %f "{name}" OpDecorate %size BuiltIn WorkgroupSize
        %void = OpTypeVoid %action = OpTypeFunction %void %u32 = OpTypeInt 32 0 %three = OpTypeVector %u32 3
        %one = OpConstant %u32 1 %width = {width} %size = OpSpecConstantComposite %three %width %one %one
        %f = OpFunction %void None %action %entry = OpLabel OpReturn OpFunctionEnd"#
    )
}

#[test]
fn each_entry_point_keeps_its_workgroup_size() {
    let (fixed, open) = (kernel("fixed", "OpConstant %u32 6"), kernel("open", "OpSpecConstant %u32 9"));
    assert!(bare(&link(&[&fixed], PROGRAM).unwrap()).contains("BuiltIn WorkgroupSize"));
    let both = link(&[&fixed, &open], PROGRAM).unwrap();
    assert_eq!(validate(&both, None), Ok(()));
    let text = bare(&both);
    assert!(text.contains("%fixed LocalSize 6 1 1\nOpExecutionModeId %open LocalSizeId %3 "), "{text}");
    assert!(text.contains("%3 = OpSpecConstant %uint 9\n") && !text.contains("WorkgroupSize"), "{text}");
}
