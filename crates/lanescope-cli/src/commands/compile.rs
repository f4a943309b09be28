//! `lanescope compile`

use std::path::{Path, PathBuf};

use lanescope::inspect::Code;
use lanescope::{KernelChoice, Module};
use lanescope_agx::ListingStyle;
use lanescope_explorer::state::{Program, Tab};
use lanescope_spirv::{KhronosStyle, Selection};

use crate::agx_output::{self, Form};
use crate::failure::Failure;
use crate::files;
use crate::kernel::{KernelArguments, subgroup_size};
use crate::language::{Inputs, Purpose, SourceArguments, no_tree};
use crate::terminal;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lanescope compile scale.comp -o scale.spv
  lanescope compile main.comp noise.comp -I include -D WIDTH=256 --target-env vulkan1.3 -o main.spv
  lanescope compile blend.wgsl --emit mlir
  lanescope compile kernels.metal --entry softmax --emit agx
  lanescope compile kernels.metal --stats
  lanescope compile tree.metal --emit html -o tree.html")]
pub(crate) struct Arguments {
    /// Metal, WGSL, MLIR, the units of a GLSL compute shader, a SPIR-V binary or listing, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What to make: spv, spvasm, spv-glslang, mlir, ast, ir, agx, agx-bin or html [default: agx with --stats, spv with -o, else spvasm]
    #[arg(long, value_name = "KIND", value_parser = kind)]
    emit: Option<Kind>,
    /// Where it goes [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// For each function of the Apple GPU code, print its instructions, bytes, registers, stack and threads per core
    #[arg(long)]
    stats: bool,
    /// Print the Apple GPU listing or the statistics as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArguments,
    #[command(
        flatten,
        next_help_heading = "Kernel (--local, --subgroup and --optnone only with --emit ir, agx and agx-bin)"
    )]
    kernel: KernelArguments,
    /// Lanes in a subgroup: a power of two from 4 to 128 [default: what the module demands, else 32]
    #[arg(long, value_name = "N", value_parser = subgroup_size)]
    subgroup: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Binary,
    Listing,
    GlslangListing,
    Mlir,
    Ast,
    Ir,
    AgxListing,
    AgxBinary,
    Page,
}

/// The kinds that are made of one kernel at a time.
const KERNEL_KINDS: &str = "`--emit ir`, `agx` and `agx-bin`";

fn kind(name: &str) -> Result<Kind, String> {
    match name {
        "spv" => Ok(Kind::Binary),
        "spvasm" => Ok(Kind::Listing),
        "spv-glslang" => Ok(Kind::GlslangListing),
        "mlir" => Ok(Kind::Mlir),
        "ast" => Ok(Kind::Ast),
        "ir" => Ok(Kind::Ir),
        "agx" => Ok(Kind::AgxListing),
        "agx-bin" => Ok(Kind::AgxBinary),
        "html" => Ok(Kind::Page),
        _ => Err(format!(
            "`{name}` is not supported; the kinds are spv, spvasm, spv-glslang, mlir, ast, ir, agx, agx-bin and html"
        )),
    }
}

impl Arguments {
    fn kind(&self) -> Kind {
        self.emit.unwrap_or(match self.output {
            _ if self.stats => Kind::AgxListing,
            Some(_) => Kind::Binary,
            None => Kind::Listing,
        })
    }

    fn output(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }

