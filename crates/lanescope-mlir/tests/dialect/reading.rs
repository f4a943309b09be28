//! What text becomes, and what is refused.

use lanescope_spirv::validate;

use crate::{ADDITIONS, OPERATIONS, STRUCTURE, assert_has, in_module, listing, read, refusal};

#[test]
fn each_marked_line_is_refused_with_its_cause() {
    let lines: Vec<&str> = include_str!("../refused/operations.mlir").lines().collect();
    let keeping = |kept: Option<usize>| {
        let line = |(index, line): (usize, &&str)| {
            format!("{}\n", if line.contains("// error:") && kept != Some(index) { "" } else { line })
        };
        lines.iter().enumerate().map(line).collect::<String>()
    };
    read(&keeping(None));
    let marks: Vec<_> =
        lines.iter().enumerate().filter_map(|(index, line)| Some((index, line.split_once("// error: ")?.1))).collect();
    assert!(marks.len() > 70);
    let faults: Vec<String> = marks
        .into_iter()
        .filter_map(|(index, cause)| {
            let error = refusal(keeping(Some(index)));
            let said: String = error.lines().filter(|line| !line.contains("// error:")).collect();
            (!error.starts_with(&format!("a.mlir:{}:", index + 1)) || !said.contains(cause))
                .then(|| format!("wanted `{cause}`:\n{error}"))
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn operands_come_out_in_the_grammars_order() {
    assert_has(
        &listing(&read(OPERATIONS)).replace(char::is_numeric, ""),
        &["OpGenericCastToPtrExplicit %_ptr_Workgroup_uint % Workgroup"],
    );
    let module = read(&in_module(
        r#"spirv.func @f(%v: vector<2xf32>, %x: f32, %i: i32, %p: !spirv.ptr<i32, Workgroup>) "None" {
             spirv.VectorInsertDynamic %x, %v[%i] : vector<2xf32>, i32
             spirv.AtomicCompareExchange <Device> <Release> <Acquire> %p, %i, %i : !spirv.ptr<i32, Workgroup>
             spirv.CopyMemory "Workgroup" %p, "Workgroup" %p, ["Volatile"] : i32
             spirv.Return
           }"#,
    ));
    let parameters: Vec<u32> = module
        .instructions()
        .filter(|own| own.name() == "OpFunctionParameter")
        .filter_map(lanescope_spirv::Instruction::result)
        .collect();
    let [v, x, i, p] = parameters[..] else { panic!("there are four") };
    assert_has(
        &listing(&module),
        &[
            &format!("OpVectorInsertDynamic %v2float %{v} %{x} %{i}"),
            &format!("OpAtomicCompareExchange %uint %{p} %uint_1 %uint_4 %uint_2 %{i} %{i}"),
            &format!("OpCopyMemory %{p} %{p} None Volatile"),
        ],
    );
}

#[test]
fn globals_constants_and_decorations_are_valid() {
    let module = read(STRUCTURE);
    validate(&module, None).unwrap();
    assert_has(
        &listing(&module),
        &[
            "; Version: 1.4",
            "OpDecorate %count SpecId 7",
            "%count = OpSpecConstant %short -3",
            "OpConstant %uchar 255",
            "OpConstant %half 0x1.998p-4",
            "OpConstant %ushort 65530",
            "OpConstantComposite %v2float %float_1 %float_n2",
            "OpMemberDecorate %Data 1 MatrixStride 16",
            "OpDecorate %data Coherent",
            "OpSpecConstantOp %short IMul %count %count",
            "LinkageAttributes \"from elsewhere\" Import",
            "OpEntryPoint GLCompute %main \"main\" %data %id",
            "Flatten",
        ],
    );
}

#[test]
fn what_mlir_22_lacks_is_valid_too() {
    let module = read(ADDITIONS);
    validate(&module, None).unwrap();
    assert_has(
        &listing(&module),
        &[
            "OpConstantFunctionPointerINTEL",
            "OpFunctionPointerCallINTEL",
            "OpDecorate %square StackCallINTEL",
            "OpTypeForwardPointer",
            "OpDecorateId %tile AlignmentId %size",
            "Aligned|NoAliasINTELMask 4 %",
            "PartialCount 4",
            "OpEntryPoint Kernel %main \"another name\"",
            "OpExecutionModeId %main LocalSizeId %size %uint_1 %uint_1",
            "OpTypePipe ReadOnly",
        ],
    );
    assert_eq!(listing(&module).matches("OpConstantFunctionPointerINTEL").count(), 1);
}

#[test]
fn a_vector_may_have_any_length() {
    let module = read(
        "spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Addresses, Kernel, Linkage, VectorAnyINTEL], [SPV_INTEL_vector_compute]> {
           spirv.GlobalVariable @a initializer(dense<3> : vector<24xi32>) : !spirv.ptr<vector<24xi32>, CrossWorkgroup>
           spirv.GlobalVariable @b : !spirv.ptr<vector<1xf32>, CrossWorkgroup>
         }",
    );
    validate(&module, None).unwrap();
    assert_has(&listing(&module), &["OpTypeVector %uint 24", "OpTypeVector %float 1"]);
}

#[test]
fn a_struct_in_a_buffer_is_a_block_once_unless_it_lies_in_one() {
    let blocks = |contents: &str| listing(&read(&in_module(contents))).matches(" Block").count();
    let variable = |name, ty, class| format!("spirv.GlobalVariable @{name} : !spirv.ptr<{ty}, {class}>\n");
    let (inner, outer) = ("!spirv.struct<(i32 [0])>", "!spirv.struct<(!spirv.struct<(i32 [0])> [0]), Block>");
    assert_eq!(blocks(&variable("a", inner, "Private")), 0);
    assert_eq!(blocks(&(variable("a", inner, "Uniform") + &variable("b", inner, "StorageBuffer"))), 1);
    assert_eq!(blocks(&(variable("a", inner, "Uniform") + &variable("b", outer, "Uniform"))), 1);
}

#[test]
fn two_edges_to_one_block_give_a_valid_phi() {
    for (second, labels) in [("%a", 3), ("%b", 4)] {
        let module = read(&in_module(&format!(
            r#"spirv.func @f(%c: i1, %a: i32, %b: i32) -> i32 "None" {{
                 %r = spirv.mlir.selection -> i32 {{
                   spirv.BranchConditional %c, ^end(%a : i32), ^end({second} : i32)
                 ^dead:
                   spirv.Branch ^end(%b : i32)
                 ^end(%x: i32):
                   spirv.mlir.merge %x : i32
                 }}
                 spirv.ReturnValue %r : i32
               }}"#
        )));
        validate(&module, None).unwrap();
        assert_eq!(listing(&module).matches("OpLabel").count(), labels);
    }
}

