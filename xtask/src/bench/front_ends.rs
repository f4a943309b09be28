//! How the time and memory of each front end, and of the linker, grow with the input.

use super::mlir::{self, Shape};
use super::{Bench, glsl, growth_head, metal, numbered, spirv};
use crate::Result;
use crate::process::Job;

/// A statement that GLSL and Metal both take, and one of WGSL.
const STATEMENT: &str = "for (int i = 0; i < 4; i++) { if (x > #.5) { break; } x += data[i + #] * x; }\n";
const WGSL_STATEMENT: &str = "for (var i = 0; i < 4; i++) { if x > #.5 { break; } x += data[i + #] * x; }\n";

const SELECTION: &str = "OpSelectionMerge %join# None OpBranchConditional %flag %then# %join#
%then# = OpLabel %before# = OpLoad %u32 %sum %after# = OpIAdd %u32 %before# %before# OpStore %sum %after# OpBranch %join#
%join# = OpLabel
";

/// What N counts, the usual N, the file's extension, and its text.
type Input = (&'static str, usize, &'static str, fn(usize) -> String);

const SOURCES: [Input; 8] = [
    ("GLSL, functions", 500, "comp", glsl::shader),
    ("GLSL, loops in one function", 2000, "comp", |loops| {
        let head = "#version 450\nlayout(binding = 0) buffer Data { float data[]; };\nvoid main() {";
        format!("{head} float x = data[0];\n{}data[0] = x; }}\n", numbered(STATEMENT, loops))
    }),
    ("Metal, sets of three kernels", 20, "metal", metal::library),
    ("Metal, loops in one function", 1000, "metal", |loops| {
        format!(
            "kernel void k(device float *data) {{ float x = data[0];\n{}data[0] = x; }}\n",
            numbered(STATEMENT, loops)
        )
    }),
    ("WGSL, functions", 200, "wgsl", |functions| {
        let function = format!("fn step#(start: f32) -> f32 {{ var x = start;\n{WGSL_STATEMENT}return x; }}\n");
        wgsl(&numbered(&function, functions), &numbered("x = step#(x);\n", functions))
    }),
    ("WGSL, loops in one function", 200, "wgsl", |loops| wgsl("", &numbered(WGSL_STATEMENT, loops))),
    ("MLIR, kernels", 300, "mlir", |kernels| mlir::module(&Shape::Kernels(kernels))),
    ("MLIR, loops in one function", 1000, "mlir", |loops| mlir::module(&Shape::Loops(loops))),
];

/// The text of a library that has some size, exports one name and imports another.
type Library = fn(usize, &str, &str) -> String;

const LIBRARIES: [(&str, usize, Library); 2] =
    [("functions", 2000, spirv::library), ("branches in one function", 5000, one_function)];

pub(super) fn run(bench: &Bench) -> Result {
    growth_head("Processor time and peak memory of the front ends, for an input of size N and for ten times that:");
    for (name, size, extension, text) in SOURCES {
        bench.growth(name, size, |size| {
            bench.write(&format!("a.{extension}"), text(size))?;
            Ok(bench.lanescope(&format!("compile a.{extension} -o a.spv")))
        })?;
    }
    for (shape, size, library) in LIBRARIES {
        for (command, arguments) in [
            ("asm", "a.spvasm -o out"),
            ("dis", "a.spv -o out"),
            ("val", "a.spv"),
            ("link", "a.spv b.spv --create-library -o out"),
        ] {
            bench.growth(&format!("`{command}`, {shape}"), size, |size| {
                assemble(bench, "a", &library(size, "a", "b"))?;
                assemble(bench, "b", &library(size, "b", "a"))?;
                Ok(bench.lanescope(&format!("{command} {arguments}")))
            })?;
        }
    }
    bench.growth("`link`, modules", 50, |modules| ring(bench, modules))
}

fn wgsl(functions: &str, statements: &str) -> String {
    let (head, main) =
        ("@group(0) @binding(0) var<storage, read_write> data: array<f32>;", "@compute @workgroup_size(1)");
    format!("{head}\n{functions}{main} fn main() {{ var x = data[0];\n{statements}data[0] = x; }}\n")
}

fn one_function(branches: usize, export: &str, import: &str) -> String {
    format!(
        "{}%long = OpFunction %u32 None %signature %first = OpFunctionParameter %u32 %entry = OpLabel
        %sum = OpVariable %pointer Function %flag = OpIEqual %bool %first %one
        {}OpReturnValue %first OpFunctionEnd\n",
        spirv::library(1, export, import),
        numbered(SELECTION, branches)
    )
}

/// Links modules that each import a function of the next.
fn ring(bench: &Bench, modules: usize) -> Result<Job> {
    let name = |number: usize| format!("module{}", number % modules);
    for number in 0..modules {
        assemble(bench, &name(number), &spirv::library(30, &name(number), &name(number + 1)))?;
    }
    Ok(bench.lanescope("link --create-library -o out").with((0..modules).map(|number| name(number) + ".spv")))
}

fn assemble(bench: &Bench, name: &str, text: &str) -> Result {
    bench.write(&format!("{name}.spvasm"), text)?;
    bench.run(&bench.lanescope(&format!("asm {name}.spvasm -o {name}.spv"))).map(drop)
}
