//! The one way from a source to its language's compiler, for the command line, the explorer, scripts and the public
//! `Program`s.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use lanescope_glsl::{Disk, Files, Source, Stage, Target};
use lanescope_source::preprocess::FileSystem;

use crate::inspect::detect::Language;
use crate::reflect::Constant;
use crate::{Diagnostic, Module, wgsl};

/// What a compiler is given. It passes over what its language lacks, so callers refuse such flags.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub language: Language,
    /// Only GLSL has more than one.
    pub units: &'a [Source],
    /// Each as after `-D`.
    pub defines: &'a [String],
    pub include_folders: &'a [PathBuf],
    pub target: Option<&'a str>,
    pub entry: Option<&'a str>,
    /// WGSL applies these for good. The other languages leave their constants open.
    pub overrides: &'a [(String, String)],
    pub debug: DebugInfo,
    pub goal: Goal,
    /// Where included files come from, if not from the disk.
    pub files: Option<&'a dyn Files>,
}

/// What a module holds beside its code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugInfo {
    #[default]
    Names,
    /// Also the source and its lines.
    Lines,
    /// Lines, and a variable for each `let` of WGSL.
    Variables,
    /// What `-g` gives: that, and in GLSL the words of `glslang -g`.
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Any module, even one that has no finished kernel.
    Module,
    /// The chosen kernel, or else all.
    Kernels,
    /// The chosen kernel, or else the only one.
    OneKernel,
    /// The text of the syntax tree, which only GLSL and Metal have.
    Tree,
}

#[derive(Default)]
pub struct Product {
    /// There is none if a diagnostic is an error.
    pub code: Option<Code>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files that `#include` has read.
    pub included: Vec<PathBuf>,
    /// WGSL's, which are no part of its module.
    pub overrides: Vec<Constant>,
}

pub enum Code {
    /// Reading them takes time, and a caller that only writes them out need not.
    Words(Vec<u32>),
    Module(Box<Module>),
    Tree(String),
}

impl<'a> Request<'a> {
    pub fn new(language: Language, units: &'a [Source]) -> Self {
        Self {
            language,
            units,
            defines: &[],
            include_folders: &[],
            target: None,
            entry: None,
            overrides: &[],
            debug: DebugInfo::Names,
            goal: Goal::Module,
            files: None,
        }
    }

    pub fn compile(&self) -> Product {
        let product = match self.language {
            Language::Glsl => self.glsl(),
            Language::Metal => self.metal(),
            Language::Wgsl => Ok(self.wgsl()),
            Language::Mlir => self.mlir(),
        };
        product.unwrap_or_else(|error| Product { diagnostics: vec![error], ..Product::default() })
    }

    /// The module, and the rest of the product. A fault in a compiler's words joins the diagnostics.
    pub(crate) fn compile_to_module(&self) -> (Option<Module>, Product) {
        let mut product = self.compile();
        let module = match product.code.take() {
            Some(Code::Module(module)) => Some(*module),
            Some(Code::Words(words)) => {
                let module = lanescope_spirv::Module::from_words(&self.name(), words);
                module.map(Module::new).map_err(|error| product.diagnostics.push(error)).ok()
            }
            Some(Code::Tree(_)) | None => None,
        };
        (module, product)
    }

    /// Refuses a unit of GLSL whose name is that of another stage than compute.
    pub fn check_stages(&self) -> Result<(), Diagnostic> {
        let units = self.units.iter().filter(|_| self.language == Language::Glsl);
        units.filter_map(|unit| Stage::of_path(&unit.path)).try_for_each(|stage| stage.map(drop))
    }

    fn name(&self) -> String {
        self.units.first().map(Source::name).unwrap_or_default()
    }

    fn parsed_target(&self) -> Result<Option<Target>, Diagnostic> {
        self.target.map(str::parse).transpose().map_err(Diagnostic::error)
    }

    /// With a tree for each unit, if that is the goal.
    pub(crate) fn glsl_steps(&self) -> Result<lanescope_glsl::Compilation, Diagnostic> {
        let mut options = lanescope_glsl::Options {
            target: self.parsed_target()?,
            debug: match self.debug {
                DebugInfo::Names => lanescope_glsl::DebugInfo::Names,
                DebugInfo::Lines | DebugInfo::Variables => lanescope_glsl::DebugInfo::Lines,
                DebugInfo::Full => lanescope_glsl::DebugInfo::Full,
            },
            include_folders: self.include_folders.to_vec(),
            implicit_include: true,
            wants_ast: self.goal == Goal::Tree,
            ..Default::default()
        };
        self.defines.iter().for_each(|definition| options.define(definition));
        Ok(lanescope_glsl::compile(self.units, &options, self.files.unwrap_or(&Disk)))
    }

