//! Gives every temp a place, in units of 16 bits.
//!
//! 1. `spill` sends temps to the stack until the demand fits everywhere, also across calls.
//! 2. `coalesce` joins the temps that copies connect into *webs*, each member at its own offset, unless two of them
//!    would need one half at one time for different contents.
//! 3. `assign` gives each web the lowest registers that are free for all its life.
//!
//! Runs of registers can leave gaps that fit nobody. The temps that then find no room are spilled, and it starts over.
//! `check` confirms the result apart from all this.

mod assign;
mod check;
mod coalesce;
mod liveness;
mod spill;

use cranelift_entity::{EntitySet, SecondaryMap};

use self::liveness::Points;
pub(super) use self::liveness::demands;
use self::spill::Budget;
use super::convention::{CALLEE_SAVED, CARRIED, FAR_OFFSET, PARKED};
use super::mir::{Function, Place, Source, Temp};
use crate::register_set::RegisterSet;

/// Registers for what one instruction reads from the stack and writes to it.
const RELOAD_HALVES: u32 = 16;

/// After so many attempts, each has half the budget of the one before. With none left, all is spilled, which fits.
const PATIENT_ATTEMPTS: u32 = 3;

pub(super) struct Allocation {
    /// With its spills and reloads.
    pub function: Function,
    places: SecondaryMap<Temp, Option<Place>>,
    /// Where the spilled temps end in the frame.
    pub frame_bytes: u32,
    pub used: RegisterSet,
    /// A parameter or a result of a call may be unused.
    pub is_read: EntitySet<Temp>,
    /// For each block, the registers that hold something when it starts.
    pub occupied: Vec<RegisterSet>,
}

impl Allocation {
    pub(super) fn place(&self, temp: Temp) -> Place {
        self.places[temp].expect("every temp in use has a place")
    }
}

/// Spilled temps go into the frame from `frame_bytes` on.
pub(super) fn allocate(function: &Function, available: RegisterSet, frame_bytes: u32) -> Allocation {
    let mut forced = EntitySet::new();
    for attempt in 0.. {
        let budget = |registers: RegisterSet, spare: u32| {
            let halves = |count: u32| count.unbounded_shr(u32::saturating_sub(attempt, PATIENT_ATTEMPTS));
            Budget {
                anywhere: halves(registers.count() - spare),
                across_calls: halves((registers & CALLEE_SAVED).count()),
            }
        };
        let mut registers = available;
        let mut spilled = spill::choose(function, budget(registers, 0), &forced);
        if !spilled.is_empty() {
            registers = registers & !scratch();
            spilled = spill::choose(function, budget(registers, RELOAD_HALVES), &forced);
        }
        match try_to_allocate(spill::rewrite(function, &spilled), &spilled, registers, frame_bytes) {
            Ok(allocation) => {
                if cfg!(debug_assertions)
                    && let Err(fault) = check::check(&allocation, registers)
                {
                    panic!("the registers are wrong: {fault}\n{}", allocation.function);
                }
                return allocation;
            }
            Err(homeless) => forced.extend(homeless.into_iter().filter(|&temp| function.temps.is_valid(temp))),
        }
    }
    unreachable!("the budget runs out first")
}

/// What moves to and from the stack need.
pub(super) fn scratch() -> RegisterSet {
    RegisterSet::of(PARKED) | RegisterSet::of(CARRIED) | RegisterSet::of(FAR_OFFSET)
}

/// The error has the temps that found no registers.
fn try_to_allocate(
    function: Function,
    spilled: &EntitySet<Temp>,
    registers: RegisterSet,
    frame_bytes: u32,
) -> Result<Allocation, Vec<Temp>> {
    let points = Points::new(&function);
    let lives = liveness::lives(&function, &points, spilled);
    let webs = coalesce::webs(&function, &lives, spilled);
    let (on_stack, in_registers) = webs.into_iter().partition(|web| spilled.contains(web.members[0].0));
    let mut places = SecondaryMap::with_capacity(function.temps.len());
    let (used, occupied) = assign::registers(&function, &points, &lives, in_registers, registers, &mut places)?;
    let frame_bytes = assign::stack(on_stack, frame_bytes, &mut places);
    let mut is_read = EntitySet::new();
    is_read.extend(function.sources().filter_map(Source::temp));
    Ok(Allocation { function, places, frame_bytes, used, is_read, occupied })
}
