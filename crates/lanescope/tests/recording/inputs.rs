//! WGSL, MLIR, and SPIR-V that has no lines.

use lanescope::{Module, mlir, wgsl};

use crate::{Reading, launch, metal_launch, recorded, subgroup};

#[test]
fn wgsl_shows_its_lets_and_hides_nagas_helpers() {
    let source = "@group(0) @binding(0) var<storage, read_write> out: array<i32>;
        var<private> divisor = 2;
        fn halve(p: ptr<function, i32>) {
            *p = *p / divisor;
        }
        @compute @workgroup_size(4)
        fn main(@builtin(global_invocation_id) id: vec3u) {
            var unset: vec2f;
            let own = -2 * i32(id.x);
            var half = own;
            halve(&half);
            out[id.x] = half + i32(unset.y);
        }";
    let module = wgsl::Program::new("kernel.wgsl", source).with_variables().compile().module.unwrap();
    let recording = recorded(&module, launch(&[("0", "zeros:16")]), subgroup(0, 0));
    assert_eq!(recording.calls.iter().map(|call| &call.function[..]).collect::<Vec<_>>(), ["main", "halve"]);
    assert_eq!(["id.x", "divisor", "unset.y"].map(|name| recording.row(0, name)), ["0 1 2 3", "2 2 2 2", "0 0 0 0"]);
    assert_eq!(recording.after(9, "own"), "0 -2 -4 -6");
    assert_eq!([9, 10, 11].map(|line| recording.after(line, "half")), ["- - - -", "0 -2 -4 -6", "0 -1 -2 -3"]);
    assert_eq!(recording.after(12, "out[..]"), "out[0]=0 out[1]=-1 out[2]=-2 out[3]=-3");
}

#[test]
fn mlir_has_lines_and_shows_each_result() {
    let source = r#"!element = !spirv.ptr<f32, CrossWorkgroup>
        spirv.module Physical64 OpenCL requires #spirv.vce<v1.4, [Addresses, Kernel, Int64], []> {
          spirv.GlobalVariable @index built_in("LocalInvocationIndex") : !spirv.ptr<i64, Input>
          spirv.func @square(%data: !element) "None" {
            %index_at = spirv.mlir.addressof @index : !spirv.ptr<i64, Input>
            %index = spirv.Load "Input" %index_at : i64
            %at = spirv.InBoundsPtrAccessChain %data[%index] : !element, i64 -> !element
            %own = spirv.Load "CrossWorkgroup" %at : f32
            %square = spirv.FMul %own, %own : f32
            spirv.Store "CrossWorkgroup" %at, %square : f32
            spirv.Return
          }
          spirv.EntryPoint "Kernel" @square, @index
          spirv.ExecutionMode @square "LocalSize", 4, 1, 1
        }"#;
    let module = mlir::Program::new("kernel.mlir", source).with_lines().compile().module.unwrap();
    let recording = recorded(&module, launch(&[("0", "f32:1,2,3,-0.5")]), subgroup(0, 0));
    assert_eq!(recording.trail(), [6, 7, 8, 9, 10, 11].map(|line| (line, 0b1111)));
    let written =
        |step: usize| recording.row(step, &recording.variables[recording.steps[step].writes[0].variable].name);
    assert_eq!([1, 2, 3].map(written), ["&data[0] &data[1] &data[2] &data[3]", "1 2 3 -0.5", "1 4 9 0.25"]);
    assert_eq!(recording.after(10, "data[..]"), "data[0]=1 data[1]=4 data[2]=9 data[3]=0.25");
}

