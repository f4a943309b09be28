//! `lanescope compile`

use std::path::{Path, PathBuf};

use lanescope::{Diagnostic, KernelChoice, Module};
use lanescope_spirv::{KhronosStyle, Selection};

use crate::failure::Failure;
use crate::files::{self, Input};
use crate::kernel::{KernelArguments, unsupported_flags};
use crate::language::{self, Inputs, Purpose, SourceArguments};

#[derive(clap::Args)]
#[command(args = unsupported_flags(&["stats", "json"]))]
pub(crate) struct Arguments {
    /// Metal, WGSL, the units of a GLSL compute shader, a SPIR-V binary or listing, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What to make: spv, spvasm, spv-glslang, ast or ir [default: spv with -o, else spvasm]
    #[arg(long, value_name = "KIND", value_parser = kind)]
    emit: Option<Kind>,
    /// Where it goes [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    source: SourceArguments,
    #[command(flatten, next_help_heading = "Kernel (--local and --subgroup only with --emit ir)")]
    kernel: KernelArguments,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Binary,
    Listing,
    GlslangListing,
    Ast,
    Ir,
}

fn kind(name: &str) -> Result<Kind, String> {
    match name {
        "spv" => Ok(Kind::Binary),
        "spvasm" => Ok(Kind::Listing),
        "spv-glslang" => Ok(Kind::GlslangListing),
        "ast" => Ok(Kind::Ast),
        "ir" => Ok(Kind::Ir),
        _ => Err(format!("`{name}` is not supported; the kinds are spv, spvasm, spv-glslang, ast and ir")),
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let kind = arguments.emit.unwrap_or(if arguments.output.is_some() { Kind::Binary } else { Kind::Listing });
    let mut kernel = arguments.kernel.choice();
    check_flags(kind, &kernel)?;
    let output = arguments.output.as_deref().unwrap_or(Path::new("-"));
    let protect = |inputs: &[PathBuf]| {
        files::check_is_no_input(output, inputs.iter().map(PathBuf::as_path)).map_err(Failure::Usage)
    };
    protect(&arguments.files)?;
    let mut input = match arguments.source.read(&arguments.files)? {
        Inputs::Module(_) if kind == Kind::Ast => {
            return Err(Failure::usage("`--emit ast` is supported only for GLSL and Metal"));
        }
        Inputs::Module(_) if kind != Kind::Ir && kernel.entry.is_some() => {
            return Err(Failure::usage("for SPIR-V, `--entry` is supported only with `--emit ir`"));
        }
        Inputs::Module(input) => input,
        Inputs::Source(language, units) => {
            let purpose = match kind {
                Kind::Ast => Purpose::Tree,
                Kind::Ir => Purpose::Ir,
                _ => Purpose::Module,
            };
            let compiled = arguments.source.compile(language, units, purpose, &mut kernel)?;
            protect(&compiled.included)?;
            match kind {
                Kind::Ast => return files::write(output, compiled.tree.as_bytes()),
                Kind::Binary if kernel.constants.is_empty() => return files::write_words(output, &compiled.words),
                _ => compiled.into_module(),
            }
        }
    };
    if kind == Kind::Ir {
        return files::write(output, ir(&read(&input, Module::read)?, kernel)?.as_bytes());
    }
    if !kernel.constants.is_empty() {
        input.bytes = read(&input, Module::read)?.with_constants(&kernel.constants)?.to_bytes();
    }
    let (module, all) = (read(&input, lanescope_spirv::read)?, Selection::everything());
    files::write_with(output, |out| match kind {
        Kind::Listing => lanescope_spirv::print_khronos(&module, &all, KhronosStyle::default(), out),
        Kind::GlslangListing => lanescope_spirv::print_glslang(&module, &all, out),
        _ => out.write_all(&lanescope_spirv::to_bytes(module.words())),
    })
}

fn check_flags(kind: Kind, kernel: &KernelChoice) -> Result<(), Failure> {
    let sizes = [("--local", kernel.workgroup_size.is_some()), ("--subgroup", kernel.subgroup_size.is_some())];
    if let Some((flag, _)) = sizes.into_iter().find(|&(_, is_given)| is_given && kind != Kind::Ir) {
        return Err(Failure::usage(format!("`{flag}` is supported only with `--emit ir`")));
    }
    if kind == Kind::Ast && !kernel.constants.is_empty() {
        return Err(Failure::usage("`--spec` is not supported with `--emit ast`"));
    }
    Ok(())
}

fn read<M>(Input { name, bytes }: &Input, read: fn(&str, &[u8]) -> Result<M, Diagnostic>) -> Result<M, Diagnostic> {
    read(name, bytes).map_err(|error| match lanescope_agx::read_if_recognized(name, bytes) {
        Some(Ok(_)) => {
            Diagnostic::error("this is Apple GPU code already").in_file(name).with_note("`lanescope dis` lists it")
        }
        _ => language::unsupported_language(name).unwrap_or(error),
    })
}

/// The chosen kernel, or else all of them.
fn ir(module: &Module, mut choice: KernelChoice) -> Result<String, Diagnostic> {
    let kernels = module.kernels()?;
    if choice.entry.is_some() || kernels.is_empty() {
        return module.ir_listing(&choice);
    }
    let listings = kernels.into_iter().map(|kernel| {
        choice.entry = Some(kernel);
        module.ir_listing(&choice)
    });
    Ok(listings.collect::<Result<Vec<_>, _>>()?.join("\n"))
}
