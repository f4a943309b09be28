//! The functions of the vendors' extensions, and of the later ones from Khronos.

#![allow(clippy::enum_glob_use, clippy::wildcard_imports, reason = "a row has to fit on a line")]

use lanescope_spirv::spec::{Capability, Op};

use super::Row;
use super::patterns::*;
use super::signature::Signature;
use super::table::{NAME, UNNAMED, row};
use crate::features::*;
use crate::tree::Intrinsic::{self, *};
use crate::tree::Scalar::{self, *};
use crate::tree::{AmdSet, Combiner, Needs, Span};

const HINTS: &Needs = &Needs("SPV_KHR_expect_assume", &[Capability::ExpectAssumeKHR]);
const QUADS: &Needs = &Needs(
    "SPV_KHR_quad_control",
    &[Capability::GroupNonUniform, Capability::GroupNonUniformVote, Capability::QuadControlKHR],
);
const INTEL: &Needs = &Needs("SPV_INTEL_shader_integer_functions2", &[Capability::IntegerFunctions2INTEL]);

const WORDS: &[Scalar] = &[Float, Int, Uint];
const FROM_16_BITS: &[Scalar] = NUMBERS.split_at(2).1;
const WIDE_INTEGERS: &[Scalar] = &[Int16, Uint16, Int, Uint, Int64, Uint64];
const TIME: Signature = one(fixed(Uint64, 1), &[]);
const TIME_HALVES: Signature = one(fixed(Uint, 2), &[]);
const OVER_LANES: Signature = each(FROM_16_BITS, T, &[T]);
const OF_THREE: Signature = each(&[Float, Int, Uint, Float16, Int16, Uint16], T, &[T, T, T]);
const OF_TWO_INTEGERS: Signature = each(WIDE_INTEGERS, T, &[T, T]);
const PARTITION_ARITHMETIC: Signature = each(NUMBERS, T, &[T, BALLOT]);
const PARTITION_LOGIC: Signature = each(BITS, T, &[T, BALLOT]);
const SPLIT: &[Signature] = &[NULLARY, one(VOID, &[INT, INT, INT, INT])];

const fn combine(combiner: Combiner, span: Span, is_uniform: bool) -> Intrinsic {
    CombineInvocations { combiner, span, is_uniform }
}

