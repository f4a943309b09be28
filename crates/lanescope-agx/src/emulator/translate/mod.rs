//! From an instruction to a step. What the model lacks becomes a step that stops the run if it is reached.

mod computation;
mod memory;

use self::computation::computation;
use self::memory::{atomic, transfer, uniform_store};
use super::step::{Gap, LINK, NO_REGISTERS, NOWHERE, Operation, Sign, Source, Space, Step};
use crate::code::Row;
use crate::isa::{Instruction, Opcode as O, Operand, Registers, field, float_value, slots};

/// An operation, its destination and its sources.
type Parts = (Operation, Registers, [Source; 4]);

/// Its jumps lead nowhere yet.
pub(crate) fn step(row: Row) -> Step {
    let parts = row.instruction().ok_or(Gap::UnknownBytes).and_then(translate);
    let (operation, destination, sources) = parts.unwrap_or_else(|gap| bare(Operation::Unsupported(gap)));
    Step {
        offset: row.offset as u32,
        length: row.length as u8,
        cost: operation.cost(),
        next: NOWHERE,
        operation,
        destination,
        sources,
    }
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

fn sign(is_signed: bool) -> Sign {
    if is_signed { Sign::Signed } else { Sign::Unsigned }
}
