//! Input at each limit compiles, and input past it is refused.

use std::fmt::Write;

use lanescope::wgsl::Program;

use crate::{error, module};

fn kernel(globals: &str, body: &str) -> Program {
    Program::new("a.wgsl", format!("var<private> x: i32; {globals} @compute @workgroup_size(1) fn main() {{ {body} }}"))
}

/// Declarations 1 to `count`, where `#` is the number and `$` the one before. The last comes first.
fn chain(count: usize, pattern: &str) -> String {
    (1..=count).rev().fold(String::new(), |mut text, number| {
        writeln!(text, "{}", pattern.replace('#', &number.to_string()).replace('$', &(number - 1).to_string()))
            .unwrap();
        text
    })
}

#[test]
fn each_limit_holds() {
    type Make = fn(usize) -> Program;
    let cases: [(Make, usize, usize, &str); 14] = [
        (|n| kernel("", &format!("var {} = x;", "a".repeat(n))), 4096, 4097, "4096 bytes"),
        (|n| kernel(&format!("struct S {{ {} }}", chain(n, "m#: i32,")), "var s: S;"), 16_383, 16_384, "16383 members"),
        (|n| kernel("", &"{}".repeat(n)), 65_000, 66_000, "131072 tokens"),
        (
            |n| kernel(&format!("@group(0) @binding(0) var<uniform> u: array<mat2x2f, {n}>;"), ""),
            32_768,
            32_769,
            "use `storage`",
        ),
        (|n| kernel("", &format!("x = {}x{};", "(".repeat(n), ")".repeat(n))), 126, 127, "127 brackets"),
        (|n| kernel("", &format!("x = x{};", " + x".repeat(n))), 4999, 5000, "5000 operators"),
        (|n| kernel("", &format!("x = {}x;", "~".repeat(n))), 4999, 5000, "5000 operators"),
        (|n| kernel("", &format!("_ = x > 0{};", "&& x > 0".repeat(n))), 1600, 1700, "5000 operators"),
        (|n| kernel("", &("if x > 0 { x = 1; } else ".repeat(n) + "{}")), 768, 769, "768 `else`"),
        (
            |n| kernel(&format!("fn f({}) {{ let last: i32 = 0; }}", chain(n, "p#: i32,")), ""),
            255,
            256,
            "255 parameters",
        ),
        (
            |n| kernel(&(chain(n, "fn f#() { f$(); }") + "fn f0() {}"), &format!("f{n}();")),
            9997,
            9998,
            "10000 declarations",
        ),
        (
            |n| kernel(&(chain(n, "struct S# { s: S$ }") + "alias S0 = i32;"), &format!("var s: S{n};")),
            64,
            65,
            "64 deep",
        ),
        (
            |n| kernel(&(chain(n, "struct S# { a: S$, b: S$ }") + "alias S0 = i32;"), &format!("var s: S{n};")),
            12,
            28,
            "written out",
        ),
        (
            |n| kernel(&(chain(n, "const c# = array(c$, c$);") + "const c0 = 1;"), &format!("var s = c{n};")),
            12,
            28,
            "written out",
        ),
    ];
    for (make, within, beyond, words) in cases {
        module(&make(within));
        let error = error(&make(beyond));
        assert!(error.message.contains(words), "{}", error.message);
    }
}
