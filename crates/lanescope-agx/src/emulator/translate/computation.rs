//! Instructions that work on registers: arithmetic, the execution mask, and what goes between lanes.

use std::cmp::Ordering;

use super::{Parts, sign, source, sources};
use crate::emulator::step::{
    Bitfield, COUNTER, Combine, Condition, Conversion, Function, Gap, Nesting, Operation, Shuffle, Sign, Source,
    Special, Sum, Test, Unary,
};
use crate::isa::{Instruction, Modifiers, Opcode as O, Operand, Registers, Slot, field, ones, slots};

const QUAD: u8 = 4;
const SIMD_GROUP: u8 = 32;
const ALWAYS: Condition = Condition { test: Test::Always, is_inverted: false };

/// An instruction that has a destination and then its sources, among names and numbers that say what it does.
pub(super) fn computation(instruction: Instruction) -> Result<Parts, Gap> {
    let mut operation = operation(instruction)?;
    let is_value = |slot: &&Slot| slot.may_be_register();
    let mut operands = instruction.form().slots.iter().filter(is_value).map(|slot| instruction.operand(slot));
    let destination = source(operands.next().ok_or(Gap::Operand)?)?.registers().ok_or(Gap::Operand)?;
    let mut sources = sources(operands)?;
    let one = Source::Constant(1f32.to_bits());
    match instruction.opcode() {
        O::MovImm16 => sources[0] = Source::Constant(instruction.get(field!(16:16))),
        O::MovImm32 => sources[0] = Source::Constant(instruction.get(field!(16:32))),
        O::Fadd16 => sources = [sources[0], one, sources[1], sources[2]],
        O::Fmul16 => sources[2] = Source::Constant((-0f32).to_bits()),
        // These two truth tables are undefined, and copy the first source.
        O::BitopB | O::BitopNotB => (operation, sources[1]) = (Operation::Move, Source::Constant(0)),
        _ => {}
    }
    let has_pair = sources.iter().any(|source| source.registers().is_some_and(|registers| registers.count > 1));
    let takes_float = match operation {
        Operation::ToInteger(_) => true,
        Operation::Reduce { combine, .. } => combine.is_float(),
        _ => false,
    };
    let takes_pair = matches!(operation, Operation::Add(_) | Operation::MultiplyAdd(_));
    // An integer immediate where a float is meant has never been seen.
    if (has_pair && !takes_pair) || (takes_float && matches!(sources[0], Source::Constant(1..))) {
        return Err(Gap::Operand);
    }
    Ok((operation, if matches!(operation, Operation::Nest { .. }) { COUNTER } else { destination }, sources))
}

