//! What each built-in function does, in the terms that the emitter needs.

use lanescope_spirv::spec::{Op, OpenclStd100Op};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operation {
    /// An `OpenCL.std` instruction on the arguments as they are.
    Standard(OpenclStd100Op),
    /// The same, with one each for floats, signed integers and unsigned integers.
    ByKind([OpenclStd100Op; 3]),
    /// A core instruction on the arguments as they are.
    Core(Op),
    Formula(Formula),
    Pack(Format),
    Unpack(Format),
    Across(Group, Exchange),
    Barrier(Barrier),
    Atomic(Atomic),
    Texture(Texture),
    /// Gives its first argument, if it gives anything.
    Hint,
}

/// The functions of one thread's numbers that no one instruction computes for all their types.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Formula {
    All,
    Any,
    Select,
    Saturate,
    Fract,
    Max3,
    Min3,
    Median3,
    ReverseBits,
    ExtractBits,
    InsertBits,
    Length,
    LengthSquared,
    Distance,
    DistanceSquared,
    Normalize,
    FaceForward,
    Reflect,
    Refract,
    Transpose,
    Determinant,
}

/// Normalized numbers side by side in one integer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    pub encoding: Encoding,
    /// The width of each, from the lowest bits up.
    pub bits: &'static [u32],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Unsigned,
    Signed,
    /// Unsigned, with the first three on the sRGB curve.
    Srgb,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Simd,
    Quad,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Exchange {
    Shuffle,
    ShuffleXor,
    Shift(Direction),
    Rotate(Direction),
    ShiftAndFill(Direction),
    BroadcastFirst,
    Reduce(Reduction),
    InclusivePrefix(Reduction),
    ExclusivePrefix(Reduction),
    All,
    Any,
    Ballot,
    ActiveMask,
    IsFirst,
    IsHelper,
    /// These two give the type of their argument.
    Lane,
    Size,
    /// The lane, in a kernel that then demands the size of SIMD-group that matrices are laid out for.
    MatrixLane,
}

/// The way that values move. Up is to higher lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reduction {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Barrier {
    Threadgroup,
    Simdgroup,
    Fence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Atomic {
    Load,
    Store,
    Exchange,
    CompareExchange,
    Add,
    Subtract,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// The arguments after the handle are in the comments.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Texture {
    /// Coordinates, and perhaps a level or a sample.
    Read,
    Write,
    /// Coordinates and a level.
    Fetch,
    /// A sampler, coordinates, and a level or two gradients.
    Sample,
    /// A level.
    Size,
    Levels,
    Samples,
    /// Coordinates, and for a comparison the address of what is expected.
    Atomic(Atomic),
}
