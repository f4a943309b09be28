//! What a row does to the registers of a lane.

use crate::backend::convention::COUNTER;
use crate::emulator::step::{Operation, Space, Step};
use crate::isa::{File, Instruction, Opcode as O, Operand, Registers, Width};
use crate::register_set::RegisterSet;

#[derive(Clone, Copy, Default)]
pub(super) struct Effect {
    pub reads: RegisterSet,
    pub writes: RegisterSet,
    pub kind: Kind,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Kind {
    #[default]
    Other,
    /// An access to device memory, with its base.
    Access(Registers),
    /// If the word at the half `to` is the low one of an address, then so is the first of `from`.
    Copy {
        to: u16,
        from: Registers,
    },
    /// With its target, and the argument registers that its block has filled, for want of a known callee.
    Call {
        target: Option<usize>,
        prepared: RegisterSet,
    },
    Return,
}

impl Effect {
    pub(super) fn of(instruction: Instruction, step: &Step, target: Option<usize>) -> Self {
        let mut effect = match step.operation {
            Operation::Unsupported(_) => Self::from_operands(instruction),
            _ => Self {
                reads: step.read_registers().fold(RegisterSet::EMPTY, |all, read| all | general(read)),
                writes: general(step.destination),
                kind: kind(step, target),
            },
        };
        if super::masks::nesting(instruction.opcode()).is_some() {
            effect.reads = effect.reads | RegisterSet::of(COUNTER);
        }
        effect
    }

    /// For what the emulator cannot run. The first operand that may be a register is taken as the destination.
    fn from_operands(instruction: Instruction) -> Self {
        let first = instruction.form().slots.iter().find(|slot| slot.may_be_register());
        let mut destination =
            first.filter(|_| has_destination(instruction.opcode())).map(|slot| instruction.operand(slot));
        let mut effect = Self { writes: destination.map(named).unwrap_or_default(), ..Self::default() };
        for operand in instruction.operands() {
            if destination.take_if(|destination| *destination == operand).is_none() {
                effect.reads = effect.reads | named(operand);
            }
        }
        effect
    }

    /// What holds the low word of an address before the row, given the registers that do after it.
    pub(super) fn address(&self, after: RegisterSet) -> Option<Registers> {
        match self.kind {
            Kind::Access(base) => Some(base),
            Kind::Copy { to, from } if after.has(to) => Some(from),
            _ => None,
        }
    }

    pub(super) fn uniform_address(&self, after: RegisterSet) -> Option<u16> {
        self.address(after).filter(|base| base.file == File::Uniform).map(|base| base.first)
    }
}

fn kind(step: &Step, target: Option<usize>) -> Kind {
    let (to, mut sources) = (step.destination, step.read_registers());
    let copy = |from: Option<Registers>| {
        let words = from.filter(|from| (to.width, from.width) == (Width::Word, Width::Word));
        words.map(|from| Kind::Copy { to: to.first, from })
    };
    let kind = match step.operation {
        Operation::Load(access) | Operation::Store(access) | Operation::Atomic(_, access)
            if access.space == Space::Device =>
        {
            sources.next().map(Kind::Access)
        }
        Operation::Move => copy(sources.next()),
        Operation::Add(_) | Operation::MultiplyAdd(_) => copy(sources.find(|source| source.count == 2)),
        Operation::Call(_) | Operation::CallRegister => Some(Kind::Call { target, prepared: RegisterSet::EMPTY }),
        Operation::Return => Some(Kind::Return),
        _ => None,
    };
    kind.unwrap_or_default()
}

fn has_destination(opcode: O) -> bool {
    let is_store = matches!(
        opcode,
        O::UniformStore
            | O::DeviceStore
            | O::OtherDeviceStore
            | O::AsyncLoad
            | O::AsyncStore
            | O::StackAdjust
            | O::StackStore
            | O::ThreadgroupStore
            | O::StTile
            | O::SampleMask
            | O::ZsEmit
    );
    !is_store && !(O::NoVar..=O::StVarFinal).contains(&opcode) && !(O::ImageWrite..=O::Unknown75).contains(&opcode)
}

fn named(operand: Operand) -> RegisterSet {
    match operand {
        Operand::Registers(registers) => general(registers),
        Operand::DepthAndOffset(first) => RegisterSet::span(first.into(), u16::from(first) + 3),
        _ => RegisterSet::EMPTY,
    }
}

fn general(registers: Registers) -> RegisterSet {
    if registers.file == File::General { RegisterSet::of(registers) } else { RegisterSet::EMPTY }
}
