//! The ends of blocks, and the moves that pass arguments along their edges.

use lanescope_ir::Type;
use lanescope_ir::function::{Edge, Exit};
use rustc_hash::FxHashMap;

use super::emit::Emitter;
use crate::code::Work;
use crate::steps::calls::Return;
use crate::steps::control::{Branch, Jump, UniformBranch};
use crate::vector::Reg;

#[derive(Clone, Copy)]
struct Move {
    ty: Type,
    to: Reg,
    from: Reg,
}

impl Emitter<'_> {
    pub(super) fn exit(&mut self, position: usize) {
        let isa = self.target.isa;
        match &self.function.blocks[self.function.layout[position]].exit {
            Exit::Return(values) => {
                let crossing = self.crossing(values, Vec::new());
                self.push(isa.handler::<Return>(), Reg::ZERO, &[], [crossing, 0]);
            }
            Exit::Jump(edge) => {
                self.move_together(self.moves(edge), position);
                // No lanes ever wait at a header, so its preheader simply runs into it.
                if !(self.flow.position(edge.target) == position + 1 && self.flow.latch[position + 1].is_some()) {
                    self.jump(edge);
                }
            }
            Exit::Branch(condition, edges) => {
                let (condition, branch) = (self.reg(*condition), self.code.insts.len());
                let handler =
                    if condition.is_uniform() { isa.handler::<UniformBranch>() } else { isa.handler::<Branch>() };
                self.push(handler, Reg::ZERO, &[condition], [0; 2]);
                for (side, edge) in edges.iter().enumerate() {
                    let moves = self.moves(edge);
                    // The two sides need targets of their own, even if they lead to one block.
                    if moves.is_empty() && edges[0].target != edges[1].target {
                        self.targets.push((branch, side, self.flow.position(edge.target)));
                    } else {
                        self.code.insts[branch].immediates[side] = self.code.insts.len() as u32;
                        self.move_together(moves, position);
                        self.jump(edge);
                    }
                }
            }
        }
    }

    fn jump(&mut self, edge: &Edge) {
        self.targets.push((self.code.insts.len(), 0, self.flow.position(edge.target)));
        self.push(self.target.isa.handler::<Jump>(), Reg::ZERO, &[], [0; 2]);
    }

    fn moves(&self, edge: &Edge) -> Vec<Move> {
        let pairs = self.function.blocks[edge.target].params.iter().zip(&edge.args);
        let moves =
            pairs.map(|(&param, &arg)| Move { ty: self.function.ty(param), to: self.reg(param), from: self.reg(arg) });
        let mut moves: Vec<_> = moves.filter(|step| step.to != step.from).collect();
        // The varying ones stay next to the block's arithmetic, for native code.
        moves.sort_by_key(|step| step.to.is_uniform());
        moves
    }

    fn make_move(&mut self, Move { ty, to, from }: Move, position: usize) {
        self.copy(ty, to, from);
        if !to.is_uniform() {
            // An argument that shares its parameter's register is last read at the exit, and must outlive the moves.
            self.describe(Work::Move(ty), self.lifetimes.blocks[position].end - 1, u32::MAX);
        }
    }

    /// Emits moves as if all read their sources before any wrote its target.
    fn move_together(&mut self, moves: Vec<Move>, position: usize) {
        let mut readers: FxHashMap<Reg, usize> = FxHashMap::default();
        for step in &moves {
            *readers.entry(step.from).or_default() += 1;
        }
        let mut pending: FxHashMap<Reg, Move> = moves.iter().map(|&step| (step.to, step)).collect();
        for step in &moves {
            let mut target = step.to;
            while readers.get(&target).is_none_or(|&count| count == 0)
                && let Some(ready) = pending.remove(&target)
            {
                self.make_move(ready, position);
                readers.entry(ready.from).and_modify(|count| *count -= 1);
                target = ready.from;
            }
        }
        // What is left are cycles.
        for first in moves {
            if !pending.contains_key(&first.to) {
                continue;
            }
            let saved = self.scratch((!first.to.is_uniform()).then_some(first.ty), 0);
            self.make_move(Move { to: saved, from: first.to, ..first }, position);
            let mut target = first.to;
            while let Some(step) = pending.remove(&target) {
                self.make_move(Move { from: if step.from == first.to { saved } else { step.from }, ..step }, position);
                target = step.from;
            }
        }
    }
}
