//! What each function of a shader takes, overwrites and gives back.
//!
//! The convention says only which registers a callee restores. Its arguments are the others that it needs at its entry,
//! and its results those that it overwrites and that some caller needs afterwards.

use rustc_hash::FxHashMap;

use super::body::Body;
use super::effects::Kind;
use super::liveness::{self, Needs};
use crate::backend::convention::{ARGUMENTS, CALLEE_SAVED, COUNTER, LINK, SHUFFLE_INDEX, STACK_WORDS};
use crate::code::Shader;
use crate::register_set::RegisterSet;

/// Sweeps over the functions, up and down the calls in turn. Recursion that needs more is left with too few registers.
const MOST_SWEEPS: usize = 9;

#[derive(Clone, Debug, Default)]
pub(crate) struct Signatures {
    /// By a function's offset, its index.
    indices: FxHashMap<usize, usize>,
    all: Vec<Signature>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signature {
    pub arguments: Needs,
    /// By the function or its callees, on any path.
    pub overwritten: RegisterSet,
    /// What it must hold when it returns: its results, and the registers that it has saved.
    returned: RegisterSet,
}

impl Signatures {
    pub(super) fn of(shader: &Shader) -> Self {
        let bodies: Vec<_> = shader.functions.iter().map(|function| Body::new(shader, function)).collect();
        let indices = bodies.iter().enumerate().map(|(index, body)| (body.start, index)).collect();
        let mut signatures = Self { indices, all: bodies.iter().map(first_guess).collect() };
        let mut callers = vec![Vec::new(); bodies.len()];
        for (caller, body) in bodies.iter().enumerate() {
            for (_, target) in body.calls() {
                match signatures.index(target) {
                    Some(callee) if callers[callee].last() != Some(&caller) => callers[callee].push(caller),
                    Some(_) => {}
                    None => signatures.all[caller].overwritten = signatures.all[caller].overwritten | caller_saved(),
                }
            }
        }
        signatures.spread_overwritten(&callers);
        signatures.settle(&bodies, &callers);
        signatures
    }

    /// Code that is not at hand is taken to follow the convention, with the arguments that its caller has `prepared`.
    pub(super) fn of_callee(&self, target: Option<usize>, prepared: RegisterSet) -> Signature {
        let arguments = Needs { values: prepared, ..Needs::default() };
        let unknown = || Signature { arguments, overwritten: caller_saved(), ..Signature::default() };
        self.index(target).map_or_else(unknown, |index| self.all[index])
    }

    pub(super) fn returned_by(&self, start: usize) -> RegisterSet {
        self.index(Some(start)).map(|index| self.all[index].returned).unwrap_or_default()
    }

    fn index(&self, target: Option<usize>) -> Option<usize> {
        self.indices.get(&target?).copied()
    }

    fn spread_overwritten(&mut self, callers: &[Vec<usize>]) {
        let mut open: Vec<_> = (0..callers.len()).collect();
        while let Some(callee) = open.pop() {
            let overwritten = self.all[callee].overwritten;
            open.extend(callers[callee].iter().filter(|&&caller| grow(&mut self.all[caller].overwritten, overwritten)));
        }
    }

    /// Arguments travel from callees to callers, and results the other way.
    fn settle(&mut self, bodies: &[Body], callers: &[Vec<usize>]) {
        let (mut order, mut is_stale) = (callers_first(callers), vec![true; bodies.len()]);
        for sweep in 0..MOST_SWEEPS {
            order.reverse();
            for &index in &order {
                if !std::mem::take(&mut is_stale[index]) {
                    continue;
                }
                let body = &bodies[index];
                if sweep == 0 && callers[index].iter().all(|&caller| caller == index) {
                    self.guess_results(index, body);
                }
                let mut wanted = Vec::new();
                let entering = liveness::visit(body, self, |row, _, after| {
                    if let Kind::Call { target, .. } = body.effects[row].kind {
                        wanted.extend(self.index(target).map(|callee| (callee, after.values)));
                    }
                });
                let arguments = entering.without(CALLEE_SAVED | RegisterSet::of(LINK));
                if std::mem::replace(&mut self.all[index].arguments, arguments) != arguments {
                    callers[index].iter().for_each(|&caller| is_stale[caller] = true);
                }
                for (callee, needed) in wanted {
                    let Signature { overwritten, returned, .. } = &mut self.all[callee];
                    is_stale[callee] |= grow(returned, needed & *overwritten);
                }
            }
        }
    }

    /// With no caller to ask, the results are `r11` and the argument registers that are written to no other end.
    fn guess_results(&mut self, index: usize, body: &Body) {
        let first = ARGUMENTS.first().map_or(RegisterSet::EMPTY, |first| RegisterSet::span(first, first + 2));
        let mut results = first & self.all[index].overwritten;
        liveness::visit(body, self, |row, _, after| results = results | body.effects[row].writes & !after.values);
        grow(&mut self.all[index].returned, results & ARGUMENTS);
    }
}

fn first_guess(body: &Body) -> Signature {
    let written = body.effects.iter().fold(RegisterSet::EMPTY, |all, effect| all | effect.writes);
    let overwritten = written & !(CALLEE_SAVED | RegisterSet::of(LINK));
    Signature { arguments: Needs::default(), overwritten, returned: written & CALLEE_SAVED }
}

fn caller_saved() -> RegisterSet {
    let kept = [COUNTER, SHUFFLE_INDEX, LINK, STACK_WORDS];
    !kept.into_iter().fold(CALLEE_SAVED, |all, registers| all | RegisterSet::of(registers))
}

/// Whether the set has gained a member.
fn grow(set: &mut RegisterSet, more: RegisterSet) -> bool {
    let is_new = more.meets(!*set);
    *set = *set | more;
    is_new
}

/// The functions, each after those that call it, as far as cycles allow.
fn callers_first(callers: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; callers.len()]);
    let mut path = Vec::new();
    for root in 0..callers.len() {
        if !std::mem::replace(&mut is_seen[root], true) {
            path.push((root, callers[root].iter()));
        }
        while let Some((function, rest)) = path.last_mut() {
            if let Some(&caller) = rest.find(|&&caller| !std::mem::replace(&mut is_seen[caller], true)) {
                path.push((caller, callers[caller].iter()));
            } else {
                order.push(*function);
                path.pop();
            }
        }
    }
    order
}
