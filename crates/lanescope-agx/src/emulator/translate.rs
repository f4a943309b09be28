//! From an instruction to a step. What the model lacks becomes a step that stops the run if it is reached.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::formats::Format;
use super::step::{
    Access, Bitfield, COUNTER, Combine, Condition, Conversion, Function, Gap, LINK, NO_REGISTERS, NOWHERE, Nesting,
    Operation, Shuffle, Sign, Source, Space, Special, Step, Sum, Test, Update,
};
use crate::code::Row;
use crate::isa::{
    File, Instruction, Modifiers, Opcode as O, Operand, Registers, Slot, Width, field, float_value, ones, slots,
};

const QUAD: u8 = 4;
const SIMD_GROUP: u8 = 32;
const ALWAYS: Condition = Condition { test: Test::Always, is_inverted: false };

/// An operation, its destination and its sources.
type Parts = (Operation, Registers, [Source; 4]);

/// Its jumps lead nowhere yet.
pub(super) fn step(row: Row) -> Step {
    let parts = row.instruction().ok_or(Gap::UnknownBytes).and_then(translate);
    let (operation, destination, sources) = parts.unwrap_or_else(|gap| bare(Operation::Unsupported(gap)));
    Step { offset: row.offset as u32, length: row.length as u8, next: NOWHERE, operation, destination, sources }
}

fn bare(operation: Operation) -> Parts {
    (operation, NO_REGISTERS, [Source::Constant(0); 4])
}

fn translate(instruction: Instruction) -> Result<Parts, Gap> {
    let with_link =
        |operation, destination| Ok((operation, destination, sources([instruction.operand(&slots::LINK)])?));
    Ok(match instruction.opcode() {
        O::JmpExecAny => bare(Operation::JumpIfAny(NOWHERE)),
        O::JmpExecNone => bare(Operation::JumpIfNone(NOWHERE)),
        O::Call => (Operation::Call(NOWHERE), LINK, sources([])?),
        O::CallRegister => return with_link(Operation::CallRegister, LINK),
        O::Ret => return with_link(Operation::Return, NO_REGISTERS),
        O::Stop => bare(Operation::Stop),
        O::Wait => bare(Operation::Wait(instruction.get(field!(8:1)) as u8)),
        O::ThreadgroupBarrier => bare(Operation::Barrier),
        O::MemoryBarrier => bare(Operation::Fence),
        O::StackAdjust => bare(Operation::ClaimStack(instruction.stack_claim().ok_or(Gap::Mode)?)),
        O::UniformStore => return uniform_store(instruction),
        O::DeviceLoad | O::OtherDeviceLoad | O::DeviceStore | O::OtherDeviceStore => {
            return transfer(instruction, Space::Device);
        }
        O::StackLoad | O::StackStore => return transfer(instruction, Space::Stack),
        O::ThreadgroupLoad | O::ThreadgroupStore => return transfer(instruction, Space::Threadgroup),
        O::Atomic | O::ThreadgroupAtomic => return atomic(instruction),
        O::Trap => return Err(Gap::Trap),
        O::Dfdx | O::Dfdy => return Err(Gap::Graphics),
        opcode if (O::NoVar..=O::SamplerStateStore).contains(&opcode) => return Err(Gap::Graphics),
        _ => return computation(instruction),
    })
}

