//! Issues loads early and together, so that their waiting times overlap each other and the arithmetic.

use rustc_hash::FxHashSet;

use super::allocate;
use super::mir::{Function, Inst, Temp};
use crate::isa::Opcode;
use crate::stats;

/// How far a load may move up.
const WINDOW: usize = 64;

/// What one wait group can have pending.
const MOST_LOADS: usize = 8;

/// The halves that are reserved, or that lie in gaps between runs of registers.
const SLACK: u32 = 16;

/// A load moves only while there are registers for it that cost no threads.
pub(super) fn hoist_loads(function: &mut Function) {
    let demands = allocate::demands(function);
    let most = demands.iter().flatten().max().copied().unwrap_or(0);
    let limit = stats::most_halves(stats::threads_per_core((most as usize).min(256))) as u32 - SLACK;
    for (position, demand) in demands.into_iter().enumerate() {
        let body = std::mem::take(&mut function.blocks[position].body);
        let scheduler =
            Scheduler { function, body: &body, demand, limit, is_placed: vec![false; body.len()], order: Vec::new() };
        let order = scheduler.run();
        let mut body: Vec<_> = body.into_iter().map(Some).collect();
        function.blocks[position].body = order.into_iter().filter_map(|index| body[index].take()).collect();
    }
}

struct Scheduler<'a> {
    function: &'a Function,
    body: &'a [Inst],
    /// The halves that are alive at each instruction, and how many may be.
    demand: Vec<u32>,
    limit: u32,
    is_placed: Vec<bool>,
    order: Vec<usize>,
}

impl Scheduler<'_> {
    fn run(mut self) -> Vec<usize> {
        let mut next_batch = 0;
        for index in 0..self.body.len() {
            if index >= next_batch {
                let (loads, end) = self.batch(index);
                self.issue(index, &loads);
                next_batch = end;
            }
            self.place(index);
        }
        self.order
    }

    fn place(&mut self, index: usize) {
        if !std::mem::replace(&mut self.is_placed[index], true) {
            self.order.push(index);
        }
    }

    /// The loads that can go before an instruction, and where it is worth looking again.
    fn batch(&mut self, start: usize) -> (Vec<usize>, usize) {
        let (mut loads, mut stores) = (Vec::new(), Vec::new());
        let mut late: FxHashSet<Temp> = FxHashSet::default();
        let end = self.body.len().min(start + WINDOW);
        for (index, inst) in self.body.iter().enumerate().take(end).skip(start) {
            let depends = inst.uses().any(|temp| late.contains(&temp));
            let is_free = !depends && !inst.has_effect;
            match inst.opcode() {
                Some(Opcode::DeviceLoad | Opcode::StackLoad) if !inst.has_effect => {
                    let may_move = is_free && stores.iter().all(|&store| Self::are_apart(&self.body[store], inst));
                    if may_move && self.reserve(start, index) {
                        loads.push(index);
                    }
                }
                Some(Opcode::DeviceStore | Opcode::StackStore) => stores.push(index),
                Some(Opcode::ThreadgroupLoad | Opcode::ThreadgroupStore) => {}
                _ if is_free => continue,
                _ if is_fence(inst) => return (loads, index + 1),
                _ => {}
            }
            late.extend(&inst.results);
            if loads.len() == MOST_LOADS {
                break;
            }
        }
        // A load that had to stay has its next chance behind those that moved, or behind the first store.
        let again = loads.last().or(stores.first()).map_or(start + WINDOW / 4, |last| last + 1);
        (loads, again)
    }

    /// Finds registers for a load's result, from where it is to be issued to where it stood.
    fn reserve(&mut self, start: usize, load: usize) -> bool {
        let halves = u32::from(self.function.temps[self.body[load].results[0]].halves());
        let between = &mut self.demand[start..load];
        let fits = between.iter().all(|demand| demand + halves <= self.limit);
        between.iter_mut().filter(|_| fits).for_each(|demand| *demand += halves);
        fits
    }

    fn are_apart(store: &Inst, load: &Inst) -> bool {
        match (store.opcode(), load.opcode()) {
            (Some(Opcode::DeviceStore), Some(Opcode::DeviceLoad)) => {
                store.buffer.zip(load.buffer).is_some_and(|(a, b)| a != b)
            }
            (Some(Opcode::StackStore), Some(Opcode::StackLoad)) => false,
            _ => true,
        }
    }

    /// Places what the loads need, and then them.
    fn issue(&mut self, start: usize, loads: &[usize]) {
        let mut needed: FxHashSet<Temp> = loads.iter().flat_map(|&load| self.body[load].uses()).collect();
        let mut addressing = Vec::new();
        for index in (start..loads.last().copied().unwrap_or(start)).rev() {
            if self.body[index].results.iter().any(|result| needed.contains(result)) {
                needed.extend(self.body[index].uses());
                addressing.push(index);
            }
        }
        addressing.iter().rev().chain(loads).for_each(|&index| self.place(index));
    }
}

/// Whether no load may pass it.
fn is_fence(inst: &Inst) -> bool {
    use Opcode::{Atomic, DeviceLoad, MemoryBarrier, ThreadgroupAtomic, ThreadgroupBarrier};
    let orders_memory =
        |opcode| matches!(opcode, DeviceLoad | Atomic | ThreadgroupAtomic | MemoryBarrier | ThreadgroupBarrier);
    inst.has_effect && inst.opcode().is_none_or(orders_memory)
}
