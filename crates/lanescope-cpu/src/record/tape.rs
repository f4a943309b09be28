//! The steps so far, within the limits on their size.

use lanescope_launch::recording::{Call, Cell, Place, Replay, Step, Variable, Write};
use rustc_hash::FxHashMap;

use crate::limits;

#[derive(Default)]
pub(super) struct Tape {
    pub replay: Replay,
    /// Whether the last step is the one that is running. If not, what is written belongs to the next.
    is_in_step: bool,
    early: Vec<Write>,
    /// By variable, its write in the last step and among the early ones.
    positions: [FxHashMap<usize, usize>; 2],
    cells: usize,
}

impl Tape {
    pub(super) fn begin_step(&mut self, place: Place, call: usize, active: u128) {
        self.replay.is_cut_short |= self.replay.steps.len() >= limits::RECORDED_STEPS;
        if !self.replay.is_cut_short {
            self.replay.steps.push(Step { place, call, active, writes: std::mem::take(&mut self.early) });
            self.positions[0] = std::mem::take(&mut self.positions[1]);
        }
    }

    /// Says who causes what follows.
    pub(super) fn act_as(&mut self, call: Option<usize>, lanes: u128) {
        let last = self.replay.steps.last();
        self.is_in_step = last.is_some_and(|step| Some(step.call) == call && lanes & !step.active == 0);
    }

    /// The step that gets what is written now.
    pub(super) fn now(&self) -> usize {
        self.replay.steps.len() - usize::from(self.is_in_step)
    }

    pub(super) fn add_call(&mut self, call: Call) -> usize {
        self.spend();
        self.replay.calls.push(call);
        self.replay.calls.len() - 1
    }

    /// Returns the number of the first.
    pub(super) fn add_variables(&mut self, names: impl IntoIterator<Item = String>, call: Option<usize>) -> usize {
        let first = self.replay.variables.len();
        for name in names {
            self.spend();
            self.replay.variables.push(Variable { name, call });
        }
        first
    }

    pub(super) fn write(&mut self, variable: usize, cell: Cell) {
        self.spend();
        let (writes, positions) = match self.replay.steps.last_mut() {
            Some(step) if self.is_in_step => (&mut step.writes, &mut self.positions[0]),
            _ => (&mut self.early, &mut self.positions[1]),
        };
        let position = *positions.entry(variable).or_insert_with(|| {
            writes.push(Write { variable, cells: Vec::new() });
            writes.len() - 1
        });
        let cells = &mut writes[position].cells;
        if cell.element.is_some() {
            return cells.push(cell);
        }
        match cells.binary_search_by_key(&cell.lane, |known| known.lane) {
            Ok(at) => cells[at] = cell,
            Err(at) => cells.insert(at, cell),
        }
    }

    pub(super) fn note_nan(&mut self, lane: u32) {
        let now = self.now();
        self.replay.first_nan.get_or_insert((now, lane));
    }

    /// Counts one cell, or work of that size.
    pub(super) fn spend(&mut self) {
        self.cells += 1;
        self.replay.is_cut_short |= self.cells > limits::RECORDED_CELLS;
    }

    pub(super) fn finish(mut self) -> Replay {
        // The step in which the cells ran out lacks some of its writes.
        if self.cells > limits::RECORDED_CELLS && self.is_in_step {
            self.replay.steps.pop();
        }
        let steps = self.replay.steps.len();
        self.replay.first_nan.take_if(|&mut (step, _)| step >= steps);
        self.replay.accesses.retain(|access| access.step < steps);
        self.replay.faults.retain(|fault| fault.steps <= steps);
        self.replay
    }
}
