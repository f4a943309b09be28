//! The flags of `lanescope run`.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lanescope::run::SourceLine;

use crate::failure::Failure;
use crate::faults::FaultArguments;
use crate::files::is_standard_stream;
use crate::isa::IsaArgument;
use crate::kernel::{KernelArguments, assignment, dimensions};
use crate::language::SourceArguments;

const AFTER_HELP: &str = "\
SLOT is BINDING, SET.BINDING, the index of a Metal buffer or an OpenCL argument, or a name from the source.
In an array of buffers, [INDEX] follows it.
An agx-bin has the slots of its source. In other Apple GPU code it is a register: u0_u1 gets the address of a buffer,
u4 one value, r3 one for each lane.

DATA is one of:
  a file           a NumPy .npy array, a .png image, else raw bytes; - is standard input
  TYPE:v1,v2,...   TYPE is u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64, and may change: u32:4,f32:0.5
  fields:NAME=VALUE,...  members of the block by name, as in fields:rows=4,scale=0.5; the others are 0
  zeros:BYTES
  iota:TYPE:COUNT  0, 1, 2, ...
  random:TYPE:COUNT[:SEED]  the same values on every run; floats lie in [-1, 1)
  local:BYTES      a Metal threadgroup or OpenCL local-memory argument
  same:SLOT        the very buffer of another slot, as for an operation in place
  image:FORMAT:WxH[:DATA]  FORMAT as GLSL spells it, such as rgba8 or r32f; also W, WxHxD and WxH/LEVELS
  sampler:OPTIONS  such as nearest,repeat; a sampler that is not bound filters linearly and clamps to the edge

Exit status: 0 done, 1 an input was refused, 2 wrong usage, 3 the kernel ran and has findings.

Examples:
  lanescope run saxpy.comp --groups 16 --bind x=x.npy --bind y=y.npy --push f32:2 --save y=out.npy --check
  lanescope run sum.comp --bind x=random:f32:4096 --bind total=zeros:4 --subgroup 8,32,64 --tolerance 1e-5
  lanescope run softmax.wgsl --bind x=x.npy --nan --expect x=reference.npy --tolerance 1e-6 --trace 12
  lanescope run blur.comp --groups 32,32 --bind source=photo.png --bind target=image:rgba8:256x256 --save target=out.png
  lanescope run scale.metal --on agx --local 64 --bind x=x.npy --print x
  lanescope run archive.bin --local 64 --bind u0_u1=zeros:256 --bind u2_u3=in.npy --print u0_u1 --print r11";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Arguments {
    /// Metal, WGSL, MLIR, the units of a GLSL compute shader, SPIR-V or Apple GPU code in any form that `dis` takes, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) isa: IsaArgument,
    /// The number of workgroups
    #[arg(long, value_name = "X[,Y[,Z]]", default_value = "1", value_parser = dimensions)]
    pub(super) groups: [u32; 3],
    #[command(flatten)]
    pub(super) kernel: KernelArguments,
    /// Give data to a buffer or an argument
    #[arg(long, value_name = "SLOT=DATA", value_parser = assignment)]
    pub(super) bind: Vec<(String, String)>,
    /// The push constants
    #[arg(long, value_name = "DATA")]
    pub(super) push: Option<String>,
    /// Show a slot after the run
    #[arg(long, value_name = "SLOT[:TYPE]", value_parser = slot_and_type)]
    pub(super) print: Vec<(String, Option<String>)>,
    /// Write a slot after the run: as .npy or .png if the path ends so, else as raw bytes
    #[arg(long, value_name = "SLOT=PATH", value_parser = slot_and_path)]
    pub(super) save: Vec<(String, PathBuf)>,
    /// Print the values, findings and times as one JSON object
    #[arg(long)]
    pub(super) json: bool,
    /// Run N times, each from the bound data, and report the times
    #[arg(long, value_name = "N", default_value = "1")]
    pub(super) repeat: NonZeroU32,
    /// avx512, avx2, neon or portable [default: the widest that this CPU has]
    #[arg(long, value_name = "NAME")]
    pub(super) vector_path: Option<String>,
    /// When the engine compiles the kernel to this CPU's machine code [default: when that pays]
    #[arg(long, value_name = "WHEN", value_parser = PossibleValuesParser::new(["always", "never"]).map(|when| when == "always"))]
    pub(super) native: Option<bool>,
    #[command(flatten)]
    pub(super) faults: FaultArguments,
    /// Compare a slot with this data after the run
    #[arg(long, value_name = "SLOT=DATA", value_parser = assignment)]
    pub(super) expect: Vec<(String, String)>,
    /// Floats may differ by T * max(1, abs(wanted)), for --expect and between the runs of a sweep
    #[arg(long, value_name = "T", default_value = "0", value_parser = tolerance)]
    pub(super) tolerance: f64,
    /// Print what this source line stores, for each invocation that runs it
    #[arg(long, value_name = "[FILE:]LINE")]
    pub(super) trace: Vec<SourceLine>,
    #[command(flatten)]
    pub(super) source: SourceArguments,
}

impl Arguments {
    /// Everything that may name an input file.
    pub(super) fn inputs(&self) -> impl Iterator<Item = &Path> {
        let data = self.bind.iter().chain(&self.expect).map(|(_, data)| data).chain(&self.push);
        self.files.iter().map(PathBuf::as_path).chain(data.map(|text| lanescope::run::Data::path(text)))
    }

    /// Refuses flags that would read the same stream twice, or mix up what is printed.
    pub(super) fn check_streams(&self) -> Result<(), Failure> {
        if self.inputs().filter(|path| is_standard_stream(path)).count() > 1 {
            return Err(Failure::usage("standard input, `-`, can be read only once"));
        }
        let saves = self.save.iter().filter(|(_, path)| is_standard_stream(path)).count();
        if saves + usize::from(self.json || !self.print.is_empty() || !self.trace.is_empty()) > 1 {
            return Err(Failure::usage("a --save to `-` needs standard output for itself"));
        }
        let mut prints = self.print.iter().enumerate();
        let repeated = prints.find(|&(index, (slot, _))| self.print[..index].iter().any(|earlier| earlier.0 == *slot));
        match repeated {
            Some((_, (slot, _))) if self.json => {
                Err(Failure::usage(format!("slot `{slot}` is printed twice, but --json has one list for each slot")))
            }
            _ => Ok(()),
        }
    }
}

fn slot_and_type(text: &str) -> Result<(String, Option<String>), &'static str> {
    match text.rsplit_once(':') {
        Some((_, "")) => Err("the type is missing"),
        Some((slot, type_name)) => Ok((slot.to_owned(), Some(type_name.to_owned()))),
        None => Ok((text.to_owned(), None)),
    }
}

fn slot_and_path(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (slot, path) = assignment(text)?;
    if path.is_empty() { Err("the path is missing") } else { Ok((slot, path.into())) }
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|tolerance: &f64| tolerance.is_finite() && *tolerance >= 0.0)
        .ok_or("it is no number from 0 up")
}