    fn glsl(&self) -> Result<Product, Diagnostic> {
        let mut compilation = self.glsl_steps()?;
        let code = compilation.words.take();
        let code =
            code.map(|words| if self.goal == Goal::Tree { Code::Tree(compilation.ast()) } else { Code::Words(words) });
        let steps = compilation.units.into_iter().chain(compilation.link);
        let diagnostics = steps.flat_map(|step| step.diagnostics).collect();
        Ok(Product { code, diagnostics, included: compilation.included, overrides: Vec::new() })
    }

    fn metal(&self) -> Result<Product, Diagnostic> {
        use lanescope_metal::{Compilation, Kernels, Options};

        if self.target.is_some_and(|name| name.starts_with("vulkan")) {
            let error = Diagnostic::error("Metal cannot be compiled for Vulkan").in_file(self.name());
            let why =
                "Metal's pointer casts and recursion need the Kernel flavour of SPIR-V, which Vulkan does not take";
            return Err(error.with_note(why).with_note("leave out --target-env"));
        }
        let options = Options {
            kernels: match (self.entry, self.goal) {
                (Some(entry), _) => Kernels::Named(entry.to_owned()),
                (None, Goal::OneKernel) => Kernels::Only,
                (None, _) => Kernels::All,
            },
            defines: self.defines.to_vec(),
            include_folders: self.include_folders.to_vec(),
            debug: match self.debug {
                DebugInfo::Names => lanescope_metal::DebugInfo::Names,
                _ => lanescope_metal::DebugInfo::Lines,
            },
            wants_tree: self.goal == Goal::Tree,
        };
        let Source { path, bytes } = &self.units[0];
        let Compilation { words, tree, diagnostics, included } = match self.files {
            Some(files) => lanescope_metal::compile_with(path, bytes, &options, &ForMetal(files)),
            None => lanescope_metal::compile(path, bytes, &options),
        };
        words.iter().try_for_each(|words| self.check_metal_version(words))?;
        Ok(Product {
            code: words.map(Code::Words).or(tree.map(Code::Tree)),
            diagnostics,
            included,
            overrides: Vec::new(),
        })
    }

    /// The compiler writes one version of SPIR-V, which suits that one and all later ones.
    fn check_metal_version(&self, words: &[u32]) -> Result<(), Diagnostic> {
        let Some((name, target)) = self.target.zip(self.parsed_target()?) else { return Ok(()) };
        let needed = lanescope_spirv::Module::from_words(&self.name(), words.to_vec())?.version();
        if needed > target.spirv {
            let message = format!("Metal needs SPIR-V 1.{}, which is more than `{name}`", needed.minor);
            return Err(Diagnostic::error(message).in_file(self.name()));
        }
        Ok(())
    }

    fn wgsl(&self) -> Product {
        let mut program = wgsl::Program::new(&self.units[0].path, self.units[0].bytes.clone());
        program = self.entry.into_iter().fold(program, wgsl::Program::entry);
        program = self.target.into_iter().fold(program, wgsl::Program::target);
        program = self.overrides.iter().fold(program, |program, (key, value)| program.constant(key, value));
        program = match self.debug {
            DebugInfo::Names => program,
            DebugInfo::Lines => program.with_lines(),
            DebugInfo::Variables | DebugInfo::Full => program.with_variables(),
        };
        let wgsl::Compiled { module, diagnostics, overrides } = program.compile();
        Product { code: module.map(Box::new).map(Code::Module), diagnostics, included: Vec::new(), overrides }
    }

    fn mlir(&self) -> Result<Product, Diagnostic> {
        let options = lanescope_mlir::Options {
            entry: self.entry,
            has_lines: self.debug != DebugInfo::Names,
            needs_kernel: self.goal != Goal::Module,
        };
        let module = Module::new(lanescope_mlir::read(&self.name(), &self.units[0].bytes, options)?);
        Ok(Product { code: Some(Code::Module(Box::new(module))), ..Product::default() })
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
