//! The engine, the emulator and a Vulkan driver behind one face.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use lanescope_agx::emulator::Emulator;
use lanescope_cpu::Kernel;
use lanescope_ir::interface::{Holds, Target};
use lanescope_launch::npy::Layout;
use lanescope_launch::{Bound, Contents, Output, Slot};

use super::frames::{Instructions, Origins};
use super::layouts::Layouts;
use super::sources::Sources;
use super::vulkan::OnVulkan;
use super::{Finding, Launch};
use crate::agx::Unchosen;
use crate::ir::{self, refusal};
use crate::{AgxCode, Diagnostic, Module, Severity};

/// What runs a kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Runner {
    /// The CPU engine, which has every check.
    #[default]
    Cpu,
    /// Our code for an Apple GPU, on the emulator.
    Agx,
    /// A driver of this machine.
    Vulkan,
}

impl Runner {
    /// The spelling on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Agx => "agx",
            Self::Vulkan => "vulkan",
        }
    }
}

impl std::str::FromStr for Runner {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = [Self::Cpu, Self::Agx, Self::Vulkan].into_iter().find(|runner| runner.name() == name);
        found.ok_or_else(|| format!("`{name}` is not supported; the runners are cpu, agx and vulkan"))
    }
}

pub(super) enum Prepared<'m> {
    Cpu(Box<OnCpu<'m>>),
    Agx(Box<OnAgx<'m>>),
    Vulkan(Box<OnVulkan>),
}

pub(super) struct OnCpu<'m> {
    pub kernel: Kernel,
    pub bound: Bound,
    module: &'m lanescope_spirv::Module,
    sources: Sources,
}

pub(super) struct OnAgx<'m> {
    emulator: Emulator<'m>,
    sources: Sources,
}

impl<'m> Prepared<'m> {
    pub(super) fn cpu(module: &'m Module, mut launch: Launch, layouts: &Layouts) -> Result<Self, Diagnostic> {
        let (name, settings) = (module.0.name(), launch.settings()?);
        let mut lowering = ir::Lowering::new(module, &launch.kernel, Target::Engine)?;
        (lowering.specialization.watch, lowering.specialization.filled_lanes) = (launch.watch(), launch.filled_lanes);
        let entry = launch.kernel.entry.clone();
        let mut program = lowering.program(entry.clone())?;
        let sources = Sources::new(name, Arc::clone(&program.files), std::mem::take(&mut launch.source_folders));
        let bound = launch.bind(program.interface.clone()).map_err(|error| layouts.refusal(error).in_file(name))?;
        // Binding needs the program's interface, and some of what is bound changes the program.
        let has_images = program.interface.resources.iter().any(|it| it.used && it.holds != Holds::Bytes);
        if has_images || !bound.aliases.is_empty() {
            lowering.fit(&bound);
            program = lowering.program(entry)?;
        }
        let kernel = Kernel::new(program, &bound.launch, &settings)
            .map_err(|error| Diagnostic::error(error.to_string()).in_file(name))?;
        Ok(Self::Cpu(Box::new(OnCpu { kernel, bound, module: &module.0, sources })))
    }

    pub(super) fn agx(AgxCode(code): &'m AgxCode, mut launch: Launch) -> Result<Self, Diagnostic> {
        let (robust, folders) = (launch.robust, std::mem::take(&mut launch.source_folders));
        let request = launch.into_emulator_request().map_err(|error| error.in_file(&code.name))?;
        let emulator = Emulator::new(code, request)?;
        if robust && emulator.bound().is_none() {
            return Err(
                Diagnostic::error("`--robust` is not supported for code whose slots are registers").in_file(&code.name)
            );
        }
        Ok(Self::emulating(emulator, &code.name, folders))
    }

    pub(super) fn compiled_agx(module: &Module, mut launch: Launch, layouts: &Layouts) -> Result<Self, Diagnostic> {
        let (name, folders) = (module.0.name(), std::mem::take(&mut launch.source_folders));
        let code = module.compile_for_agx(&launch.kernel, Unchosen::Refuse)?;
        // The emulator would refuse this too, but it knows no layouts.
        if let Some(interface) = code.shaders[0].kernel.as_ref().map(|kernel| &kernel.interface) {
            let resolve = |(slot, _): &(String, _)| Ok(slot.parse::<Slot>()?.resolve(interface)?.0);
            let bound: Result<Vec<_>, _> = launch.bindings.iter().map(resolve).collect();
            bound
                .and_then(|bound| lanescope_launch::check_all_bound(interface, |index| bound.contains(&index)))
                .map_err(|error| layouts.refusal(error).in_file(name))?;
        }
        (launch.kernel.constants, launch.kernel.optnone) = (Vec::new(), false);
        let request = launch.into_emulator_request().map_err(|error| error.in_file(name))?;
        Ok(Self::emulating(Emulator::owning(code, request)?, name, folders))
    }

