//! Files and flags, and the way from them to each language's compiler.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use lanescope_glsl::{Files, Source, Stage, has_version_line};
use lanescope_source::encoding;
use lanescope_source::preprocess::FileSystem;

use super::detect::{self, Language};
use super::program::{Code, Program};
use crate::reflect::Constant;
use crate::{AgxCode, Diagnostic, KernelChoice, Module, mlir, wgsl};

/// From this version on, workgroup memory is zeroed by an initializer, which costs the engine and the back end least.
pub const WGSL_TARGET_FOR_THE_ENGINE: &str = "vulkan1.3";

/// What `compile` is given. A flag that the input has no use for is refused.
pub struct Project<'f> {
    /// Only GLSL has more than one.
    pub units: Vec<Source>,
    pub kind: Kind,
    /// Each as after `-D`.
    pub defines: Vec<String>,
    pub include_folders: Vec<PathBuf>,
    pub target: Option<String>,
    /// Whether the listings of SPIR-V show debug information, as with `-g`.
    pub debug: bool,
    pub kernel: KernelChoice,
    /// The only way to any other file.
    pub files: &'f dyn Files,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Source(Language),
    Spirv,
    Agx,
}

pub struct Build<'p> {
    /// There is one unless a diagnostic is an error.
    pub program: Option<Program<'p>>,
    pub diagnostics: Vec<Diagnostic>,
    pub included: Vec<PathBuf>,
}

/// What a module is to hold beside its code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// What `compile` gives under the project's flags.
    AsAsked,
    /// The same instructions with their lines.
    Lines,
    /// Lines, in the module that a run would use.
    Run,
    /// That with every variable.
    Variables,
}

#[derive(Default)]
pub(super) struct Compiled {
    pub module: Option<Module>,
    pub diagnostics: Vec<Diagnostic>,
    pub included: Vec<PathBuf>,
    pub overrides: Vec<Constant>,
}

impl Kind {
    pub fn of(Source { path, bytes }: &Source) -> Self {
        let name = path.to_string_lossy();
        let is_agx = || lanescope_agx::read_if_recognized(&name, bytes).is_some();
        match detect::language(path, bytes) {
            // A listing may have been pasted over a shader, and have its name.
            Some(Language::Glsl) if !Self::is_glsl_unit(bytes) && is_agx() => Self::Agx,
            Some(language) => Self::Source(language),
            None if lanescope_spirv::read(&name, bytes).is_err() && is_agx() => Self::Agx,
            None => Self::Spirv,
        }
    }

    /// What lacks a `#version` line can only be included.
    pub fn is_glsl_unit(bytes: &[u8]) -> bool {
        has_version_line(&encoding::decode(bytes))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Source(language) => language.name(),
            Self::Spirv => "SPIR-V",
            Self::Agx => "Apple GPU code",
        }
    }
}

