//! What the built-in functions compute. Their names and overloads are in [`crate::builtins`].

use lanescope_spirv::spec::{Capability, Op};

/// A built-in function, as the tree refers to it.
#[derive(Debug)]
pub(crate) struct BuiltIn {
    pub name: &'static str,
    /// What `glslang -i` prints for a call.
    pub label: &'static str,
    pub intrinsic: Intrinsic,
}

/// What a module has to declare for an instruction.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Needs(pub &'static str, pub &'static [Capability]);

/// The types and number of the arguments tell the overloads apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum Intrinsic {
    Radians, Degrees, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh,
    Pow, Exp, Log, Exp2, Log2, Sqrt, InverseSqrt,
    Abs, Sign, Floor, Trunc, Round, RoundEven, Ceil, Fract, Mod, Modf, Min, Max, Clamp, Mix, Step, SmoothStep,
    IsNan, IsInf, Fma, Frexp, Ldexp,
    /// `floatBitsToInt` and the others that keep the number of components.
    Bitcast,
    /// `pack32`, `unpack8`, `packUint2x32`, `packFloat2x16` and the others that only regroup bits.
    Regroup,
    /// `bitcastExtractfe2m1EXT` and its like.
    BitcastExtract,
    /// `saturatedConvertEXT`
    Saturate,
    PackSnorm2x16, UnpackSnorm2x16, PackUnorm2x16, UnpackUnorm2x16, PackSnorm4x8, UnpackSnorm4x8, PackUnorm4x8,
    UnpackUnorm4x8, PackHalf2x16, UnpackHalf2x16, PackDouble2x32, UnpackDouble2x32,
    Length, Distance, Dot, Cross, Normalize, FaceForward, Reflect, Refract,
    MatrixCompMult, OuterProduct, Transpose, Determinant, Inverse,
    LessThan, LessThanEqual, GreaterThan, GreaterThanEqual, Equal, NotEqual, Any, All, Not,
    AddCarry, SubBorrow, UMulExtended, IMulExtended, BitfieldExtract, BitfieldInsert, BitfieldReverse, BitCount,
    FindLsb, FindMsb,
    /// `dotEXT`, `dotPacked4x8EXT`, `dotAccSatEXT` and `dotPacked4x8AccSatEXT`. Three arguments accumulate.
    IntegerDot { is_packed: bool },

    /// `barrier`, and with scopes and semantics `controlBarrier`.
    Barrier,
    /// With or without a scope and semantics.
    MemoryBarrier,
    MemoryBarrierBuffer, MemoryBarrierImage, MemoryBarrierShared, GroupMemoryBarrier,
    /// The usual operands may be followed by a scope and semantics.
    Atomic(AtomicOp),
    ImageAtomic(AtomicOp),

    ImageLoad, ImageStore, ImageSize, ImageSamples,
    TextureSize, TextureQueryLod, TextureQueryLevels, TextureSamples,
    /// `texture`, `textureProjLodOffset` and all between. With an implicit level, a bias may follow.
    Sample { level: Level, is_projected: bool, has_offset: bool },
    TexelFetch, TexelFetchOffset, TextureGather, TextureGatherOffset, TextureGatherOffsets,

    /// The votes of GLSL 4.60.
    AnyInvocation, AllInvocations, AllInvocationsEqual,
    SubgroupBarrier, SubgroupMemoryBarrier, SubgroupMemoryBarrierBuffer, SubgroupMemoryBarrierImage,
    SubgroupMemoryBarrierShared,
    SubgroupElect, SubgroupAll, SubgroupAny, SubgroupAllEqual, SubgroupBroadcast, SubgroupBroadcastFirst,
    SubgroupBallot, SubgroupInverseBallot, SubgroupBallotBitExtract, SubgroupBallotBitCount(Span),
    SubgroupBallotFindLsb, SubgroupBallotFindMsb,
    SubgroupShuffle, SubgroupShuffleXor, SubgroupShuffleUp, SubgroupShuffleDown, SubgroupRotate,
    SubgroupClusteredRotate, SubgroupCombine(Combiner, Span),
    SubgroupQuadBroadcast, SubgroupQuadSwapHorizontal, SubgroupQuadSwapVertical, SubgroupQuadSwapDiagonal,

    SubgroupPartition,
    /// `ballotARB`, `readInvocationARB` and `readFirstInvocationARB`.
    Ballot, ReadInvocation, ReadFirstInvocation,
    /// `addInvocationsAMD` and its like.
    CombineInvocations { combiner: Combiner, span: Span, is_uniform: bool },
    SplitBarrier { arrives: bool },

    /// For either kind of matrix.
    CooperativeMatrixLoad, CooperativeMatrixStore, CooperativeMatrixMulAdd,
    CooperativeTensorLoad, CooperativeTensorStore, CooperativeReduce, CooperativePerElement, CooperativeTranspose,
    /// Between arrays and matrices. The source has the result as the last argument, and the tree assigns it.
    Reshape(Op),
    CreateAddressing { is_view: bool },
    /// Makes a new layout or view from an old one and as many numbers as the range allows, in steps of its start.
    ChangeAddressing(Op, u8, u8),
    VectorLoad, VectorStore, VectorMatMul { has_bias: bool }, VectorOuterProduct, VectorReduceSum,
    TensorRead, TensorWrite, TensorSize,

    /// The query is passed by its pointer, and a `bool` after it becomes an `int`.
    RayQuery(Op, &'static Needs),
    Derivative(Op),
    Clock { is_realtime: bool },
    Expect,
    /// From one of AMD's instruction sets, with the numbers for floats, signed integers and unsigned integers.
    Amd(AmdSet, [u8; 3]),
    /// One instruction that takes the values of the arguments. There is one for signed integers, and one for the rest.
    Single([Op; 2], &'static Needs),
    DebugPrintf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AmdSet {
    Ballot,
    Gcn,
    Trinary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AtomicOp {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
    Exchange,
    CompSwap,
    Load,
    Store,
}

/// How a sample's level of detail is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Implicit,
    Lod,
    Gradient,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Combiner {
    Add,
    Mul,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// The lanes whose values a lane combines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Span {
    All,
    Inclusive,
    Exclusive,
    Cluster,
    /// The first three again, among the lanes of a ballot.
    Partition,
    PartitionInclusive,
    PartitionExclusive,
}
