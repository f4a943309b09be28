use std::fmt::Write;

use lanescope_spirv::{LinkOptions, check_structure, link, validate};

use crate::{CALLEE, CALLER, COLLATZ, assert_refused, bare, faults, glslang, module};

#[test]
fn sound_modules_pass() {
    for text in [COLLATZ, CALLER, CALLEE] {
        assert_eq!(validate(&module(text), None), Ok(()));
    }
}

#[test]
fn each_fault_is_refused_for_its_own_reason() {
    for (text, message) in faults() {
        assert_refused(validate(&module(text), None), message);
    }
}

#[test]
fn a_refusal_shows_the_instruction() {
    let broken = module(COLLATZ.replace("%tripled %u1", "%tripled %tenth"));
    let binary = module(lanescope_spirv::to_bytes(broken.words()));
    assert_refused(validate(&broken, None), "input:86: error: %float_0_100000001 has the type %float");
    assert_refused(validate(&binary, None), "input: byte 0x");
    assert_refused(validate(&binary, None), "= OpIAdd %uint %");
}

#[test]
fn an_environment_limits_the_version_and_the_flavour() {
    let check = |text, name: &str| validate(&module(text), Some(name.parse().unwrap()));
    assert_eq!(check(COLLATZ, "vulkan1.1"), Ok(()));
    assert_refused(check(COLLATZ, "vulkan1.0"), "takes at most 1.0");
    assert_refused(check(CALLER, "vulkan1.1"), "does not take the capability Addresses");
}

#[test]
fn a_function_stands_for_its_pointer_only_with_the_extension() {
    let text = r#"OpCapability Kernel OpCapability Addresses OpCapability Linkage
        OpExtension "SPV_INTEL_function_pointers" OpMemoryModel Physical32 OpenCL
        %void = OpTypeVoid %action = OpTypeFunction %void %pointer = OpTypePointer Function %action
        %taker = OpTypeFunction %void %pointer
        %take = OpFunction %void None %taker %p = OpFunctionParameter %pointer %1 = OpLabel
        %2 = OpFunctionCall %void %take %later OpReturn OpFunctionEnd
        %later = OpFunction %void None %action %3 = OpLabel OpReturn OpFunctionEnd"#;
    assert_eq!(validate(&module(text), None), Ok(()));
    assert_refused(
        validate(&module(text.replace("function_pointers", "other")), None),
        "needs SPV_INTEL_function_pointers",
    );
}

#[test]
fn huge_ids_and_deep_chains_cost_only_their_size() {
    let (mut types, mut blocks) = (String::from("%t0 = OpTypeStruct %f32\n"), String::new());
    for depth in 1..30_000 {
        let _ = writeln!(types, "%t{depth} = OpTypeArray %t{} %u3", depth - 1);
        let _ = writeln!(blocks, "OpBranch %b{depth}\n%b{depth} = OpLabel");
    }
    let text = COLLATZ.replace("%triple =", &(types + "%triple =")).replace("%grown =", &(blocks + "%grown ="));
    let deep = module(&text);
    assert_eq!(validate(&deep, None), Ok(()));
    assert!(bare(&deep).len() + glslang(&deep).len() < 20 * text.len());

    let huge = module(COLLATZ.replace("%grown", "%4294967294"));
    assert_eq!(check_structure(&huge), Ok(()));
    assert_refused(validate(&huge, None), "the bound is 4294967295");
    assert_eq!(validate(&link(&[huge], LinkOptions::default()).unwrap(), None), Ok(()));
}
