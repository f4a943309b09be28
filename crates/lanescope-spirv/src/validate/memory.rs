//! Variables, and the instructions that go through pointers.

use spirv::{Op, StorageClass};

use super::types::{Class, Type};
use super::{Checked, Context, require};
use crate::module::Instruction;

impl Context<'_> {
    pub(super) fn memory(&self, op: Op, instruction: Instruction<'_>) -> Checked {
        match (op, instruction.operands()) {
            (Op::Variable, &[declared, ref initializer @ ..]) => {
                let (storage, pointee) = self.pointer(instruction.words()[2])?;
                require(storage == declared, || "a variable's storage class must be that of its pointer type")?;
                initializer.iter().try_for_each(|&value| self.expect_type(value, pointee))
            }
            (Op::Load, &[address, ..]) => self.expect_result(instruction, self.pointer(address)?.1),
            (Op::Store, &[address, value, ..]) => {
                let (storage, pointee) = self.pointer(address)?;
                if let Some(
                    class @ (StorageClass::UniformConstant | StorageClass::Input | StorageClass::PushConstant),
                ) = StorageClass::from_u32(storage)
                {
                    return Err(format!("the storage class {class:?} cannot be written to"));
                }
                self.expect_type(value, pointee)
            }
            (Op::CopyMemory, &[target, source, ..]) => {
                let (wanted, found) = (self.pointer(target)?.1, self.pointer(source)?.1);
                require(found == wanted, || self.mismatch(source, &format!("a pointer to {}", self.text(wanted))))
            }
            (Op::ArrayLength, &[address, member]) => {
                let last = match self.as_type(self.pointer(address)?.1) {
                    Type::Struct(members) if member as usize + 1 == members.len() => {
                        self.as_type(members[member as usize])
                    }
                    _ => Type::None,
                };
                require(
                    matches!(last, Type::Array { length: None, .. }),
                    || "this needs a runtime array at the end of a struct",
                )
            }
            _ => Ok(()),
        }
    }

    /// The operands from `first_index` on step into the pointee.
    pub(super) fn access_chain(&self, instruction: Instruction<'_>, first_index: usize) -> Checked {
        let operands = instruction.operands();
        let (storage, mut reached) = self.pointer(operands[0])?;
        let (result_storage, stated) = self.pointer(instruction.words()[2])?;
        require(storage == result_storage, || "the result must have the storage class of the base")?;
        for &index in &operands[first_index..] {
            self.expect_scalar(index, Class::Integer)?;
            // An index outside an array or a vector is a matter for run time.
            let known = self.integer(index).filter(|_| matches!(self.as_type(reached), Type::Struct(_)));
            let Some(part) = self.part_type(reached, known)? else { return Ok(()) };
            reached = part;
        }
        require(reached == stated, || {
            format!("the indices lead to {}, but the result points to {}", self.text(reached), self.text(stated))
        })
    }

    pub(super) fn atomic(&self, op: Op, instruction: Instruction<'_>) -> Checked {
        let &[address, scope, semantics, ref rest @ ..] = instruction.operands() else { return Ok(()) };
        let (_, pointee) = self.pointer(address)?;
        self.expect_scalar(scope, Class::Integer)?;
        self.expect_scalar(semantics, Class::Integer)?;
        if op != Op::AtomicStore {
            self.expect_result(instruction, pointee)?;
        }
        // A compare-exchange has second semantics before its two values.
        rest.iter().rev().take(2).try_for_each(|&value| self.expect_type(value, pointee))
    }

    /// The storage class and the pointee of a value.
    fn pointer(&self, value: u32) -> Result<(u32, u32), String> {
        match self.as_type(self.type_of(value)) {
            Type::Pointer { storage, pointee } => Ok((storage, pointee)),
            _ => Err(self.mismatch(value, "a pointer")),
        }
    }
}
