//! How the cost of lowering, the passes and the Apple GPU's back end, assembler and lister grows with the input.

use super::{Bench, growth_head, numbered};
use crate::Result;

/// A name, the usual N, and what gives the name and the text of a source for some N.
type Case = (&'static str, usize, fn(usize) -> (&'static str, String));

const BRANCHES: Case = ("One function of N branches", 1_000, |n| {
    glsl("", &numbered("if (x > #.5) { data[i + #] = x; x *= 0.5; } else x += data[i * #];\n", n))
});

const CALLS: Case = ("N functions that stay calls", 1_000, |n| {
    let function =
        "__attribute__((noinline)) float f#(float x, device float *data) { return x > #.5 ? data[#] : x; }\n";
    let (functions, calls) = (numbered(function, n), numbered("x = f#(x, data);\n", n));
    metal(&format!("{functions}kernel void k{KERNEL} {{ float x = data[i];\n{calls}data[i] = x; }}"))
});

const CASES: &[Case] = &[
    ("One block with N values alive at once", 1_000, |n| {
        glsl("", &(numbered("float v# = data[i + #] * x;\n", n) + "data[0] = 0;\n" + &numbered("x = x * v# + 1;\n", n)))
    }),
    BRANCHES,
    ("One function of N loops", 500, |n| {
        glsl("", &numbered("for (uint j = 0; j < i + #; ++j) x = x * 0.5 + data[j + #];\n", n))
    }),
    ("One loop with N ways out", 500, |n| {
        glsl("", &format!("while (x != 0) {{\n{}}}", numbered("if (x == #.5) break; x += data[i + #];\n", n)))
    }),
    ("N variables, alive across N branches", 500, |n| {
        let steps = ["float v# = x;\n", "if (x > #.5) { data[i] = x; v# = data[i + #]; }\n", "x += v#;\n"];
        glsl("", &steps.map(|step| numbered(step, n)).concat())
    }),
    ("N functions that are inlined", 1_000, |n| {
        let function = "float f#(float x, uint i) { if (x > #.5) return data[i + #]; return x * #.25; }\n";
        glsl(&numbered(function, n), &numbered("x = f#(x, i);\n", n))
    }),
    CALLS,
    ("N kernels", 200, |n| {
        metal(&numbered(&format!("kernel void k#{KERNEL} {{ while (i-- > 0) data[i] = data[i / 2] * #.5; }}\n"), n))
    }),
];

const KERNEL: &str = "(device float *data [[buffer(0)]], uint i [[thread_position_in_grid]])";

pub(super) fn growth(bench: &Bench) -> Result {
    for (caption, form) in
        [("From SPIR-V to the optimized IR's listing:", "ir"), ("From SPIR-V to an `agx-bin`:", "agx-bin")]
    {
        growth_head(caption);
        for case in CASES {
            bench.growth(case.0, case.1, |n| {
                compile(bench, case, n, "-o module.spv")?;
                Ok(bench.lanescope(&format!("compile module.spv --emit {form} -o compiled")))
            })?;
        }
    }
    growth_head("Apple GPU code:");
    for (command, made, job) in [
        ("dis", "--emit agx-bin -o code.bin", "dis code.bin -o listed.s"),
        ("dis --stats", "--emit agx-bin -o code.bin", "dis code.bin --stats"),
        ("asm", "--emit agx -o code.s", "asm code.s -o assembled.bin"),
    ] {
        for case in [&BRANCHES, &CALLS] {
            bench.growth(&format!("`{command}`. {}", case.0), case.1, |n| {
                compile(bench, case, n, made)?;
                Ok(bench.lanescope(job))
            })?;
        }
    }
    Ok(())
}

fn compile(bench: &Bench, (.., source): &Case, n: usize, arguments: &str) -> Result {
    let (file, text) = source(n);
    bench.write(file, text)?;
    bench.run(&bench.lanescope(&format!("compile {file} {arguments}"))).map(drop)
}

/// A GLSL kernel whose body works on `x`.
fn glsl(functions: &str, body: &str) -> (&'static str, String) {
    let head = "#version 450\nlayout(local_size_x = 64) in;\nlayout(binding = 0) buffer Data { float data[]; };\n";
    let start = "void main() {\nuint i = gl_GlobalInvocationID.x;\nfloat x = data[i];\n";
    ("source.comp", format!("{head}{functions}{start}{body}data[i] = x;\n}}\n"))
}

fn metal(text: &str) -> (&'static str, String) {
    ("source.metal", format!("#include <metal_stdlib>\n{text}\n"))
}