    fn emulating(emulator: Emulator<'m>, name: &str, folders: Vec<PathBuf>) -> Self {
        let files = emulator.kernel().map(|kernel| Arc::clone(&kernel.files)).unwrap_or_default();
        Self::Agx(Box::new(OnAgx { emulator, sources: Sources::new(name, files, folders) }))
    }

    pub(super) fn runner(&self) -> Runner {
        match self {
            Self::Cpu(_) => Runner::Cpu,
            Self::Agx(_) => Runner::Agx,
            Self::Vulkan(_) => Runner::Vulkan,
        }
    }

    pub(super) fn subgroup_size(&self) -> u32 {
        match self {
            Self::Cpu(cpu) => cpu.bound.interface().subgroup_size,
            Self::Agx(_) => AgxCode::LANES,
            Self::Vulkan(vulkan) => vulkan.subgroup_size,
        }
    }

    /// Code whose slots are registers has none.
    pub(super) fn bound(&self) -> Option<&Bound> {
        match self {
            Self::Cpu(cpu) => Some(&cpu.bound),
            Self::Agx(agx) => agx.emulator.bound(),
            Self::Vulkan(vulkan) => Some(&vulkan.bound),
        }
    }

    pub(super) fn warnings(&self) -> Vec<Diagnostic> {
        let of_data = |bound: &Bound| bound.warnings.iter().cloned().map(refusal).collect::<Vec<_>>();
        let mut warnings = match self {
            Self::Cpu(cpu) => of_data(&cpu.bound),
            Self::Agx(agx) => agx.emulator.warnings(),
            Self::Vulkan(vulkan) => [of_data(&vulkan.bound), vulkan.warnings.clone()].concat(),
        };
        for warning in &mut warnings {
            warning.severity = Severity::Warning;
        }
        warnings
    }

    pub(super) fn buffers(&mut self) -> Vec<&mut Vec<u8>> {
        let bound = match self {
            Self::Cpu(cpu) => &mut cpu.bound,
            Self::Agx(agx) => return agx.emulator.buffers_mut().collect(),
            Self::Vulkan(vulkan) => &mut vulkan.bound,
        };
        let contents = bound.launch.bindings.iter_mut().map(|binding| &mut binding.contents);
        contents.filter_map(|contents| if let Contents::Bytes(bytes) = contents { Some(bytes) } else { None }).collect()
    }

    pub(super) fn dispatch(
        &mut self,
        finished: &AtomicU64,
        layouts: &Layouts,
    ) -> Result<(Output, Duration), Diagnostic> {
        let start = Instant::now();
        let output = match self {
            Self::Cpu(cpu) => cpu.kernel.dispatch(&mut cpu.bound.launch, finished),
            Self::Agx(agx) => {
                let findings = agx.emulator.dispatch(finished)?;
                Output { has_assumed_order: agx.emulator.has_assumed_order(), ..findings.into() }
            }
            Self::Vulkan(vulkan) => return Ok((Output::default(), vulkan.dispatch()?)),
        };
        let duration = start.elapsed();
        let Some((error, first)) = self.bound().and_then(|bound| bound.touched_unbound(&output.findings)) else {
            return Ok((output, duration));
        };
        let labels = self.origins().map(|origins| Finding::new(first.clone(), origins, None).diagnostic.labels);
        Err(labels.into_iter().flatten().fold(layouts.refusal(error), Diagnostic::at))
    }

    /// A driver tells of no instruction.
    pub(super) fn origins(&self) -> Option<Origins<'_>> {
        match self {
            Self::Cpu(cpu) => Some(Origins { code: Instructions::Spirv(cpu.module), sources: &cpu.sources }),
            Self::Agx(agx) => Some(Origins { code: Instructions::Agx(&agx.emulator), sources: &agx.sources }),
            Self::Vulkan(_) => None,
        }
    }

    pub(super) fn contents(&self, slot: &str) -> Result<(&[u8], Layout), Diagnostic> {
        let bound = match self {
            Self::Cpu(cpu) => &cpu.bound,
            Self::Agx(agx) => return agx.emulator.contents(slot),
            Self::Vulkan(vulkan) => &vulkan.bound,
        };
        slot.parse().and_then(|slot| bound.contents(&slot)).map_err(refusal)
    }
}
