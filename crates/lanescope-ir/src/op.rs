//! What an instruction does. Each variant names its arguments in order.

use crate::function::SlotId;
use crate::image::Property;
use crate::probe::ProbeId;
use crate::program::{FunctionId, GlobalId, SignatureId};
use crate::scalar::ScalarOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(u64),
    /// What a variable holds before its first store. It reads as zero.
    Unset,
    /// The address of a global.
    Global(GlobalId),
    /// The address of a variable in this call's frame.
    Slot(SlotId),
    /// The address of a function.
    Function(FunctionId),
    /// A value that a back end supplies, and knows by this number.
    Given(u32),

    /// A parameter of a block. Those of the first block are the function's.
    Param,
    Scalar(ScalarOp),
    /// `value`: itself. Arithmetic is not fused across it.
    Rounded,
    Builtin(Builtin),
    /// `index`: the address of one buffer in an array of buffers.
    Element(GlobalId),
    /// `pointer`: the number of bytes from there to the end of its allocation.
    Extent,
    /// `pointer`: itself if it leads into that space, else null.
    Within(Space),
    /// `handle, level`: what the launch has bound to an image or a sampler. Only the CPU engine has it.
    Describe(Property),

    /// The variable's life starts again, with nothing written.
    Declare(SlotId),
    /// `pointer`
    Load(Access),
    /// `pointer, value`, and under checking perhaps the value's taint.
    Store(Access),
    /// `target, source, bytes`
    Copy,
    /// `pointer`, then the operation's own arguments. Gives the old value.
    Atomic(AtomicOp, Space, Order),
    Fence(Order),
    Barrier(Scope),

    /// `predicate`: one 32-bit word of the set of active lanes in which it holds.
    Ballot {
        word: u8,
    },
    /// `value`, from the lowest active lane.
    First,
    /// `value, operand`, from the lane that the operand selects.
    Shuffle(Shuffle),
    /// `value, identity`, combined over active lanes.
    Combine(ScalarOp, Span),

    /// The callee's arguments.
    Call(FunctionId),
    /// `pointer`, then the callee's arguments.
    CallIndirect(SignatureId),
    /// `call`: one of its results. These follow their call directly.
    Result(u32),

    /// `condition`, then the values that are shown where it holds.
    Probe(ProbeId),
    /// The same for `printf`, which uses its values as the kernel's own instructions do.
    Print(ProbeId),

    /// `value`: the place where a variable that now lives in values was loaded. Only made for checking.
    Read(SlotId),
    /// `load`: its taint, which is not zero if the bytes were never written. Follows its load directly.
    TaintOf,
    /// `taint`: turns [`UNREAD`] into a taint that blames this read of the variable.
    Blame(SlotId),
    /// `taint`: reports the read that it blames, if any.
    RequireClean,
}

/// The taint of [`Op::Unset`]. Zero is clean, and all other taints are the runner's own.
pub const UNREAD: u64 = 1;

impl Op {
    /// Whether it is known before its function starts, and so lives in no block.
    pub fn is_constant(self) -> bool {
        matches!(
            self,
            Self::Const(_) | Self::Unset | Self::Global(_) | Self::Slot(_) | Self::Function(_) | Self::Given(_)
        )
    }

    /// Whether it depends on its arguments alone and cannot fault, so that it may be moved or merged.
    pub fn is_pure(self) -> bool {
        matches!(self, Self::Scalar(_) | Self::Rounded | Self::Builtin(_))
            || matches!(self, Self::Element(_) | Self::Extent | Self::Within(_) | Self::Describe(_))
            || matches!(self, Self::Load(access) if access.invariant)
    }

    /// Whether it must run even if its value is unused. Loads and shuffles must, since they can give findings.
    pub fn has_effect(self) -> bool {
        match self {
            Self::Load(access) => !access.invariant,
            Self::Declare(_)
            | Self::Store(_)
            | Self::Copy
            | Self::Atomic(..)
            | Self::Fence(_)
            | Self::Barrier(_)
            | Self::Shuffle(_)
            | Self::Call(_)
            | Self::CallIndirect(_)
            | Self::Probe(_)
            | Self::Print(_)
            | Self::RequireClean => true,
            _ => false,
        }
    }

    /// The space that its first argument points into, if it accesses a scalar there.
    pub fn space(self) -> Option<Space> {
        match self {
            Self::Load(access) | Self::Store(access) => Some(access.space),
            Self::Atomic(_, space, _) => Some(space),
            _ => None,
        }
    }
}

/// The position of an invocation, as 32-bit numbers. The other built-ins are computed from these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    LocalId(u8),
    LocalIndex,
    WorkgroupId(u8),
    WorkgroupCount(u8),
    /// This and the following are only made for a [GPU](crate::interface::Target::Gpu).
    GlobalId(u8),
    WorkgroupSize(u8),
    Lane,
    SubgroupId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub space: Space,
    /// Another invocation may be meant to change it at any time.
    pub volatile: bool,
    /// A load that is in bounds and gives the same value throughout the dispatch.
    pub invariant: bool,
    /// The address may be no multiple of the value's size.
    pub unaligned: bool,
}

impl Access {
    pub fn plain(space: Space) -> Self {
        Self { space, volatile: false, invariant: false, unaligned: false }
    }
}

/// Who shares the memory that an access is declared to touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Device,
    Shared,
    Private,
    /// Any of the others.
    Generic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Load,
    /// `value`
    Store,
    /// `value`
    Exchange,
    /// `value, expected`
    CompareExchange,
    /// `value`, combined with what memory holds.
    Update(ScalarOp),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Order {
    pub acquire: bool,
    pub release: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Workgroup,
    Subgroup,
}

/// How a shuffle finds its source lane. A lane whose source lies outside the subgroup keeps its own value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shuffle {
    Index,
    Xor,
    Up,
    Down,
    /// An index that is the same in all active lanes. Only a back end makes it.
    Broadcast,
}

/// Which lanes a combination covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Span {
    /// Aligned runs of this many lanes. The subgroup size makes it a full reduction.
    Cluster(u8),
    Inclusive,
    Exclusive,
}
