//! The instruction, or the family of instructions, of each built-in function.

use lanescope_spirv::spec::{GlslStd450Op as Std, MemorySemantics, Op, Scope};

use crate::tree::{AtomicOp, BinaryOp, Intrinsic, Needs};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    /// The instructions for floats, signed integers and unsigned integers.
    Core([Op; 3]),
    /// The same from `GLSL.std.450`.
    Extended([Std; 3]),
    /// What an operator does to each component.
    Operator(BinaryOp),
    /// Of two vectors.
    Product(Op),
    IntegerDot {
        is_packed: bool,
    },
    BitcastExtract,
    Saturate,
    Mix,
    Pair(Pair),
    Barrier(Barrier),
    Atomic(AtomicOp),
    Vote(Op),
    Subgroup(Intrinsic),
    Image,
    CooperativeMemory,
    CooperativeMulAdd,
    /// The other functions on cooperative matrices and vectors, and those on tensors.
    Generic(Intrinsic),
    RayQuery(Op, &'static Needs),
    Expect,
    /// What one of the vendors' extensions has an instruction or a few for.
    Vendor(Intrinsic),
    Printf,
}

/// An instruction that gives two values in a struct.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pair {
    /// The second value goes to the last argument.
    Carry(Op),
    /// Both go to arguments.
    Product(Op),
    Modf,
    Frexp,
}

/// What a barrier without arguments does.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Barrier {
    pub waits: bool,
    /// None for the widest.
    pub scope: Option<Scope>,
    pub memory: MemorySemantics,
}

const BUFFERS: MemorySemantics = MemorySemantics::UNIFORM_MEMORY;
const IMAGES: MemorySemantics = MemorySemantics::IMAGE_MEMORY;
const SHARED: MemorySemantics = MemorySemantics::WORKGROUP_MEMORY;
const ALL_MEMORY: MemorySemantics = BUFFERS.union(IMAGES).union(SHARED).union(MemorySemantics::ATOMIC_COUNTER_MEMORY);

