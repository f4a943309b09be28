//! What modules are printed as, and that the text reads back.

use lanescope_spirv::grammar::{Count, Kind, Scope};
use lanescope_spirv::{Module, Section, validate};

use crate::support::canonical::assert_equivalent;
use crate::support::functions::{EXITS, MIXED_WITH_CAST, NESTED_LOOPS, function};
use crate::{ADDITIONS, OPERATIONS, STRUCTURE, assert_has, listing, print, read};

/// The text, which must read back as a valid module.
#[track_caller]
fn printed(decorations: &str, body: &str) -> String {
    let module = function(decorations, body);
    validate(&module, None).unwrap();
    let text = print(&module);
    validate(&read(&text), None).unwrap_or_else(|error| panic!("{error}\n{text}"));
    text
}

#[test]
fn every_instruction_comes_back_as_it_was() {
    let module = read(OPERATIONS);
    let text = print(&module);
    assert!(!text.contains("\"spirv."), "an operation of MLIR 22 is in generic form:\n{text}");
    assert_equivalent(&read(&text), &module);
}

#[test]
fn printing_what_was_printed_changes_nothing() {
    for source in [STRUCTURE, ADDITIONS] {
        let once = read(&print(&read(source)));
        validate(&once, None).unwrap();
        assert_equivalent(&read(&print(&once)), &once);
        // Regions add and drop blocks that only branch.
        let opcodes = |module: &Module| {
            let mut names: Vec<_> = module
                .instructions()
                .map(lanescope_spirv::Instruction::name)
                .filter(|name| !["OpLabel", "OpBranch"].contains(name))
                .collect();
            names.sort_unstable();
            names
        };
        assert_eq!(opcodes(&once), opcodes(&read(source)));
    }
}

#[test]
fn any_instruction_of_the_grammar_comes_back() {
    let mut tried = 0;
    for entry in Scope::Op.entries().iter().filter(|entry| entry.has_result_type()) {
        let operand = |kind| match kind {
            Kind::ResultType => Some("%int"),
            Kind::Result => Some(""),
            Kind::Id => Some("%i"),
            Kind::Integer => Some("7"),
            Kind::String => Some("\"text\""),
            Kind::Enum(scope) | Kind::Mask(scope) => scope
                .entries()
                .iter()
                .find(|own| own.parameters().is_empty())
                .map(lanescope_spirv::grammar::Entry::name),
            _ => None,
        };
        let required = entry.parameters().iter().filter(|parameter| parameter.count == Count::One);
        let Some(operands) = required.map(|parameter| operand(parameter.kind)).collect::<Option<Vec<_>>>() else {
            continue;
        };
        let is_special = ["OpFunction", "OpFunctionParameter", "OpPhi", "OpVariable", "OpUndef", "OpBitcast"]
            .contains(&entry.name());
        if is_special || Section::of_opcode(entry.number).is_some_and(|section| section != Section::Functions) {
            continue;
        }
        let module =
            function("OpName %f \"f\"", &format!("%r = {} {} OpReturnValue %r", entry.name(), operands.join(" ")));
        assert_equivalent(&read(&print(&module)), &module);
        tried += 1;
    }
    assert!(tried > 500, "only {tried}");
}

#[test]
fn signs_stay_unless_an_instruction_mixes_them() {
    assert_has(
        &printed("", "%sum = OpIAdd %int %i %two OpReturnValue %sum"),
        &["spirv.Constant 2 : si32", "spirv.IAdd %1, %c2 : si32"],
    );
    let signless = printed("", "%sum = OpIAdd %int %i %u OpReturnValue %sum");
    assert!(!signless.contains("si32") && !signless.contains("Bitcast"), "{signless}");
    assert_eq!(printed("", MIXED_WITH_CAST).matches("spirv.Bitcast %2 : i32 to si32").count(), 2);
}

#[test]
fn break_and_continue_leave_their_regions_by_flags() {
    let text = printed("", EXITS);
    assert_has(&text, &["spirv.Load \"Function\"", "spirv.mlir.selection -> i1, si32 {", "spirv.Undef : si32"]);
    assert!(!text.contains("\"spirv."), "{text}");
}

#[test]
fn an_inner_loop_yields_what_the_outer_one_goes_on_with() {
    assert_eq!(printed("", NESTED_LOOPS).matches("spirv.mlir.loop -> si32").count(), 2);
}

#[test]
fn a_loop_of_one_block_gets_a_continue_block() {
    let body = "OpBranch %head %head = OpLabel %n = OpPhi %int %i %entry %next %head %next = OpIAdd %int %n %one
                OpLoopMerge %done %head None OpBranchConditional %c %head %done %done = OpLabel OpReturnValue %next";
    assert_has(&printed("", body), &["spirv.mlir.loop -> si32"]);
}

#[test]
fn a_function_that_regions_cannot_hold_stays_flat() {
    let body = "OpBranchConditional %c %head %inside
                %head = OpLabel OpSelectionMerge %end DontFlatten OpBranchConditional %c %inside %end
                %inside = OpLabel OpBranch %end %end = OpLabel OpReturnValue %i";
    let text = print(&function("", body));
    assert_has(&text, &["\"spirv.SelectionMerge\"()[^bb3] <{literals = [\"DontFlatten\"]}> : () -> ()"]);
    assert_has(&listing(&read(&text)), &["DontFlatten\nOpBranchConditional"]);
}

