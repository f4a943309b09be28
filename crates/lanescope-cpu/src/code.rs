//! A compiled program.

use cranelift_entity::SecondaryMap;
use lanescope_ir::function::SlotId;
use lanescope_ir::program::Signature;
use lanescope_ir::scalar::{OnBits, ScalarOp};
use lanescope_ir::{FunctionId, GlobalId, Op, Origin, Type};

use crate::vector::{Handler, Reg};

#[derive(Default)]
pub(crate) struct Code {
    /// All functions, each with its blocks in layout order. Lanes take the lowest index at which any of them waits.
    pub insts: Vec<Inst>,
    pub functions: SecondaryMap<FunctionId, FunctionCode>,
    pub sites: Vec<Site>,
    pub calls: Vec<Call>,
}

/// What the operands mean is up to the step. Those that access memory agree: see [`crate::steps::address`].
#[derive(Clone, Copy)]
pub(crate) struct Inst {
    pub handler: Handler,
    pub result: Reg,
    pub args: [Reg; 4],
    pub immediates: [u32; 2],
    pub index: IndexKind,
    pub site: SiteId,
    /// How many instructions it stands for.
    pub steps: u16,
}

/// How an access reads its index register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IndexKind {
    None,
    Signed,
    Unsigned,
    Wide,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SiteId(pub u32);

/// The IR instruction behind an instruction, for slow paths and findings.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    /// `None` for a block's exit.
    pub op: Option<Op>,
    pub function: FunctionId,
    pub origin: Origin,
    /// The operation that an atomic or a combination repeats.
    pub operation: Option<OnBits>,
}

#[derive(Clone, Default)]
pub(crate) struct FunctionCode {
    /// `None` for a function that was not compiled.
    pub start: Option<usize>,
    pub signature: Signature,
    pub params: Vec<Reg>,
    pub register_bytes: usize,
    pub constants: Vec<(Reg, u64)>,
    pub slots: Vec<SlotCode>,
    /// For one lane.
    pub private_bytes: u64,
    pub runs: Vec<Run>,
}

/// Neighbouring instructions of one block that native code may stand for.
#[derive(Clone)]
pub(crate) struct Run {
    pub start: usize,
    pub meanings: Vec<Meaning>,
}

#[derive(Clone, Copy)]
pub(crate) struct Meaning {
    pub work: Work,
    /// Its result is read after a later instruction if `last_read` is greater than that one's `time`.
    pub time: u32,
    pub last_read: u32,
}

/// What a varying instruction does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Work {
    /// With the types of its arguments, which are void where it has none, and of its result.
    Scalar(ScalarOp, [Type; 3], Type),
    /// Copies a uniform register for the instruction that follows.
    Spread(Type),
    Move(Type),
    LocalId,
    WorkgroupId,
    /// This and a store have a uniform base.
    Load(Type, Reach),
    Store(Type, Reach),
}

/// Where an access goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Reach {
    pub global: Option<GlobalId>,
    pub is_shared: bool,
    pub pattern: Pattern,
}

/// What the indices of neighbouring lanes are expected to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pattern {
    Equal,
    Consecutive,
    Scattered,
}

/// A variable in a function's frame. Each call makes an allocation of it.
#[derive(Clone, Copy)]
pub(crate) struct SlotCode {
    pub slot: SlotId,
    /// The register that gets its address.
    pub address: Reg,
    pub offset: u64,
    pub size: u64,
}

/// The values that cross between two frames, at a call or at a return, or that a probe shows.
#[derive(Default)]
pub(crate) struct Call {
    pub args: Vec<(Reg, Type)>,
    /// `None` for a result that is not used.
    pub results: Vec<Option<Reg>>,
}

impl Code {
    pub(crate) fn site(&self, id: SiteId) -> &Site {
        &self.sites[id.0 as usize]
    }
}
