//! Which instructions a reader steps through.

use lanescope_spirv::spec::Op as Spv;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{has_lines, instructions};
use crate::lower::Lowerer;
use crate::lower::index::{ExtendedSet, Inst, SpirvFunction};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stepping {
    Lines,
    Instructions,
}

type Line = Option<(u32, u32)>;

fn line(inst: &Inst) -> Line {
    inst.source.map(|at| (at.file, at.line))
}

pub(super) fn is_call(inst: &Inst) -> bool {
    matches!(inst.op, Spv::FunctionCall | Spv::FunctionPointerCallINTEL)
}

fn is_jump(inst: &Inst) -> bool {
    matches!(inst.op, Spv::Branch | Spv::Return)
}

impl Lowerer<'_> {
    /// Among functions with lines, one without is a compiler's own, or a wrapper around the kernel.
    pub(super) fn stepping(&self, function: &SpirvFunction) -> Option<Stepping> {
        let is_wrapper = matches!(&function.blocks[..], [only] if only.len() == 3 && is_call(&only[1]));
        if has_lines(function) {
            return Some(Stepping::Lines);
        }
        let is_kernel = function.head.id == self.recorded.kernel && !is_wrapper;
        (is_kernel || !self.recorded.has_lines).then_some(Stepping::Instructions)
    }

    /// The offsets of the instructions that may start a step.
    pub(super) fn visited(&self, function: &SpirvFunction, stepping: Stepping) -> FxHashSet<u32> {
        if stepping == Stepping::Instructions {
            let is_step = |inst: &&Inst| inst.op == Spv::Phi || self.acts(inst);
            return instructions(function).filter(is_step).map(|inst| inst.offset).collect();
        }
        let written = self.written_jumps(function);
        let is_step = |inst: &&Inst| if is_jump(inst) { written.contains(&inst.offset) } else { self.acts(inst) };
        let (mut visited, mut resumes_at, mut last_jump) = (FxHashSet::default(), None, None);
        for block in &function.blocks {
            resumes_at = resumes_at.filter(|&label| label != block[0].id).or_else(|| self.end_of_made_up_loop(block));
            if resumes_at.is_some() {
                // The way into such a loop stands for all its rounds.
                visited.extend(last_jump.take());
                continue;
            }
            last_jump = block.last().filter(|jump| jump.source.is_some()).map(|jump| jump.offset);
            let mut previous = None;
            for inst in block[1..].iter().filter(is_step).filter(|inst| inst.source.is_some()) {
                if std::mem::replace(&mut previous, line(inst)) != line(inst) {
                    visited.insert(inst.offset);
                }
            }
        }
        visited
    }

    /// Metal fills and copies a large array in a loop. Only those loops keep their counter in a phi.
    fn end_of_made_up_loop(&self, header: &[Inst]) -> Option<u32> {
        let merge = header.iter().find(|inst| inst.op == Spv::LoopMerge)?;
        merge.words.first().copied().filter(|_| self.index.is_metal && header[1].op == Spv::Phi)
    }

    fn acts(&self, inst: &Inst) -> bool {
        match inst.op {
            Spv::ExtInst | Spv::ExtInstWithForwardRefsKHR => {
                !matches!(inst.words.first().and_then(|set| self.index.sets.get(set)), Some(ExtendedSet::Notes))
            }
            Spv::Variable | Spv::UntypedVariableKHR | Spv::Undef | Spv::Phi | Spv::Nop | Spv::Unreachable => false,
            op => !matches!(op, Spv::LoopMerge | Spv::SelectionMerge | Spv::LifetimeStart | Spv::LifetimeStop),
        }
    }

    /// The jumps that stand for a `break`, a `continue` or a `return`: those that have a line to themselves, or that are
    /// all of an `if`'s arm. Any other only closes a construct, and has the line of whatever was written before it.
    fn written_jumps(&self, function: &SpirvFunction) -> FxHashSet<u32> {
        let others = instructions(function).filter(|inst| !is_jump(inst) && self.acts(inst));
        let mut taken: FxHashSet<Line> = others.map(line).collect();
        // Metal's last return has the function's first line.
        if !taken.is_empty() {
            taken.insert(line(&function.head));
        }
        let mut arms: FxHashMap<u32, Line> = FxHashMap::default();
        let mut written = FxHashSet::default();
        for block in &function.blocks {
            match &block[..] {
                [.., merge, branch] if merge.op == Spv::SelectionMerge && branch.op == Spv::BranchConditional => {
                    // Only the first arm, because naga leaves every loop by a second one.
                    let then = branch.words.get(1).filter(|&target| Some(target) != merge.words.first());
                    arms.extend(then.map(|&target| (target, line(branch))));
                }
                [label, .., jump] if is_jump(jump) => {
                    let is_arm = block.len() == 2 && arms.get(&label.id) == Some(&line(jump));
                    let is_written = taken.insert(line(jump)) || is_arm;
                    written.extend(is_written.then_some(jump.offset));
                }
                _ => {}
            }
        }
        written
    }
}
