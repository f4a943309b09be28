//! Times reading and printing MLIR beside `mlir-translate-22`, which has to be on the PATH.

mod timing;

use std::fs;
use std::io::{self, Write as _};
use std::path::Path;
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_lanescope");
const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");
const PEER: &str = "mlir-translate-22";
const RUNS: usize = 7;

/// What is timed, our command line and the peer's.
const JOBS: [(&str, &str, &str); 3] = [
    (
        "custom form",
        "compile custom.mlir -o ours.spv",
        "--no-implicit-module --serialize-spirv custom.mlir -o theirs.spv",
    ),
    (
        "generic form",
        "compile generic.mlir -o ours.spv",
        "--no-implicit-module --serialize-spirv generic.mlir -o theirs.spv",
    ),
    ("printing", "compile theirs.spv --emit mlir -o ours.mlir", "--deserialize-spirv theirs.spv -o theirs.mlir"),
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
enum Shape {
    Kernels(usize),
    /// One kernel with this many copies of its loop.
    Loops(usize),
}

fn module(shape: &Shape) -> String {
    let kernels: String = match *shape {
        Shape::Kernels(count) => (0..count).map(|number| KERNEL.replace('#', &number.to_string())).collect(),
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

fn run(program: &str, arguments: &str) -> i64 {
    timing::microseconds(Command::new(program).args(arguments.split(' ')).current_dir(FOLDER))
}

/// Ours and the peer's. They take turns, so that other load on the machine falls on both.
fn least_milliseconds(ours: &str, theirs: &str) -> [f64; 2] {
    let times: Vec<[i64; 2]> = (0..RUNS).map(|_| [run(PROGRAM, ours), run(PEER, theirs)]).collect();
    [0, 1].map(|side| times.iter().map(|pair| pair[side]).min().unwrap_or_default() as f64 / 1e3)
}

/// How many instructions the functions of a binary have.
fn instruction_count(file: &str) -> io::Result<usize> {
    let module = lanescope_spirv::read(file, &fs::read(Path::new(FOLDER).join(file))?).map_err(io::Error::other)?;
    Ok(module.instructions().skip_while(|next| next.name() != "OpFunction").count())
}

fn main() -> io::Result<()> {
    let mut report = io::stdout();
    for (title, shape) in [
        ("1 kernel", Shape::Kernels(1)),
        ("2000 kernels", Shape::Kernels(2000)),
        ("1 kernel of 10000 loops", Shape::Loops(10_000)),
    ] {
        let text = module(&shape);
        fs::write(Path::new(FOLDER).join("custom.mlir"), &text)?;
        run("mlir-opt-22", "--no-implicit-module --mlir-print-op-generic custom.mlir -o generic.mlir");
        writeln!(report, "{title}, {:.1} MB", text.len() as f64 / 1e6)?;
        for (job, ours, theirs) in JOBS {
            let [time, peer_time] = least_milliseconds(ours, theirs);
            assert_eq!(instruction_count("ours.spv")?, instruction_count("theirs.spv")?, "the binaries differ");
            writeln!(
                report,
                "  {job:12} {PEER} {peer_time:8.1} ms, lanescope {time:6.1} ms, {:.1} times as fast",
                peer_time / time
            )?;
        }
    }
    Ok(())
}
