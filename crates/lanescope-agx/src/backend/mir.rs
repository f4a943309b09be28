//! Machine instructions in SSA form, on *temps* that have no registers yet.
//!
//! The blocks have the order and the structure of the IR's, and only the last one returns. Masks make each instruction
//! write the active lanes alone, so a function here is the program of a single lane, with plain branches.

use std::fmt;

use cranelift_entity::{PrimaryMap, entity_impl};
use lanescope_ir::{FunctionId, GlobalId, Origin, Type};
use smallvec::SmallVec;

use super::arguments::ArgumentId;
use crate::isa::{File, Modifiers, Opcode, Operand, Registers, Width};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Temp(u32);
entity_impl!(Temp, "t");

/// A run of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub width: Width,
    pub count: u8,
}

#[derive(Clone, Default)]
pub(super) struct Function {
    pub temps: PrimaryMap<Temp, Shape>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Default)]
pub(super) struct Block {
    pub params: Vec<Temp>,
    /// The last is a jump, a branch or a return.
    pub body: Vec<Inst>,
    /// A branch takes the first where its test holds.
    pub edges: SmallVec<[Edge; 2]>,
    /// The header and the latch of the innermost loop that holds it.
    pub innermost: Option<(usize, usize)>,
    pub loop_depth: u32,
}

#[derive(Clone)]
pub(super) struct Edge {
    pub target: usize,
    pub args: Vec<Source>,
}

#[derive(Clone)]
pub(super) struct Inst {
    pub kind: Kind,
    pub results: SmallVec<[Temp; 2]>,
    /// For a machine instruction, one for each slot of its row.
    pub args: SmallVec<[Arg; 4]>,
    pub origin: Origin,
    /// It must run, and in its order among others that must.
    pub has_effect: bool,
    /// For an access, the buffer that it is sure to stay in, if no other can be the same memory.
    pub buffer: Option<GlobalId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Machine {
        opcode: Opcode,
        saturates: bool,
    },
    /// Its sources, laid end to end. With one it is a copy.
    Collect,
    /// The part of its source from this half on.
    Extract(u16),
    Address(FunctionId),
    /// Its results are the function's parameters.
    Enter,
    /// With no callee, the first source is the target.
    Call(Option<FunctionId>),
    Jump,
    /// Compares its two sources, which are integers.
    Branch(Condition),
    Return,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Condition {
    pub relation: Relation,
    pub is_inverted: bool,
}

/// The numbers are the machine's, and floats have bit 4 besides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Equal = 0,
    Below = 1,
    Less = 5,
    FloatEqual = 0x10,
    FloatLess = 0x11,
    FloatAtMost = 0x16,
    /// Less, or the second is NaN.
    FloatSmaller = 0x13,
    FloatLarger = 0x17,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Arg {
    Result,
    Read(Source, Modifiers),
    Fixed(Operand<'static>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Temp(Temp),
    Constant(u64, Shape),
    /// The part of a launch's argument from a half on. It becomes a uniform, or a load.
    Argument(ArgumentId, u16, Shape),
    /// A uniform, or a register that is never allocated.
    Registers(Registers),
}

/// Where a temp lives: from a register half on, or from a byte of the frame on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Place {
    Register(u16),
    Stack(u32),
}

impl Shape {
    pub(super) const HALF: Self = Self { width: Width::Half, count: 1 };
    pub(super) const WORD: Self = Self { width: Width::Word, count: 1 };
    pub(super) const PAIR: Self = Self { width: Width::Word, count: 2 };

    /// A boolean is 0 or 1, and a byte has zeros above it.
    pub(super) fn of(ty: Type) -> Self {
        match ty.bits() {
            ..=16 => Self::HALF,
            32 => Self::WORD,
            _ => Self::PAIR,
        }
    }

    pub(super) fn halves(self) -> u16 {
        self.width as u16 * u16::from(self.count)
    }

    pub(super) fn at(self, file: File, first: u16) -> Registers {
        Registers::new(file, self.width, first, self.count)
    }
}

impl Place {
    pub(super) fn plus(self, halves: u16) -> Self {
        match self {
            Self::Register(first) => Self::Register(first + halves),
            Self::Stack(offset) => Self::Stack(offset + 2 * u32::from(halves)),
        }
    }
}

impl Condition {
    pub(super) fn inverted(self) -> Self {
        Self { is_inverted: !self.is_inverted, ..self }
    }