#[rustfmt::skip]
#[expect(clippy::too_many_lines, reason = "a table")]
pub(super) fn family(intrinsic: Intrinsic, argument_count: usize) -> Family {
    use Intrinsic as I;
    let core = |op| Family::Core([op; 3]);
    let std = |op| Family::Extended([op; 3]);
    let wait = |scope, memory| Family::Barrier(Barrier { waits: true, scope: Some(scope), memory });
    let fence = |scope, memory| Family::Barrier(Barrier { waits: false, scope, memory });
    match intrinsic {
        I::Radians => std(Std::Radians),
        I::Degrees => std(Std::Degrees),
        I::Sin => std(Std::Sin),
        I::Cos => std(Std::Cos),
        I::Tan => std(Std::Tan),
        I::Asin => std(Std::Asin),
        I::Acos => std(Std::Acos),
        I::Atan => std(if argument_count == 1 { Std::Atan } else { Std::Atan2 }),
        I::Sinh => std(Std::Sinh),
        I::Cosh => std(Std::Cosh),
        I::Tanh => std(Std::Tanh),
        I::Asinh => std(Std::Asinh),
        I::Acosh => std(Std::Acosh),
        I::Atanh => std(Std::Atanh),
        I::Pow => std(Std::Pow),
        I::Exp => std(Std::Exp),
        I::Log => std(Std::Log),
        I::Exp2 => std(Std::Exp2),
        I::Log2 => std(Std::Log2),
        I::Sqrt => std(Std::Sqrt),
        I::InverseSqrt => std(Std::InverseSqrt),
        I::Abs => Family::Extended([Std::FAbs, Std::SAbs, Std::SAbs]),
        I::Sign => Family::Extended([Std::FSign, Std::SSign, Std::SSign]),
        I::Floor => std(Std::Floor),
        I::Trunc => std(Std::Trunc),
        I::Round => std(Std::Round),
        I::RoundEven => std(Std::RoundEven),
        I::Ceil => std(Std::Ceil),
        I::Fract => std(Std::Fract),
        I::Mod => Family::Operator(BinaryOp::Modulo),
        I::Modf => Family::Pair(Pair::Modf),
        I::Min => Family::Extended([Std::FMin, Std::SMin, Std::UMin]),
        I::Max => Family::Extended([Std::FMax, Std::SMax, Std::UMax]),
        I::Clamp => Family::Extended([Std::FClamp, Std::SClamp, Std::UClamp]),
        I::Mix => Family::Mix,
        I::Step => std(Std::Step),
        I::SmoothStep => std(Std::SmoothStep),
        I::IsNan => core(Op::IsNan),
        I::IsInf => core(Op::IsInf),
        I::Fma => std(Std::Fma),
        I::Frexp => Family::Pair(Pair::Frexp),
        I::Ldexp => std(Std::Ldexp),
        I::Bitcast | I::Regroup => core(Op::Bitcast),
        I::BitcastExtract => Family::BitcastExtract,
        I::Saturate => Family::Saturate,
        I::PackSnorm2x16 => std(Std::PackSnorm2x16),
        I::UnpackSnorm2x16 => std(Std::UnpackSnorm2x16),
        I::PackUnorm2x16 => std(Std::PackUnorm2x16),
        I::UnpackUnorm2x16 => std(Std::UnpackUnorm2x16),
        I::PackSnorm4x8 => std(Std::PackSnorm4x8),
        I::UnpackSnorm4x8 => std(Std::UnpackSnorm4x8),
        I::PackUnorm4x8 => std(Std::PackUnorm4x8),
        I::UnpackUnorm4x8 => std(Std::UnpackUnorm4x8),
        I::PackHalf2x16 => std(Std::PackHalf2x16),
        I::UnpackHalf2x16 => std(Std::UnpackHalf2x16),
        I::PackDouble2x32 => std(Std::PackDouble2x32),
        I::UnpackDouble2x32 => std(Std::UnpackDouble2x32),
        I::Length => std(Std::Length),
        I::Distance => std(Std::Distance),
        I::Dot => Family::Product(Op::Dot),
        I::Cross => std(Std::Cross),
        I::Normalize => std(Std::Normalize),
        I::FaceForward => std(Std::FaceForward),
        I::Reflect => std(Std::Reflect),
        I::Refract => std(Std::Refract),
        I::MatrixCompMult => Family::Operator(BinaryOp::Multiply),
        I::OuterProduct => Family::Product(Op::OuterProduct),
        I::Transpose => core(Op::Transpose),
        I::Determinant => std(Std::Determinant),
        I::Inverse => std(Std::MatrixInverse),
        I::LessThan => Family::Operator(BinaryOp::Less),
        I::LessThanEqual => Family::Operator(BinaryOp::LessEqual),
        I::GreaterThan => Family::Operator(BinaryOp::Greater),
        I::GreaterThanEqual => Family::Operator(BinaryOp::GreaterEqual),
        I::Equal => Family::Operator(BinaryOp::Equal),
        I::NotEqual => Family::Operator(BinaryOp::NotEqual),
        I::Any => core(Op::Any),
        I::All => core(Op::All),
        I::Not => core(Op::LogicalNot),
        I::AddCarry => Family::Pair(Pair::Carry(Op::IAddCarry)),
        I::SubBorrow => Family::Pair(Pair::Carry(Op::ISubBorrow)),
        I::UMulExtended => Family::Pair(Pair::Product(Op::UMulExtended)),
        I::IMulExtended => Family::Pair(Pair::Product(Op::SMulExtended)),
        I::BitfieldExtract => Family::Core([Op::BitFieldSExtract, Op::BitFieldSExtract, Op::BitFieldUExtract]),
        I::BitfieldInsert => core(Op::BitFieldInsert),
        I::BitfieldReverse => core(Op::BitReverse),
        I::BitCount => core(Op::BitCount),
        I::FindLsb => std(Std::FindILsb),
        I::FindMsb => Family::Extended([Std::FindSMsb, Std::FindSMsb, Std::FindUMsb]),
        I::IntegerDot { is_packed } => Family::IntegerDot { is_packed },

        I::Barrier => wait(Scope::Workgroup, SHARED),
        I::MemoryBarrier => fence(None, ALL_MEMORY),
        I::MemoryBarrierBuffer => fence(None, BUFFERS),
        I::MemoryBarrierImage => fence(None, IMAGES),
        I::MemoryBarrierShared => fence(None, SHARED),
        I::GroupMemoryBarrier => fence(Some(Scope::Workgroup), ALL_MEMORY),
        I::SubgroupBarrier => wait(Scope::Subgroup, ALL_MEMORY),
        I::SubgroupMemoryBarrier => fence(Some(Scope::Subgroup), ALL_MEMORY),
        I::SubgroupMemoryBarrierBuffer => fence(Some(Scope::Subgroup), BUFFERS),
        I::SubgroupMemoryBarrierImage => fence(Some(Scope::Subgroup), IMAGES),
        I::SubgroupMemoryBarrierShared => fence(Some(Scope::Subgroup), SHARED),
        I::Atomic(op) => Family::Atomic(op),

        I::ImageAtomic(_) | I::ImageLoad | I::ImageStore | I::ImageSize | I::ImageSamples
        | I::TextureSize | I::TextureQueryLod | I::TextureQueryLevels | I::TextureSamples | I::Sample { .. }
        | I::TexelFetch | I::TexelFetchOffset | I::TextureGather | I::TextureGatherOffset | I::TextureGatherOffsets
            => Family::Image,

        I::AnyInvocation => Family::Vote(Op::SubgroupAnyKHR),
        I::AllInvocations => Family::Vote(Op::SubgroupAllKHR),
        I::AllInvocationsEqual => Family::Vote(Op::SubgroupAllEqualKHR),
        I::SubgroupElect | I::SubgroupAll | I::SubgroupAny | I::SubgroupAllEqual
        | I::SubgroupBroadcast | I::SubgroupBroadcastFirst | I::SubgroupBallot | I::SubgroupInverseBallot
        | I::SubgroupBallotBitExtract | I::SubgroupBallotBitCount(_) | I::SubgroupBallotFindLsb | I::SubgroupBallotFindMsb
        | I::SubgroupShuffle | I::SubgroupShuffleXor | I::SubgroupShuffleUp | I::SubgroupShuffleDown
        | I::SubgroupRotate | I::SubgroupClusteredRotate | I::SubgroupCombine(..) | I::SubgroupQuadBroadcast
        | I::SubgroupQuadSwapHorizontal | I::SubgroupQuadSwapVertical | I::SubgroupQuadSwapDiagonal
        | I::SubgroupPartition
            => Family::Subgroup(intrinsic),

        I::CooperativeMatrixLoad | I::CooperativeMatrixStore | I::CooperativeTensorLoad | I::CooperativeTensorStore
        | I::VectorLoad | I::VectorStore
            => Family::CooperativeMemory,
        I::CooperativeReduce | I::CooperativePerElement | I::CooperativeTranspose | I::Reshape(_)
        | I::CreateAddressing { .. } | I::ChangeAddressing(..) | I::VectorMatMul { .. } | I::VectorOuterProduct
        | I::VectorReduceSum | I::TensorRead | I::TensorWrite | I::TensorSize
            => Family::Generic(intrinsic),
        I::RayQuery(op, needs) => Family::RayQuery(op, needs),
        I::Expect => Family::Expect,
        I::Ballot | I::ReadInvocation | I::ReadFirstInvocation | I::CombineInvocations { .. } | I::SplitBarrier { .. }
        | I::Derivative(_) | I::Clock { .. } | I::Amd(..) | I::Single(..)
            => Family::Vendor(intrinsic),
        I::CooperativeMatrixMulAdd => Family::CooperativeMulAdd,
        I::DebugPrintf => Family::Printf,
    }
}

/// The positions of the arguments that are passed by their pointer.
pub(super) fn written_arguments(intrinsic: Intrinsic) -> &'static [usize] {
    use Intrinsic as I;
    match intrinsic {
        I::Atomic(_) | I::Saturate | I::CooperativeReduce | I::CooperativePerElement | I::CooperativeTranspose => &[0],
        I::Modf | I::Frexp | I::VectorReduceSum => &[1],
        I::VectorOuterProduct => &[2],
        I::AddCarry | I::SubBorrow | I::UMulExtended | I::IMulExtended => &[2, 3],
        I::VectorMatMul { has_bias: false } => &[0, 3],
        I::VectorMatMul { has_bias: true } => &[0, 3, 6],
        _ => &[],
    }
}
