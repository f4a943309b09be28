//! Turns the bytes that a lane has stored into the cells of the variables that lie there.

use lanescope_ir::limits::RECORDED_SCALARS;
use lanescope_ir::pointer;
use lanescope_ir::probe::{Leaf, Part};
use lanescope_ir::scalar::Lane;
use lanescope_launch::number::Value;
use lanescope_launch::recording::Cell;

use super::Recorder;
use crate::limits;
use crate::machine::Machine;
use crate::memory::Home;
use crate::steps::address::Target;
use crate::steps::by_width;

/// One lane's store, which has happened.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    /// In the subgroup, and in the machine.
    pub lane: u32,
    pub seat: usize,
    pub address: u64,
    pub bytes: u64,
    /// Those of a single scalar. In memory another lane may have overwritten them already.
    pub bits: Option<u64>,
}

impl Recorder {
    pub(super) fn store(&mut self, m: &Machine, stored: Stored) {
        let (allocation, offset) = (m.allocation(stored.address), pointer::offset(stored.address));
        if !allocation.holds(offset, stored.bytes) {
            return;
        }
        if let Home::Private(_) = allocation.home {
            for view in self.names.mark_written(stored.lane, stored.address, stored.bytes) {
                self.store_in_view(m, stored, view);
            }
            return;
        }
        self.store_elements(m, stored, offset, None, |this, at| {
            this.names.element(m, allocation.owner, at, stored.bytes)
        });
    }

    /// Shows what a variable holds when it gets its name.
    pub(super) fn show_contents(&mut self, m: &Machine, view: usize, lane: u32, seat: usize) {
        let Some(start) = self.names.views[view].address(lane) else { return };
        for index in 0..self.names.views[view].parts.len() {
            let &Part { offset, leaf, .. } = &self.names.views[view].parts[index];
            let address = pointer::advance(start, offset as i64, 1);
            if let Some(bits) = load(m, seat, address, leaf).filter(|_| self.names.is_written(lane, address)) {
                self.write_part(m, view, index, lane, bits);
            }
        }
    }

    fn store_in_view(&mut self, m: &Machine, stored: Stored, view: usize) {
        let Some(start) = self.names.views[view].distance(stored.lane, stored.address) else { return };
        let (end, own) = (start + stored.bytes as i64, &self.names.views[view]);
        let (count, parts_end) = (own.parts.len(), own.parts_end);
        for index in (0..count).take_while(|_| start < parts_end as i64) {
            let part = &self.names.views[view].parts[index];
            if (part.offset as i64) < end
                && start < part.end() as i64
                && let Some(bits) = self.bits_after(m, stored, part.offset as i64 - start, part.leaf)
            {
                self.write_part(m, view, index, stored.lane, bits);
            }
        }
        if count < RECORDED_SCALARS || end <= parts_end as i64 {
            return;
        }
        let (own, now) = (&mut self.names.views[view], self.tape.now());
        own.spilled = (now, if own.spilled.0 == now { own.spilled.1 + 1 } else { 1 });
        if own.spilled.1 <= limits::RECORDED_ELEMENTS {
            let (variable, call) = (own.variable.clone(), own.call);
            self.store_elements(m, stored, start, call, |_, at| {
                let part = variable.form.part_at(at).filter(|_| at >= parts_end)?;
                Some(Part { path: format!("{}{}", variable.name, part.path), ..part })
            });
        }
    }

    fn write_part(&mut self, m: &Machine, view: usize, index: usize, lane: u32, bits: u64) {
        let view = &mut self.names.views[view];
        let names = view.parts.iter().map(|part| format!("{}{}", view.variable.name, part.path));
        let first = *view.first_row.get_or_insert_with(|| self.tape.add_variables(names, view.call));
        let leaf = view.parts[index].leaf;
        self.tape.write(first + index, Cell { lane, value: self.names.text(m, lane, leaf, bits), element: None });
    }

    /// For memory that has one row for a whole array. The store begins at `start` of what `element_at` describes.
    fn store_elements(
        &mut self,
        m: &Machine,
        stored: Stored,
        start: i64,
        call: Option<usize>,
        element_at: impl Fn(&Self, u64) -> Option<Part>,
    ) {
        let mut at = start.max(0);
        while at < start + stored.bytes as i64 && !self.is_full() {
            let Some(part) = element_at(self, at as u64) else {
                // A copy may be long and have no name at all.
                if stored.bits.is_none() {
                    self.tape.spend();
                }
                at += 1;
                continue;
            };
            at = part.end() as i64;
            let Some(bits) = self.bits_after(m, stored, part.offset as i64 - start, part.leaf) else { continue };
            let name = part.path.split_once('[').map_or(part.path.clone(), |(array, _)| format!("{array}[..]"));
            let row = self.names.rows.entry((call, name.clone()));
            let row = *row.or_insert_with(|| self.tape.add_variables([name], call));
            let value = self.names.text(m, stored.lane, part.leaf, bits);
            self.tape.write(row, Cell { lane: stored.lane, value, element: Some(part.path) });
        }
    }

    /// What a store has left in a scalar that starts `distance` bytes behind it. A NaN there is noted.
    fn bits_after(&mut self, m: &Machine, stored: Stored, distance: i64, leaf: Leaf) -> Option<u64> {
        let exact = stored.bits.filter(|_| distance == 0 && leaf.bytes() == stored.bytes);
        let bits = exact.or_else(|| load(m, stored.seat, pointer::advance(stored.address, distance, 1), leaf))?;
        if matches!(leaf, Leaf::Number { number, .. } if Value::new(number, bits).to_f64().is_nan()) {
            self.tape.note_nan(stored.lane);
        }
        Some(bits)
    }
}

fn load(m: &Machine, seat: usize, address: u64, leaf: Leaf) -> Option<u64> {
    let target = Target { allocation: m.allocation(address), offset: pointer::offset(address) };
    by_width!(leaf.bytes() * 8, T => m.read::<T>(target, seat).map(Lane::to_bits))
}
