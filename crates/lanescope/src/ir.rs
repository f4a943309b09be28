//! The step from a module to the IR of one of its kernels.

use lanescope_agx::kernel::FixedConstant;
use lanescope_ir::interface::{Catalog, Specialization, Target};
use lanescope_ir::passes::{self, Goal};
use lanescope_ir::reflection::Reflection;
use lanescope_ir::{Kernels, Program};
use lanescope_launch::{Bound, Integers};
use lanescope_spirv::spec::{Capability, Op};

use crate::run::sources::Sources;
use crate::{Diagnostic, Module};

pub(crate) const ASSUMED_WORKGROUP_SIZE: [u32; 3] = [64, 1, 1];

/// Which kernel of a module is meant, and the values that the module leaves open.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct KernelChoice {
    /// The entry point's name. It may be left out if the module has one kernel.
    pub entry: Option<String>,
    /// Specialization constants by id or name, each with its value as text.
    pub constants: Vec<(String, String)>,
    /// Needed if the module states no size, and refused if it states another.
    pub workgroup_size: Option<[u32; 3]>,
    /// By default the size that the module demands, else 32.
    pub subgroup_size: Option<u32>,
    /// Whether every function of the source counts as `optnone`, so that its calls stay calls and its arithmetic as written.
    pub optnone: bool,
}

impl Module {
    /// The names of the compute entry points.
    pub fn kernels(&self) -> Result<Vec<String>, Diagnostic> {
        lanescope_spirv::check_structure(&self.0)?;
        catalog(&self.0).map(|catalog| catalog.entries)
    }

    /// The optimized IR of a kernel, for people to read. The text may change in any release.
    ///
    /// A kernel that has no workgroup size is shown with 64 invocations.
    pub fn ir_listing(&self, choice: &KernelChoice) -> Result<String, Diagnostic> {
        self.lowered_for_show(choice).map(listing)
    }

    /// The [listing](Self::ir_listing) of the chosen kernel, or else those of all. The module is read only once.
    pub fn ir_listings(&self, choice: &KernelChoice) -> Result<Vec<String>, Diagnostic> {
        let mut lowering = self.lowering_for_show(choice)?;
        let entries = match (&choice.entry, &lowering.catalog.entries[..]) {
            (None, all @ [_, ..]) => all.iter().cloned().map(Some).collect(),
            (chosen, _) => vec![chosen.clone()],
        };
        entries.into_iter().map(|entry| lowering.program(entry).map(listing)).collect()
    }

    pub(crate) fn lowered_for_show(&self, choice: &KernelChoice) -> Result<Program, Diagnostic> {
        self.lowering_for_show(choice)?.program(choice.entry.clone())
    }

    fn lowering_for_show(&self, choice: &KernelChoice) -> Result<Lowering<'_>, Diagnostic> {
        let mut lowering = Lowering::new(self, choice, Target::Engine)?;
        lowering.specialization.assumed_workgroup_size = Some(ASSUMED_WORKGROUP_SIZE);
        Ok(lowering)
    }
}

fn listing(mut program: Program) -> String {
    passes::optimize(&mut program, Goal::Run);
    program.to_string()
}

pub(crate) fn reflect(module: &Module, choice: &KernelChoice) -> Result<Reflection, Diagnostic> {
    Lowering::new(module, choice, Target::Gpu)?.reflection(choice.entry.clone())
}

/// Lowers any number of a module's kernels under one choice.
pub(crate) struct Lowering<'m> {
    module: &'m lanescope_spirv::Module,
    pub kernels: Kernels<'m>,
    pub catalog: Catalog,
    pub specialization: Specialization,
}

