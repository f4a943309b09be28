//! What a caller decides about a run.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use lanescope_agx::emulator;
use lanescope_cpu::{Settings, VectorPath};

use crate::agx::check_subgroup_size;
use crate::ir::refusal;
use crate::{Diagnostic, KernelChoice};

/// A grid, its data, and how to run it. Start from the default, which is one workgroup with no data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Launch {
    pub kernel: KernelChoice,
    /// The number of workgroups in each dimension.
    pub groups: [u32; 3],
    /// Slots with their data. A slot is `BINDING`, `SET.BINDING`, an argument's index or a name from the source,
    /// followed by `[INDEX]` in an array of buffers.
    ///
    /// In machine code that Lanescope did not compile it is a register:
    /// `u0_u1` gets the address of a buffer, `u4` one value and `r3` one for each lane.
    pub bindings: Vec<(String, Data)>,
    /// Slots that will be read after the run. Only the registers of machine code need this, or they end with their thread.
    pub observed: Vec<String>,
    pub push_constants: Option<Data>,
    /// Whether to look for races, uninitialized reads and reads of inactive lanes too.
    pub check: bool,
    /// By default, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Replaces the engine's own limit, which is what ends an endless loop.
    pub max_steps: Option<u64>,
    /// How often to run. Every repeat starts from the same data.
    pub repeats: NonZeroU32,
    /// `avx512`, `avx2`, `neon` or `portable`. By default, the widest that this CPU has.
    pub vector_path: Option<String>,
    /// Where findings may read the source files that a module names but does not embed. With none, no file is read.
    pub source_folders: Vec<PathBuf>,
}

/// The contents of a buffer, of the push constants or of an argument.
#[derive(Clone, Debug)]
pub struct Data(pub(super) lanescope_launch::Data);

impl Default for Launch {
    fn default() -> Self {
        Self {
            kernel: KernelChoice::default(),
            groups: [1; 3],
            bindings: Vec::new(),
            observed: Vec::new(),
            push_constants: None,
            check: false,
            threads: None,
            max_steps: None,
            repeats: NonZeroU32::MIN,
            vector_path: None,
            source_folders: Vec::new(),
        }
    }
}

impl Launch {
    pub(super) fn settings(&self) -> Result<Settings, Diagnostic> {
        let default = Settings::default();
        Ok(Settings {
            check: self.check,
            threads: self.threads,
            max_steps: self.max_steps.unwrap_or(default.max_steps),
            vector_path: self.vector_path.as_deref().map_or(Ok(default.vector_path), vector_path)?,
        })
    }

    /// Refuses what only the CPU engine has a use for.
    pub(super) fn into_emulator_request(self) -> Result<emulator::Request, Diagnostic> {
        check_subgroup_size(&self.kernel)?;
        if self.vector_path.is_some() {
            return Err(Diagnostic::error("the emulator has no vector paths to choose from"));
        }
        let KernelChoice { entry, constants, workgroup_size, .. } = self.kernel;
        Ok(emulator::Request {
            entry,
            groups: self.groups,
            group_size: workgroup_size,
            slots: self.bindings.into_iter().map(|(slot, data)| (slot, data.0)).collect(),
            push: self.push_constants.map(|data| data.0),
            constants,
            observed: self.observed,
            check: self.check,
            threads: self.threads,
            max_steps: self.max_steps,
        })
    }
}

fn vector_path(name: &str) -> Result<VectorPath, Diagnostic> {
    let available = VectorPath::available();
    available.iter().copied().find(|path| path.name() == name).ok_or_else(|| {
        let names: Vec<_> = available.iter().map(|path| path.name()).collect();
        Diagnostic::error(format!("this CPU has no vector path `{name}`"))
            .with_note(format!("it has {}", names.join(", ")))
    })
}

impl Data {
    /// Reads data as the command line spells it: `TYPE:v1,v2,...`, `zeros:BYTES`, `local:BYTES`, the path of a
    /// `.npy` or raw file, or `-` for standard input.
    pub fn load(text: &str) -> Result<Self, Diagnostic> {
        lanescope_launch::Data::load(text).map(Self).map_err(refusal)
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self(lanescope_launch::Data::raw(bytes))
    }
}
