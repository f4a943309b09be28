//! The limits of MLIR.

use crate::metal::lines;
use crate::{Attempt, Limit};

pub(crate) const LIMITS: &[Limit] = &[
    Limit {
        what: "Modules in a file",
        value: "1,024",
        attempts: || vec![unread(module("").repeat(1025), "more than 1024 modules")],
    },
    Limit {
        what: "Regions, types, dimensions, attributes and aliases in each other",
        value: "1,023",
        attempts: || vec![unread(nested_arrays(1024), "nests more than 1023 deep")],
    },
    Limit {
        what: "Words in an instruction; parts of a constant",
        value: "65,535; 65,532",
        attempts: || {
            let splat = "spirv.GlobalVariable @a initializer(dense<1> : vector<65533xi32>) \
                         : !spirv.ptr<vector<65533xi32>, Private>";
            vec![
                unread(variable(&format!("!spirv.struct<(i32{})>", ", i32".repeat(65_533))), "more than 65535 words"),
                unread(module(splat), "the most is 65532"),
            ]
        },
    },
    Limit {
        what: "The SPIR-V of all modules in a file",
        value: "256 MiB",
        attempts: || {
            let uses = vec!["#text"; 540].join(", ");
            let half = module(&format!("spirv.SpecConstant @a = true {{user_semantic = [{uses}]}}"));
            let text = format!("#text = \"{}\"\n{half}{half}", "n".repeat(250_000));
            vec![Attempt::refused("val a.mlir", "larger than 256 MiB").file("a.mlir", text)]
        },
    },
    Limit {
        what: "Printed text",
        value: "256 MiB",
        attempts: || {
            let (name, parts) = ("n".repeat(250_000), " %c".repeat(2000));
            let declarations = format!(
                "OpName %c \"{name}\" %int = OpTypeInt 32 0 %count = OpConstant %int 2000 %c = OpSpecConstant %int 1
                %array = OpTypeArray %int %count %all = OpSpecConstantComposite %array {parts}"
            );
            vec![unprinted(&declarations, "more than 256 MiB")]
        },
    },
    Limit {
        what: "Printed types and constants in each other; printed regions",
        value: "255 each; a deeper function is printed without regions",
        attempts: || {
            let opening = "spirv.mlir.selection { spirv.BranchConditional %c, ^a, ^b ^a:\n".repeat(256);
            let closing = "spirv.Branch ^b ^b: spirv.mlir.merge }\n".repeat(256);
            let function = format!("spirv.func @f(%c: i1) \"None\" {{ {opening}{closing} spirv.Return }}");
            let printing = "compile a.mlir --emit mlir";
            vec![
                Attempt::refused(printing, "nests more than 255 deep").file("a.mlir", nested_arrays(256)),
                Attempt::ending(0, printing, "\"spirv.SelectionMerge\"").file("a.mlir", module(&function)),
            ]
        },
    },
    Limit {
        what: "Decorations that groups deal out, when printing",
        value: "16 for each word of the module",
        attempts: || {
            let (decorations, targets) = (lines(300, "OpDecorate %group Location #"), " %int".repeat(300));
            let declarations = format!(
                "{decorations} %group = OpDecorationGroup OpGroupDecorate %group{targets} %int = OpTypeInt 32 0"
            );
            vec![unprinted(&declarations, "more than 16 decorations for each")]
        },
    },
];

fn unread(text: String, words: &str) -> Attempt {
    Attempt::refused("compile a.mlir -o a.spv", words).file("a.mlir", text)
}

fn unprinted(declarations: &str, words: &str) -> Attempt {
    Attempt::refused("compile a.spvasm --emit mlir", words)
        .file("a.spvasm", format!("OpCapability Shader OpMemoryModel Logical GLSL450 {declarations}"))
}

fn module(contents: &str) -> String {
    format!("spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader, Linkage], []> {{\n{contents}\n}}\n")
}

fn variable(ty: &str) -> String {
    module(&format!("spirv.GlobalVariable @a : !spirv.ptr<{ty}, Private>"))
}

fn nested_arrays(depth: usize) -> String {
    variable(&format!("{}i32{}", "!spirv.array<1 x ".repeat(depth), ">".repeat(depth)))
}