fn operation(instruction: Instruction) -> Result<Operation, Gap> {
    let get = |slot: Slot| instruction.get(slot.field);
    let float = |function| Operation::Float { function, saturates: instruction.saturates() };
    let unary = |function| float(Function::Unary(function));
    let bitfield = |kind| {
        Operation::Bitfield(kind, if get(slots::LOW_BITS) == 0 { u32::MAX } else { ones(get(slots::LOW_BITS) as u8) })
    };
    let nest = |change, condition| Operation::Nest { change, condition, levels: get(slots::LEVELS) as u8 };
    let (on_integers, on_floats) = (|slot| integer_condition(get(slot)), |slot| float_condition(get(slot)));
    Ok(match instruction.opcode() {
        O::MovImm16 | O::MovImm32 | O::Mov => Operation::Move,
        O::GetSr => Operation::Special(special(get(slots::SR) as u8).ok_or(Gap::Mode)?),
        O::Iadd | O::Isub => Operation::Add(sum(instruction, &[slots::ADD_A, slots::ADD_B])),
        O::Imadd | O::Imsub => Operation::MultiplyAdd(sum(instruction, &[slots::MUL_A, slots::MUL_B, slots::MUL_C])),
        O::Convert => conversion(get(slots::MODE), get(slots::ROUND)).ok_or(Gap::Mode)?,
        O::Bfi => bitfield(Bitfield::Insert),
        O::Bfeil => bitfield(Bitfield::ExtractLow),
        O::Extr => bitfield(Bitfield::ExtractFromPair),
        O::Shlhi => bitfield(Bitfield::ShiftLeftHigh),
        O::Shrhi => bitfield(Bitfield::ShiftRightHigh),
        O::Asr => Operation::ShiftRight,
        O::Asrh => Operation::ShiftRightHigh,
        opcode if (O::Not..=O::Bitop).contains(&opcode) => Operation::Logic(get(slots::TRUTH) as u8),
        O::Intl => Operation::Interleave,
        O::Bitrev => Operation::Reverse,
        O::Popcount => Operation::CountOnes,
        O::Ffs => Operation::HighestBit,
        O::Fadd32 => float(Function::Add),
        O::Fmul32 => float(Function::Multiply),
        O::Fmadd32 => float(Function::MultiplyAdd),
        O::Fadd16 | O::Fmul16 | O::Fmadd16 => float(Function::HalfMultiplyAdd),
        O::Floor => unary(Unary::Floor),
        O::Ceil => unary(Unary::Ceiling),
        O::Trunc => unary(Unary::Truncate),
        O::Rint => unary(Unary::Round),
        O::Rcp => unary(Unary::Reciprocal),
        O::Rsqrt => unary(Unary::InverseRoot),
        O::RsqrtSpecial => unary(Unary::RootFactor),
        O::SinPt1 => unary(Unary::FoldAngle),
        O::SinPt2 => unary(Unary::SineFactor),
        O::Log2 => unary(Unary::Log2),
        O::Exp2 => unary(Unary::Exp2),
        O::UpdateExec | O::PushExec => nest(Nesting::If, ALWAYS),
        O::PopExec => nest(Nesting::Pop, ALWAYS),
        O::IfIcmp => nest(Nesting::If, on_integers(slots::MASK_ICC)?),
        O::ElseIcmp => nest(Nesting::Else, on_integers(slots::MASK_ICC)?),
        O::WhileIcmp => nest(Nesting::While, on_integers(slots::MASK_ICC)?),
        O::IfFcmp => nest(Nesting::If, on_floats(slots::MASK_FCC)?),
        O::ElseFcmp => nest(Nesting::Else, on_floats(slots::MASK_FCC)?),
        O::WhileFcmp => nest(Nesting::While, on_floats(slots::MASK_FCC)?),
        O::Icmpsel => Operation::Select(on_integers(slots::SELECT_ICC)?),
        O::Fcmpsel => Operation::Select(on_floats(slots::SELECT_FCC)?),
        O::IcmpBallot => Operation::Ballot(on_integers(slots::BALLOT_ICC)?, SIMD_GROUP),
        O::IcmpQuadBallot => Operation::Ballot(on_integers(slots::BALLOT_ICC)?, QUAD),
        O::FcmpBallot => Operation::Ballot(on_floats(slots::BALLOT_FCC)?, SIMD_GROUP),
        O::FcmpQuadBallot => Operation::Ballot(on_floats(slots::BALLOT_FCC)?, QUAD),
        opcode if (O::SimdShuffle..=O::QuadShuffleRotateUp).contains(&opcode) => shuffle(instruction),
        opcode if (O::SimdAnd..=O::SimdOp).contains(&opcode) => reduction(instruction).ok_or(Gap::UnknownEffect)?,
        _ => return Err(Gap::UnknownEffect),
    })
}

fn special(number: u8) -> Option<Special> {
    Some(match number {
        0..=2 => Special::GroupPosition(number),
        4..=6 | 8..=10 => Special::GroupSize(number % 4),
        48..=50 => Special::LocalPosition(number - 48),
        51 => Special::LocalIndex,
        52 => Special::Lane,
        53 => Special::SimdGroup,
        56 => Special::ActiveRank(QUAD),
        57 => Special::ActiveCount(QUAD),
        58 => Special::ActiveRank(SIMD_GROUP),
        59 => Special::ActiveCount(SIMD_GROUP),
        63 => Special::IsActive,
        80..=82 => Special::GridPosition(number - 80),
        _ => return None,
    })
}

