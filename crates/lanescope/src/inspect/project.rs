//! Files and flags, as the explorer has them.

use std::path::PathBuf;

use lanescope_glsl::{Files, Source, has_version_line};
use lanescope_source::encoding;

use super::detect::{self, Language};
use super::program::{Code, Program};
use crate::front::{DebugInfo, Product, Request};
use crate::{AgxCode, Diagnostic, KernelChoice, Module};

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
        let (module, Product { mut diagnostics, included, overrides, .. }) = self.compile(detail);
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

    pub(super) fn compile(&self, detail: Detail) -> (Option<Module>, Product) {
        let read = || Module::read(&self.name(), &self.units[0].bytes);
        let compiled = match self.kind {
            Kind::Source(language) => {
                let request = self.request(language, detail);
                request.check_stages().map(|()| request.compile_to_module())
            }
            Kind::Spirv | Kind::Agx => read()
                .map(|module| (Some(module), Product::default()))
                .map_err(|error| detect::unsupported_language(&self.name()).unwrap_or(error)),
        };
        compiled.unwrap_or_else(|error| (None, Product { diagnostics: vec![error], ..Product::default() }))
    }

    pub(super) fn request(&self, language: Language, detail: Detail) -> Request<'_> {
        let is_wgsl_run = language == Language::Wgsl && matches!(detail, Detail::Run | Detail::Variables);
        Request {
            defines: &self.defines,
            include_folders: &self.include_folders,
            target: self.target.as_deref().or(is_wgsl_run.then_some(WGSL_TARGET_FOR_THE_ENGINE)),
            entry: self.kernel.entry.as_deref(),
            overrides: &self.kernel.constants,
            debug: match (detail, self.debug) {
                (Detail::AsAsked, false) => DebugInfo::Names,
                (Detail::AsAsked, true) => DebugInfo::Full,
                (Detail::Run, _) | (Detail::Lines, false) => DebugInfo::Lines,
                (Detail::Variables, _) | (Detail::Lines, true) => DebugInfo::Variables,
            },
            files: Some(self.files),
            ..Request::new(language, &self.units)
        }
    }
}
