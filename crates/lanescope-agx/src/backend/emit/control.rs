//! Turns branches into changes of the execution mask. Only loops jump, and code that no lane is active for is skipped.

use lanescope_ir::Error;
use rustc_hash::FxHashMap;

use super::moves::{From, Move};
use super::scopes::{self, Scope};
use super::{Emitter, Item, Label};
use crate::backend::convention::COUNTER;
use crate::backend::mir::{Condition, Edge, Inst, Kind, Place, Relation};
use crate::emulator::MAX_MASK_DEPTH;
use crate::isa::{Opcode, Operand};
use crate::register_set::RegisterSet;

const COUNTER_OPERAND: Operand = Operand::Registers(COUNTER);

/// Apple's compiler gives a loop two levels, of which the inner one is for `continue`.
const LOOP_LEVELS: u32 = 2;

#[derive(Clone, Copy)]
struct Test {
    condition: Condition,
    operands: [Operand<'static>; 2],
}

struct Open {
    scope: Scope,
    /// Those of the scopes around it.
    outer_levels: u32,
    end: Label,
    /// The index of the outermost scope that a lane from within it has left for.
    furthest_exit: usize,
}

struct Nest<'e, 'a> {
    emitter: &'e mut Emitter<'a>,
    open: Vec<Open>,
    levels: u32,
    /// For each target, the open scopes that end there.
    ending: FxHashMap<usize, Vec<usize>>,
    headers: FxHashMap<usize, Label>,
}

pub(super) fn blocks(emitter: &mut Emitter) -> Result<(), Error> {
    let (function, plan) = (emitter.function, scopes::plan(emitter.function));
    let mut nest =
        Nest { emitter, open: Vec::new(), levels: 0, ending: FxHashMap::default(), headers: FxHashMap::default() };
    for (position, block) in function.blocks.iter().enumerate() {
        nest.arrive(position, plan.successor[position]);
        if block.innermost.is_some_and(|(header, _)| header == position) {
            let label = nest.emitter.label();
            nest.headers.insert(position, label);
            nest.emitter.push(Item::Label(label));
        }
        block.body.iter().for_each(|inst| nest.emitter.instruction(inst));
        let (opening, exit) = (&plan.opening[position][..], &block.body[block.body.len() - 1]);
        match (exit.kind, &block.edges[..]) {
            (Kind::Branch(condition), [then, otherwise]) => {
                let test =
                    Test { condition, operands: [0, 1].map(|index| nest.emitter.operand(exit, exit.args[index])) };
                // The lanes of the farther edge go to sleep first.
                let (far, near, test) = if then.target > otherwise.target {
                    (then, otherwise, test)
                } else {
                    (otherwise, then, test.inverted())
                };
                nest.branch(test, far, near, opening, exit);
                nest.jump(position, near, &[], false);
            }
            (_, [edge]) => {
                nest.jump(position, edge, opening, plan.successor.get(position + 1).is_some_and(Option::is_some));
            }
            _ => {}
        }
        if nest.levels > MAX_MASK_DEPTH {
            return Err(Error::new(format!("its branches nest more than {MAX_MASK_DEPTH} deep on an Apple GPU")));
        }
    }
    Ok(())
}

impl Test {
    const ALWAYS: Self = Self {
        condition: Condition { relation: Relation::Equal, is_inverted: false },
        operands: [Operand::Integer(0); 2],
    };

    fn inverted(self) -> Self {
        Self { condition: self.condition.inverted(), ..self }
    }
}

impl Nest<'_, '_> {
    /// The lanes in which the test holds are active afterwards.
    fn mask(&mut self, opcode: Opcode, Test { condition, operands: [a, b] }: Test, levels: u32) {
        self.emitter.machine(opcode, &[COUNTER_OPERAND, condition.operand(), a, b, Operand::Integer(levels.into())]);
    }

    /// Notes a scope whose levels the caller adds.
    fn enter(&mut self, scope: Scope) -> u32 {
        let levels = if scope.is_loop { LOOP_LEVELS } else { 1 };
        self.ending.entry(scope.target).or_default().push(self.open.len());
        self.open.push(Open {
            scope,
            outer_levels: self.levels,
            end: self.emitter.label(),
            furthest_exit: self.open.len(),
        });
        self.levels += levels;
        levels
    }

    fn push_scopes(&mut self, scopes: &[Scope]) {
        for &scope in scopes {
            let levels = self.enter(scope);
            self.emitter.push(Item::Push(levels));
        }
    }