#[rustfmt::skip]
pub(super) static ROWS: &[Row] = &[
    // Hints, clocks and barriers
    row("expectEXT", UNNAMED, Expect, &EXPECT_ASSUME, &[each(BITS, T, &[T, T])]),
    row("assumeEXT", UNNAMED, Single([Op::AssumeTrueKHR; 2], HINTS), &EXPECT_ASSUME, &[one(VOID, &[BOOL])]),
    row("clockARB", UNNAMED, Clock { is_realtime: false }, &CLOCK, &[TIME]),
    row("clock2x32ARB", UNNAMED, Clock { is_realtime: false }, &CLOCK, &[TIME_HALVES]),
    row("clockRealtimeEXT", UNNAMED, Clock { is_realtime: true }, &REALTIME_CLOCK, &[TIME]),
    row("clockRealtime2x32EXT", UNNAMED, Clock { is_realtime: true }, &REALTIME_CLOCK, &[TIME_HALVES]),
    row("timeAMD", "time", Amd(AmdSet::Gcn, [3; 3]), &GCN, &[TIME]),
    row("controlBarrierArrive", UNNAMED, SplitBarrier { arrives: true }, &SPLIT_BARRIER, SPLIT),
    row("controlBarrierWait", UNNAMED, SplitBarrier { arrives: false }, &SPLIT_BARRIER, SPLIT),

    // Arithmetic
    row("min3", NAME, Amd(AmdSet::Trinary, [1, 3, 2]), &TRINARY, &[OF_THREE]),
    row("max3", NAME, Amd(AmdSet::Trinary, [4, 6, 5]), &TRINARY, &[OF_THREE]),
    row("mid3", NAME, Amd(AmdSet::Trinary, [7, 9, 8]), &TRINARY, &[OF_THREE]),
    row("cubeFaceIndexAMD", "cubeFaceIndex", Amd(AmdSet::Gcn, [1; 3]), &GCN, &[one(fixed(Float, 1), &[fixed(Float, 3)])]),
    row("cubeFaceCoordAMD", "cubeFaceCoord", Amd(AmdSet::Gcn, [2; 3]), &GCN, &[one(fixed(Float, 2), &[fixed(Float, 3)])]),
    row("countLeadingZeros", NAME, Single([Op::UCountLeadingZerosINTEL; 2], INTEL), &INTEGER_FUNCTIONS2, &[each(&[Uint], T, &[T])]),
    row("countTrailingZeros", NAME, Single([Op::UCountTrailingZerosINTEL; 2], INTEL), &INTEGER_FUNCTIONS2, &[each(&[Uint], T, &[T])]),
    row("absoluteDifference", UNNAMED, Single([Op::AbsISubINTEL, Op::AbsUSubINTEL], INTEL), &INTEGER_FUNCTIONS2, &[each(WIDE_INTEGERS, U, &[T, T])]),
    row("addSaturate", UNNAMED, Single([Op::IAddSatINTEL, Op::UAddSatINTEL], INTEL), &INTEGER_FUNCTIONS2, &[OF_TWO_INTEGERS]),
    row("subtractSaturate", UNNAMED, Single([Op::ISubSatINTEL, Op::USubSatINTEL], INTEL), &INTEGER_FUNCTIONS2, &[OF_TWO_INTEGERS]),
    row("average", UNNAMED, Single([Op::IAverageINTEL, Op::UAverageINTEL], INTEL), &INTEGER_FUNCTIONS2, &[OF_TWO_INTEGERS]),
    row("averageRounded", UNNAMED, Single([Op::IAverageRoundedINTEL, Op::UAverageRoundedINTEL], INTEL), &INTEGER_FUNCTIONS2, &[OF_TWO_INTEGERS]),
    row("multiply32x16", UNNAMED, Single([Op::IMul32x16INTEL, Op::UMul32x16INTEL], INTEL), &INTEGER_FUNCTIONS2, &[each(&[Int, Uint], T, &[T, T])]),

    // Derivatives
    row("dFdx", "dPdx", Derivative(Op::DPdx), &DERIVATIVES, &[FLOAT_UNARY]),
    row("dFdy", "dPdy", Derivative(Op::DPdy), &DERIVATIVES, &[FLOAT_UNARY]),
    row("fwidth", NAME, Derivative(Op::Fwidth), &DERIVATIVES, &[FLOAT_UNARY]),
    row("dFdxFine", "dPdxFine", Derivative(Op::DPdxFine), &DERIVATIVES, &[FLOAT_UNARY]),
    row("dFdyFine", "dPdyFine", Derivative(Op::DPdyFine), &DERIVATIVES, &[FLOAT_UNARY]),
    row("fwidthFine", NAME, Derivative(Op::FwidthFine), &DERIVATIVES, &[FLOAT_UNARY]),
    row("dFdxCoarse", "dPdxCoarse", Derivative(Op::DPdxCoarse), &DERIVATIVES, &[FLOAT_UNARY]),
    row("dFdyCoarse", "dPdyCoarse", Derivative(Op::DPdyCoarse), &DERIVATIVES, &[FLOAT_UNARY]),
    row("fwidthCoarse", NAME, Derivative(Op::FwidthCoarse), &DERIVATIVES, &[FLOAT_UNARY]),

    // Subgroups
    row("anyInvocationARB", "anyInvocation", AnyInvocation, &ARB_VOTE, &[VOTE]),
    row("allInvocationsARB", "allInvocations", AllInvocations, &ARB_VOTE, &[VOTE]),
    row("allInvocationsEqualARB", "allInvocationsEqual", AllInvocationsEqual, &ARB_VOTE, &[VOTE]),
    row("anyThreadNV", "anyInvocation", AnyInvocation, &NV_VOTE, &[VOTE]),
    row("allThreadsNV", "allInvocations", AllInvocations, &NV_VOTE, &[VOTE]),
    row("allThreadsEqualNV", "allInvocationsEqual", AllInvocationsEqual, &NV_VOTE, &[VOTE]),
    row("subgroupQuadAll", NAME, Single([Op::GroupNonUniformQuadAllKHR; 2], QUADS), &QUAD_CONTROL, &[VOTE]),
    row("subgroupQuadAny", NAME, Single([Op::GroupNonUniformQuadAnyKHR; 2], QUADS), &QUAD_CONTROL, &[VOTE]),
    row("ballotARB", "ballot", Ballot, &ARB_BALLOT, &[one(fixed(Uint64, 1), &[BOOL])]),
    row("readInvocationARB", "readInvocation", ReadInvocation, &ARB_BALLOT, &[each(WORDS, T, &[T, UINT])]),
    row("readFirstInvocationARB", "readFirstInvocation", ReadFirstInvocation, &ARB_BALLOT, &[each(WORDS, T, &[T])]),
    row("swizzleInvocationsAMD", "swizzleInvocations", Amd(AmdSet::Ballot, [1; 3]), &AMD_BALLOT, &[each(WORDS, T, &[T, fixed(Uint, 4)])]),
    row("swizzleInvocationsMaskedAMD", "swizzleInvocationsMasked", Amd(AmdSet::Ballot, [2; 3]), &AMD_BALLOT, &[each(WORDS, T, &[T, fixed(Uint, 3)])]),
    row("writeInvocationAMD", "writeInvocation", Amd(AmdSet::Ballot, [3; 3]), &AMD_BALLOT, &[each(WORDS, T, &[T, T, UINT])]),
    row("mbcntAMD", "mbcnt", Amd(AmdSet::Ballot, [4; 3]), &AMD_BALLOT, &[one(UINT, &[fixed(Uint64, 1)])]),
    row("minInvocationsAMD", "minInvocations", combine(Combiner::Min, Span::All, true), &AMD_BALLOT, &[OVER_LANES]),
    row("maxInvocationsAMD", "maxInvocations", combine(Combiner::Max, Span::All, true), &AMD_BALLOT, &[OVER_LANES]),
    row("addInvocationsAMD", "addInvocations", combine(Combiner::Add, Span::All, true), &AMD_BALLOT, &[OVER_LANES]),
    row("minInvocationsInclusiveScanAMD", "minInvocationsInclusiveScan", combine(Combiner::Min, Span::Inclusive, true), &AMD_BALLOT, &[OVER_LANES]),
    row("maxInvocationsInclusiveScanAMD", "maxInvocationsInclusiveScan", combine(Combiner::Max, Span::Inclusive, true), &AMD_BALLOT, &[OVER_LANES]),
    row("addInvocationsInclusiveScanAMD", "addInvocationsInclusiveScan", combine(Combiner::Add, Span::Inclusive, true), &AMD_BALLOT, &[OVER_LANES]),
    row("minInvocationsExclusiveScanAMD", "minInvocationsExclusiveScan", combine(Combiner::Min, Span::Exclusive, true), &AMD_BALLOT, &[OVER_LANES]),
    row("maxInvocationsExclusiveScanAMD", "maxInvocationsExclusiveScan", combine(Combiner::Max, Span::Exclusive, true), &AMD_BALLOT, &[OVER_LANES]),
    row("addInvocationsExclusiveScanAMD", "addInvocationsExclusiveScan", combine(Combiner::Add, Span::Exclusive, true), &AMD_BALLOT, &[OVER_LANES]),
    row("minInvocationsNonUniformAMD", "minInvocationsNonUniform", combine(Combiner::Min, Span::All, false), &AMD_BALLOT, &[OVER_LANES]),
    row("maxInvocationsNonUniformAMD", "maxInvocationsNonUniform", combine(Combiner::Max, Span::All, false), &AMD_BALLOT, &[OVER_LANES]),
    row("addInvocationsNonUniformAMD", "addInvocationsNonUniform", combine(Combiner::Add, Span::All, false), &AMD_BALLOT, &[OVER_LANES]),
    row("minInvocationsInclusiveScanNonUniformAMD", "minInvocationsInclusiveScanNonUniform", combine(Combiner::Min, Span::Inclusive, false), &AMD_BALLOT, &[OVER_LANES]),
    row("maxInvocationsInclusiveScanNonUniformAMD", "maxInvocationsInclusiveScanNonUniform", combine(Combiner::Max, Span::Inclusive, false), &AMD_BALLOT, &[OVER_LANES]),
    row("addInvocationsInclusiveScanNonUniformAMD", "addInvocationsInclusiveScanNonUniform", combine(Combiner::Add, Span::Inclusive, false), &AMD_BALLOT, &[OVER_LANES]),
    row("minInvocationsExclusiveScanNonUniformAMD", "minInvocationsExclusiveScanNonUniform", combine(Combiner::Min, Span::Exclusive, false), &AMD_BALLOT, &[OVER_LANES]),
    row("maxInvocationsExclusiveScanNonUniformAMD", "maxInvocationsExclusiveScanNonUniform", combine(Combiner::Max, Span::Exclusive, false), &AMD_BALLOT, &[OVER_LANES]),
    row("addInvocationsExclusiveScanNonUniformAMD", "addInvocationsExclusiveScanNonUniform", combine(Combiner::Add, Span::Exclusive, false), &AMD_BALLOT, &[OVER_LANES]),
    row("subgroupPartitionNV", NAME, SubgroupPartition, &PARTITIONED, &[each(ANY, BALLOT, &[T])]),
    row("subgroupPartitionedAddNV", NAME, SubgroupCombine(Combiner::Add, Span::Partition), &PARTITIONED, &[PARTITION_ARITHMETIC]),
    row("subgroupPartitionedMulNV", NAME, SubgroupCombine(Combiner::Mul, Span::Partition), &PARTITIONED, &[PARTITION_ARITHMETIC]),
    row("subgroupPartitionedMinNV", NAME, SubgroupCombine(Combiner::Min, Span::Partition), &PARTITIONED, &[PARTITION_ARITHMETIC]),
    row("subgroupPartitionedMaxNV", NAME, SubgroupCombine(Combiner::Max, Span::Partition), &PARTITIONED, &[PARTITION_ARITHMETIC]),
    row("subgroupPartitionedAndNV", NAME, SubgroupCombine(Combiner::And, Span::Partition), &PARTITIONED, &[PARTITION_LOGIC]),
    row("subgroupPartitionedOrNV", NAME, SubgroupCombine(Combiner::Or, Span::Partition), &PARTITIONED, &[PARTITION_LOGIC]),
    row("subgroupPartitionedXorNV", NAME, SubgroupCombine(Combiner::Xor, Span::Partition), &PARTITIONED, &[PARTITION_LOGIC]),
    row("subgroupPartitionedInclusiveAddNV", NAME, SubgroupCombine(Combiner::Add, Span::PartitionInclusive), &PARTITIONED, &[PARTITION_ARITHMETIC]),
    row("subgroupPartitionedInclusiveMulNV", NAME, SubgroupCombine(Combiner::Mul, Span::PartitionInclusive), &PARTITIONED, &[PARTITION_ARITHMETIC]),
    row("subgroupPartitionedInclusiveMinNV", NAME, SubgroupCombine(Combiner::Min, Span::PartitionInclusive), &PARTITIONED, &[PARTITION_ARITHMETIC]),
    row("subgroupPartitionedInclusiveMaxNV", NAME, SubgroupCombine(Combiner::Max, Span::PartitionInclusive), &PARTITIONED, &[PARTITION_ARITHMETIC]),
    row("subgroupPartitionedInclusiveAndNV", NAME, SubgroupCombine(Combiner::And, Span::PartitionInclusive), &PARTITIONED, &[PARTITION_LOGIC]),
    row("subgroupPartitionedInclusiveOrNV", NAME, SubgroupCombine(Combiner::Or, Span::PartitionInclusive), &PARTITIONED, &[PARTITION_LOGIC]),
    row("subgroupPartitionedInclusiveXorNV", NAME, SubgroupCombine(Combiner::Xor, Span::PartitionInclusive), &PARTITIONED, &[PARTITION_LOGIC]),
    row("subgroupPartitionedExclusiveAddNV", NAME, SubgroupCombine(Combiner::Add, Span::PartitionExclusive), &PARTITIONED, &[PARTITION_ARITHMETIC]),
    row("subgroupPartitionedExclusiveMulNV", NAME, SubgroupCombine(Combiner::Mul, Span::PartitionExclusive), &PARTITIONED, &[PARTITION_ARITHMETIC]),
    row("subgroupPartitionedExclusiveMinNV", NAME, SubgroupCombine(Combiner::Min, Span::PartitionExclusive), &PARTITIONED, &[PARTITION_ARITHMETIC]),
    row("subgroupPartitionedExclusiveMaxNV", NAME, SubgroupCombine(Combiner::Max, Span::PartitionExclusive), &PARTITIONED, &[PARTITION_ARITHMETIC]),
    row("subgroupPartitionedExclusiveAndNV", NAME, SubgroupCombine(Combiner::And, Span::PartitionExclusive), &PARTITIONED, &[PARTITION_LOGIC]),
    row("subgroupPartitionedExclusiveOrNV", NAME, SubgroupCombine(Combiner::Or, Span::PartitionExclusive), &PARTITIONED, &[PARTITION_LOGIC]),
    row("subgroupPartitionedExclusiveXorNV", NAME, SubgroupCombine(Combiner::Xor, Span::PartitionExclusive), &PARTITIONED, &[PARTITION_LOGIC]),
];
