//! The inputs of `run`, `compile` and `reflect`: the flags for source, and the way to each language's compiler.

mod glsl;
mod metal;
mod mlir;
mod wgsl;

use std::path::{Path, PathBuf};

use lanescope::inspect::detect::{self, Language, unsupported_language};
use lanescope::reflect::Constant;
use lanescope::{Diagnostic, KernelChoice, Module};
use lanescope_explorer::state::Flags;
use lanescope_glsl::{Source, Stage, Target};

pub(crate) use wgsl::refusing_on_panic;

use crate::failure::Failure;
use crate::files::{self, Input};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Source")]
pub(crate) struct SourceArguments {
    /// vulkan1.0 to vulkan1.4, or spirv1.0 to spirv1.6 [default: the lowest that the source needs]
    #[arg(long, value_name = "ENV", value_parser = environment)]
    target_env: Option<Environment>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=BODY]")]
    define: Vec<String>,
    /// Look for included files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    include: Vec<PathBuf>,
    /// glsl, metal, wgsl or mlir [default: found from the content, then from the name]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<Language>,
    /// The stage, which can only be comp [default: comp, unless the name ends in another]
    #[arg(long, value_name = "STAGE", value_parser = stage)]
    stage: Option<Stage>,
    /// Put the source and its lines into the module or the Apple GPU code
    #[arg(short = 'g')]
    debug: bool,
}

#[derive(Clone)]
struct Environment {
    name: String,
    target: Target,
}

pub(crate) enum Inputs {
    /// SPIR-V or machine code, in any form.
    Module(Input),
    /// Only GLSL has more than one unit.
    Source(Language, Vec<Source>),
}

/// What source is compiled for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Module,
    Tree,
    Ir,
    /// The module gets its lines, for the findings to quote.
    Run {
        traces: bool,
        on_driver: bool,
    },
    /// It gets them for the back end's errors and for reflection too, and has every kernel unless one is chosen.
    Kernels,
}

impl Purpose {
    /// For a language that has no tree to show.
    fn refuse_tree(self) -> Result<(), Failure> {
        if self == Self::Tree {
            return Err(Failure::usage("`--emit ast` is supported only for GLSL and Metal"));
        }
        Ok(())
    }

    fn needs_lines(self) -> bool {
        matches!(self, Self::Run { .. } | Self::Kernels)
    }
}

/// What a compiler is given.
struct Job<'a> {
    units: Vec<Source>,
    flags: &'a SourceArguments,
    purpose: Purpose,
    /// A compiler takes out the choices that it has applied for good.
    kernel: &'a mut KernelChoice,
}

/// A program that has compiled without errors.
pub(crate) struct Compiled {
    /// That of the first unit.
    name: String,
    pub words: Vec<u32>,
    /// Empty unless it was asked for.
    pub tree: String,
    pub included: Vec<PathBuf>,
    /// If the compiler gives one. Beside its words, it knows the constants that it was made with.
    pub module: Option<Module>,
    /// WGSL's, which are no part of its module.
    pub overrides: Vec<Constant>,
}

impl Input {
    /// Reads it as SPIR-V, and says what it is instead if that is known.
    pub(crate) fn to_module<M>(&self, read: fn(&str, &[u8]) -> Result<M, Diagnostic>) -> Result<M, Diagnostic> {
        let Self { name, bytes } = self;
        read(name, bytes).map_err(|error| match lanescope_agx::read_if_recognized(name, bytes) {
            Some(Ok(_)) => {
                Diagnostic::error("this is Apple GPU code already").in_file(name).with_note("`lanescope dis` lists it")
            }
            _ => unsupported_language(name).unwrap_or(error),
        })
    }
}

impl Compiled {
    fn new(name: String, words: Vec<u32>) -> Self {
        Self { name, words, tree: String::new(), included: Vec::new(), module: None, overrides: Vec::new() }
    }

    /// The binary, as if it had been read from a file.
    pub(crate) fn into_module(self) -> Input {
        Input { name: self.name, bytes: lanescope_spirv::to_bytes(&self.words) }
    }
}

impl SourceArguments {
    /// Takes `-g` for the caller's own use, so that it is allowed for SPIR-V too.
    pub(crate) fn take_debug(&mut self) -> bool {
        std::mem::take(&mut self.debug)
    }