    /// Wakes the lanes that wait for a block.
    fn arrive(&mut self, position: usize, successor: Option<usize>) {
        let mut may_be_idle = false;
        while let Some(Open { scope, outer_levels, end, furthest_exit }) =
            self.open.pop_if(|open| open.scope.target == position)
        {
            self.ending.entry(position).or_default().pop();
            self.emitter.push(Item::Label(end));
            let levels = std::mem::replace(&mut self.levels, outer_levels) - outer_levels;
            may_be_idle = furthest_exit < self.open.len();
            if let Some(target) = successor.filter(|_| !scope.is_loop) {
                self.mask(Opcode::ElseIcmp, Test::ALWAYS, 1);
                self.enter(Scope { target, is_loop: false });
                may_be_idle = true;
            } else {
                self.emitter.push(Item::Pop(levels));
            }
            self.note_exit(furthest_exit);
        }
        if may_be_idle {
            self.skip();
        }
    }

    fn note_exit(&mut self, index: usize) {
        if let Some(innermost) = self.open.last_mut() {
            innermost.furthest_exit = innermost.furthest_exit.min(index);
        }
    }

    fn skip(&mut self) {
        if let Some(innermost) = self.open.last() {
            self.emitter.push(Item::Skip(innermost.end));
        }
    }

    /// The count with which a lane sleeps until a block, and whether the innermost scope ends there.
    fn count_until(&mut self, target: usize) -> (u32, bool) {
        let index = *self.ending[&target].last().expect("a scope ends at each far target");
        self.note_exit(index);
        (self.levels - self.open[index].outer_levels, index + 1 == self.open.len())
    }

    fn edge_moves(&self, edge: &Edge) -> Vec<Move> {
        let params = self.emitter.function.blocks[edge.target].params.iter();
        params
            .zip(&edge.args)
            .map(|(&param, &arg)| self.emitter.copy(self.emitter.allocation.place(param), arg))
            .collect()
    }

    /// With `has_else`, the next block's `else` puts the lanes to sleep.
    fn jump(&mut self, position: usize, edge: &Edge, opening: &[Scope], has_else: bool) {
        self.emitter.moves(&self.edge_moves(edge));
        self.push_scopes(opening);
        if edge.target <= position {
            self.emitter.push(Item::Repeat(self.headers[&edge.target]));
        } else if edge.target > position + 1 && !has_else {
            // A scope ends here, and its pop updates the mask.
            let (count, _) = self.count_until(edge.target);
            self.emitter.set(COUNTER, count);
        }
    }

    /// Puts the lanes in which the test holds to sleep, on their way along the far edge.
    fn branch(&mut self, leaves: Test, far: &Edge, near: &Edge, opening: &[Scope], exit: &Inst) {
        let mut moves = self.edge_moves(far);
        moves.retain(Move::is_needed);
        if self.may_move_early(&moves, near, exit) {
            self.emitter.moves(&std::mem::take(&mut moves));
        }
        if let [outer @ .., own] = opening
            && own.target == far.target
        {
            self.push_scopes(outer);
            self.enter(*own);
            if moves.is_empty() {
                self.mask(Opcode::IfIcmp, leaves.inverted(), 1);
            } else {
                self.mask(Opcode::IfIcmp, leaves, 1);
                self.emitter.moves(&moves);
                self.mask(Opcode::ElseIcmp, Test::ALWAYS, 1);
            }
            return self.skip();
        }
        self.push_scopes(opening);
        match self.count_until(far.target) {
            (count, true) if moves.is_empty() => self.mask(Opcode::WhileIcmp, leaves.inverted(), count),
            (count @ ..=255, _) if moves.is_empty() => {
                let Test { condition, operands: [a, b] } = leaves;
                let [yes, no] = if condition.is_inverted { [0, count] } else { [count, 0] }
                    .map(|count| Operand::Integer(count.into()));
                let relation = Condition::from(condition.relation).operand();
                self.emitter.machine(Opcode::Icmpsel, &[relation, COUNTER_OPERAND, a, b, yes, no]);
                self.emitter.push(Item::Pop(0));
            }
            (count, _) => {
                self.mask(Opcode::IfIcmp, leaves, 1);
                self.emitter.moves(&moves);
                self.emitter.set(COUNTER, count + 1);
                self.emitter.push(Item::Pop(1));
            }
        }
        self.skip();
    }

    /// Whether all lanes may do the far edge's moves, since those of the near edge need nothing that they overwrite.
    fn may_move_early(&self, moves: &[Move], near: &Edge, exit: &Inst) -> bool {
        let registers = |place, halves| match place {
            Place::Register(first) => Some(RegisterSet::span(first, first + halves)),
            Place::Stack(_) => None,
        };
        let read = exit.sources().chain(near.args.iter().copied()).filter_map(|source| {
            let From::Place(place) = self.emitter.from(source) else { return None };
            registers(place, self.emitter.function.shape(source).halves())
        });
        let needed = read.fold(self.emitter.allocation.occupied[near.target], |all, one| all | one);
        moves.iter().all(|one| registers(one.to, one.shape.halves()).is_some_and(|written| !written.meets(needed)))
    }
}
