//! The limits of the preprocessor that GLSL and Metal share.

use crate::glsl::lines;
use crate::{Attempt, Limit};

pub(crate) const LIMITS: &[Limit] = &[
    Limit {
        what: "Text of a unit, with each included file as often as it is included",
        value: "64 MiB",
        attempts: || {
            let comment = format!("/*{}*/", " ".repeat(1 << 20));
            vec![
                refused("#include \"b\"", "has more than 64 MiB").long_file("b", "", 1 << 30),
                refused(&"#include \"b\"\n".repeat(64), "all that it includes, has more than 64 MiB")
                    .file("b", comment),
            ]
        },
    },
    Limit {
        what: "Tokens of a unit; tokens that all its macros handle",
        value: "2^24 each",
        attempts: || {
            vec![
                Attempt::ending(2, "glslang -E a.comp", "the source has more than 16777216 tokens")
                    .file("a.comp", format!("#version 450\n{}", ";".repeat(1 << 24) + "x")),
                refused(
                    &format!("#define F(a)\n#define A F({})\n{}", ";".repeat(1 << 16), "A ".repeat(1 << 8)),
                    "the macros of this source expand to more than 16777216 tokens",
                ),
            ]
        },
    },
    Limit {
        what: "Tokens that one use of a macro handles",
        value: "2^20",
        attempts: || {
            let doubling = lines(60, |n| format!("#define A{} A{n} A{n}", n + 1)) + "A60";
            let unclosed = format!("#define F(a)\nF({}", ",".repeat(1 << 21));
            [doubling, unclosed].map(|text| refused(&text, "macro expands to more than 1048576 tokens")).into()
        },
    },
    Limit {
        what: "Macros in each other's arguments",
        value: "200 deep",
        attempts: || {
            vec![refused(&format!("#define F(a) a\n{}x{}", "F(".repeat(201), ")".repeat(201)), "more than 200 deep")]
        },
    },
    Limit {
        what: "Conditionals in each other",
        value: "65 deep",
        attempts: || vec![refused(&"#if 1\n".repeat(66), "conditionals are nested more than 65 deep")],
    },
    Limit {
        what: "Parentheses and operators in each other in `#if`",
        value: "256 deep",
        attempts: || vec![refused(&format!("#if {}", "(!".repeat(100_000)), "nested more than 256 deep")],
    },
    Limit {
        what: "Includes",
        value: "200 deep; 65,536 in a unit",
        attempts: || {
            let include = |name: &str| format!("#include \"{name}\"\n");
            vec![
                refused(&include("b"), "more than 200 deep").file("b", include("b")),
                refused(&include("b").repeat(256), "more than 65536 times")
                    .file("b", include("c").repeat(256))
                    .file("c", ""),
            ]
        },
    },
    Limit {
        what: "A token of GLSL",
        value: "1,024 bytes",
        attempts: || vec![refused(&"x".repeat(1025), "at most 1024 characters")],
    },
    Limit {
        what: "Warnings for a unit",
        value: "100; the rest is not shown",
        attempts: || {
            let source = format!("#version 450\n{}void main() {{}}", "#pragma once\n".repeat(101));
            vec![Attempt::ending(0, "compile a.comp", "these are 100 warnings").file("a.comp", source)]
        },
    },
];

fn refused(text: &str, words: &str) -> Attempt {
    Attempt::refused("compile a.comp", words).file("a.comp", format!("#version 450\n{text}\n"))
}
