//! Instructions that touch memory or uniforms.

use smallvec::SmallVec;

use super::{Parts, sign, source, sources};
use crate::emulator::formats::Format;
use crate::emulator::step::{Access, Gap, NO_REGISTERS, Operation, Sign, Source, Space, Update};
use crate::isa::{File, Instruction, Opcode as O, Operand, Registers, Width, field, slots};

/// A load or a store.
pub(super) fn transfer(instruction: Instruction, space: Space) -> Result<Parts, Gap> {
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

pub(super) fn atomic(instruction: Instruction) -> Result<Parts, Gap> {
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
pub(super) fn uniform_store(instruction: Instruction) -> Result<Parts, Gap> {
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
