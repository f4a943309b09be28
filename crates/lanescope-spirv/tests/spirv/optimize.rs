//! What the optimizer takes away, and what it must leave. `lanescope`'s random shaders test the results.

use lanescope_spirv::{Module, OptimizeOptions};

use crate::{COLLATZ, bare, module};

const LOAD_AND_WRITE: &str = "OpStore %local %one\n%x = OpLoad %uint %local\nOpStore %shared %x";

fn optimized(module: &Module) -> Module {
    let optimized =
        Module::from_words("optimized", lanescope_spirv::optimize(module, OptimizeOptions::default())).unwrap();
    lanescope_spirv::validate(&optimized, None).unwrap();
    optimized
}

fn shader(decorations: &str, body: &str) -> Module {
    module(format!(
        "OpCapability Shader\nOpCapability ShaderNonUniform\n%glsl = OpExtInstImport \"GLSL.std.450\"
        OpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\" %private %shared
        OpExecutionMode %main LocalSize 1 1 1\nOpName %main \"main\"\n{decorations}
        %void = OpTypeVoid\n%action = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%float = OpTypeFloat 32
        %one = OpConstant %uint 1\n%half = OpConstant %float 0.5\n%knob = OpSpecConstant %uint 7
        %to_local = OpTypePointer Function %uint\n%to_float = OpTypePointer Function %float
        %to_private = OpTypePointer Private %uint\n%to_shared = OpTypePointer Workgroup %uint
        %private = OpVariable %to_private Private\n%shared = OpVariable %to_shared Workgroup
        %main = OpFunction %void None %action\n%entry = OpLabel
        %local = OpVariable %to_local Function\n%whole = OpVariable %to_float Function\n{body}\nOpReturn\nOpFunctionEnd
        %uncalled = OpFunction %void None %action\n%start = OpLabel
        %lost = OpIAdd %uint %one %one\nOpStore %private %lost\nOpReturn\nOpFunctionEnd"
    ))
}

#[test]
fn only_what_has_an_effect_is_left() {
    let body = format!(
        "OpStore %private %one\nOpBranch %next\n%next = OpLabel\n%y = OpIAdd %uint %one %knob\n{LOAD_AND_WRITE}"
    );
    let wanted = "OpCapability Shader
OpCapability ShaderNonUniform
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %1 \"main\" %2
OpExecutionMode %1 LocalSize 1 1 1
%void = OpTypeVoid
%4 = OpTypeFunction %void
%uint = OpTypeInt 32 0
%uint_1 = OpConstant %uint 1
%_ptr_Workgroup_uint = OpTypePointer Workgroup %uint
%2 = OpVariable %_ptr_Workgroup_uint Workgroup
%1 = OpFunction %void None %4
%8 = OpLabel
OpStore %2 %uint_1
OpReturn
OpFunctionEnd
";
    let optimized = optimized(&shader("", &body));
    assert_eq!((bare(&optimized).as_str(), optimized.bound()), (wanted, 9));
}

#[test]
fn decorations_and_other_effects_keep_their_instructions() {
    let twice =
        "%x = OpIAdd %uint %one %knob\n%y = OpIAdd %uint %one %knob\n%z = OpIMul %uint %x %y\nOpStore %shared %z";
    let split = "%x = OpExtInst %float %glsl Modf %half %whole";
    for (decorations, body, instruction, count) in [
        ("", twice, "OpIAdd", 1),
        ("OpDecorate %y NonUniform", twice, "OpIAdd", 2),
        ("OpDecorate %x NonUniform", LOAD_AND_WRITE, "OpLoad", 1),
        ("OpDecorate %x RelaxedPrecision", LOAD_AND_WRITE, "OpLoad", 0),
        ("OpDecorate %knob SpecId 3", "", "OpSpecConstant", 1),
        ("OpDecorateString %local UserSemantic \"watched\"", "OpStore %local %one", "OpStore", 1),
        ("", "%x = OpLoad %uint %local Volatile", "OpLoad", 1),
        (
            "",
            "%x = OpLoad %uint %shared\n%y = OpLoad %uint %shared\n%z = OpIMul %uint %x %y\nOpStore %shared %z",
            "OpLoad",
            2,
        ),
        ("", "OpStore %local %one\nOpCopyMemory %shared %local", "OpStore", 1),
        ("", split, "Modf", 1),
        ("OpDecorate %lost RelaxedPrecision", "OpCopyMemory %shared %private", "OpDecorate", 0),
    ] {
        let listing = bare(&optimized(&shader(decorations, body)));
        assert_eq!(listing.matches(instruction).count(), count, "{decorations}\n{body}\n\n{listing}");
    }
}

#[test]
fn a_module_with_phis_stays_valid() {
    let plain = module(COLLATZ);
    assert!(optimized(&plain).words().len() < plain.words().len());
}
