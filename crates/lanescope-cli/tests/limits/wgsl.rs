//! The limits of WGSL.

use crate::metal::lines;
use crate::{Attempt, Limit};

pub(crate) const LIMITS: &[Limit] = &[
    Limit {
        what: "A file",
        value: "16 MiB, and 2^20 tokens",
        attempts: || {
            vec![
                Attempt::refused(COMPILE, "more than 16 MiB").long_file("a.wgsl", source("", ""), (16 << 20) + 1),
                refused("", &";".repeat(1 << 20), "more than 1048576 tokens"),
            ]
        },
    },
    Limit {
        what: "A function or other declaration; all constants, overrides and variables outside functions",
        value: "2^17 tokens; 2^18 tokens",
        attempts: || {
            let constants = lines(33, &format!("const c# = 1{};", "+1".repeat(4000)));
            vec![
                refused("", &"{}".repeat(1 << 16), "more than 131072 tokens"),
                refused(&constants, "", "more than 262144 tokens"),
            ]
        },
    },
    Limit {
        what: "A token",
        value: "4,096 bytes",
        attempts: || vec![refused("", &format!("let {} = 1;", "n".repeat(4097)), "more than 4096 bytes")],
    },
    Limit {
        what: "Declarations outside functions",
        value: "10,000",
        attempts: || vec![refused(&lines(10_001, "fn f#() {}"), "", "more than 10000 declarations")],
    },
    Limit {
        what: "Brackets and braces in each other; statements, expressions and types in each other",
        value: "127; 199",
        attempts: || {
            let arrays = format!("alias A = {}i32{};", "array<".repeat(200), ", 1>".repeat(200));
            vec![refused("", &"{".repeat(127), "more than 127 brackets"), refused(&arrays, "", "more than 199 deep")]
        },
    },
    Limit {
        what: "Signs in a chain such as `a + b + c`, where `&&` is two; `else if` after each other",
        value: "5,000; 768",
        attempts: || {
            vec![
                refused("", &format!("_ = 1{};", " + 1".repeat(5001)), "more than 5000 operators"),
                refused("", &("if true {} else ".repeat(769) + "{}"), "more than 768 `else`"),
            ]
        },
    },
    Limit {
        what: "Parameters of a function; members of a struct or cases of a `switch`; elements in a constructor",
        value: "255; 16,383; 2,047",
        attempts: || {
            vec![
                refused(&format!("fn f({}) {{}}", lines(256, "p#: i32,")), "", "more than 255 parameters"),
                refused(&format!("struct S {{ {} }}", lines(16_384, "m#: i32,")), "", "more than 16383 members"),
                refused("", &format!("var all = array({});", "1,".repeat(2048)), "2047"),
            ]
        },
    },
    Limit {
        what: "Structs, aliases and constant arrays that are each made of the next; all their uses, written out",
        value: "64; 2^24 tokens",
        attempts: || {
            let structs = |count, line| format!("alias S0 = i32; {}", lines(count, line));
            vec![
                refused(&structs(65, "struct S# { a: S@ }"), "", "more than 64 deep"),
                refused(&structs(28, "struct S# { a: S@, b: S@ }"), "", "more than 16777216 tokens"),
            ]
        },
    },
    Limit {
        what: "A `uniform` variable; any type",
        value: "512 KiB; under 2 GiB",
        attempts: || {
            vec![
                refused("@group(0) @binding(0) var<uniform> u: array<vec4f, 32769>;", "", "more than 524288 bytes"),
                refused("var<private> p: array<u32, 536870912>;", "", "2 GiB or more"),
            ]
        },
    },
    Limit {
        what: "Elements of the values that are copied whole from or to buffers, before Vulkan 1.2",
        value: "65,532",
        attempts: || {
            let arrays = "@group(0) @binding(0) var<storage> s: array<u32, 65533>; var<private> p: array<u32, 65533>;";
            let attempt = Attempt::refused(format!("{COMPILE} --target-env vulkan1.1"), "need SPIR-V 1.4");
            vec![attempt.file("a.wgsl", source(arrays, "p = s;"))]
        },
    },
    Limit {
        what: "A dimension of a workgroup",
        value: "16,384",
        attempts: || vec![refused("@compute @workgroup_size(16385) fn other() {}", "", "1 to 16384")],
    },
];

const COMPILE: &str = "compile a.wgsl -o a.spv";

fn refused(declarations: &str, body: &str, words: &str) -> Attempt {
    Attempt::refused(COMPILE, words).file("a.wgsl", source(declarations, body))
}

fn source(declarations: &str, body: &str) -> String {
    format!("{declarations}\n@compute @workgroup_size(1) fn main() {{ {body} }}")
}
