//! What decorations and member names may be put on.

use spirv::{Decoration, Op};

use super::types::Type;
use super::{Checked, Context, require};
use crate::module::Instruction;
use crate::section::FIRST_EXTENSION_OPCODE;

impl Context<'_> {
    pub(super) fn decoration(&self, instruction: Instruction<'_>) -> Checked {
        let &[id, decoration, ..] = instruction.operands() else { return Ok(()) };
        let target = self.module.definition(id).and_then(Instruction::op);
        let Some(target) = target.filter(|&op| op != Op::DecorationGroup && (op as u32) < FIRST_EXTENSION_OPCODE)
        else {
            return Ok(());
        };
        let (fits, wanted) = match Decoration::from_u32(decoration) {
            Some(Decoration::Block | Decoration::BufferBlock) => (target == Op::TypeStruct, "a struct type"),
            Some(Decoration::Binding | Decoration::DescriptorSet | Decoration::Location) => {
                (target == Op::Variable, "a variable")
            }
            Some(Decoration::BuiltIn) => (target == Op::Variable || target.is_constant(), "a variable or a constant"),
            Some(Decoration::SpecId) => (
                matches!(target, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse),
                "a scalar specialization constant",
            ),
            _ => return Ok(()),
        };
        require(fits, || format!("this decoration goes on {wanted}, which {} is not", self.text(id)))
    }

    pub(super) fn member(&self, instruction: Instruction<'_>) -> Checked {
        let &[id, index, ..] = instruction.operands() else { return Ok(()) };
        let Type::Struct(members) = self.as_type(id) else {
            return Err(format!("{} is not a struct type", self.text(id)));
        };
        require((index as usize) < members.len(), || format!("{} has no member {index}", self.text(id)))
    }
}
