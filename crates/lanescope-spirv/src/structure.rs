//! The cheap checks that every consumer of a module relies on.

use lanescope_source::Diagnostic;
use spirv::Op;

use crate::grammar;
use crate::module::{Instruction, Module, Role};

/// Checks ids, functions and blocks. Afterwards:
///
/// - every id lies below the bound, every id that is used is defined, and every result type is a type;
/// - a function is `OpFunction`, its parameters, its blocks and `OpFunctionEnd`;
/// - a block is a label, instructions and one terminator, and a merge instruction stands just before its branch;
/// - the targets of branches and merges, and the parents of phis, are labels of the same function.
///
/// Line and non-semantic instructions may also stand between blocks. Operand types and dominance are not checked.
pub fn check_structure(module: &Module) -> Result<(), Diagnostic> {
    let mut place = Place::Outside;
    let (mut function, mut last) = (None, None::<Instruction<'_>>);
    let mut jumps = Vec::new();
    for instruction in module.instructions() {
        let refuse = |message: String| module.error_at(instruction.offset(), message);
        check_ids(module, instruction).map_err(refuse)?;
        place = place.after(instruction).map_err(|cause| refuse(format!("{} {cause}", instruction.name())))?;
        match instruction.op() {
            Some(Op::Line | Op::NoLine) => continue,
            Some(Op::Function) => function = Some(instruction),
            Some(Op::FunctionEnd) => {
                let body = function.take().map_or(0, Instruction::start)..instruction.start();
                jumps.drain(..).try_for_each(|jump| check_labels(module, jump, &body))?;
            }
            Some(Op::Branch | Op::BranchConditional | Op::Switch | Op::SelectionMerge | Op::LoopMerge | Op::Phi) => {
                jumps.push(instruction);
            }
            _ => {}
        }
        if let Some(merge) = last.replace(instruction) {
            check_merge(merge, instruction).map_err(|message| module.error_at(merge.offset(), message))?;
        }
    }
    function.map_or(Ok(()), |open| Err(module.error_at(open.offset(), "this function has no OpFunctionEnd")))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Outside,
    Parameters,
    Block,
    BetweenBlocks,
    /// In a graph of `SPV_ARM_graph`, which has instructions but no blocks.
    Graph,
}

impl Place {
    fn after(self, instruction: Instruction<'_>) -> Result<Self, &'static str> {
        use Place::{BetweenBlocks, Block, Graph, Outside, Parameters};
        match (self, instruction.op()) {
            (Outside, Some(Op::Function)) | (Parameters, Some(Op::FunctionParameter)) => Ok(Parameters),
            (_, Some(Op::Function)) => Err("stands inside another function, which lacks its OpFunctionEnd"),
            (_, Some(Op::FunctionParameter)) => Err("must follow OpFunction or another parameter"),
            (Parameters | BetweenBlocks, Some(Op::Label)) => Ok(Block),
            (Parameters | BetweenBlocks, Some(Op::FunctionEnd)) | (Graph, Some(Op::GraphEndARM)) => Ok(Outside),
            (Outside, Some(Op::GraphARM)) => Ok(Graph),
            (Block, Some(Op::Label | Op::FunctionEnd)) => {
                Err("follows a block that has no branch or return at its end")
            }
            (Block, _) => Ok(if instruction.ends_block() { BetweenBlocks } else { Block }),
            (Outside | Graph, Some(Op::Label | Op::FunctionEnd | Op::Phi | Op::SelectionMerge | Op::LoopMerge)) => {
                Err("stands outside a function")
            }
            (Outside | Graph, _) if instruction.ends_block() => Err("stands outside a function"),
            (Outside | Graph, _) | (_, Some(Op::Line | Op::NoLine | Op::ExtInst | Op::ExtInstWithForwardRefsKHR)) => {
                Ok(self)
            }
            (Parameters | BetweenBlocks, _) => Err("stands outside a block; a block starts with OpLabel"),
        }
    }
}

fn check_ids(module: &Module, instruction: Instruction<'_>) -> Result<(), String> {
    for (id, role) in instruction.words_with_roles() {
        match role {
            Role::Result if id >= module.bound() => {
                return Err(format!("the id {id} is not below the module's bound of {}", module.bound()));
            }
            Role::Id | Role::ResultType => match module.definition_head(id) {
                None => return Err(format!("{} is never defined", module.id_text(id))),
                Some((_, opcode)) if matches!(role, Role::ResultType) && !grammar::declares_type(opcode) => {
                    return Err(format!("the result type {} is not a type", module.id_text(id)));
                }
                Some(_) => {}
            },
            _ => {}
        }
    }
    Ok(())
}

fn check_merge(previous: Instruction<'_>, next: Instruction<'_>) -> Result<(), &'static str> {
    if previous.is(Op::SelectionMerge) && !next.is(Op::BranchConditional) && !next.is(Op::Switch) {
        return Err("OpSelectionMerge must stand just before OpBranchConditional or OpSwitch");
    }
    if previous.is(Op::LoopMerge) && !next.is(Op::BranchConditional) && !next.is(Op::Branch) {
        return Err("OpLoopMerge must stand just before OpBranch or OpBranchConditional");
    }
    Ok(())
}

fn check_labels(module: &Module, jump: Instruction<'_>, function: &std::ops::Range<usize>) -> Result<(), Diagnostic> {
    let is_local_label = |(start, opcode)| opcode == Op::Label as u32 && function.contains(&start);
    match jump.labels().find(|&label| !module.definition_head(label).is_some_and(is_local_label)) {
        Some(id) => {
            Err(module.error_at(jump.offset(), format!("{} is not a label of this function", module.id_text(id))))
        }
        None => Ok(()),
    }
}

impl<'m> Instruction<'m> {
    /// Whether this is a branch, a return or another terminator.
    pub fn ends_block(self) -> bool {
        grammar::ends_block(self.opcode())
    }

    /// The blocks that a branch, a merge instruction or a phi names, in the order of its operands.
    pub fn labels(self) -> impl Iterator<Item = u32> + use<'m> {
        let (skip, step, count) = match self.op() {
            Some(Op::Branch | Op::SelectionMerge) => (0, 1, 1),
            Some(Op::LoopMerge) => (0, 1, 2),
            Some(Op::BranchConditional | Op::Switch) => (1, 1, usize::MAX),
            Some(Op::Phi) => (1, 2, usize::MAX),
            _ => (0, 1, 0),
        };
        self.used_ids().skip(skip).step_by(step).take(count)
    }
}