    pub(super) fn is_float(self) -> bool {
        self.relation as u8 & 0x10 != 0
    }

    pub(super) fn operand(self) -> Operand<'static> {
        Operand::Integer(self.relation as i64 & 7 | i64::from(self.is_inverted) << 3)
    }
}

impl From<Relation> for Condition {
    fn from(relation: Relation) -> Self {
        Self { relation, is_inverted: false }
    }
}

impl From<Source> for Arg {
    fn from(source: Source) -> Self {
        Self::Read(source, Modifiers::NONE)
    }
}

impl Source {
    pub(super) fn temp(self) -> Option<Temp> {
        if let Self::Temp(temp) = self { Some(temp) } else { None }
    }
}

impl Inst {
    pub(super) fn new(kind: Kind, results: &[Temp], args: impl IntoIterator<Item = Arg>, origin: Origin) -> Self {
        let has_effect = !matches!(kind, Kind::Machine { .. } | Kind::Collect | Kind::Extract(_) | Kind::Address(_));
        Self { kind, results: results.into(), args: args.into_iter().collect(), origin, has_effect, buffer: None }
    }

    pub(super) fn copy(to: Temp, from: Source, origin: Origin) -> Self {
        Self::new(Kind::Collect, &[to], [from.into()], origin)
    }

    pub(super) fn opcode(&self) -> Option<Opcode> {
        if let Kind::Machine { opcode, .. } = self.kind { Some(opcode) } else { None }
    }

    /// Whether it names its temps in an encoding, where a move could also reach them on the stack.
    pub(super) fn needs_registers(&self) -> bool {
        matches!(self.kind, Kind::Machine { .. } | Kind::Branch(_) | Kind::Address(_))
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = Source> {
        self.args.iter().filter_map(|arg| if let Arg::Read(source, _) = *arg { Some(source) } else { None })
    }

    pub(super) fn sources_mut(&mut self) -> impl Iterator<Item = &mut Source> {
        self.args.iter_mut().filter_map(|arg| if let Arg::Read(source, _) = arg { Some(source) } else { None })
    }

    pub(super) fn uses(&self) -> impl Iterator<Item = Temp> {
        self.sources().filter_map(Source::temp)
    }
}

impl Block {
    pub(super) fn passed(&self) -> impl Iterator<Item = Source> {
        self.edges.iter().flat_map(|edge| &edge.args).copied()
    }
}

impl Function {
    pub(super) fn shape(&self, source: Source) -> Shape {
        match source {
            Source::Temp(temp) => self.temps[temp],
            Source::Constant(_, shape) | Source::Argument(_, _, shape) => shape,
            Source::Registers(Registers { width, count, .. }) => Shape { width, count },
        }
    }

    pub(super) fn instructions(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.body)
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = Source> {
        self.instructions().flat_map(Inst::sources).chain(self.blocks.iter().flat_map(Block::passed))
    }

    /// For a copy: each source with the half of the result that it starts at, which is negative for a part.
    pub(super) fn pieces(&self, inst: &Inst) -> impl Iterator<Item = (Source, i32)> {
        let mut next = match inst.kind {
            Kind::Collect => Some(0),
            Kind::Extract(first) => Some(-i32::from(first)),
            _ => None,
        };
        inst.sources().map_while(move |source| {
            let start = next?;
            next = Some(start + i32::from(self.shape(source).halves()));
            Some((source, start))
        })
    }

    /// The loops that hold a block, innermost first.
    pub(super) fn loops(&self, position: usize) -> impl Iterator<Item = (usize, usize)> {
        std::iter::successors(self.blocks[position].innermost, |&(header, _)| self.blocks[header - 1].innermost)
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, block) in self.blocks.iter().enumerate() {
            writeln!(f, "b{position}{:?}:", block.params)?;
            for inst in &block.body {
                writeln!(f, "    {:?} = {:?} {:?}", inst.results, inst.kind, inst.sources().collect::<Vec<_>>())?;
            }
            block.edges.iter().try_for_each(|edge| writeln!(f, "    to b{}{:?}", edge.target, edge.args))?;
        }
        Ok(())
    }
}
