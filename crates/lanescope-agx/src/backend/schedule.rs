//! Issues loads early and together, so that their waiting times overlap each other and the arithmetic.

use rustc_hash::FxHashSet;

use super::mir::{Function, Inst, Kind, Temp};
use crate::isa::Opcode;

/// How far a load may move up.
const WINDOW: usize = 64;

/// What one wait group can have pending, and the registers that this may take.
const MOST_LOADS: usize = 8;
const MOST_HALVES: u16 = 32;

pub(super) fn hoist_loads(function: &mut Function) {
    for position in 0..function.blocks.len() {
        let body = std::mem::take(&mut function.blocks[position].body);
        let order = order(function, &body);
        let mut body: Vec<_> = body.into_iter().map(Some).collect();
        function.blocks[position].body = order.into_iter().filter_map(|index| body[index].take()).collect();
    }
}

/// An index may come twice, and its first place counts.
fn order(function: &Function, body: &[Inst]) -> Vec<usize> {
    let mut order = Vec::with_capacity(body.len());
    let mut start = 0;
    while start < body.len() {
        let window = &body[start..body.len().min(start + WINDOW)];
        let (loads, length) = batch(function, window);
        order.extend(with_addresses(window, &loads).into_iter().chain(0..length).map(|index| start + index));
        start += length;
    }
    order
}

/// The loads that can go first, and how many instructions are then settled.
fn batch(function: &Function, window: &[Inst]) -> (Vec<usize>, usize) {
    let (mut loads, mut halves) = (Vec::new(), 0);
    let mut late: FxHashSet<Temp> = FxHashSet::default();
    let (mut may_load_device, mut may_load_stack) = (true, true);
    for (index, inst) in window.iter().enumerate() {
        let may_load = match inst.opcode() {
            Some(Opcode::DeviceLoad) => Some(may_load_device),
            Some(Opcode::StackLoad) => Some(may_load_stack),
            _ => None,
        };
        let depends = inst.uses().any(|temp| late.contains(&temp));
        if may_load == Some(true) && !depends && !inst.has_effect {
            halves += function.temps[inst.results[0]].halves();
            if loads.len() == MOST_LOADS || halves > MOST_HALVES {
                break;
            }
            loads.push(index);
        } else if may_load.is_some() {
            // The next batch starts as soon as this load can.
            let is_in_the_way = |earlier: &Inst| {
                is_ordered(earlier)
                    || earlier.results.iter().any(|temp| late.contains(temp) && inst.uses().any(|used| used == *temp))
            };
            let free = window[..index].iter().rposition(is_in_the_way).map_or(index + 1, |last| last + 1);
            return (loads.clone(), free.max(loads.last().map_or(0, |last| last + 1)));
        }
        match inst.opcode() {
            Some(Opcode::DeviceStore) => may_load_device = false,
            Some(Opcode::StackStore) => may_load_stack = false,
            _ if is_ordered(inst) => return (loads, index + 1),
            _ => {}
        }
        if depends || inst.has_effect || may_load.is_some() || inst.opcode() == Some(Opcode::ThreadgroupLoad) {
            late.extend(&inst.results);
        }
    }
    let length = loads.last().map_or(window.len(), |last| last + 1);
    (loads, length)
}

/// Whether some load must not pass it.
fn is_ordered(inst: &Inst) -> bool {
    match inst.kind {
        Kind::Machine { opcode: Opcode::DeviceLoad, .. } => inst.has_effect,
        Kind::Machine { opcode, .. } => matches!(
            opcode,
            Opcode::DeviceStore
                | Opcode::StackStore
                | Opcode::Atomic
                | Opcode::ThreadgroupAtomic
                | Opcode::MemoryBarrier
                | Opcode::ThreadgroupBarrier
        ),
        _ => inst.has_effect,
    }
}

/// What the loads need, and then they themselves.
fn with_addresses(window: &[Inst], loads: &[usize]) -> Vec<usize> {
    let Some(&last) = loads.last() else { return Vec::new() };
    let mut needed: FxHashSet<Temp> = loads.iter().flat_map(|&load| window[load].uses()).collect();
    let mut order = Vec::new();
    for (index, inst) in window[..last].iter().enumerate().rev() {
        if inst.results.iter().any(|result| needed.contains(result)) {
            needed.extend(inst.uses());
            order.push(index);
        }
    }
    order.reverse();
    order.extend(loads);
    order
}