impl<'m> Lowering<'m> {
    pub(crate) fn new(
        Module(module, _): &'m Module,
        choice: &KernelChoice,
        target: Target,
    ) -> Result<Self, Diagnostic> {
        lanescope_spirv::check_structure(module)?;
        let kernels = Kernels::new(module).map_err(|error| lowering_error(module, error))?;
        let catalog = kernels.catalog();
        let specialization = Specialization {
            constants: specialize(module, &catalog, &choice.constants)?,
            workgroup_size: choice.workgroup_size,
            subgroup_size: choice.subgroup_size,
            optnone: choice.optnone,
            target,
            ..Specialization::default()
        };
        Ok(Self { module, kernels, catalog, specialization })
    }

    /// Makes the programs that follow fit the images of a launch, and the buffers that it binds twice.
    pub(crate) fn fit(&mut self, bound: &Bound) {
        self.specialization.descriptors = Some(bound.descriptors.clone());
        self.specialization.aliases.clone_from(&bound.aliases);
    }

    pub(crate) fn program(&mut self, entry: Option<String>) -> Result<Program, Diagnostic> {
        self.specialization.entry = entry;
        self.kernels.lower(&self.specialization).map_err(|error| self.explain(error))
    }

    pub(crate) fn reflection(&mut self, entry: Option<String>) -> Result<Reflection, Diagnostic> {
        self.specialization.entry = entry;
        self.kernels.reflect(&self.specialization).map_err(|error| self.explain(error))
    }

    fn explain(&self, error: lanescope_ir::Error) -> Diagnostic {
        let mut error = lowering_error(self.module, error);
        error.notes.extend(self.near_kernel().map(|near| format!("did you mean `{near}`?")));
        error
    }

    /// The kernel that was probably meant, if the chosen one does not exist.
    fn near_kernel(&self) -> Option<String> {
        let (wanted, kernels) = (self.specialization.entry.as_ref()?, &self.catalog.entries);
        let near = lanescope_source::nearest(wanted, kernels.iter().map(String::as_str));
        near.filter(|_| !kernels.contains(wanted)).map(str::to_owned)
    }
}

pub(crate) fn specialize(
    module: &lanescope_spirv::Module,
    catalog: &Catalog,
    values: &[(String, String)],
) -> Result<Vec<(usize, u64)>, Diagnostic> {
    lanescope_launch::specialize(catalog, values, integers(module))
        .map_err(|error| refusal(error).in_file(module.name()))
}

/// What [`specialize`] gave, as machine code records it.
pub(crate) fn fixed_constants(catalog: &Catalog, values: &[(usize, u64)]) -> Vec<FixedConstant> {
    let constants = values.iter().map(|&(index, bits)| (&catalog.spec_constants[index], bits));
    constants
        .filter(|(constant, _)| constant.tells_of.is_none())
        .map(|(constant, bits)| FixedConstant {
            id: Some(constant.id),
            name: constant.name.clone(),
            number: constant.number,
            bits,
        })
        .collect()
}

pub(crate) fn catalog(module: &lanescope_spirv::Module) -> Result<Catalog, Diagnostic> {
    Kernels::new(module).map(|kernels| kernels.catalog()).map_err(|error| lowering_error(module, error))
}

fn integers(module: &lanescope_spirv::Module) -> Integers {
    let mut capabilities = module.instructions().take_while(|instruction| instruction.op() == Some(Op::Capability));
    if capabilities.any(|instruction| instruction.operands() == [Capability::Kernel as u32]) {
        Integers::Signless
    } else {
        Integers::WithSigns
    }
}

pub(crate) fn lowering_error(module: &lanescope_spirv::Module, error: lanescope_ir::Error) -> Diagnostic {
    match (error.offset, error.position) {
        (Some(offset), Some(position)) => {
            let (file, position) = *position;
            let sources = Sources::new(module.name(), [file].into(), Vec::new());
            Diagnostic::error(error.message).at(sources.label(Some(position), module.label(offset as usize)))
        }
        (Some(offset), None) => module.error_at(offset as usize, error.message),
        (None, _) => Diagnostic::error(error.message).in_file(module.name()),
    }
}

pub(crate) fn refusal(error: lanescope_launch::Error) -> Diagnostic {
    error.help.into_iter().fold(Diagnostic::error(error.message), Diagnostic::with_note)
}