    pub(crate) fn read(&self, paths: &[PathBuf]) -> Result<Inputs, Failure> {
        if paths.iter().filter(|path| files::is_standard_stream(path)).count() > 1 {
            return Err(Failure::usage("standard input, `-`, can be read only once"));
        }
        let first = Input::read(&paths[0])?;
        let Some(language) = self.lang.or_else(|| detect::language(&paths[0], &first.bytes)) else {
            // A language that we lack is the graver fault.
            let refusal = |usage: Diagnostic| match unsupported_language(&first.name) {
                Some(refusal) if lanescope_spirv::read(&first.name, &first.bytes).is_err() => Failure::Refused(refusal),
                _ => Failure::Usage(usage),
            };
            self.check_module(paths).map_err(refusal)?;
            return Ok(Inputs::Module(first));
        };
        if language == Language::Mlir {
            check_one_module(paths).map_err(Failure::Usage)?;
        } else if let Some(second) = paths.get(1).filter(|_| language != Language::Glsl) {
            let (language, second) = (language.name(), second.display());
            return Err(Failure::usage(format!("a {language} program is one file, but `{second}` is a second")));
        }
        let (mut first, mut units) = (Some(first), Vec::new());
        for path in paths {
            let input = first.take().map_or_else(|| Input::read(path), Ok)?;
            if !units.is_empty() && self.lang.or_else(|| detect::language(path, &input.bytes)) != Some(language) {
                return Err(Diagnostic::error("this is not GLSL, as the first input is").in_file(input.name).into());
            }
            let path = if files::is_standard_stream(path) { input.name.into() } else { path.clone() };
            units.push(Source::new(path, input.bytes));
        }
        Ok(Inputs::Source(language, units))
    }

    /// Prints the diagnostics.
    pub(crate) fn compile(
        &self,
        language: Language,
        units: Vec<Source>,
        purpose: Purpose,
        kernel: &mut KernelChoice,
    ) -> Result<Compiled, Failure> {
        let job = Job { units, flags: self, purpose, kernel };
        match language {
            Language::Glsl => glsl::compile(&job),
            Language::Metal => metal::compile(&job),
            Language::Wgsl => wgsl::compile(job),
            Language::Mlir => mlir::compile(job),
        }
    }

    /// The flags as the explorer's page holds them.
    pub(crate) fn for_explorer(&self, kernel: &KernelChoice) -> Result<Flags, Failure> {
        if kernel.workgroup_size.is_some() || kernel.subgroup_size.is_some() {
            return Err(Failure::usage("`--local` and `--subgroup` are set in the explorer's run pane"));
        }
        Ok(Flags {
            language: self.lang.map(Language::flag).unwrap_or_default().to_owned(),
            entry: kernel.entry.clone().unwrap_or_default(),
            defines: self.define.clone(),
            include: self.include.iter().map(|folder| folder.to_string_lossy().into_owned()).collect(),
            target: self.target_env.as_ref().map(|environment| environment.name.clone()).unwrap_or_default(),
            spec: kernel.constants.iter().map(|(key, value)| format!("{key}={value}")).collect(),
            debug: self.debug,
            optnone: kernel.optnone,
        })
    }

    /// Refuses what a module has no use for.
    fn check_module(&self, paths: &[PathBuf]) -> Result<(), Diagnostic> {
        check_one_module(paths)?;
        match self.given().next() {
            Some(flag) => Err(Diagnostic::error(format!("`{flag}` is supported only for source"))),
            None => Ok(()),
        }
    }

    fn given(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("--target-env", self.target_env.is_some()),
            ("-D", !self.define.is_empty()),
            ("-I", !self.include.is_empty()),
            ("--stage", self.stage.is_some()),
            ("-g", self.debug),
        ];
        flags.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag))
    }
}

/// The modules in a file of SPIR-V in any form, which has one, or of MLIR, which may have several.
pub(crate) fn read_modules(path: &Path, has_lines: bool) -> Result<Vec<lanescope_spirv::Module>, Diagnostic> {
    let input = Input::read(path)?;
    if !lanescope_spirv::has_magic_number(&input.bytes) && detect::is_mlir(path, &input.bytes) {
        return lanescope_mlir::read_all(
            &input.name,
            &input.bytes,
            lanescope_mlir::Options { has_lines, ..Default::default() },
        );
    }
    lanescope_spirv::read(&input.name, &input.bytes).map(|module| vec![module])
}

fn check_one_module(paths: &[PathBuf]) -> Result<(), Diagnostic> {
    let Some(second) = paths.get(1) else { return Ok(()) };
    let message = format!("one module is expected, but `{}` is a second", second.display());
    Err(Diagnostic::error(message).with_note("`lanescope link` joins SPIR-V modules"))
}

fn environment(name: &str) -> Result<Environment, String> {
    Ok(Environment { name: name.to_owned(), target: name.parse()? })
}

fn stage(name: &str) -> Result<Stage, String> {
    let stage = Stage::named(name).ok_or_else(|| format!("`{name}` is no stage; compute shaders are `comp`"))?;
    stage.map_err(|error| error.message)
}