impl Project<'_> {
    pub fn build(&self) -> Build<'_> {
        self.build_with(Detail::Run)
    }

    /// For a recording, which shows every variable.
    pub fn build_with_variables(&self) -> Build<'_> {
        self.build_with(Detail::Variables)
    }

    fn build_with(&self, detail: Detail) -> Build<'_> {
        let refused = |error| Build { program: None, diagnostics: vec![error], included: Vec::new() };
        if let Err(error) = self.check_flags() {
            return refused(error);
        }
        if self.kind == Kind::Agx {
            return AgxCode::read(&self.name(), &self.units[0].bytes).map_or_else(refused, |code| Build {
                diagnostics: code.0.warnings.clone(),
                program: Some(Program::new(self, Code::Agx(code), Vec::new())),
                included: Vec::new(),
            });
        }
        let Compiled { module, mut diagnostics, included, overrides } = self.compile(detail);
        if self.kind == Kind::Spirv {
            // An invalid module can still be listed.
            diagnostics.extend(module.as_ref().and_then(|module| module.validate().err()));
        }
        Build {
            program: module.map(|module| Program::new(self, Code::Spirv(module), overrides)),
            diagnostics,
            included,
        }
    }

    pub(super) fn name(&self) -> String {
        self.units[0].name()
    }

    fn check_flags(&self) -> Result<(), Diagnostic> {
        use Language::{Glsl, Metal, Wgsl};
        let is_any = |languages: &[Language]| languages.iter().any(|&language| self.kind == Kind::Source(language));
        let misfits = [
            ("-D", !self.defines.is_empty() && !is_any(&[Glsl, Metal])),
            ("--target-env", self.target.is_some() && !is_any(&[Glsl, Wgsl])),
            ("--optnone", self.kernel.optnone && self.kind == Kind::Agx),
        ];
        misfits.into_iter().find(|&(_, is_misfit)| is_misfit).map_or(Ok(()), |(flag, _)| {
            Err(Diagnostic::error(format!("`{flag}` is not supported for {}", self.kind.name())).in_file(self.name()))
        })
    }

    pub(super) fn compile(&self, detail: Detail) -> Compiled {
        let Source { path, bytes } = &self.units[0];
        match self.kind {
            Kind::Source(Language::Glsl) => self.glsl(detail).unwrap_or_else(|error| Err(error).into()),
            Kind::Source(Language::Metal) => self.metal(detail),
            Kind::Source(Language::Wgsl) => self.wgsl(detail),
            Kind::Source(Language::Mlir) => {
                let mut program = mlir::Program::new(path, bytes.clone());
                if let Some(entry) = &self.kernel.entry {
                    program = program.entry(entry);
                }
                if detail != Detail::AsAsked || self.debug {
                    program = program.with_lines();
                }
                let mlir::Compiled { module, diagnostics } = program.compile();
                Compiled { module, diagnostics, ..Compiled::default() }
            }
            Kind::Spirv | Kind::Agx => {
                let module = Module::read(&self.name(), bytes);
                module.map_err(|error| detect::unsupported_language(&self.name()).unwrap_or(error)).into()
            }
        }
    }

    pub(super) fn glsl_options(&self) -> Result<lanescope_glsl::Options, Diagnostic> {
        self.units.iter().filter_map(|unit| Stage::of_path(&unit.path)).try_for_each(|stage| stage.map(drop))?;
        let mut options = lanescope_glsl::Options {
            target: self.target.as_deref().map(str::parse).transpose().map_err(Diagnostic::error)?,
            include_folders: self.include_folders.clone(),
            implicit_include: true,
            ..Default::default()
        };
        self.defines.iter().for_each(|definition| options.define(definition));
        Ok(options)
    }

    fn glsl(&self, detail: Detail) -> Result<Compiled, Diagnostic> {
        use lanescope_glsl::DebugInfo::{Full, Lines, Names};
        let as_asked = if self.debug { Full } else { Names };
        let debug = if detail == Detail::AsAsked { as_asked } else { Lines };
        let options = lanescope_glsl::Options { debug, ..self.glsl_options()? };
        let compilation = lanescope_glsl::compile(&self.units, &options, self.files);
        let diagnostics = compilation.steps().flat_map(|step| step.diagnostics.clone()).collect();
        Ok(self.compiled(compilation.words, diagnostics, compilation.included))
    }

    pub(super) fn compile_metal(
        &self,
        debug: lanescope_metal::DebugInfo,
        wants_tree: bool,
    ) -> lanescope_metal::Compilation {
        use lanescope_metal::{Kernels, Options};
        let options = Options {
            kernels: self.kernel.entry.clone().map_or(Kernels::All, Kernels::Named),
            defines: self.defines.clone(),
            include_folders: self.include_folders.clone(),
            debug,
            wants_tree,
        };
        lanescope_metal::compile_with(&self.units[0].path, &self.units[0].bytes, &options, &ForMetal(self.files))
    }

    fn metal(&self, detail: Detail) -> Compiled {
        use lanescope_metal::DebugInfo::{Lines, Names};
        let debug = if detail == Detail::AsAsked && !self.debug { Names } else { Lines };
        let compilation = self.compile_metal(debug, false);
        self.compiled(compilation.words, compilation.diagnostics, compilation.included)
    }

    fn wgsl(&self, detail: Detail) -> Compiled {
        let mut program = wgsl::Program::new(&self.units[0].path, self.units[0].bytes.clone());
        if let Some(entry) = &self.kernel.entry {
            program = program.entry(entry);
        }
        for (key, value) in &self.kernel.constants {
            program = program.constant(key, value);
        }
        let is_run = matches!(detail, Detail::Run | Detail::Variables);
        if let Some(target) = self.target.as_deref().or(is_run.then_some(WGSL_TARGET_FOR_THE_ENGINE)) {
            program = program.target(target);
        }
        if detail == Detail::Variables || self.debug && !is_run {
            program = program.with_variables();
        } else if detail != Detail::AsAsked {
            program = program.with_lines();
        }
        let wgsl::Compiled { module, diagnostics, overrides } = program.compile();
        Compiled { module, diagnostics, included: Vec::new(), overrides }
    }

    fn compiled(&self, words: Option<Vec<u32>>, mut diagnostics: Vec<Diagnostic>, included: Vec<PathBuf>) -> Compiled {
        let module = Module::from_compiler(&self.name(), words, &mut diagnostics);
        Compiled { module, diagnostics, included, overrides: Vec::new() }
    }
}

impl From<Result<Module, Diagnostic>> for Compiled {
    fn from(result: Result<Module, Diagnostic>) -> Self {
        match result {
            Ok(module) => Self { module: Some(module), ..Self::default() },
            Err(error) => Self { diagnostics: vec![error], ..Self::default() },
        }
    }
}

struct ForMetal<'f>(&'f dyn Files);

impl FileSystem for ForMetal<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.read(path)
    }

    /// `#pragma once` holds however the path is spelt.
    fn identity(&self, path: &Path) -> OsString {
        lanescope_glsl::without_detours(path).into()
    }
}
