//! Tries guesses at a grid and its data until a run has no finding.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use lanescope_launch::FindingKind;

use super::Program;
use super::fill::{Guess, Integers};
use super::form::{FormSlot, Want};
use crate::Diagnostic;
use crate::ir::ASSUMED_WORKGROUP_SIZE;
use crate::run::{Data, Launch, Runner, product};

/// The first grid has about this many invocations.
const INVOCATIONS: u32 = 256;
/// The others are for kernels with arrays of a fixed size, or whose work grows fast with the position.
const WORKGROUP_SIZES: [[u32; 3]; 6] = [ASSUMED_WORKGROUP_SIZE, [32, 1, 1], [8, 8, 1], [8, 1, 1], [4, 1, 1], [1, 1, 1]];
/// The first grid of a kernel with images has about this many invocations along each side.
const PICTURE_SIDE: u32 = 64;
/// How many elements an array gets for each invocation, as long as a run overruns it.
const GROWTH: [u64; 5] = [1, 2, 16, 256, 4096];

const TRIAL_STEPS: u64 = 1_000_000;
const TIME_FOR_A_GRID: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Grid {
    pub groups: [u32; 3],
    pub workgroup_size: [u32; 3],
}

/// If nothing runs clean, the kernel is probably at fault, and the first grid shows that best.
pub(super) fn search(
    program: &Program,
    wants: &[Want],
    groups: Option<[u32; 3]>,
    workgroup_size: Option<[u32; 3]>,
) -> (Grid, Vec<FormSlot>) {
    let sizes = workgroup_size.as_ref().map_or(&WORKGROUP_SIZES[..], std::slice::from_ref);
    let several = if let [x, 1, 1] = sizes[0] { [(INVOCATIONS / x.max(1)).clamp(1, 4), 1, 1] } else { [2, 2, 1] };
    let mut first = Grid { groups: groups.unwrap_or(several), workgroup_size: sizes[0] };
    if wants.iter().any(Want::has_rows) {
        let workgroup_size @ [x, y, _] = workgroup_size.unwrap_or([8, 8, 1]);
        let covering = [x, y, PICTURE_SIDE].map(|side| PICTURE_SIDE.div_ceil(side.max(1)));
        first = Grid { groups: groups.unwrap_or(covering), workgroup_size };
    }
    let (faults, slots) = best_data(program, wants, first);
    // A kernel that is refused is so on any grid, and a picture of a few texels shows nothing.
    let smaller = sizes.iter().filter(|_| (1..usize::MAX).contains(&faults) && !wants.iter().any(Want::has_rows));
    let grids = smaller.map(|&workgroup_size| Grid { groups: groups.unwrap_or([1; 3]), workgroup_size });
    let mut tried = grids.filter(|&grid| grid != first).map(|grid| (grid, best_data(program, wants, grid)));
    tried.find(|(_, (faults, _))| *faults == 0).map_or((first, slots), |(grid, (_, slots))| (grid, slots))
}

/// The guess with the fewest findings, after their number.
fn best_data(program: &Program, wants: &[Want], grid: Grid) -> (usize, Vec<FormSlot>) {
    let (group, row) = (product(grid.workgroup_size), u64::from(grid.workgroup_size[0]) * u64::from(grid.groups[0]));
    let invocations = group.saturating_mul(product(grid.groups));
    let (start, mut tried, mut best) = (Instant::now(), HashSet::new(), None::<(usize, Vec<FormSlot>)>);
    // A kernel with rows takes its lengths for those of one side.
    let lengths = [row, invocations, group, 4, 1];
    let fillings = [Integers::Counting, Integers::Random, Integers::Zeros];
    for (length, integers) in lengths.into_iter().flat_map(|length| fillings.map(|integers| (length, integers))) {
        for growth in GROWTH {
            let filled = |(seed, want): (usize, &Want)| {
                let elements = growth.saturating_mul(if want.is_local() { group } else { invocations });
                let along = |axis: usize| u64::from(grid.workgroup_size[axis]) * u64::from(grid.groups[axis]);
                let extent = [0, 1, 2].map(|axis| along(axis).max(1).saturating_mul(growth.min(4)));
                want.filled(seed, Guess { elements, length, integers, extent })
            };
            let slots: Vec<_> = wants.iter().enumerate().map(filled).collect();
            if !tried.insert(slots.iter().map(|slot| slot.data.clone()).collect::<Vec<_>>()) {
                break;
            }
            let kinds = finding_kinds(program, grid, &slots);
            let faults = kinds.as_ref().map_or(usize::MAX, Vec::len);
            if best.as_ref().is_none_or(|(fewest, _)| faults < *fewest) {
                best = Some((faults, slots));
            }
            if faults == 0 || start.elapsed() > TIME_FOR_A_GRID {
                return best.unwrap_or_default();
            }
            if !kinds.is_ok_and(|kinds| kinds.contains(&FindingKind::OutOfBounds.name())) {
                break;
            }
        }
    }
    best.unwrap_or_default()
}

fn finding_kinds(program: &Program, grid: Grid, slots: &[FormSlot]) -> Result<Vec<&'static str>, Diagnostic> {
    let mut launch = Launch { kernel: program.one_kernel(), groups: grid.groups, ..Launch::default() };
    (launch.kernel.workgroup_size, launch.max_steps) = (Some(grid.workgroup_size), Some(TRIAL_STEPS));
    // A trial must be short, and the first workgroups show most faults.
    if product(grid.groups) > INVOCATIONS.into() {
        launch.groups = grid.groups.map(|count| count.min(4));
    }
    for FormSlot { slot, data, .. } in slots {
        match slot {
            Some(slot) => launch.bindings.push((slot.clone(), Data::load(data)?)),
            None => launch.push_constants = Some(Data::load(data)?),
        }
    }
    Ok(program.dispatch(Runner::Cpu, launch)?.run()?.findings.iter().map(|finding| finding.kind).collect())
}
