//! Records one subgroup by running its team once more, from a program that has the probes of a recording.
//!
//! That program keeps its calls and its variables, so it is slower, and words some findings in another way. It therefore
//! decides nothing: results and findings come from a plain run, whose geometry it borrows to take the same course.
//!
//! - `recorder` follows the calls and the lines, and `tape` holds the steps that it makes of them.
//! - `names` knows which variables lie at which addresses, and `stores` turns bytes into their cells.
//! - `steps` are the instructions that tell of loads and stores.

mod names;
mod recorder;
pub(crate) mod steps;
mod stores;
mod tape;

use std::cell::RefCell;
use std::sync::atomic::AtomicU64;

use lanescope_ir::Program;
use lanescope_launch::Launch;
use lanescope_launch::recording::Replay;
use lanescope_runner::{Grid, Queue};

pub(crate) use self::recorder::Recorder;
use crate::check::Checker;
use crate::machine::Context;
use crate::memory::{OwnMemory, link_members};
use crate::team::Team;
use crate::vector::Region;
use crate::{Error, Kernel, Native, Settings, dispatch, limits};

/// The subgroup to record, which must be in the grid.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    pub workgroup: [u32; 3],
    pub subgroup: u32,
    /// The workgroup in which a plain run came to its limit of steps.
    pub endless_workgroup: Option<[u32; 3]>,
}

impl Kernel {
    pub fn grid(&self) -> Grid {
        self.geometry.grid
    }

    /// The linear index of a workgroup, as the grid takes it.
    pub fn group_index(&self, workgroup: [u32; 3]) -> u64 {
        self.geometry.group_index(workgroup)
    }

    /// As the module spells them.
    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        self.program.functions.values().filter_map(|function| function.name.as_deref())
    }

    /// `probed` is this kernel's program with the probes of a recording. The buffers are left half done.
    pub fn record(&self, probed: Program, launch: &mut Launch, subject: Subject) -> Result<Replay, Error> {
        let geometry = &self.geometry;
        let group = geometry.group_index(subject.workgroup);
        let team = geometry.team_of(group);
        let max_steps = match subject.endless_workgroup.map(|id| geometry.team_of(geometry.group_index(id))) {
            Some(endless) if endless < team => return Ok(Replay::default()),
            // Probes count as steps too, so this stays within what the plain run did.
            Some(endless) if endless == team => self.settings.max_steps.min(limits::RECORDED_INSTRUCTIONS),
            _ => limits::RECORDED_INSTRUCTIONS,
        };
        let kernel = Self::with(
            probed,
            launch,
            &Settings { max_steps, native: Native::Never, ..self.settings.clone() },
            Some(geometry),
        )?;

        link_members(&self.program, launch);
        let (mut own, earlier) = (OwnMemory::new(&self.program, launch), Queue::one_by_one(team));
        let allocations = self.layout.allocations(&self.program, launch, &mut own);
        if dispatch::work(self, &allocations, &earlier, &AtomicU64::new(0), &|| {}).has_ended_dispatch() {
            return Ok(Replay::default());
        }

        let allocations = &kernel.layout.allocations(&kernel.program, launch, &mut own);
        let recorder = RefCell::new(Recorder::new(&kernel, group, subject.subgroup));
        let checker = kernel.settings.check.then(|| RefCell::new(Checker::new(&kernel, allocations)));
        let mut shared = vec![0; kernel.layout.shared_bytes as usize * geometry.groups_per_team];
        let context = Context {
            kernel: &kernel,
            allocations,
            shared: Region::new(&mut shared),
            log: &RefCell::default(),
            checker: checker.as_ref(),
            recorder: Some(&recorder),
        };
        Team::new(context).run(team, || recorder.borrow().is_full());
        Ok(recorder.into_inner().finish())
    }
}
