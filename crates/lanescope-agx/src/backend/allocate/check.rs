//! Checks an allocation without the allocator's own analyses: it follows what each half of a register or of the stack
//! holds along every path, and confirms that each use finds its value there.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Allocation;
use crate::backend::convention::CALLEE_SAVED;
use crate::backend::mir::{Function, Inst, Kind, Place, Source, Temp};
use crate::isa::Width;
use crate::register_set::RegisterSet;

/// A half of the temp that first had the value.
type Name = (Temp, u16);

/// What is sure to be in each place.
type State = BTreeMap<Place, Name>;

struct Checker<'a> {
    allocation: &'a Allocation,
    function: &'a Function,
    available: RegisterSet,
    copied: FxHashMap<Name, Name>,
}

pub(super) fn check(allocation: &Allocation, available: RegisterSet) -> Result<(), String> {
    let function = &allocation.function;
    let mut checker = Checker { allocation, function, available, copied: FxHashMap::default() };
    function.instructions().for_each(|inst| checker.note_copy(inst));

    // A state only ever loses entries, so a use that fails on the way also fails in the end.
    let mut entries: Vec<Option<State>> = vec![None; function.blocks.len()];
    entries[0] = Some(State::new());
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (position, block) in function.blocks.iter().enumerate() {
            let Some(mut state) = entries[position].clone() else { continue };
            let in_block = |fault| format!("in b{position}, {fault}");
            block.params.iter().try_for_each(|&param| checker.write(&mut state, param)).map_err(in_block)?;
            block.body.iter().try_for_each(|inst| checker.step(&mut state, inst)).map_err(in_block)?;
            block
                .passed()
                .filter_map(Source::temp)
                .try_for_each(|temp| checker.read(&state, temp))
                .map_err(in_block)?;
            for edge in &block.edges {
                let known = entries[edge.target].get_or_insert_with(|| state.clone());
                let before = known.len();
                known.retain(|place, name| state.get(place) == Some(name));
                changed |= known.len() < before && edge.target <= position;
            }
        }
    }
    Ok(())
}

impl Checker<'_> {
    fn name(&self, temp: Temp, half: u16) -> Name {
        self.copied.get(&(temp, half)).copied().unwrap_or((temp, half))
    }

    fn halves(&self, temp: Temp) -> impl Iterator<Item = (Place, Name)> {
        (0..self.function.temps[temp].halves())
            .map(move |half| (self.allocation.place(temp).plus(half), self.name(temp, half)))
    }

    fn note_copy(&mut self, inst: &Inst) {
        for (source, start) in self.function.pieces(inst) {
            let Source::Temp(from) = source else { continue };
            for half in 0..self.function.temps[from].halves() {
                if let Ok(target) = u16::try_from(start + i32::from(half)) {
                    self.copied.insert((inst.results[0], target), self.name(from, half));
                }
            }
        }
    }

    fn step(&self, state: &mut State, inst: &Inst) -> Result<(), String> {
        inst.uses().try_for_each(|temp| self.read(state, temp))?;
        let mut named = inst.uses().chain(inst.results.iter().copied());
        if let Some(temp) =
            named.find(|&temp| inst.needs_registers() && matches!(self.allocation.place(temp), Place::Stack(_)))
        {
            return Err(format!("{temp} is on the stack, where {:?} cannot reach it", inst.kind));
        }
        if matches!(inst.kind, Kind::Call(_)) {
            state.retain(|&place, _| !matches!(place, Place::Register(half) if !CALLEE_SAVED.has(half)));
        }
        inst.results.iter().try_for_each(|&result| self.write(state, result))
    }

    fn read(&self, state: &State, temp: Temp) -> Result<(), String> {
        match self.halves(temp).find(|(place, name)| state.get(place) != Some(name)) {
            Some((place, _)) => Err(format!("{temp} is read from {place:?}, which may hold {:?}", state.get(&place))),
            None => Ok(()),
        }
    }

    fn write(&self, state: &mut State, temp: Temp) -> Result<(), String> {
        let is_aligned = match self.allocation.place(temp) {
            _ if self.function.temps[temp].width == Width::Half => true,
            Place::Register(first) => first % 2 == 0,
            Place::Stack(offset) => offset % 4 == 0,
        };
        let is_allowed = |(place, _): (Place, Name)| match place {
            Place::Register(half) => self.available.has(half) && self.allocation.used.has(half),
            Place::Stack(offset) => offset < self.allocation.frame_bytes,
        };
        if !is_aligned || !self.halves(temp).all(is_allowed) {
            return Err(format!("{temp} must not be at {:?}", self.allocation.place(temp)));
        }
        state.extend(self.halves(temp));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use lanescope_ir::Origin;

    use super::*;
    use crate::backend::allocate::allocate;
    use crate::backend::mir::{Block, Edge, Relation, Shape};

    const AVAILABLE: RegisterSet = RegisterSet::span(4, 256);

    /// `kept` is needed in each round of a loop, where a call makes `result` and a branch tests it.
    fn sample() -> (Allocation, [Temp; 2]) {
        let mut function = Function::default();
        let [kept, result] = [Shape::WORD; 2].map(|shape| function.temps.push(shape));
        let inst = |kind, results: &[Temp], uses: &[Temp]| {
            Inst::new(kind, results, uses.iter().map(|&temp| Source::Temp(temp).into()), Origin::default())
        };
        let block = |body, targets: &[usize]| Block {
            body,
            edges: targets.iter().map(|&target| Edge { target, args: Vec::new() }).collect(),
            ..Block::default()
        };
        let round = vec![
            inst(Kind::Call(None), &[result], &[kept]),
            inst(Kind::Branch(Relation::Equal.into()), &[], &[result; 2]),
        ];
        function.blocks = vec![
            block(vec![inst(Kind::Enter, &[kept], &[]), inst(Kind::Jump, &[], &[])], &[1]),
            Block { innermost: Some((1, 1)), loop_depth: 1, ..block(round, &[1, 2]) },
            block(vec![inst(Kind::Return, &[], &[])], &[]),
        ];
        (allocate(&function, AVAILABLE, 4), [kept, result])
    }

    #[test]
    fn each_kind_of_wrong_place_is_found() {
        let (right, [kept, result]) = sample();
        assert_eq!(check(&right, AVAILABLE), Ok(()));
        for (temp, place, words) in [
            (result, right.place(kept), "in b1, t0 is read from"),
            (kept, Place::Register(60), "in b1, t0 is read from Register(60), which may hold None"),
            (result, Place::Register(61), "t1 must not be at"),
            (result, Place::Register(0), "t1 must not be at"),
            (result, Place::Stack(0), "t1 is on the stack"),
            (kept, Place::Stack(4), "t0 must not be at"),
        ] {
            let (mut wrong, _) = sample();
            (wrong.places[temp], wrong.used) = (Some(place), !RegisterSet::EMPTY);
            let fault = check(&wrong, AVAILABLE).unwrap_err();
            assert!(fault.contains(words), "{fault}");
        }
    }
}