#[test]
fn structs_may_point_at_each_other() {
    let module = read(&in_module(
        "spirv.GlobalVariable @a : !spirv.ptr<!spirv.struct<A, (!spirv.ptr<!spirv.struct<B, (!spirv.struct<A>)>, Generic>)>, Private>",
    ));
    let opcodes: Vec<_> = module
        .instructions()
        .map(lanescope_spirv::Instruction::name)
        .filter(|name| name.starts_with("OpType"))
        .collect();
    assert_eq!(opcodes, ["OpTypeForwardPointer", "OpTypeStruct", "OpTypePointer", "OpTypeStruct", "OpTypePointer"]);
}

#[test]
fn an_unfinished_module_names_the_passes() {
    assert_has(
        &refusal("\nspirv.module Logical GLSL450 {}"),
        &["a.mlir:2:", "spirv-lower-abi-attrs", "spirv-update-vce"],
    );
    assert_has(&refusal("module { gpu.module @kernels {} }"), &["no `spirv.module`", "convert-gpu-to-spirv"]);
    assert_has(&refusal(" \n"), &["empty"]);
    assert_has(&refusal(b"ML\xefR\x01"), &["bytecode", "mlir-opt"]);
    let text = in_module(
        r#"spirv.func @f() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} { spirv.Return }"#,
    );
    read(&text);
    let options = lanescope_mlir::Options { needs_kernel: true, ..Default::default() };
    assert_has(
        &lanescope_mlir::read("a.mlir", text.as_bytes(), options).unwrap_err().to_string(),
        &["a.mlir:2:", "spirv-lower-abi-attrs"],
    );
}
