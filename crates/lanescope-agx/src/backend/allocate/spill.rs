//! Chooses the temps that live on the stack. Each is stored where it is made, and loaded wherever it is needed.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::liveness::{Points, spans};
use crate::backend::mir::{Function, Inst, Kind, Source, Temp};

/// In halves.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub anywhere: u32,
    pub across_calls: u32,
}

/// The temps in registers at a point of the sweep.
struct Alive<'f> {
    function: &'f Function,
    costs: SecondaryMap<Temp, u64>,
    by_cost: BTreeSet<(u64, Temp)>,
    by_end: BinaryHeap<Reverse<(u32, Temp)>>,
    halves: u32,
    spilled: EntitySet<Temp>,
}

/// Wherever the demand exceeds the budget, those that are used least for the length of their lives give way.
pub(super) fn choose(function: &Function, budget: Budget, forced: &EntitySet<Temp>) -> EntitySet<Temp> {
    const COST_SCALE: u32 = 20;
    let points = Points::new(function);
    let spans = spans(function, &points);
    let (definitions, uses) = points.events(function);
    let mut costs: SecondaryMap<Temp, u64> = SecondaryMap::with_capacity(function.temps.len());
    for &(temp, position, _) in definitions.iter().chain(&uses) {
        costs[temp] += (1 << (COST_SCALE + 3 * function.blocks[position].loop_depth.min(6))) / spans[temp].len() as u64;
    }
    let calls = (0..function.blocks.len()).flat_map(|position| points.of_block(function, position));
    let mut calls = calls.filter(|(inst, _)| matches!(inst.kind, Kind::Call(_))).map(|(_, point)| point).peekable();

    let mut alive = Alive {
        function,
        costs,
        by_cost: BTreeSet::new(),
        by_end: BinaryHeap::new(),
        halves: 0,
        spilled: forced.clone(),
    };
    for (temp, _, point) in definitions.into_iter().filter(|&(temp, ..)| !forced.contains(temp)) {
        while let Some(call) = calls.next_if(|&call| call < point) {
            alive.fit(call, budget.across_calls);
        }
        alive.add(temp, spans[temp].end);
        alive.fit(point, budget.anywhere);
    }
    calls.for_each(|call| alive.fit(call, budget.across_calls));
    alive.spilled
}

impl Alive<'_> {
    fn add(&mut self, temp: Temp, end: u32) {
        self.by_cost.insert((self.costs[temp], temp));
        self.by_end.push(Reverse((end, temp)));
        self.halves += u32::from(self.function.temps[temp].halves());
    }

    fn remove(&mut self, temp: Temp) {
        if self.by_cost.remove(&(self.costs[temp], temp)) {
            self.halves -= u32::from(self.function.temps[temp].halves());
        }
    }

    fn fit(&mut self, point: u32, budget: u32) {
        while let Some(&Reverse((_, temp))) = self.by_end.peek().filter(|next| next.0.0 <= point) {
            self.by_end.pop();
            self.remove(temp);
        }
        while let Some(&(_, cheapest)) = self.by_cost.first().filter(|_| self.halves > budget) {
            self.remove(cheapest);
            self.spilled.insert(cheapest);
        }
    }
}

/// Puts a short-lived temp between each spilled one and the instructions that need it in a register.
pub(super) fn rewrite(function: &Function, spilled: &EntitySet<Temp>) -> Function {
    let mut function = function.clone();
    for block in function.blocks.iter_mut().filter(|_| !spilled.is_empty()) {
        for mut inst in std::mem::take(&mut block.body) {
            if !inst.needs_registers() {
                block.body.push(inst);
                continue;
            }
            let (origin, mut reloads) = (inst.origin, SmallVec::<[(Source, Temp); 4]>::new());
            for source in inst.sources_mut() {
                let Some(temp) = source.temp().filter(|&temp| spilled.contains(temp)) else { continue };
                let known = reloads.iter().find(|(earlier, _)| earlier == source).map(|&(_, reload)| reload);
                let reload = known.unwrap_or_else(|| function.temps.push(function.temps[temp]));
                if known.is_none() {
                    reloads.push((*source, reload));
                    block.body.push(Inst::copy(reload, *source, origin));
                }
                *source = Source::Temp(reload);
            }
            let store = inst.results.first_mut().filter(|result| spilled.contains(**result)).map(|result| {
                let made = function.temps.push(function.temps[*result]);
                Inst::copy(std::mem::replace(result, made), Source::Temp(made), origin)
            });
            block.body.push(inst);
            block.body.extend(store);
        }
    }
    function
}
