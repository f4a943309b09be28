//! Orders moves that are meant to happen all at once.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Item, stack_access};
use crate::backend::convention::{CARRIED, FAR_OFFSET, PARKED};
use crate::backend::mir::{Place, Shape};
use crate::isa::{File, Opcode, Operand, Registers, Width, ones};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Move {
    pub to: Place,
    pub from: From,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum From {
    Place(Place),
    Constant(u64),
    /// From this half on of registers that no move writes.
    Fixed(File, u16),
}

impl From {
    pub(super) fn plus(self, halves: u16) -> Self {
        match self {
            Self::Place(place) => Self::Place(place.plus(halves)),
            Self::Constant(bits) => Self::Constant(bits >> (16 * halves)),
            Self::Fixed(file, first) => Self::Fixed(file, first + halves),
        }
    }

    fn place(self) -> Option<Place> {
        if let Self::Place(place) = self { Some(place) } else { None }
    }
}

impl Move {
    pub(super) fn is_needed(&self) -> bool {
        self.from != From::Place(self.to)
    }

    fn split(self, shape: Shape) -> impl Iterator<Item = Self> {
        let starts = (0..self.shape.halves()).step_by(shape.halves().into());
        starts.map(move |half| Self { to: self.to.plus(half), from: self.from.plus(half), shape })
    }

    /// The words that it touches.
    fn words(self) -> impl Iterator<Item = Place> {
        [Some(self.to), self.from.place()].into_iter().flatten().map(|place| match place {
            Place::Register(half) => Place::Register(half & !1),
            Place::Stack(offset) => Place::Stack(offset & !3),
        })
    }
}

/// No two of them write one place.
pub(super) fn resolve(moves: &[Move]) -> Vec<Item> {
    let mut items = Vec::new();
    let singles = singles(moves);
    let mut pending: BTreeMap<Place, Move> = singles.iter().map(|&single| (single.to, single)).collect();
    let mut readers: FxHashMap<Place, u32> = FxHashMap::default();
    singles.iter().filter_map(|single| single.from.place()).for_each(|from| *readers.entry(from).or_default() += 1);

    for first in singles.iter().map(|single| single.to) {
        let mut next = Some(first);
        while let Some(single) =
            next.filter(|to| readers.get(to).is_none_or(|&count| count == 0)).and_then(|to| pending.remove(&to))
        {
            perform(single, &mut items);
            next = single.from.place();
            if let Some(from) = next {
                *readers.entry(from).or_default() -= 1;
            }
        }
    }
    // Only cycles are left.
    while let Some((_, first)) = pending.pop_first() {
        let cycle: Vec<_> = std::iter::successors(Some(first), |last| pending.remove(&last.from.place()?)).collect();
        rotate(&cycle, &mut items);
    }
    items
}

/// Moves of one register each. Any two touch the same places or none in common.
fn singles(moves: &[Move]) -> Vec<Move> {
    let needed = moves.iter().filter(|whole| whole.is_needed());
    let (mut words, mut halves): (Vec<_>, Vec<_>) = needed
        .flat_map(|whole| whole.split(Shape { count: 1, ..whole.shape }))
        .partition(|single| single.shape == Shape::WORD);
    let mut divided = FxHashSet::default();
    let mut settled = 0;
    while settled < halves.len() {
        divided.extend(halves[settled..].iter().flat_map(|half| half.words()));
        settled = halves.len();
        let entangled = words.extract_if(.., |word| word.words().any(|place| divided.contains(&place)));
        halves.extend(entangled.flat_map(|word| word.split(Shape::HALF)));
    }
    words.extend(halves);
    words
}

/// Each move reads what the next one writes, and the last what the first writes.
fn rotate(cycle: &[Move], items: &mut Vec<Item>) {
    let (shape, [others @ .., last]) = (cycle[0].shape, cycle) else { return };
    if cycle.iter().any(|single| matches!(single.to, Place::Stack(_))) {
        let parked = Place::Register(PARKED.first);
        perform(Move { to: parked, ..*last }, items);
        for &single in others {
            perform(single, items);
        }
        return perform(Move { from: From::Place(parked), ..*last }, items);
    }
    for single in others {
        let (Place::Register(a), From::Place(Place::Register(b))) = (single.to, single.from) else { continue };
        let [a, b] = [a, b].map(|first| Operand::Registers(shape.at(File::General, first)));
        items.extend([a, b, a].map(|to| Item::machine(Opcode::Xor, &[to, a, b])));
    }
}

fn perform(Move { to, from, shape }: Move, items: &mut Vec<Item>) {
    let general = |first| shape.at(File::General, first);
    let copy = |to, from| Item::machine(Opcode::Mov, &[Operand::Registers(general(to)), Operand::Registers(from)]);
    match (to, from) {
        (Place::Register(to), From::Place(Place::Register(from))) => items.push(copy(to, general(from))),
        (Place::Register(to), From::Fixed(file, first)) => items.push(copy(to, shape.at(file, first))),
        (Place::Register(to), From::Constant(bits)) => items.push(immediate(general(to), bits as u32)),
        (Place::Register(to), From::Place(Place::Stack(offset))) => transfer(true, general(to), offset, items),
        (Place::Stack(offset), From::Place(Place::Register(from))) => transfer(false, general(from), offset, items),
        (Place::Stack(offset), _) => {
            perform(Move { to: Place::Register(CARRIED.first), from, shape }, items);
            transfer(false, general(CARRIED.first), offset, items);
        }
    }
}

fn transfer(is_load: bool, registers: Registers, offset: u32, items: &mut Vec<Item>) {
    if i16::try_from(offset).is_ok() {
        return items.push(Item::Stack { is_load, registers, offset });
    }
    items.extend([immediate(FAR_OFFSET, offset), stack_access(is_load, registers, Operand::Registers(FAR_OFFSET))]);
}

pub(super) fn immediate(register: Registers, bits: u32) -> Item {
    let opcode = if register.width == Width::Half { Opcode::MovImm16 } else { Opcode::MovImm32 };
    Item::machine(
        opcode,
        &[Operand::Registers(register), Operand::Integer((bits & ones(16 * register.width as u8)).into())],
    )
}

#[cfg(test)]
mod tests;
