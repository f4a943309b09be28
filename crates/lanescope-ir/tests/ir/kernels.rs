//! What a kernel takes from a module that has others.

use lanescope_ir::interface::Specialization;
use lanescope_ir::{Kernels, Program};

const LISTING: &str = r#"
    OpCapability Shader
    OpCapability PhysicalStorageBufferAddresses
    OpMemoryModel PhysicalStorageBuffer64 GLSL450
    OpEntryPoint GLCompute %first "first"
    OpEntryPoint GLCompute %second "second"
    OpExecutionModeId %first LocalSizeId %seven %one %one
    OpExecutionMode %second LocalSize 2 1 1
    OpName %helper "helper"
    OpName %buffer "buffer"
    OpName %mine "mine"
    OpName %theirs "theirs"
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpMemberDecorate %Node 0 Offset 0
    OpDecorate %buffer Binding 3
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %one = OpConstant %uint 1
    %seven = OpSpecConstant %uint 7
    OpTypeForwardPointer %link PhysicalStorageBuffer
    %Node = OpTypeStruct %link
    %link = OpTypePointer PhysicalStorageBuffer %Node
    %Block = OpTypeStruct %uint
    %in_buffer = OpTypePointer StorageBuffer %Block
    %own_node = OpTypePointer Private %Node
    %own_uint = OpTypePointer Private %uint
    %buffer = OpVariable %in_buffer StorageBuffer
    %mine = OpVariable %own_node Private
    %theirs = OpVariable %own_uint Private %one
    %first = OpFunction %void None %action
    %1 = OpLabel
    %2 = OpLoad %Node %mine
    OpReturn
    OpFunctionEnd
    %second = OpFunction %void None %action
    %3 = OpLabel
    %4 = OpFunctionCall %void %helper
    OpReturn
    OpFunctionEnd
    %helper = OpFunction %void None %action
    %5 = OpLabel
    OpStore %theirs %one
    OpReturn
    OpFunctionEnd"#;

fn names(program: &Program) -> Vec<&str> {
    let functions = program.functions.values().filter_map(|function| function.name.as_deref());
    functions.chain(program.globals.values().map(|global| global.variable.name.as_str())).collect()
}

#[test]
fn a_kernel_has_what_it_reaches_and_every_buffer() {
    let module = lanescope_spirv::read("two.spvasm", LISTING.as_bytes()).unwrap();
    let kernels = Kernels::new(&module).unwrap();
    let [first, second] = ["first", "second"]
        .map(|name| kernels.lower(&Specialization { entry: Some(name.into()), ..Specialization::default() }).unwrap());
    assert_eq!(names(&first), ["first", "buffer", "mine"]);
    assert_eq!(names(&second), ["second", "helper", "buffer", "theirs"]);
    assert_eq!([first, second].map(|program| program.interface.workgroup_size[0]), [7, 2]);
}
