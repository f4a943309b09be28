//! The Vulkan devices of this machine, on which [`Runner::Vulkan`](super::Runner::Vulkan) runs a kernel.

use std::time::Duration;

use lanescope_ir::interface::{Count, Place, Target};
use lanescope_ir::reflection::Reflection;
use lanescope_launch::{Bound, number};
use lanescope_spirv::literal_string;
use lanescope_spirv::spec::Op;
use lanescope_vulkan::{Adapter, Kernel, Pipeline, Settings, Slot};

use super::Launch;
use super::layouts::Layouts;
use crate::{Diagnostic, Module, Severity, ir};

const DEFAULT_TIMEOUT: Duration = Duration::from_mins(1);

/// A Vulkan device, as its driver describes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Device {
    pub name: String,
    /// Such as `discrete GPU` or `CPU`.
    pub kind: &'static str,
    pub driver: String,
    /// Of Vulkan, such as `1.3`.
    pub version: String,
    pub subgroup_size: u32,
    /// Those that a launch may ask for, from the least.
    pub subgroup_sizes: Vec<u32>,
}

/// In the order of their indices. With no driver or no device, the error says so.
pub fn devices() -> Result<Vec<Device>, Diagnostic> {
    Ok(lanescope_vulkan::adapters().map_err(refusal)?.iter().map(Device::new).collect())
}

/// The one that a launch with this [`device`](Launch::device) gets.
pub fn device(wanted: Option<&str>) -> Result<Device, Diagnostic> {
    lanescope_vulkan::choose(wanted).map(|adapter| Device::new(&adapter)).map_err(refusal)
}

impl Device {
    fn new(adapter: &Adapter) -> Self {
        Self {
            name: adapter.name.clone(),
            kind: adapter.kind,
            driver: adapter.driver.clone(),
            version: format!("1.{}", adapter.version()),
            subgroup_size: adapter.subgroup_size,
            subgroup_sizes: (0..8)
                .map(|power| 1 << power)
                .filter(|size| adapter.subgroup_sizes.contains(size))
                .collect(),
        }
    }
}

pub(super) struct OnVulkan {
    pub bound: Bound,
    pub subgroup_size: u32,
    pub warnings: Vec<Diagnostic>,
    pipeline: Pipeline,
}

impl OnVulkan {
    pub(super) fn new(module: &Module, launch: Launch, layouts: &Layouts) -> Result<Self, Diagnostic> {
        let name = module.0.name();
        let mut lowering = ir::Lowering::new(module, &launch.kernel, Target::Gpu)?;
        let reflection = lowering.reflection(launch.kernel.entry.clone())?;
        check_kernel(&reflection).map_err(|error| error.in_file(name))?;
        let adapter = lanescope_vulkan::choose(launch.device.as_deref()).map_err(refusal)?;
        lanescope_spirv::validate(&module.0, "vulkan1.3".parse().ok())
            .map_err(|error| error.with_note("a driver may crash on a module that is not valid for Vulkan"))?;
        let constants = lowering.specialization.constants.iter().map(|&(index, bits)| {
            let constant = &lowering.catalog.spec_constants[index];
            (constant.id, bits.to_le_bytes()[..constant.number.map_or(size_of::<u32>(), number::size)].to_vec())
        });
        let mut kernel = Kernel {
            module: &module.0,
            entry: reflection.interface.entry.clone(),
            workgroup_size: reflection.interface.workgroup_size,
            shared_bytes: reflection.shared_bytes,
            constants: constants.collect(),
            slots: slots(&reflection),
        };
        kernel.constants.dedup_by_key(|constant| constant.0);
        let (subgroup_size, timeout) = (launch.kernel.subgroup_size, launch.timeout.unwrap_or(DEFAULT_TIMEOUT));
        let settings = Settings { subgroup_size, robust: launch.robust, timeout };
        let subgroup_size = subgroup_size.unwrap_or(adapter.subgroup_size);
        let bound = launch.bind(reflection.interface).map_err(|error| layouts.refusal(error).in_file(name))?;
        let pipeline = Pipeline::new(adapter, &kernel, &bound, settings).map_err(|it| refusal(it).in_file(name))?;
        Ok(Self { bound, subgroup_size, warnings: Vec::from_iter(silent_printf(module)), pipeline })
    }

    /// Gives the time from submission to completion.
    pub(super) fn dispatch(&mut self) -> Result<Duration, Diagnostic> {
        self.pipeline.dispatch(&mut self.bound.launch).map_err(refusal)
    }
}

fn check_kernel(reflection: &Reflection) -> Result<(), Diagnostic> {
    if reflection.is_kernel_flavour {
        return Err(Diagnostic::error(
            "Vulkan does not take the Kernel flavour of SPIR-V, which Metal and OpenCL become",
        )
        .with_note("it has no pointer casts and no recursion; use `--on cpu` or `--on agx`"));
    }
    match reflection.opaques.iter().find(|opaque| opaque.used && opaque.resource.is_none()) {
        Some(opaque) => Err(Diagnostic::error(format!("the {} `{}` is not supported", opaque.kind, opaque.name))),
        None => Ok(()),
    }
}

fn slots(reflection: &Reflection) -> Vec<Slot> {
    let resources = reflection.interface.resources.iter().enumerate();
    let slots = resources.map(|(index, resource)| match resource.place {
        Place::PushReference { offset } => Slot::Reference { offset },
        Place::PushConstants { size } if resource.used => Slot::PushConstants { size },
        Place::Binding { set, binding, count } if resource.used => {
            let count = match count {
                Count::One => Some(1),
                Count::Array(length) => Some(length),
                Count::Unsized => None,
            };
            let is_uniform = reflection.blocks.iter().any(|it| it.resource == index && it.used && it.is_uniform);
            Slot::Descriptor { set, binding, count, is_uniform, holds: resource.holds }
        }
        _ => Slot::Unused,
    });
    slots.collect()
}

fn silent_printf(module: &Module) -> Option<Diagnostic> {
    let mut imports = module.0.instructions().filter(|instruction| instruction.is(Op::ExtInstImport));
    let warning = || Diagnostic::new(Severity::Warning, "a Vulkan driver drops `debugPrintfEXT`; `--on cpu` prints it");
    imports.any(|import| literal_string(import.operands()).0 == "NonSemantic.DebugPrintf").then(warning)
}

fn refusal(error: lanescope_vulkan::Error) -> Diagnostic {
    error.help.into_iter().fold(Diagnostic::error(error.message), Diagnostic::with_note)
}
