//! Instructions with their fields read, ready to run.

use super::formats::Format;
use super::simd_group::lanes;
use crate::isa::{File, Modifiers, Registers, Width};

/// An index into a program's steps.
pub(crate) type StepId = u32;

/// Where a jump leads that leaves the code.
pub(crate) const NOWHERE: StepId = StepId::MAX;

/// In each lane, the pops until it wakes.
pub(crate) const COUNTER: Registers = Registers::new(File::General, Width::Half, 0, 1);
/// Where a call leaves its return address.
pub(crate) const LINK: Registers = Registers::new(File::General, Width::Word, 2, 1);
pub(crate) const NO_REGISTERS: Registers = Registers::new(File::General, Width::Half, 0, 0);

#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub offset: u32,
    pub length: u8,
    /// What it counts for against the limit on steps.
    pub cost: u8,
    pub next: StepId,
    pub operation: Operation,
    pub destination: Registers,
    /// In the order of the text. A memory access has its base, its index and its data.
    pub sources: [Source; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// Also what a step has in place of a source that it lacks. A float has been widened to 32 bits.
    Constant(u32),
    Registers(Registers),
}

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Move,
    Special(Special),
    /// The first source plus the second, which is shifted.
    Add(Sum),
    MultiplyAdd(Sum),
    /// With the mask of the field's bits.
    Bitfield(Bitfield, u32),
    ShiftRight,
    ShiftRightHigh,
    /// Bit `a + 2b` of the table is the result for those two bits.
    Logic(u8),
    Interleave,
    Reverse,
    CountOnes,
    HighestBit,
    FromInteger(Conversion),
    ToInteger(Conversion),
    Float {
        function: Function,
        saturates: bool,
    },
    Select(Condition),
    /// With the lanes that vote together: 4 or 32.
    Ballot(Condition, u8),
    Shuffle(Shuffle, u8),
    Reduce {
        combine: Combine,
        span: u8,
        is_prefix: bool,
    },
    Nest {
        change: Nesting,
        condition: Condition,
        levels: u8,
    },
    JumpIfAny(StepId),
    JumpIfNone(StepId),
    Call(StepId),
    CallRegister,
    Return,
    Stop,
    Wait(u8),
    Barrier,
    Fence,
    Load(Access),
    Store(Access),
    Atomic(Update, Access),
    /// With the first half that it writes.
    StoreUniform(u16),
    /// In 32-bit words.
    ClaimStack(i32),
    Unsupported(Gap),
}

/// Why an instruction cannot be executed.
#[derive(Clone, Copy)]
pub(crate) enum Gap {
    UnknownBytes,
    Trap,
    Graphics,
    UnknownEffect,
    Operand,
    Mode,
}

/// With an axis where there is a number.
#[derive(Clone, Copy)]
pub(crate) enum Special {
    GroupPosition(u8),
    GroupSize(u8),
    LocalPosition(u8),
    GridPosition(u8),
    LocalIndex,
    Lane,
    SimdGroup,
    /// With the lanes that are counted together.
    ActiveRank(u8),
    ActiveCount(u8),
    IsActive,
}

