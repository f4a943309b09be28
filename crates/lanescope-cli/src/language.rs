//! The inputs of `run`, `compile` and `reflect`: the flags for source, and what they ask of the compilers.

use std::path::PathBuf;

use lanescope::inspect::detect::{self, Language, unsupported_language};
use lanescope::inspect::{Code, DebugInfo, Goal, Product, Request, WGSL_TARGET_FOR_THE_ENGINE};
use lanescope::reflect::Constant;
use lanescope::{Diagnostic, KernelChoice, Module};
use lanescope_explorer::state::Flags;
use lanescope_glsl::{Source, Stage, Target};

use crate::failure::Failure;
use crate::files::{self, Input};
use crate::{shield, terminal};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Source")]
pub(crate) struct SourceArguments {
    /// vulkan1.0 to vulkan1.4, or spirv1.0 to spirv1.6 [default: the lowest that the source needs]
    #[arg(long, value_name = "ENV", value_parser = environment)]
    target_env: Option<String>,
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

/// A program that has compiled without errors.
pub(crate) struct Compiled {
    /// That of the first unit.
    name: String,
    pub code: Code,
    pub included: Vec<PathBuf>,
    /// WGSL's, which are no part of its module.
    pub overrides: Vec<Constant>,
}

impl Input {
    /// For `link` and `val`. Only MLIR may have several.
    pub(crate) fn to_modules(&self, has_lines: bool) -> Result<Vec<lanescope_spirv::Module>, Diagnostic> {
        lanescope::inspect::input::modules(&self.name, &self.bytes, has_lines)
    }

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
    /// Those of a tree are none.
    pub(crate) fn words(&self) -> &[u32] {
        match &self.code {
            Code::Words(words) => words,
            Code::Module(module) => module.words(),
            Code::Tree(_) => &[],
        }
    }

    /// The binary, as if it had been read from a file.
    pub(crate) fn into_input(self) -> Input {
        Input { bytes: lanescope_spirv::to_bytes(self.words()), name: self.name }
    }

    /// Unlike its binary, it knows the constants that it was made with.
    pub(crate) fn into_module(self) -> Result<Module, Diagnostic> {
        match self.code {
            Code::Module(module) => Ok(*module),
            _ => self.into_input().to_module(Module::read),
        }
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

    /// Prints the diagnostics. It takes the choices out of `kernel` that the compiler applies for good.
    pub(crate) fn compile(
        &self,
        language: Language,
        units: &[Source],
        purpose: Purpose,
        kernel: &mut KernelChoice,
    ) -> Result<Compiled, Failure> {
        self.check_source(language, purpose, kernel).map_err(Failure::Usage)?;
        let is_wgsl = language == Language::Wgsl;
        let overrides = if is_wgsl { std::mem::take(&mut kernel.constants) } else { Vec::new() };
        let is_for_engine = !matches!(purpose, Purpose::Module | Purpose::Run { on_driver: true, .. });
        let request = Request {
            defines: &self.define,
            include_folders: &self.include,
            target: self.target_env.as_deref().or((is_wgsl && is_for_engine).then_some(WGSL_TARGET_FOR_THE_ENGINE)),
            entry: kernel.entry.as_deref(),
            overrides: &overrides,
            debug: self.debug_info(language, purpose, kernel),
            goal: match purpose {
                Purpose::Module => Goal::Module,
                Purpose::Tree => Goal::Tree,
                Purpose::Ir | Purpose::Run { .. } => Goal::OneKernel,
                Purpose::Kernels => Goal::Kernels,
            },
            ..Request::new(language, units)
        };
        if self.stage.is_none() {
            request.check_stages()?;
        }
        let name = units[0].name();
        let Product { code, diagnostics, included, overrides } = shield::from_panic(&name, || request.compile());
        diagnostics.iter().for_each(terminal::report);
        Ok(Compiled { name, code: code.ok_or(Failure::Reported(1))?, included, overrides })
    }

    fn debug_info(&self, language: Language, purpose: Purpose, kernel: &KernelChoice) -> DebugInfo {
        match purpose {
            Purpose::Run { traces: true, .. } => DebugInfo::Variables,
            Purpose::Run { .. } | Purpose::Kernels if self.debug => DebugInfo::Variables,
            Purpose::Run { .. } | Purpose::Kernels => DebugInfo::Lines,
            _ if self.debug => DebugInfo::Full,
            // Only its lines tell Metal's own functions from the library's, and MLIR's names come with them.
            Purpose::Ir if language == Language::Mlir || language == Language::Metal && kernel.optnone => {
                DebugInfo::Lines
            }
            _ => DebugInfo::Names,
        }
    }

    /// Refuses what the language has no use for.
    fn check_source(&self, language: Language, purpose: Purpose, kernel: &KernelChoice) -> Result<(), Diagnostic> {
        let given = |is_misfit: fn(&str) -> bool| self.given().find(|flag| is_misfit(flag));
        match language {
            Language::Glsl if kernel.entry.is_some() && matches!(purpose, Purpose::Module | Purpose::Tree) => {
                Err(Diagnostic::error("for GLSL, `--entry` is supported only with `--emit ir`, `agx` and `agx-bin`"))
            }
            Language::Wgsl if let Some(flag) = given(|flag| matches!(flag, "-D" | "-I")) => {
                let error = Diagnostic::error(format!("`{flag}` is not supported for WGSL, which has no preprocessor"));
                Err(error.with_note("--spec sets an `override`"))
            }
            Language::Mlir if let Some(flag) = given(|flag| flag != "-g") => {
                let error = Diagnostic::error(format!("`{flag}` is not supported for MLIR"));
                Err(error.with_note("a `spirv.module` states its own version, and has no preprocessor"))
            }
            Language::Wgsl | Language::Mlir if purpose == Purpose::Tree => Err(no_tree()),
            _ => Ok(()),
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
            target: self.target_env.clone().unwrap_or_default(),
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

pub(crate) fn no_tree() -> Diagnostic {
    Diagnostic::error("`--emit ast` is supported only for GLSL and Metal")
}

fn check_one_module(paths: &[PathBuf]) -> Result<(), Diagnostic> {
    let Some(second) = paths.get(1) else { return Ok(()) };
    let message = format!("one module is expected, but `{}` is a second", second.display());
    Err(Diagnostic::error(message).with_note("`lanescope link` joins SPIR-V modules"))
}

fn environment(name: &str) -> Result<String, String> {
    name.parse::<Target>().map(|_| name.to_owned())
}

fn stage(name: &str) -> Result<Stage, String> {
    let stage = Stage::named(name).ok_or_else(|| format!("`{name}` is no stage; compute shaders are `comp`"))?;
    stage.map_err(|error| error.message)
}