fn sum(instruction: Instruction, sources: &[Slot]) -> Sum {
    let shift = instruction.get(slots::ADD_SHIFT.field);
    let magnitude = if shift < 5 { 1 << shift } else { 0 };
    let factor = if matches!(instruction.opcode(), O::Isub | O::Imsub) { -magnitude } else { magnitude };
    let has_pair =
        instruction.operands().any(|operand| matches!(operand, Operand::Registers(Registers { count: 2, .. })));
    let is_signed = sources.iter().any(|slot| slot.modifiers(instruction.bits()).has(Modifiers::SIGN_EXTEND));
    Sum { factor, saturation: (instruction.saturates() && shift == 0 && !has_pair).then_some(sign(is_signed)) }
}

fn conversion(mode: u32, rounding: u32) -> Option<Operation> {
    let conversion =
        |bits| (rounding < 2).then_some(Conversion { bits, sign: sign(mode & 1 != 0), truncates: rounding == 0 });
    match mode {
        0 | 1 => conversion(8).map(Operation::FromInteger),
        4 | 5 => conversion(16).map(Operation::ToInteger),
        6 | 7 => conversion(16).map(Operation::FromInteger),
        8 | 9 => conversion(32).map(Operation::ToInteger),
        10 | 11 => conversion(32).map(Operation::FromInteger),
        _ => None,
    }
}

fn integer_condition(code: u32) -> Result<Condition, Gap> {
    let order = [Ordering::Equal, Ordering::Less, Ordering::Greater].get(code as usize & 3).ok_or(Gap::Mode)?;
    Ok(Condition { test: Test::Integer(*order, sign(code & 4 != 0)), is_inverted: code & 8 != 0 })
}

fn float_condition(code: u32) -> Result<Condition, Gap> {
    let test = match code & 7 {
        0 => Test::Equal,
        1 => Test::Less,
        2 => Test::Greater,
        3 => Test::Smaller,
        5 => Test::AtLeast,
        6 => Test::AtMost,
        7 => Test::Larger,
        _ => return Err(Gap::Mode),
    };
    Ok(Condition { test, is_inverted: code & 8 != 0 })
}

fn shuffle(instruction: Instruction) -> Operation {
    let kinds = [Shuffle::Index, Shuffle::Xor, Shuffle::Up, Shuffle::Down];
    let kind = kinds.get(instruction.get(field!(38:2, 47:1)) as usize).copied().unwrap_or(Shuffle::RotateUp);
    Operation::Shuffle(kind, if instruction.get(field!(26:1)) == 0 { QUAD } else { SIMD_GROUP })
}

/// Mesa knows these fields, and so the combinations that applegpu prints as `simd_op`.
fn reduction(instruction: Instruction) -> Option<Operation> {
    let combine = match instruction.get(field!(28:1, 38:3, 47:1, 26:2, 31:7, 41:1)) {
        0 => Combine::And,
        1 => Combine::FloatAdd,
        2 => Combine::Or,
        3 => Combine::FloatMultiply,
        4 => Combine::Xor,
        5 => Combine::FloatMin,
        7 => Combine::FloatMax,
        16 => Combine::Add,
        20 => Combine::Min(Sign::Signed),
        22 => Combine::Max(Sign::Signed),
        28 => Combine::Min(Sign::Unsigned),
        30 => Combine::Max(Sign::Unsigned),
        _ => return None,
    };
    let span = if instruction.get(field!(29:1)) == 0 { QUAD } else { SIMD_GROUP };
    Some(Operation::Reduce { combine, span, is_prefix: instruction.get(field!(30:1)) != 0 })
}