    fn protect(&self, inputs: &[PathBuf]) -> Result<(), Failure> {
        files::check_is_no_input(self.output(), inputs.iter().map(PathBuf::as_path)).map_err(Failure::Usage)
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let (kind, output, mut kernel) = (arguments.kind(), arguments.output(), arguments.kernel.choice());
    kernel.subgroup_size = arguments.subgroup;
    check_flags(arguments, &kernel)?;
    arguments.protect(&arguments.files)?;
    if matches!(kind, Kind::AgxListing | Kind::AgxBinary) {
        return agx(arguments, kernel);
    }
    if kind == Kind::Page {
        return page(arguments, &kernel);
    }
    let mut input = match arguments.source.read(&arguments.files)? {
        Inputs::Module(_) if kind == Kind::Ast => return Err(Failure::Usage(no_tree())),
        Inputs::Module(_) if kind != Kind::Ir && kernel.entry.is_some() => {
            return Err(Failure::usage(format!("for SPIR-V, `--entry` is supported only with {KERNEL_KINDS}")));
        }
        Inputs::Module(input) => input,
        Inputs::Source(language, units) => {
            let purpose = match kind {
                Kind::Ast => Purpose::Tree,
                Kind::Ir => Purpose::Ir,
                _ => Purpose::Module,
            };
            let compiled = arguments.source.compile(language, &units, purpose, &mut kernel)?;
            arguments.protect(&compiled.included)?;
            if let Code::Tree(tree) = &compiled.code {
                return files::write(output, tree.as_bytes());
            }
            if kind == Kind::Binary && kernel.constants.is_empty() {
                return files::write_words(output, compiled.words());
            }
            compiled.into_input()
        }
    };
    if kind == Kind::Ir {
        return files::write(output, input.to_module(Module::read)?.ir_listings(&kernel)?.join("\n").as_bytes());
    }
    if !kernel.constants.is_empty() {
        input.bytes = input.to_module(Module::read)?.with_constants(&kernel.constants)?.to_bytes();
    }
    if kind == Kind::Mlir {
        return files::write(output, input.to_module(Module::read)?.to_mlir()?.as_bytes());
    }
    let (module, all) = (input.to_module(lanescope_spirv::read)?, Selection::everything());
    files::write_with(output, |out| match kind {
        Kind::Listing => lanescope_spirv::print_khronos(&module, &all, KhronosStyle::default(), out),
        Kind::GlslangListing => lanescope_spirv::print_glslang(&module, &all, out),
        _ => out.write_all(&lanescope_spirv::to_bytes(module.words())),
    })
}

fn agx(arguments: &Arguments, mut kernel: KernelChoice) -> Result<(), Failure> {
    let (mut source, output) = (arguments.source.clone(), arguments.output());
    let keeps_source = source.take_debug();
    let module = match source.read(&arguments.files)? {
        Inputs::Module(input) => input.to_module(Module::read)?,
        Inputs::Source(language, units) => {
            let compiled = source.compile(language, &units, Purpose::Kernels, &mut kernel)?;
            arguments.protect(&compiled.included)?;
            compiled.into_module()?
        }
    };
    let code = module.to_agx(&kernel)?;
    let bytes = if keeps_source { code } else { code.without_source() }.to_bytes()?;
    if arguments.kind() == Kind::AgxBinary {
        return files::write(output, &bytes);
    }
    // The listing is that of the stored form, so it is what `dis` prints for the file.
    let code = lanescope_agx::read(&arguments.files[0].to_string_lossy(), &bytes)?;
    let style = ListingStyle { comments: false, colour: terminal::colour_for_output(output) };
    agx_output::print(&code, Form { stats: arguments.stats, json: arguments.json, style }, output)
}

fn page(arguments: &Arguments, kernel: &KernelChoice) -> Result<(), Failure> {
    let tabs = match arguments.source.read(&arguments.files)? {
        Inputs::Module(input) => vec![Tab::from_file(&input.name, &input.bytes)?],
        Inputs::Source(_, units) => {
            units.iter().map(|unit| Tab::from_file(&unit.name(), &unit.bytes)).collect::<Result<_, _>>()?
        }
    };
    let exported =
        lanescope_explorer::export(Program { tabs, main: 0, flags: arguments.source.for_explorer(kernel)? })?;
    exported.diagnostics.iter().for_each(terminal::report);
    arguments.protect(&exported.included.iter().map(PathBuf::from).collect::<Vec<_>>())?;
    files::write(arguments.output(), exported.page.ok_or(Failure::Reported(1))?.as_bytes())
}

fn check_flags(arguments: &Arguments, kernel: &KernelChoice) -> Result<(), Failure> {
    let kind = arguments.kind();
    let (is_for_kernel, is_agx) =
        (matches!(kind, Kind::Ir | Kind::AgxListing | Kind::AgxBinary), kind == Kind::AgxListing);
    let misfits = [
        ("--local", kernel.workgroup_size.is_some() && !is_for_kernel, KERNEL_KINDS),
        ("--subgroup", kernel.subgroup_size.is_some() && !is_for_kernel, KERNEL_KINDS),
        (
            "--optnone",
            kernel.optnone && !is_for_kernel && kind != Kind::Page,
            "`--emit ir`, `agx`, `agx-bin` and `html`",
        ),
        ("--stats", arguments.stats && !is_agx, "`--emit agx`"),
        ("--json", arguments.json && !is_agx, "`--emit agx` or `--stats`"),
    ];
    if let Some((flag, _, kinds)) = misfits.into_iter().find(|&(_, is_misfit, _)| is_misfit) {
        return Err(Failure::usage(format!("`{flag}` is supported only with {kinds}")));
    }
    if kind == Kind::Ast && !kernel.constants.is_empty() {
        return Err(Failure::usage("`--spec` is not supported with `--emit ast`"));
    }
    Ok(())
}
