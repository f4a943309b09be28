//! Steps cut into operations that have nothing left to decode.
//!
//! The short steps take most of a run, and finding their operands would cost more than their work. So an operation
//! names whole rows of the register file, which has more of them than the GPU:
//!
//! | Rows | Hold |
//! |---|---|
//! | The first | The registers |
//! | [`STAGES`] more | A half, or a source with modifiers, which an operation of its own has just put there |
//! | The rest | Constants and uniforms, in every lane |
//!
//! A longer step is one operation, and reads its own operands.

mod compare;
mod cut;
mod run;
mod words;

use super::row::Part;
use super::step::{Nesting, Source, StepId};

/// One for each source of a step.
const STAGES: usize = 4;

/// An index into the operations.
type OpId = u32;

pub(super) struct Ops {
    list: Vec<Op>,
    /// For each step.
    firsts: Vec<OpId>,
    /// The number of 32-bit registers.
    pub registers: usize,
    /// What the last rows hold.
    constants: Vec<(Source, Reading)>,
}

#[derive(Clone, Copy)]
struct Op {
    kind: Kind,
    /// A step's first operation has all of it.
    cost: u8,
    /// The amount of a shift, or the levels of a change to the mask.
    amount: u8,
    part: Part,
    /// For a comparison.
    effect: Effect,
    destination: u16,
    sources: [u16; 4],
    /// A constant, a mask, a truth table, a target or the index of a source.
    number: u32,
    step: StepId,
}

/// How the bits of a source become 32.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reading {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy)]
enum Effect {
    Select,
    /// The operation's number is all ones if lanes stay awake where the comparison holds, and else 0.
    Nest(Nesting),
}

/// No variant has a field, so that one jump finds any of them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    // These fill all lanes of a stage.
    StageLow,
    StageHigh,
    StageUnsigned,
    StageSigned,
    StageFloat,
    /// The number is the sign bit if it is to be cleared, and the amount 1 if it is then to be flipped.
    StageSign,

    Constant,
    Move,
    Add,
    AddShifted,
    SubtractShifted,
    MultiplyAdd,
    MultiplySubtract,
    /// Of two unsigned words, into a pair.
    WideProduct,
    Insert,
    ExtractLow,
    ExtractFromPair,
    And,
    Or,
    Xor,
    Logic,

    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatMultiplyAdd,
    /// Saturates or narrows a float on its way from a stage to the step's destination.
    FinishFloat,

    // Comparisons, which have an effect.
    Equal,
    AtMost,
    LessSigned,
    FloatEqual,
    FloatLess,
    FloatAtMost,
    LessOrFirstNan,
    LessOrSecondNan,
    Push,
    Pop,

    Jump,
    JumpIfAny,
    JumpIfNone,
    /// A call or a return.
    Transfer,
    LeaveCode,
    Nothing,
    Check,

    // The destination is the first row of the values. The sources are the row of the index or base, and the number of
    // components. The number is the first half of a device access's base, and a threadgroup access's offset.
    LoadDevice,
    StoreDevice,
    LoadThreadgroup,
    StoreThreadgroup,
    LoadStack,
    StoreStack,

    /// Any other step.
    Long,
}

impl Op {
    #[inline]
    fn by(&self) -> u32 {
        self.amount.into()
    }
}

impl Ops {
    pub(super) fn rows(&self) -> usize {
        self.registers + STAGES + self.constants.len()
    }
}
