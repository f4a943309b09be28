//! A project that has been built, and the stages that can be asked of it.

use std::sync::OnceLock;

use super::detect::Language;
use super::origins::{Document, Origins};
use super::project::{Detail, Kind, Project};
use super::{Listing, Passes, Place, SpirvStyle, agx, ir, mlir, spirv, tree};
use crate::reflect::Constant;
use crate::run::{Dispatch, Launch, Runner, Site};
use crate::{AgxCode, Diagnostic, KernelChoice, Module};

pub struct Program<'p> {
    project: &'p Project<'p>,
    pub(super) code: Code,
    origins: Origins,
    /// WGSL's, which are no part of its module.
    pub(super) overrides: Vec<Constant>,
    kernels: OnceLock<Vec<String>>,
    /// Three listings show it, and each may be made on a thread of its own.
    as_asked: OnceLock<Result<AsAsked, Diagnostic>>,
}

/// The module that `compile` gives.
struct AsAsked {
    /// `None` if the program's own is that.
    module: Option<Module>,
    /// One for each instruction.
    places: Vec<Option<Place>>,
}

#[expect(clippy::large_enum_variant, reason = "a program has just one")]
pub(super) enum Code {
    Spirv(Module),
    Agx(AgxCode),
}

impl<'p> Program<'p> {
    pub(super) fn new(project: &'p Project, code: Code, overrides: Vec<Constant>) -> Self {
        let origins = match (&code, project.kind) {
            (Code::Agx(code), _) => Origins::of_documents(agx::documents(&code.0)),
            (Code::Spirv(Module(module, _)), Kind::Spirv) => spirv::origins(module),
            // The places in `loc(...)` are in files that we do not have.
            (Code::Spirv(Module(module, _)), Kind::Source(Language::Mlir)) => {
                Origins::of_own_lines(module, |offset| module.listing_line(offset))
            }
            (Code::Spirv(Module(module, _)), _) => Origins::of_compiled(module),
        };
        Self { project, code, origins, overrides, kernels: OnceLock::new(), as_asked: OnceLock::new() }
    }

    /// The sources that the input embeds and, if that is a binary, its listing under its own name.
    pub fn documents(&self) -> &[Document] {
        &self.origins.documents
    }

    /// Lines of an input that has a source of its own, each with its place in that source.
    pub fn echoes(&self) -> &[(Place, Place)] {
        &self.origins.echoes
    }

    /// That of the SPIR-V instruction at a byte offset.
    pub fn place_at(&self, offset: u32) -> Option<Place> {
        self.origins.at(offset)
    }

    /// That of one side of a finding, unless its diagnostic knows better.
    pub fn place_of(&self, site: &Site) -> Option<Place> {
        let Code::Agx(AgxCode(code)) = &self.code else { return self.place_at(site.spirv_offset) };
        let listing = self.documents().iter().find(|document| document.name == code.name && site.line.is_none())?;
        let start = format!("{:4x}: ", site.agx_offset?);
        let row = listing.text.lines().position(|row| row.starts_with(&start))?;
        Some(Place { file: code.name.as_str().into(), line: row as u32 + 1 })
    }

    pub fn kernels(&self) -> &[String] {
        self.kernels.get_or_init(|| match &self.code {
            Code::Spirv(module) => module.kernels().unwrap_or_default(),
            Code::Agx(AgxCode(code)) => {
                code.shaders.iter().filter_map(|shader| Some(shader.kernel.as_ref()?.interface.entry.clone())).collect()
            }
        })
    }

    /// For what takes one kernel: the chosen one, or else the first.
    pub fn one_kernel(&self) -> KernelChoice {
        let mut choice = self.choice();
        choice.entry = choice.entry.or_else(|| self.kernels().first().cloned());
        choice
    }

    fn choice(&self) -> KernelChoice {
        let mut choice = self.project.kernel.clone();
        if self.project.kind == Kind::Source(Language::Wgsl) {
            // Its compiler has applied them for good.
            choice.constants.clear();
        }
        choice
    }

    pub fn module(&self) -> Result<&Module, Diagnostic> {
        match &self.code {
            Code::Spirv(module) => Ok(module),
            Code::Agx(_) => Err(Diagnostic::error("this is Apple GPU code, which has no earlier stage")),
        }
    }

    pub fn tree(&self) -> Result<Listing, Diagnostic> {
        match self.project.kind {
            Kind::Source(Language::Glsl) => tree::glsl(self.project),
            Kind::Source(Language::Metal) => tree::metal(self.project),
            _ => Err(Diagnostic::error("only GLSL and Metal have a tree to show")),
        }
    }

    /// The very text that `compile` prints.
    pub fn spirv(&self, style: SpirvStyle) -> Result<Listing, Diagnostic> {
        self.shown().map(|(module, places)| spirv::listing(module, places, style))
    }

    pub fn mlir(&self) -> Result<Listing, Diagnostic> {
        self.shown().and_then(|(module, places)| mlir::listing(module, places))
    }

    /// The IR after the pass with this key, or else after the last.
    pub fn ir(&self, pass: Option<&str>) -> Result<(Listing, Passes), Diagnostic> {
        Ok(ir::listing(self.module()?.lowered_for_show(&self.one_kernel())?, pass, &self.origins))
    }

    pub fn agx(&self, with_bytes: bool) -> Result<Listing, Diagnostic> {
        Ok(match &self.code {
            Code::Spirv(module) => {
                let AgxCode(code) = module.to_agx(&self.choice())?;
                agx::listing(&code, with_bytes, |shader, offset, _| {
                    let locations = shader.kernel.as_ref()?.locations_at(offset as u32);
                    locations.iter().find_map(|location| self.origins.at(location.offset))
                })
            }
            Code::Agx(AgxCode(code)) => agx::listing_of_input(code, with_bytes),
        })
    }

    /// Machine code runs on the emulator, whichever runner is given.
    pub fn dispatch(&self, runner: Runner, launch: Launch) -> Result<Dispatch<'_>, Diagnostic> {
        match &self.code {
            Code::Spirv(module) => Dispatch::on(runner, module, launch),
            Code::Agx(code) => Dispatch::emulated(code, launch),
        }
    }

    fn shown(&self) -> Result<(&lanescope_spirv::Module, &[Option<Place>]), Diagnostic> {
        let AsAsked { module, places } =
            self.as_asked.get_or_init(|| self.compile_as_asked()).as_ref().map_err(Clone::clone)?;
        Ok((&module.as_ref().unwrap_or(self.module()?).0, places))
    }

    /// Lines take ids, so the module that users compare is another than the one that has them. Each instruction of the
    /// one gets the place of its twin in the other.
    fn compile_as_asked(&self) -> Result<AsAsked, Diagnostic> {
        let compile = |detail| {
            let (module, _) = self.project.compile(detail);
            module.ok_or_else(|| Diagnostic::error("the source has changed while it was compiled"))
        };
        let own = self.module()?;
        let mut module = (self.project.kind != Kind::Spirv).then(|| compile(Detail::AsAsked)).transpose()?;
        let constants = self.choice().constants;
        if !constants.is_empty() {
            module = Some(module.as_ref().unwrap_or(own).with_constants(&constants)?);
        }
        let Module(shown, _) = module.as_ref().unwrap_or(own);
        let places = if self.project.kind == Kind::Source(Language::Wgsl) {
            let Module(lined, _) = compile(Detail::Lines)?;
            spirv::twin_places(shown, &lined, &Origins::of_compiled(&lined))
        } else {
            spirv::twin_places(shown, &own.0, &self.origins)
        };
        Ok(AsAsked { module, places })
    }
}
