//! A function as blocks of rows, with the effect of each row.

use super::Block;
use super::effects::{Effect, Kind};
use super::masks::{self, Control, Ways};
use crate::backend::convention::ARGUMENTS;
use crate::code::{Function, Shader};
use crate::emulator::translate;
use crate::register_set::RegisterSet;

pub(super) struct Body {
    /// Its offset in the shader.
    pub start: usize,
    pub effects: Vec<Effect>,
    pub blocks: Vec<Block>,
}

impl Body {
    pub(super) fn new(shader: &Shader, function: &Function) -> Self {
        let (range, rows) = (&function.range, shader.rows(function.range.clone()).collect::<Vec<_>>());
        let row_at = |offset| range.contains(&offset).then(|| rows.partition_point(|row| row.offset <= offset) - 1);
        let meanings = rows.iter().map(|&row| {
            let Some(instruction) = row.instruction() else { return Default::default() };
            let step = translate::step(row);
            (Effect::of(instruction, &step, row.target()), Control::of(row, instruction, &step, row_at))
        });
        let (mut effects, controls): (Vec<Effect>, Vec<Control>) = meanings.unzip();
        let blocks = blocks(&controls, &masks::ways(&controls));
        for block in &blocks {
            note_prepared_arguments(&mut effects[block.rows.clone()]);
        }
        Self { start: range.start, effects, blocks }
    }

    /// Whether it neither calls nor returns.
    pub(super) fn is_alone(&self) -> bool {
        !self.effects.iter().any(|effect| matches!(effect.kind, Kind::Call { .. } | Kind::Return))
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = (usize, Option<usize>)> {
        self.effects.iter().enumerate().filter_map(|(row, effect)| match effect.kind {
            Kind::Call { target, .. } => Some((row, target)),
            _ => None,
        })
    }
}

fn blocks(controls: &[Control], Ways { goes_on, edges }: &Ways) -> Vec<Block> {
    let (mut is_target, mut branches) = (vec![false; controls.len()], vec![false; controls.len()]);
    for &(from, to) in edges {
        (branches[from], is_target[to]) = (true, true);
    }
    let (mut blocks, mut block_of) = (Vec::<Block>::new(), Vec::with_capacity(controls.len()));
    let mut has_ended = true;
    for (row, control) in controls.iter().enumerate() {
        // A mask instruction and the jump behind it are one branch.
        let completes_branch =
            matches!(control, Control::Jump(..)) && row > 0 && matches!(controls[row - 1], Control::Mask { .. });
        match blocks.last_mut() {
            Some(block) if !is_target[row] && (!has_ended || completes_branch) => block.rows.end += 1,
            _ => {
                blocks.push(Block { rows: row..row + 1, successors: Vec::new() });
                has_ended = false;
            }
        }
        has_ended |= branches[row] || !goes_on[row];
        block_of.push(blocks.len() - 1);
    }
    for &(from, to) in edges {
        blocks[block_of[from]].successors.push(block_of[to]);
    }
    for block in &mut blocks {
        block.successors.extend(block_of.get(block.rows.end).filter(|_| !goes_on[block.rows.clone()].contains(&false)));
        block.successors.sort_unstable();
        block.successors.dedup();
    }
    blocks
}

/// Arguments have no gaps, so all below the last one that is written count too.
fn note_prepared_arguments(block: &mut [Effect]) {
    let mut written = RegisterSet::EMPTY;
    for effect in block {
        written = written | effect.writes;
        if let Kind::Call { prepared, .. } = &mut effect.kind {
            *prepared = ARGUMENTS & RegisterSet::span(0, (std::mem::take(&mut written) & ARGUMENTS).end());
        }
    }
}
