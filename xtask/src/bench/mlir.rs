//! Reading and printing MLIR beside `mlir-translate`.

use super::{Bench, numbered};
use crate::Result;
use crate::process::Job;
use crate::table::{self, figure, megabytes, time};

const RUNS: usize = 5;

/// What is timed, our command line and the peer's.
const JOBS: [(&str, &str, &str); 3] = [
    (
        "Custom form",
        "compile custom.mlir -o ours.spv",
        "--no-implicit-module --serialize-spirv custom.mlir -o theirs.spv",
    ),
    (
        "Generic form",
        "compile generic.mlir -o ours.spv",
        "--no-implicit-module --serialize-spirv generic.mlir -o theirs.spv",
    ),
    ("Printing", "compile theirs.spv --emit mlir -o ours.mlir", "--deserialize-spirv theirs.spv -o theirs.mlir"),
];

const BUFFER: &str = "!spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0])>, StorageBuffer>";

/// A kernel as MLIR's own lowering writes it, with every type spelt out.
const KERNEL: &str = r#"
  spirv.GlobalVariable @data# bind(0, 0) : BUFFER
  spirv.func @kernel#() "None" attributes {workgroup_attributions = 0 : i64} {
    %data = spirv.mlir.addressof @data# : BUFFER
    %ids = spirv.mlir.addressof @ids : !spirv.ptr<vector<3xi32>, Input>
    %cst0_i32 = spirv.Constant 0 : i32
    %cst1_i32 = spirv.Constant 1 : i32
    %count = spirv.Constant # : i32
    %scale = spirv.Constant #.5 : f32
    %0 = spirv.Load "Input" %ids : vector<3xi32>
    %1 = spirv.CompositeExtract %0[0 : i32] : vector<3xi32>
    %2 = spirv.Variable : !spirv.ptr<f32, Function>
    spirv.mlir.loop {
      spirv.Branch ^bb1(%cst0_i32, %scale : i32, f32)
    ^bb1(%6: i32, %7: f32):
      %8 = spirv.SLessThan %6, %count : i32
      spirv.BranchConditional %8, ^bb2, ^bb3
    ^bb2:
      %9 = spirv.IMul %1, %count : i32
      %10 = spirv.IAdd %6, %9 : i32
      %11 = spirv.AccessChain %data[%cst0_i32, %10] : BUFFER, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
      %12 = spirv.Load "StorageBuffer" %11 : f32
      %13 = spirv.GL.Exp %12 : f32
      %14 = spirv.FMul %13, %scale : f32
      %15 = spirv.FAdd %7, %14 : f32
      spirv.Store "Function" %2, %15 : f32
      %16 = spirv.IAdd %6, %cst1_i32 : i32
      spirv.Branch ^bb1(%16, %15 : i32, f32)
    ^bb3:
      spirv.mlir.merge
    }
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory>
    %3 = spirv.IEqual %1, %cst0_i32 : i32
    spirv.mlir.selection {
      spirv.BranchConditional %3, ^bb1, ^bb2
    ^bb1:
      %4 = spirv.Load "Function" %2 : f32
      %5 = spirv.AccessChain %data[%cst0_i32, %1] : BUFFER, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
      spirv.Store "StorageBuffer" %5, %4 : f32
      spirv.Branch ^bb2
    ^bb2:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @kernel#, @ids
  spirv.ExecutionMode @kernel# "LocalSize", 64, 1, 1"#;

/// The peer looks symbols up one by one, so it is also timed on a module that has few of them.
pub(super) enum Shape {
    Kernels(usize),
    /// One kernel with this many copies of its loop.
    Loops(usize),
}

pub(super) fn run(bench: &Bench) -> Result {
    table::head(
        "Processor time of serializing MLIR, to as many instructions, and of printing a binary:",
        &["Module", "Job", "Ours", "`mlir-translate`", "Times as fast"],
    );
    for (title, shape) in [
        ("One kernel", Shape::Kernels(1)),
        ("2,000 kernels", Shape::Kernels(2000)),
        ("One kernel of 10,000 loops", Shape::Loops(10_000)),
    ] {
        let text = module(&shape);
        bench.write("custom.mlir", &text)?;
        bench.run(&Job::new(
            "mlir-opt-22",
            "--no-implicit-module --mlir-print-op-generic custom.mlir -o generic.mlir",
        ))?;
        let title = format!("{title}, {}", megabytes(text.len()));
        for (job, ours, theirs) in JOBS {
            let jobs = [&bench.lanescope(ours), &Job::new("mlir-translate-22", theirs)];
            let [ours, theirs] = bench.least(RUNS, jobs)?.map(|usage| usage.processor);
            if instruction_count(&bench.read("ours.spv")?) != instruction_count(&bench.read("theirs.spv")?) {
                return Err("the binaries differ".into());
            }
            table::row(&[&title, job, &time(ours), &time(theirs), &figure(theirs / ours)]);
        }
    }
    Ok(())
}

pub(super) fn module(shape: &Shape) -> String {
    let kernels = match *shape {
        Shape::Kernels(count) => numbered(KERNEL, count),
        Shape::Loops(count) => {
            let (start, end) =
                KERNEL.find("    spirv.mlir.loop").zip(KERNEL.find("    spirv.ControlBarrier")).unwrap_or_default();
            [&KERNEL[..start], &KERNEL[start..end].repeat(count), &KERNEL[end..]].concat().replace('#', "1")
        }
    };
    format!(
        "spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {{
  spirv.GlobalVariable @ids built_in(\"GlobalInvocationId\") : !spirv.ptr<vector<3xi32>, Input>{}\n}}\n",
        kernels.replace("BUFFER", BUFFER)
    )
}

/// How many instructions the functions of a binary have.
fn instruction_count(binary: &[u8]) -> usize {
    const HEADER_BYTES: usize = 20;
    const OP_FUNCTION: u16 = 54;
    let half = |at: usize| u16::from_le_bytes([binary[at], binary[at + 1]]);
    let next = |&at: &usize| Some(at + 4 * usize::from(half(at + 2).max(1))).filter(|&next| next < binary.len());
    std::iter::successors(Some(HEADER_BYTES), next).skip_while(|&at| half(at) != OP_FUNCTION).count()
}
