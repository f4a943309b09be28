//! The operands of memory instructions that say nothing of the program, as Apple's compiler and Mesa set them.

use crate::isa::{Opcode, Operand};

pub(super) const ATOMIC_TAIL: [i64; 5] = [1, 0, 1, 4, 2];
pub(super) const THREADGROUP_ATOMIC_TAIL: [i64; 4] = [0, 2, 128, 0];

/// The format and the mask for components of so many bytes.
pub(super) fn layout(size: u32, components: u8) -> [Operand<'static>; 2] {
    [Operand::Word(["i8", "i16", "i32"][size.ilog2() as usize]), Operand::Word(&"xyzw"[..components.into()])]
}

/// `fixed` turns an operand into the kind of thing that the values and the offset are.
pub(super) fn stack_access<T>(
    is_load: bool,
    [format, mask]: [Operand<'static>; 2],
    values: T,
    offset: T,
    fixed: impl Fn(Operand<'static>) -> T,
) -> (Opcode, Vec<T>) {
    let mut operands =
        Vec::from([format, Operand::Integer(1), Operand::Integer(0), mask, Operand::Integer(4)].map(&fixed));
    operands.insert(if is_load { 0 } else { operands.len() }, values);
    operands.extend([offset, fixed(Operand::Integer(0))]);
    (if is_load { Opcode::StackLoad } else { Opcode::StackStore }, operands)
}

/// Claims words of stack, or releases them.
pub(super) fn stack_adjustment(words: i64) -> [Operand<'static>; 6] {
    let number = Operand::Integer;
    [Operand::Word("i8"), number(1), number(2), number(0), number(words), number(0)]
}