#[derive(Clone, Copy)]
pub(crate) struct Sum {
    /// What the last source is multiplied by: a power of two or 0, negative to subtract.
    pub factor: i8,
    pub saturation: Option<Sign>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sign {
    Unsigned,
    Signed,
}

#[derive(Clone, Copy)]
pub(crate) enum Bitfield {
    Insert,
    ExtractLow,
    ExtractFromPair,
    ShiftLeftHigh,
    ShiftRightHigh,
}

#[derive(Clone, Copy)]
pub(crate) struct Conversion {
    /// Those of the integer.
    pub bits: u8,
    pub sign: Sign,
    pub truncates: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Function {
    Add,
    Multiply,
    MultiplyAdd,
    /// Rounds once, to 16 bits.
    HalfMultiplyAdd,
    Unary(Unary),
}

#[derive(Clone, Copy)]
pub(crate) enum Unary {
    Floor,
    Ceiling,
    Truncate,
    Round,
    Reciprocal,
    InverseRoot,
    RootFactor,
    FoldAngle,
    SineFactor,
    Log2,
    Exp2,
}

#[derive(Clone, Copy)]
pub(crate) struct Condition {
    pub test: Test,
    pub is_inverted: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Test {
    Always,
    Integer(std::cmp::Ordering, Sign),
    Equal,
    Less,
    Greater,
    AtLeast,
    AtMost,
    /// The tests of `min` and `max`, in which a NaN loses.
    Smaller,
    Larger,
}

#[derive(Clone, Copy)]
pub(crate) enum Shuffle {
    Index,
    Xor,
    Up,
    Down,
    RotateUp,
}

#[derive(Clone, Copy)]
pub(crate) enum Combine {
    And,
    Or,
    Xor,
    Add,
    Min(Sign),
    Max(Sign),
    FloatAdd,
    FloatMultiply,
    FloatMin,
    FloatMax,
}

#[derive(Clone, Copy)]
pub(crate) enum Nesting {
    If,
    Else,
    While,
    Pop,
}

#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub space: Space,
    pub format: Format,
    /// A bit for each component.
    pub mask: u8,
    /// The bytes that one unit of the index stands for.
    pub stride: u8,
    pub index_sign: Sign,
    /// The `wait` that its result needs. Threadgroup memory needs none.
    pub group: Option<u8>,
    /// It passes the caches, which is how an atomic load or store is made.
    pub is_coherent: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Space {
    Device,
    Threadgroup,
    Stack,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Update {
    Add,
    Subtract,
    Exchange,
    CompareExchange,
    Min(Sign),
    Max(Sign),
    And,
    Or,
    Xor,
}

impl Step {
    /// The registers and uniforms that it reads.
    pub(crate) fn read_registers(&self) -> impl Iterator<Item = Registers> {
        self.sources.iter().filter_map(|source| source.registers())
    }

    pub(crate) fn stored_uniforms(&self) -> Option<Registers> {
        let Operation::StoreUniform(first) = self.operation else { return None };
        Some(Registers { file: File::Uniform, first, ..self.sources[0].registers()? })
    }
}

impl Operation {
    /// Work that goes lane by lane counts for more, so that the limit on steps is one on time.
    pub(crate) fn cost(self) -> u8 {
        const LANE_BY_LANE: u8 = 4;
        match self {
            Self::Load(access) | Self::Store(access) => {
                LANE_BY_LANE * (access.mask.count_ones() as u8).max(1) * if access.format.is_plain() { 1 } else { 8 }
            }
            Self::Float { function: Function::Add | Function::Multiply | Function::MultiplyAdd, .. } => 1,
            Self::Atomic(..)
            | Self::Float { .. }
            | Self::Shuffle(..)
            | Self::Reduce { .. }
            | Self::FromInteger(_)
            | Self::ToInteger(_) => LANE_BY_LANE,
            _ => 1,
        }
    }

    /// Whether it can show one thread what another is doing right now.
    #[inline]
    pub(crate) fn polls(self) -> bool {
        matches!(self, Self::Atomic(..)) || matches!(self, Self::Load(access) if access.is_coherent)
    }
}

impl Source {
    #[inline]
    pub(crate) fn registers(self) -> Option<Registers> {
        if let Self::Registers(registers) = self { Some(registers) } else { None }
    }

    #[inline]
    pub(crate) fn has(self, modifier: Modifiers) -> bool {
        self.registers().is_some_and(|registers| registers.modifiers.has(modifier))
    }

    #[inline]
    pub(crate) fn is_half(self) -> bool {
        self.registers().is_some_and(|registers| registers.width == Width::Half)
    }

    #[inline]
    pub(crate) fn is_pair(self) -> bool {
        self.registers().is_some_and(|registers| registers.count == 2)
    }

    /// One register of a run.
    #[inline]
    pub(crate) fn nth(self, index: usize) -> Self {
        self.registers().map_or(self, |registers| Self::Registers(registers.nth(index)))
    }
}

impl Access {
    /// The bytes from the address to the end of the last component.
    #[inline]
    pub(crate) fn extent(self) -> u32 {
        let components = if self.format.is_packed() { 1 } else { u8::BITS - self.mask.leading_zeros() };
        components.max(1) * self.format.size() as u32
    }

    /// For each register in turn, its component and how many bytes that lies behind the address.
    #[inline]
    pub(crate) fn components(self) -> impl Iterator<Item = (usize, u64)> {
        let distance = if self.format.is_packed() { 0 } else { self.format.size() };
        lanes(self.mask.into()).map(move |component| (component, (component * distance) as u64))
    }
}
