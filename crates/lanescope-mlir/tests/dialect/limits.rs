//! Input that is deep, or that stands for far more than its length.

use crate::{assert_has, in_module, print, read, refusal};

fn variable(ty: &str) -> String {
    in_module(&format!("spirv.GlobalVariable @a : !spirv.ptr<{ty}, Private>"))
}

fn selections(depth: usize) -> String {
    let (open, close) =
        ("spirv.mlir.selection { spirv.BranchConditional %c, ^a, ^b ^a:\n", "spirv.Branch ^b ^b: spirv.mlir.merge }\n");
    in_module(&format!(
        "spirv.func @f(%c: i1) \"None\" {{ {}{} spirv.Return }}",
        open.repeat(depth),
        close.repeat(depth)
    ))
}

/// The line for each number from 1 to `count`, in which `N` is that number and `M` the one before.
fn chain(count: usize, line: &str) -> String {
    (1..=count)
        .map(|number| line.replace('N', &number.to_string()).replace('M', &(number - 1).to_string()) + "\n")
        .collect()
}

#[test]
fn nesting_has_a_limit() {
    let deep = 2000;
    for text in [
        variable(&format!("{}i32{}", "!spirv.array<1 x ".repeat(deep), ">".repeat(deep))),
        format!("!t0 = i32\n{}{}", chain(deep, "!tN = !tM"), variable(&format!("!t{deep}"))),
        in_module(&format!("spirv.SpecConstant @a = {}", "[".repeat(deep))),
        in_module(&format!("spirv.SpecConstant @a = true loc({})", "fused[".repeat(deep))),
        in_module(&chain(
            deep,
            "\"spirv.SpecConstantOp\"() <{sym_name = \"sM\", type = i32, literals = [\"IAdd\", @sN, @sN]}> : () -> ()",
        )),
        selections(deep),
        in_module(&format!("spirv.SpecConstant @a = dense<1> : tensor<{}i32>", "1x".repeat(deep))),
    ] {
        assert_has(&refusal(text), &["nests more than 1023 deep"]);
    }
    assert_has(&refusal(format!("!t = !spirv.array<1 x !t>\n{}", variable("!t"))), &["a.mlir:1:", "by way of itself"]);
}

#[test]
fn deep_control_flow_comes_back() {
    for (depth, is_flat) in [(255, false), (1000, true)] {
        let text = print(&read(&selections(depth)));
        assert_eq!(text.contains("spirv.SelectionMerge"), is_flat);
        assert_eq!(read(&text).instructions().filter(|own| own.name() == "OpSelectionMerge").count(), depth);
    }
}

#[test]
fn what_doubles_at_each_level_stays_short() {
    let aliases = format!(
        "!t0 = i32\n#c0 = 1 : i32\n{}{}",
        chain(100, "!tN = !spirv.struct<(!tM, !tM)>"),
        chain(100, "#cN = [#cM, #cM]")
    );
    let module = read(
        &(aliases.clone() + &in_module("spirv.GlobalVariable @a initializer(#c100) : !spirv.ptr<!t100, Private>")),
    );
    let text = print(&module);
    assert!(text.len() < 20_000);
    assert_eq!(read(&text).words(), module.words());
    assert!(refusal(aliases + &in_module("spirv.SpecConstant @a = 1 : !t100")).len() < 1000);
}

#[test]
fn variables_do_not_each_get_a_long_name_of_their_type() {
    let text = format!(
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpName %int \"{}\" %int = OpTypeInt 32 0
        %pointer = OpTypePointer Private %int {}",
        "n".repeat(1000),
        chain(100, "%vN = OpVariable %pointer Private")
    );
    assert!(print(&lanescope_spirv::read("a.spvasm", text.as_bytes()).unwrap()).len() < 10_000);
}