/// An instruction that has a destination and then its sources, among names and numbers that say what it does.
fn computation(instruction: Instruction) -> Result<Parts, Gap> {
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
        O::Floor => float(Function::Floor),
        O::Ceil => float(Function::Ceiling),
        O::Trunc => float(Function::Truncate),
        O::Rint => float(Function::Round),
        O::Rcp => float(Function::Reciprocal),
        O::Rsqrt => float(Function::InverseRoot),
        O::RsqrtSpecial => float(Function::RootFactor),
        O::SinPt1 => float(Function::FoldAngle),
        O::SinPt2 => float(Function::SineFactor),
        O::Log2 => float(Function::Log2),
        O::Exp2 => float(Function::Exp2),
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

fn sources(operands: impl IntoIterator<Item = Operand<'static>>) -> Result<[Source; 4], Gap> {
    let mut sources = [Source::Constant(0); 4];
    for (place, operand) in sources.iter_mut().zip(operands) {
        *place = source(operand)?;
    }
    Ok(sources)
}

fn source(operand: Operand) -> Result<Source, Gap> {
    Ok(match operand {
        Operand::Registers(registers) if registers.exist() => Source::Registers(registers),
        Operand::Integer(number) => Source::Constant(number as u32),
        Operand::Float(float, modifiers) => {
            Source::Constant(super::float::modified(float_value(float).to_bits(), modifiers))
        }
        Operand::Omitted => Source::Registers(NO_REGISTERS),
        _ => return Err(Gap::Operand),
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

fn sign(is_signed: bool) -> Sign {
    if is_signed { Sign::Signed } else { Sign::Unsigned }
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

/// A load or a store.
fn transfer(instruction: Instruction, space: Space) -> Result<Parts, Gap> {
    let (format, mask, values) = match space {
        Space::Device => (slots::DEVICE_FORMAT, slots::MASK, slots::VALUES),
        Space::Stack => (slots::STACK_FORMAT, slots::MASK, slots::VALUES),
        Space::Threadgroup => (slots::LOCAL_FORMAT, slots::LOCAL_MASK, slots::LOCAL_VALUES),
    };
    let is_load =
        matches!(instruction.opcode(), O::DeviceLoad | O::OtherDeviceLoad | O::StackLoad | O::ThreadgroupLoad);
    let (format, mask) =
        (Format::numbered(instruction.get(format.field)).ok_or(Gap::Mode)?, instruction.get(mask.field) as u8);
    let values = source(instruction.operand(&values))?.registers().ok_or(Gap::Operand)?;
    let is_whole_texel = is_load && space == Space::Device && mask == format.full_mask();
    let has_unknown_bits = space == Space::Device && instruction.get(field!(28:2, 50:2)) != 0;
    if (values.count > 0 && !format.fits(values.width)) || (format.is_packed() && !is_whole_texel) || has_unknown_bits {
        return Err(Gap::Mode);
    }
    let (access, mut sources) = addressing(instruction, space, format, mask)?;
    if is_load {
        return Ok((Operation::Load(access), values, sources));
    }
    sources[2] = Source::Registers(values);
    Ok((Operation::Store(access), NO_REGISTERS, sources))
}

/// The sources that it gives are the base and the index.
fn addressing(instruction: Instruction, space: Space, format: Format, mask: u8) -> Result<(Access, [Source; 4]), Gap> {
    let (size, shift) = (format.size() as u8, instruction.get(slots::SCALE.field));
    let (base, index, stride) = match space {
        Space::Device if format.is_packed() => (instruction.operand(&slots::BASE), slots::OFFSET, size),
        Space::Device => (instruction.operand(&slots::BASE), slots::OFFSET, size << shift.min(2)),
        Space::Stack if shift == 0 => (Operand::Integer(0), slots::OFFSET, 1),
        Space::Stack => return Err(Gap::Mode),
        Space::Threadgroup => (
            instruction.operand(&slots::LOCAL_BASE),
            slots::LOCAL_OFFSET,
            size * instruction.get(field!(40:3)).max(1) as u8,
        ),
    };
    let index_sign = sign(space == Space::Threadgroup || instruction.get(slots::SIGN.field) == 0);
    let index = match instruction.operand(&index) {
        Operand::Integer(number) if index_sign == Sign::Unsigned => Operand::Integer(number & 0xffff),
        index => index,
    };
    let group = (space != Space::Threadgroup).then_some(instruction.get(slots::GROUP.field) as u8);
    let is_coherent = space == Space::Device && instruction.get(field!(44:2)) == 3;
    Ok((Access { space, format, mask, stride, index_sign, group, is_coherent }, sources([base, index])?))
}

fn atomic(instruction: Instruction) -> Result<Parts, Gap> {
    const UPDATES: [Update; 11] = [
        Update::Add,
        Update::Subtract,
        Update::Exchange,
        Update::CompareExchange,
        Update::Min(Sign::Unsigned),
        Update::Min(Sign::Signed),
        Update::Max(Sign::Unsigned),
        Update::Max(Sign::Signed),
        Update::And,
        Update::Or,
        Update::Xor,
    ];
    let (space, update, old, new) = match instruction.opcode() {
        O::Atomic => (Space::Device, slots::DEVICE_OP, slots::DEVICE_OLD, slots::DEVICE_NEW),
        _ => (Space::Threadgroup, slots::LOCAL_OP, slots::LOCAL_OLD, slots::LOCAL_NEW),
    };
    let update = *UPDATES.get(instruction.get(update.field) as usize).ok_or(Gap::Mode)?;
    // With bit 45, a `cmpxchg` may be a 64-bit minimum or maximum.
    if space == Space::Device && update == Update::CompareExchange && instruction.get(field!(45:1)) != 0 {
        return Err(Gap::Mode);
    }
    let destination = match instruction.operand(&old) {
        Operand::Registers(registers @ Registers { width: Width::Word, .. }) => registers,
        Operand::Absent => NO_REGISTERS,
        _ => return Err(Gap::Operand),
    };
    let (access, mut sources) = addressing(instruction, space, Format::I32, 1)?;
    sources[2] = source(instruction.operand(&new))?;
    Ok((Operation::Atomic(update, access), destination, sources))
}

/// Compilers move 16-bit registers to a fixed place, and nothing else has been seen.
fn uniform_store(instruction: Instruction) -> Result<Parts, Gap> {
    let operands: SmallVec<[Operand; 8]> = instruction.operands().collect();
    let [
        _,
        Operand::Word("i16"),
        Operand::Word("x" | "xy" | "xyz" | "xyzw"),
        _,
        Operand::Registers(values),
        Operand::Integer(first),
    ] = operands[..]
    else {
        return Err(Gap::Mode);
    };
    let target =
        Registers::new(File::Uniform, Width::Half, u16::try_from(first).map_err(|_| Gap::Operand)?, values.count);
    if values.width != Width::Half || !target.exist() {
        return Err(Gap::Operand);
    }
    Ok((Operation::StoreUniform(target.first), NO_REGISTERS, sources([Operand::Registers(values)])?))
}
