//! Which ids an instruction may use: those defined before it, and values where it computes.

use foldhash::HashSet;
use lanescope_source::Diagnostic;
use spirv::Op;

use super::{Checked, Context, require};
use crate::grammar::{self, Scope};
use crate::module::{Instruction, Role};
use crate::section::{FIRST_EXTENSION_OPCODE, Section};

pub(super) fn check(context: &Context<'_>) -> Result<(), Diagnostic> {
    let mut declared_ahead = HashSet::default();
    for instruction in context.module.instructions() {
        if instruction.is(Op::TypeForwardPointer) {
            declared_ahead.insert(instruction.operands()[0]);
        } else if has_plain_operands(instruction) {
            let checked = context.uses(instruction, &declared_ahead);
            checked.map_err(|message| context.module.error_at(instruction.offset(), message))?;
        }
    }
    Ok(())
}

/// Names, decorations, debug information and many extensions may name any id, wherever it is defined.
fn has_plain_operands(instruction: Instruction<'_>) -> bool {
    if instruction.is(Op::ExtInst) {
        return instruction.words_with_roles().any(|(_, role)| matches!(role, Role::Enum(Scope::Glsl | Scope::OpenCl)));
    }
    instruction.opcode() < FIRST_EXTENSION_OPCODE
        && Section::of(instruction).is_none_or(|section| section >= Section::Globals)
}

impl Context<'_> {
    #[inline(always)]
    fn uses(&self, instruction: Instruction<'_>, declared_ahead: &HashSet<u32>) -> Checked {
        let Some(op) = instruction.op() else { return Ok(()) };
        for (id, role) in
            instruction.words_with_roles().filter(|&(_, role)| matches!(role, Role::Id | Role::ResultType))
        {
            let Some((start, opcode)) = self.module.definition_head(id) else { continue };
            let misuse = match grammar::op(opcode) {
                Some(Op::Label) => (!takes_labels(op)).then_some("a label"),
                Some(Op::Function) => (!takes_functions(op)).then_some("a function"),
                used_op => {
                    let in_order = start < instruction.start() || op == Op::Phi || declared_ahead.contains(&id);
                    require(in_order, || format!("{} is used before it is defined", self.text(id)))?;
                    (matches!(role, Role::Id) && used_op.is_some_and(Op::is_type) && !takes_types(op))
                        .then_some("a type")
                }
            };
            if let Some(what) = misuse {
                return Err(format!("{} is {what}, which {} cannot take", self.text(id), instruction.name()));
            }
        }
        Ok(())
    }
}

fn takes_labels(op: Op) -> bool {
    matches!(
        op,
        Op::Branch | Op::BranchConditional | Op::Switch | Op::SelectionMerge | Op::LoopMerge | Op::Phi | Op::ExtInst
    )
}

fn takes_functions(op: Op) -> bool {
    matches!(op, Op::FunctionCall | Op::GetKernelLocalSizeForSubgroupCount | Op::GetKernelMaxNumSubgroups)
        || (Op::EnqueueKernel..=Op::GetKernelPreferredWorkGroupSizeMultiple).contains(&op)
}

fn takes_types(op: Op) -> bool {
    op.is_type() || matches!(op, Op::Function | Op::SpecConstantOp | Op::SizeOf)
}
