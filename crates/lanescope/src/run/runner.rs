//! The engine and the emulator behind one face.

use std::sync::atomic::AtomicU64;

use lanescope_agx::emulator::Emulator;
use lanescope_cpu::Kernel;
use lanescope_launch::npy::Layout;
use lanescope_launch::{Bound, Contents, Request};

use super::finding::Origins;
use super::sources::Sources;
use super::{Finding, Launch};
use crate::ir::{self, refusal};
use crate::{AgxCode, Diagnostic, Module, Severity};

pub(super) enum Runner<'m> {
    Cpu(Box<OnCpu<'m>>),
    Agx(Box<Emulator<'m>>),
}

pub(super) struct OnCpu<'m> {
    kernel: Kernel,
    bound: Bound,
    sources: Sources<'m>,
}

impl<'m> Runner<'m> {
    pub(super) fn cpu(module: &'m Module, launch: Launch) -> Result<Self, Diagnostic> {
        let settings = launch.settings()?;
        let mut program = ir::lower(module, &launch.kernel, None)?;
        let slots = launch.bindings.into_iter().map(|(slot, data)| Ok((slot.parse()?, data.0)));
        let request = Request {
            groups: launch.groups,
            slots: slots.collect::<Result<_, _>>().map_err(refusal)?,
            push: launch.push_constants.map(|data| data.0),
        };
        let bound = lanescope_launch::bind(program.interface.clone(), request)
            .map_err(|error| refusal(error).in_file(module.0.name()))?;
        let sources = Sources::new(&module.0, std::mem::take(&mut program.files), launch.source_folders);
        let kernel = Kernel::new(program, &bound.launch, &settings)
            .map_err(|error| Diagnostic::error(error.to_string()).in_file(module.0.name()))?;
        Ok(Self::Cpu(Box::new(OnCpu { kernel, bound, sources })))
    }

    pub(super) fn agx(AgxCode(code): &'m AgxCode, launch: Launch) -> Result<Self, Diagnostic> {
        let request = launch.into_emulator_request().map_err(|error| error.in_file(&code.name))?;
        Ok(Self::Agx(Box::new(Emulator::new(code, request)?)))
    }

    pub(super) fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings: Vec<_> = match self {
            Self::Cpu(cpu) => cpu.bound.warnings.iter().cloned().map(refusal).collect(),
            Self::Agx(emulator) => emulator.warnings(),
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
            Self::Agx(emulator) => emulator.buffers_mut().collect(),
        }
    }

    pub(super) fn dispatch(&mut self, finished: &AtomicU64) -> Result<Vec<lanescope_launch::Finding>, Diagnostic> {
        match self {
            Self::Cpu(cpu) => {
                let findings = cpu.kernel.dispatch(&mut cpu.bound.launch, finished);
                let Some((error, first)) = cpu.bound.touched_unbound(&findings) else { return Ok(findings) };
                let labels = Finding::new(first.clone(), Origins::Spirv(&cpu.sources)).diagnostic.labels;
                Err(labels.into_iter().fold(refusal(error), Diagnostic::at))
            }
            Self::Agx(emulator) => emulator.dispatch(finished),
        }
    }

    pub(super) fn explain(&self, finding: lanescope_launch::Finding) -> Finding {
        let origins = match self {
            Self::Cpu(cpu) => Origins::Spirv(&cpu.sources),
            Self::Agx(emulator) => Origins::Agx(emulator),
        };
        Finding::new(finding, origins)
    }

    pub(super) fn contents(&self, slot: &str) -> Result<(&[u8], Layout), Diagnostic> {
        match self {
            Self::Cpu(cpu) => slot.parse().and_then(|slot| cpu.bound.contents(&slot)).map_err(refusal),
            Self::Agx(emulator) => emulator.contents(slot),
        }
    }
}