#[test]
fn without_lines_each_instruction_of_a_shader_is_a_step() {
    let listing = r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %1 "main" %2
        OpExecutionMode %1 LocalSize 4 1 1
        OpName %2 "index"
        OpName %22 "count"
        OpDecorate %2 BuiltIn LocalInvocationIndex
        %3 = OpTypeVoid
        %4 = OpTypeFunction %3
        %5 = OpTypeInt 32 1
        %6 = OpTypeBool
        %7 = OpTypePointer Input %5
        %2 = OpVariable %7 Input
        %8 = OpConstant %5 1
        %1 = OpFunction %3 None %4
        %10 = OpLabel
        %20 = OpLoad %5 %2
        OpBranch %11
        %11 = OpLabel
        %22 = OpPhi %5 %20 %10 %23 %11
        %23 = OpISub %5 %22 %8
        %24 = OpSGreaterThan %6 %23 %8
        OpLoopMerge %12 %11 None
        OpBranchConditional %24 %11 %12
        %12 = OpLabel
        OpReturn
        OpFunctionEnd"#;
    let module = Module::read("kernel.spvasm", listing.as_bytes()).unwrap();
    let recording = recorded(&module, launch(&[]), subgroup(0, 0));
    let steps = recording.steps.iter();
    let opcodes: Vec<_> =
        steps.map(|step| (module.words()[step.place.spirv_offset as usize / 4] & 0xffff, step.active)).collect();
    let (load, branch, phi, subtract, compare, conditional, end) = (61, 249, 245, 130, 173, 250, 253);
    let round = |lanes| [phi, subtract, compare, conditional].map(|opcode| (opcode, lanes));
    assert_eq!(
        opcodes,
        [&[(load, 0b1111), (branch, 0b1111)][..], &round(0b1111), &round(0b1000), &[(end, 0b1111)]].concat()
    );
    assert!(recording.steps.iter().all(|step| step.place.source.is_none()));
    assert_eq!(recording.names(Some(0)), ["%20", "count", "%23", "%24"]);
    assert_eq!([2, 6].map(|step| recording.row(step, "count")), ["0 1 2 3", "0 1 2 2"]);
    assert_eq!([recording.row(3, "%23"), recording.row(4, "%24")], ["-1 0 1 2", "false false false true"]);
}

#[test]
fn without_lines_a_kernels_call_is_a_step_before_and_after() {
    let listing = r#"OpCapability Addresses
        OpCapability Kernel
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %1 "negate"
        OpName %2 "_Z5minusi"
        OpName %11 "out"
        OpName %12 "n"
        %3 = OpTypeVoid
        %4 = OpTypeInt 32 0
        %5 = OpTypePointer CrossWorkgroup %4
        %6 = OpTypeFunction %3 %5 %4
        %7 = OpTypeFunction %4 %4
        %2 = OpFunction %4 None %7
        %20 = OpFunctionParameter %4
        %21 = OpLabel
        %22 = OpSNegate %4 %20
        OpReturnValue %22
        OpFunctionEnd
        %1 = OpFunction %3 None %6
        %11 = OpFunctionParameter %5
        %12 = OpFunctionParameter %4
        %13 = OpLabel
        %14 = OpFunctionCall %4 %2 %12
        OpStore %11 %14
        OpReturn
        OpFunctionEnd"#;
    let mut launch = metal_launch();
    launch.bindings.push(("n".to_owned(), lanescope::run::Data::load("i32:-3").unwrap()));
    launch.kernel.workgroup_size = Some([1, 1, 1]);
    let recording = recorded(&Module::read("kernel.spvasm", listing.as_bytes()).unwrap(), launch, subgroup(0, 0));
    assert_eq!(recording.steps.iter().map(|step| step.call).collect::<Vec<_>>(), [0, 1, 1, 0, 0, 0]);
    assert_eq!(recording.calls[1].function, "minus(int)");
    assert_eq!(
        [recording.calls[1].place.as_ref(), Some(&recording.steps[3].place)],
        [Some(&recording.steps[0].place); 2]
    );
    // Only the mangled name tells of a sign.
    assert_eq!([recording.row(0, "n"), recording.row(1, "%20")], ["4294967293", "-3"]);
    assert_eq!(
        [recording.row(2, "return"), recording.row(3, "%14"), recording.row(4, "out[..]")],
        ["3", "3", "out[0]=3"]
    );
}

#[test]
fn wgsl_gives_jumps_and_reads_of_variables_their_own_lines() {
    let source = "fn pick(p: ptr<function, u32>) -> u32 {
            var own = *p;
            if (own > 1) {
                return 4;
            }
            return own + *p;
        }
        @compute @workgroup_size(4)
        fn main(@builtin(local_invocation_index) index: u32) {
            var own = index;
            own = pick(&own);
        }";
    let module = wgsl::Program::new("kernel.wgsl", source).with_variables().compile().module.unwrap();
    let recording = recorded(&module, launch(&[]), subgroup(0, 0));
    assert_eq!(recording.trail()[2..6], [(2, 0b1111), (3, 0b1111), (4, 0b1100), (6, 0b0011)]);
    assert_eq!(recording.after(11, "own"), "0 2 4 4");
}
