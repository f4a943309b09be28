//! The inputs of `run` and `compile`: finding their language, and compiling those that are source.

use std::path::{Path, PathBuf};

use lanescope::Diagnostic;
use lanescope_glsl::{Compilation, DebugInfo, Disk, Options, Source, Stage, Target};
use lanescope_source::{encoding, paste};

use crate::failure::Failure;
use crate::files::{self, Input};
use crate::terminal;

/// A `#version` line further into a file does not mark it as GLSL. A licence in front of one is much shorter.
const MOST_BYTES_SNIFFED: usize = 1 << 16;

#[derive(clap::Args)]
#[command(next_help_heading = "Source")]
pub(crate) struct SourceArguments {
    /// vulkan1.0 to vulkan1.4, or spirv1.0 to spirv1.6 [default: the lowest Vulkan that the source needs]
    #[arg(long, value_name = "ENV")]
    target_env: Option<Target>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=BODY]")]
    define: Vec<String>,
    /// Look for included files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    include: Vec<PathBuf>,
    /// The language, which can only be glsl [default: found from the content, then from the name]
    #[arg(long, value_name = "LANGUAGE", value_parser = language)]
    lang: Option<Language>,
    /// The stage, which can only be comp [default: comp, unless the name ends in another]
    #[arg(long, value_name = "STAGE", value_parser = stage)]
    stage: Option<Stage>,
    /// Put the source and its lines into the module, as glslang's -g does
    #[arg(short = 'g')]
    debug: bool,
}

#[derive(Clone, Copy)]
enum Language {
    Glsl,
}

pub(crate) enum Inputs {
    /// SPIR-V or machine code, in any form.
    Module(Input),
    Glsl(Vec<Source>),
}

/// A program that has compiled without errors.
pub(crate) struct Compiled {
    /// That of the first unit.
    name: String,
    pub words: Vec<u32>,
    pub compilation: Compilation,
}

impl Compiled {
    /// The binary, as if it had been read from a file.
    pub(crate) fn into_module(self) -> Input {
        Input { name: self.name, bytes: lanescope_spirv::to_bytes(&self.words) }
    }
}

impl SourceArguments {
    pub(crate) fn read(&self, paths: &[PathBuf]) -> Result<Inputs, Failure> {
        if paths.iter().filter(|path| files::is_standard_stream(path)).count() > 1 {
            return Err(Failure::usage("standard input, `-`, can be read only once"));
        }
        let first = Input::read(&paths[0])?;
        if !self.is_glsl(&paths[0], &first) {
            // A language that we lack is the graver fault.
            let refusal = |usage: Diagnostic| match unsupported_language(&first.name) {
                Some(refusal) if lanescope_spirv::read(&first.name, &first.bytes).is_err() => Failure::Refused(refusal),
                _ => Failure::Usage(usage),
            };
            self.check_module(paths).map_err(refusal)?;
            return Ok(Inputs::Module(first));
        }
        let (mut first, mut sources) = (Some(first), Vec::new());
        for path in paths {
            let input = first.take().map_or_else(|| Input::read(path), Ok)?;
            if !sources.is_empty() && !self.is_glsl(path, &input) {
                return Err(Diagnostic::error("this is not GLSL, as the first input is").in_file(input.name).into());
            }
            if self.stage.is_none() {
                Stage::of_path(path).transpose()?;
            }
            let path = if files::is_standard_stream(path) { Path::new(&input.name) } else { path };
            sources.push(Source::new(path, input.bytes));
        }
        Ok(Inputs::Glsl(sources))
    }

    /// Refuses what a module has no use for.
    fn check_module(&self, paths: &[PathBuf]) -> Result<(), Diagnostic> {
        if let Some(second) = paths.get(1) {
            let message = format!("one module is expected, but `{}` is a second", second.display());
            return Err(Diagnostic::error(message).with_note("`lanescope link` joins SPIR-V modules"));
        }
        let flags = [
            ("--target-env", self.target_env.is_some()),
            ("-D", !self.define.is_empty()),
            ("-I", !self.include.is_empty()),
            ("--stage", self.stage.is_some()),
            ("-g", self.debug),
        ];
        match flags.into_iter().find(|&(_, is_given)| is_given) {
            Some((flag, _)) => Err(Diagnostic::error(format!("`{flag}` is supported only for source"))),
            None => Ok(()),
        }
    }

    pub(crate) fn options(&self) -> Options {
        let mut options = Options {
            stage: self.stage.unwrap_or_default(),
            target: self.target_env,
            debug: if self.debug { DebugInfo::Full } else { DebugInfo::Names },
            include_folders: self.include.clone(),
            implicit_include: true,
            ..Options::default()
        };
        self.define.iter().for_each(|definition| options.define(definition));
        options
    }

    /// A page that shows a shader and then its listing is the listing, unless its name says otherwise.
    fn is_glsl(&self, path: &Path, Input { name, bytes }: &Input) -> bool {
        let is_named = path.extension().is_some_and(|extension| extension == "glsl") || Stage::of_path(path).is_some();
        let start = encoding::decode(&paste::without_colour(&bytes[..bytes.len().min(MOST_BYTES_SNIFFED)]));
        if self.lang.is_some() || is_named && lanescope_glsl::starts_with_version_line(&start) {
            return true;
        }
        let is_module = || lanescope_spirv::read(name, bytes).is_ok();
        let is_binary = || start.contains('\0');
        let has_listing = || start.contains("Capability") && start.contains("MemoryModel");
        if lanescope_glsl::starts_with_version_line(&start) {
            return !is_module();
        }
        (is_named || lanescope_glsl::has_version_line(&start)) && !is_binary() && !has_listing() && !is_module()
    }
}

/// Prints the diagnostics.
pub(crate) fn compile(sources: &[Source], options: &Options) -> Result<Compiled, Failure> {
    let mut compilation = lanescope_glsl::compile(sources, options, &Disk);
    compilation.steps().flat_map(|step| &step.diagnostics).for_each(terminal::report);
    let words = compilation.words.take().ok_or(Failure::Reported(1))?;
    Ok(Compiled { name: sources[0].name(), words, compilation })
}

/// What to say of an input that is no module, if it has the name of a language that we lack.
pub(crate) fn unsupported_language(name: &str) -> Option<Diagnostic> {
    let (language, way) = match Path::new(name).extension().and_then(|extension| extension.to_str()) {
        Some("cl") => ("OpenCL C", Some("clang and llvm-spirv")),
        Some("wgsl") => ("WGSL", Some("Tint or naga")),
        Some("hlsl") => ("HLSL", Some("`dxc -spirv`")),
        Some("mlir") => ("MLIR", Some("`mlir-translate --serialize-spirv`")),
        Some("metal") => ("Metal", None),
        _ => return None,
    };
    let refusal = Diagnostic::error(format!("{language} source is not supported")).in_file(name);
    Some(way.into_iter().fold(refusal, |refusal, way| refusal.with_note(format!("turn it into SPIR-V with {way}"))))
}

fn language(name: &str) -> Result<Language, String> {
    if name == "glsl" {
        Ok(Language::Glsl)
    } else {
        Err(format!("`{name}` is not supported; the only language is glsl"))
    }
}

fn stage(name: &str) -> Result<Stage, String> {
    let stage = Stage::named(name).ok_or_else(|| format!("`{name}` is no stage; compute shaders are `comp`"))?;
    stage.map_err(|error| error.message)
}
