//! The state of a checked run, which takes the workgroups one after another on one thread.
//!
//! - A [`Shadow`] for each allocation and one [`Order`] find races.
//! - `private` remembers which bytes of private memory have been written.
//! - `steps` are the instructions that keep all this up to date, and `batch` is their quick way.

mod batch;
mod private;
pub(crate) mod steps;

use lanescope_ir::op::UNREAD;
use lanescope_ir::program::Storage;
use lanescope_runner::{Order, Shadow};
use rustc_hash::FxHashMap;

pub(crate) use self::private::PrivateShadow;
use crate::Kernel;
use crate::code::SiteId;
use crate::memory::{Allocation, Home, Owner};

pub(crate) struct Checker {
    pub order: Order,
    /// By the number of the allocation.
    shadows: Vec<Shadow>,
    blames: Blames,
    batch: batch::Batch,
}

impl Checker {
    pub(crate) fn new(kernel: &Kernel, allocations: &[Allocation]) -> Self {
        let shadow = |allocation: &Allocation| {
            let storage = allocation.owner.global().map(|global| &kernel.program.globals[global].storage);
            let is_shared = matches!(allocation.home, Home::Shared(_));
            Shadow::new(allocation.size, is_shared, is_shared && storage != Some(&Storage::Shared { zeroed: true }))
        };
        Self {
            order: Order::new(&kernel.geometry.grid),
            shadows: allocations.iter().map(shadow).collect(),
            blames: Blames::default(),
            batch: batch::Batch::default(),
        }
    }
}

/// Gives meaning to taints. The high half of one numbers a read and its variable, and the low half is the offset.
#[derive(Default)]
struct Blames {
    reads: Vec<(SiteId, Owner)>,
    numbers: FxHashMap<(SiteId, Owner), u64>,
}

const NO_OFFSET: u32 = u32::MAX;

impl Blames {
    fn taint(&mut self, site: SiteId, owner: Owner, offset: Option<i64>) -> u64 {
        let number = *self.numbers.entry((site, owner)).or_insert_with(|| {
            self.reads.push((site, owner));
            self.reads.len() as u64
        });
        number << 32 | u64::from(offset.map_or(NO_OFFSET, |offset| offset as u32))
    }

    /// The read that a taint blames. [`UNREAD`] blames none.
    fn read(&self, taint: u64) -> Option<(SiteId, Owner, Option<i64>)> {
        const { assert!(UNREAD >> 32 == 0) }
        let &(site, owner) = self.reads.get(((taint >> 32) as usize).checked_sub(1)?)?;
        Some((site, owner, (taint as u32 != NO_OFFSET).then_some((taint as u32).into())))
    }
}