#[test]
fn groups_of_decorations_are_dealt_out() {
    let text = printed(
        "OpDecorate %group RelaxedPrecision %group = OpDecorationGroup OpGroupDecorate %group %i %sum",
        "%sum = OpIAdd %int %i %i OpReturnValue %sum",
    );
    assert_has(&text, &["{spirv.decoration = #spirv.decoration<RelaxedPrecision>}", "{relaxed_precision}"]);
}

#[test]
fn a_fixed_workgroup_size_becomes_the_local_size() {
    let text = "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"entry\"
        OpExecutionMode %main LocalSize 1 1 1 OpName %main \"other\" OpDecorate %size BuiltIn WorkgroupSize
        %void = OpTypeVoid %uint = OpTypeInt 32 0 %v3 = OpTypeVector %uint 3 %two = OpConstant %uint 2
        %size = OpConstantComposite %v3 %two %two %two %type = OpTypeFunction %void
        %main = OpFunction %void None %type %entry = OpLabel OpReturn OpFunctionEnd";
    let text = print(&lanescope_spirv::read("a.spvasm", text.as_bytes()).unwrap());
    assert_has(&text, &["spirv.ExecutionMode @entry \"LocalSize\", 2, 2, 2\n}"]);
}

#[test]
fn what_a_run_needs_of_debug_instructions_comes_back() {
    let kept = [
        r#"OpSourceExtension "Metal""#,
        r#"OpString "kernel_arg_type.f.int*,""#,
        r#"OpMemberName %Pair 1 "second""#,
        "OpConstantNull %Pair",
        "OpConstantNull %uint",
    ];
    let text = format!(
        r#"OpCapability Shader OpMemoryModel Logical GLSL450 {} %types = {} OpName %Pair "Pair" {}
           %uint = OpTypeInt 32 0 %Pair = OpTypeStruct %uint %uint %null = {} %zero = {}
           %to_pair = OpTypePointer Private %Pair %a = OpVariable %to_pair Private %null
           %to_uint = OpTypePointer Workgroup %uint %b = OpVariable %to_uint Workgroup %zero"#,
        kept[0], kept[1], kept[2], kept[3], kept[4]
    );
    let printed = print(&lanescope_spirv::read("a.spvasm", text.as_bytes()).unwrap());
    assert_has(&printed, &[r#"lanescope.member_names = [["Pair", "", "second"]]"#, "spirv.GlobalVariable @Pair "]);
    assert_has(&listing(&read(&printed)), &kept);
}

#[test]
fn functions_come_back_as_opaque_pointers_and_as_bare_ids() {
    let text = r#"OpCapability Kernel OpMemoryModel Physical64 OpenCL OpName %f "f" OpName %g "g" OpName %main "main"
        %void = OpTypeVoid %byte = OpTypeInt 8 0 %opaque = OpTypePointer CodeSectionINTEL %byte
        %plain = OpTypeFunction %void %bare = OpTypePointer Function %plain %type = OpTypeFunction %void %opaque
        %takes = OpTypeFunction %void %bare %pointer = OpConstantFunctionPointerINTEL %opaque %main
        %typed = OpConstantFunctionPointerINTEL %bare %main %pair = OpTypeStruct %opaque %opaque
        %table = OpConstantComposite %pair %pointer %typed
        %f = OpFunction %void None %type %p = OpFunctionParameter %opaque %a = OpLabel
        %called = OpFunctionPointerCallINTEL %void %p OpReturn OpFunctionEnd
        %g = OpFunction %void None %takes %q = OpFunctionParameter %bare %b = OpLabel OpReturn OpFunctionEnd
        %main = OpFunction %void None %plain %c = OpLabel %first = OpFunctionCall %void %f %pointer
        %copy = OpCopyObject %pair %table
        %second = OpFunctionCall %void %f %main %third = OpFunctionCall %void %g %main OpReturn OpFunctionEnd"#;
    let module = lanescope_spirv::read("a.spvasm", text.as_bytes()).unwrap();
    let printed = print(&module);
    assert_has(&printed, &["spirv.mlir.addressof @main : !spirv.INTEL.functionptr<() -> (), Function>"]);
    assert_equivalent(&read(&printed), &module);
}

#[test]
fn any_name_stays_text() {
    let names = r#"OpName %f "a\" } // \\ é" OpName %i "1 x" OpName %u "x" OpName %c """#;
    let text = printed(names, "OpReturnValue %i");
    assert_has(&text, &[r#"spirv.func @"a\22 } // \5C \C3\A9"(%0: i1, %x: si32, %x_1: i32)"#]);
    assert_has(&listing(&read(&text)), &[r#""a\" } // \\ é""#]);
}

#[test]
fn a_decoration_that_no_type_of_mlir_takes_is_kept() {
    let text = printed("OpDecorate %bool RelaxedPrecision", "OpReturnValue %i");
    assert_has(&text, &["!spirv.Bool<{spirv.decoration = #spirv.decoration<RelaxedPrecision>}>"]);
    assert_has(&listing(&read(&text)), &["OpDecorate %bool RelaxedPrecision"]);
}
