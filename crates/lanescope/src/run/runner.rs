//! The engine and the emulator behind one face.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use lanescope_agx::emulator::Emulator;
use lanescope_cpu::Kernel;
use lanescope_ir::interface::Target;
use lanescope_launch::npy::Layout;
use lanescope_launch::{Bound, Contents, Request};

use super::finding::{Instructions, Origins};
use super::sources::Sources;
use super::{Finding, Launch};
use crate::agx::Unchosen;
use crate::ir::{self, refusal};
use crate::{AgxCode, Diagnostic, Module, Severity};

pub(super) enum Runner<'m> {
    Cpu(Box<OnCpu<'m>>),
    Agx(Box<OnAgx<'m>>),
}

pub(super) struct OnCpu<'m> {
    kernel: Kernel,
    bound: Bound,
    module: &'m lanescope_spirv::Module,
    sources: Sources,
}

pub(super) struct OnAgx<'m> {
    emulator: Emulator<'m>,
    sources: Sources,
}

impl<'m> Runner<'m> {
    pub(super) fn cpu(module: &'m Module, launch: Launch) -> Result<Self, Diagnostic> {
        let settings = launch.settings()?;
        let program = ir::lower(module, &launch.kernel, Target::Engine, None)?;
        let slots = launch.bindings.into_iter().map(|(slot, data)| Ok((slot.parse()?, data.0)));
        let request = Request {
            groups: launch.groups,
            slots: slots.collect::<Result<_, _>>().map_err(refusal)?,
            push: launch.push_constants.map(|data| data.0),
        };
        let bound = lanescope_launch::bind(program.interface.clone(), request)
            .map_err(|error| refusal(error).in_file(module.0.name()))?;
        let sources = Sources::new(module.0.name(), Arc::clone(&program.files), launch.source_folders);
        let kernel = Kernel::new(program, &bound.launch, &settings)
            .map_err(|error| Diagnostic::error(error.to_string()).in_file(module.0.name()))?;
        Ok(Self::Cpu(Box::new(OnCpu { kernel, bound, module: &module.0, sources })))
    }

    pub(super) fn agx(AgxCode(code): &'m AgxCode, mut launch: Launch) -> Result<Self, Diagnostic> {
        let folders = std::mem::take(&mut launch.source_folders);
        let request = launch.into_emulator_request().map_err(|error| error.in_file(&code.name))?;
        Ok(Self::emulating(Emulator::new(code, request)?, &code.name, folders))
    }

    pub(super) fn compiled_agx(module: &Module, mut launch: Launch) -> Result<Self, Diagnostic> {
        let (name, folders) = (module.0.name(), std::mem::take(&mut launch.source_folders));
        let code = module.compile_for_agx(&launch.kernel, Unchosen::Refuse)?;
        launch.kernel.constants.clear();
        let request = launch.into_emulator_request().map_err(|error| error.in_file(name))?;
        Ok(Self::emulating(Emulator::owning(code, request)?, name, folders))
    }

    fn emulating(emulator: Emulator<'m>, name: &str, folders: Vec<PathBuf>) -> Self {
        let files = emulator.kernel().map(|kernel| Arc::clone(&kernel.files)).unwrap_or_default();
        Self::Agx(Box::new(OnAgx { emulator, sources: Sources::new(name, files, folders) }))
    }

    pub(super) fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings: Vec<_> = match self {
            Self::Cpu(cpu) => cpu.bound.warnings.iter().cloned().map(refusal).collect(),
            Self::Agx(agx) => agx.emulator.warnings(),
        };
        for warning in &mut warnings {
            warning.severity = Severity::Warning;
        }
        warnings
    }

    pub(super) fn buffers(&mut self) -> Vec<&mut Vec<u8>> {
        match self {
            Self::Cpu(cpu) => {
                let contents = cpu.bound.launch.bindings.iter_mut().map(|binding| &mut binding.contents);
                contents
                    .filter_map(|contents| if let Contents::Bytes(bytes) = contents { Some(bytes) } else { None })
                    .collect()
            }
            Self::Agx(agx) => agx.emulator.buffers_mut().collect(),
        }
    }

    pub(super) fn dispatch(&mut self, finished: &AtomicU64) -> Result<Vec<lanescope_launch::Finding>, Diagnostic> {
        let (findings, bound) = match self {
            Self::Cpu(cpu) => (cpu.kernel.dispatch(&mut cpu.bound.launch, finished), Some(&cpu.bound)),
            Self::Agx(agx) => (agx.emulator.dispatch(finished)?, agx.emulator.bound()),
        };
        let Some((error, first)) = bound.and_then(|bound| bound.touched_unbound(&findings)) else {
            return Ok(findings);
        };
        Err(self.explain(first.clone()).diagnostic.labels.into_iter().fold(refusal(error), Diagnostic::at))
    }

    pub(super) fn explain(&self, finding: lanescope_launch::Finding) -> Finding {
        let origins = match self {
            Self::Cpu(cpu) => Origins { code: Instructions::Spirv(cpu.module), sources: &cpu.sources },
            Self::Agx(agx) => Origins { code: Instructions::Agx(&agx.emulator), sources: &agx.sources },
        };
        Finding::new(finding, origins)
    }

    pub(super) fn contents(&self, slot: &str) -> Result<(&[u8], Layout), Diagnostic> {
        match self {
            Self::Cpu(cpu) => slot.parse().and_then(|slot| cpu.bound.contents(&slot)).map_err(refusal),
            Self::Agx(agx) => agx.emulator.contents(slot),
        }
    }
}
