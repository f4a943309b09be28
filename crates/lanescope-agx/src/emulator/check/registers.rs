//! Finds registers that are used before any write, before their `wait`, or after `.discard`.

use smallvec::SmallVec;

use super::Check;
use super::cell::Cause;
use crate::emulator::log::{Fault, Misuse, Owner};
use crate::emulator::program::named;
use crate::emulator::simd_group::{Lanes, Mask, has, lanes};
use crate::emulator::step::{Source, Step, StepId};
use crate::isa::{File, Modifiers, Registers};

/// The undefined parts of a result: a half, counted from the destination's first, a lane and the cause.
pub(super) type Taints = SmallVec<[(usize, usize, Cause); 4]>;

/// A result that is on its way.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    pub group: u8,
    load: StepId,
    registers: Registers,
    lanes: Mask,
}

impl Check<'_, '_> {
    pub(super) fn use_sources(&mut self, sources: &[Source], lanes: Mask) {
        for &source in sources {
            self.use_source(source, lanes);
        }
    }

    /// The value matters in these lanes.
    pub(super) fn use_source(&mut self, source: Source, used: Mask) {
        let Some(registers) = self.touch(source, used) else { return };
        for register in registers.singles() {
            for lane in lanes(self.undefined(register) & used) {
                if let Some(cause) = register.halves().find_map(|half| self.cause(half, lane)) {
                    self.blame(register, lane, cause);
                }
            }
        }
    }

    /// Checks what holds even for a copy. Gives the registers if they are the lane's own.
    pub(super) fn touch(&mut self, source: Source, touched: Mask) -> Option<Registers> {
        let registers = source.registers()?;
        if registers.file == File::General {
            self.report_pending(registers, touched, Misuse::ReadEarly);
            return Some(registers);
        }
        if self.machine.uniforms.is_defined[registers.halves()].contains(&false) {
            lanes(touched)
                .for_each(|lane| self.machine.report(lane, Fault::Register(plain(registers), Misuse::Unbound)));
        }
        None
    }

    fn undefined(&mut self, registers: Registers) -> Mask {
        self.group().halves[registers.halves()].iter().fold(0, |all, cell| all | cell.undefined)
    }

    pub(super) fn cause(&mut self, half: usize, lane: usize) -> Option<Cause> {
        self.group().halves[half].cause(lane, Cause::Unwritten(half as u16))
    }

    fn blame(&mut self, register: Registers, lane: usize, cause: Cause) {
        let (at, register) = (self.machine.group.at, plain(register));
        let (step, fault) = match cause {
            Cause::Unwritten(half) if register.halves().contains(&half.into()) => {
                // Where half a register has been written, the other half is named.
                let is_whole = register.halves().all(|half| self.cause(half, lane).is_some());
                let part = if is_whole { register } else { named(File::General, half.into()..usize::from(half) + 1) };
                (at, Fault::Register(part, Misuse::Unwritten))
            }
            Cause::Unwritten(half) => {
                let original = Registers { first: half & !(register.width as u16 - 1), ..register };
                (at, Fault::Register(register, Misuse::CopyOfUnwritten(original)))
            }
            Cause::Discarded(step) => (at, Fault::Register(register, Misuse::Discarded(step))),
            Cause::Threadgroup(load, offset) => {
                (load, Fault::Unwritten { owner: Owner::Threadgroup, offset: offset.into() })
            }
            Cause::Stack(load, [low, middle, high]) | Cause::StackByte(load, [low, middle, high]) => (
                load,
                Fault::Unwritten { owner: Owner::Stack, offset: u32::from_le_bytes([low, middle, high, 0]).into() },
            ),
            Cause::InactiveLane(shuffle) => return self.convict_lane(shuffle, lane),
        };
        self.machine.report_at(step, lane, fault);
    }

    fn report_pending(&mut self, registers: Registers, touched: Mask, misuse: fn(StepId, u8) -> Misuse) {
        for index in 0..self.group().pending.len() {
            let pending = self.group().pending[index];
            let overlaps = |register: &Registers| {
                let (ours, theirs) = (register.halves(), pending.registers.halves());
                ours.start < theirs.end && theirs.start < ours.end
            };
            if let Some(register) = registers.singles().find(overlaps) {
                let fault = Fault::Register(plain(register), misuse(pending.load, pending.group));
                lanes(touched & pending.lanes).for_each(|lane| self.machine.report(lane, fault));
            }
        }
    }

    /// The destination's value arrives with the `wait` for this group.
    pub(super) fn expect(&mut self, registers: Registers, group: u8) {
        let (load, lanes) = (self.machine.group.at, self.machine.group.active);
        // A later load to the same registers has been reported, and takes the place of the earlier, so the list is short.
        let pending = &mut self.group().pending;
        match pending.iter_mut().find(|earlier| (earlier.registers, earlier.group) == (registers, group)) {
            Some(earlier) => *earlier = Pending { load, lanes: lanes | earlier.lanes, ..*earlier },
            None => pending.push(Pending { group, load, registers, lanes }),
        }
        let count = pending.len() as u64;
        self.machine.charge(count / 8);
    }

    pub(super) fn discard(&mut self, step: &Step, read: Mask) {
        let cause = Cause::Discarded(self.machine.group.at);
        for registers in step.read_registers().filter(|registers| registers.modifiers.has(Modifiers::DISCARD)) {
            for cell in &mut self.group().halves[registers.halves()] {
                cell.taint(read, cause);
            }
        }
    }

    pub(super) fn write(&mut self, destination: Registers, written: Mask, taints: &Taints) {
        self.report_pending(destination, written, Misuse::OverwrittenEarly);
        let cells = &mut self.group().halves[destination.halves()];
        for cell in &mut *cells {
            cell.define(written);
        }
        for &(half, lane, cause) in taints {
            if let Some(cell) = cells.get_mut(half) {
                cell.taint(1 << lane, cause);
            }
        }
    }

    /// Each of these lanes copies the source from the lane that `origin` gives.
    fn copy(&mut self, source: Source, copying: Mask, origin: impl Fn(usize) -> usize, taints: &mut Taints) {
        let origins = lanes(copying).fold(0, |all, lane| all | 1 << origin(lane));
        let Some(registers) = self.touch(source, origins) else { return };
        if self.undefined(registers) & origins == 0 {
            return;
        }
        for (index, half) in registers.halves().enumerate() {
            taints.extend(lanes(copying).filter_map(|lane| Some((index, lane, self.cause(half, origin(lane))?))));
        }
    }

    /// A value from memory may be moved before it is used, as a variable may be copied. A register's own fault counts.
    pub(super) fn move_value(&mut self, source: Source, taints: &mut Taints) {
        self.copy(source, self.machine.group.active, |lane| lane, taints);
        let faulty =
            taints.iter().filter(|(.., cause)| cause.is_of_register()).fold(0, |all, (_, lane, _)| all | 1 << lane);
        if faulty != 0 {
            taints.retain(|(_, lane, _)| !has(faulty, *lane));
            self.use_source(source, faulty);
        }
    }

    pub(super) fn select(&mut self, step: &Step, holds: Mask, taints: &mut Taints) {
        let active = self.machine.group.active;
        self.use_sources(&step.sources[..2], active);
        for (source, chosen) in [(step.sources[2], holds), (step.sources[3], !holds)] {
            self.copy(source, active & chosen, |lane| lane, taints);
            let Some(registers) = source.registers().filter(|registers| registers.file == File::General) else {
                continue;
            };
            for lane in lanes(self.undefined(registers) & active & !chosen) {
                if let Some(Cause::InactiveLane(shuffle)) = self.cause(registers.first.into(), lane) {
                    self.acquit(shuffle, lane);
                }
            }
        }
    }

    pub(super) fn shuffle(&mut self, step: &Step, origins: &Lanes<usize>, taints: &mut Taints) {
        let (active, at) = (self.machine.group.active, self.machine.group.at);
        self.use_source(step.sources[1], active);
        let stranded = lanes(active).filter(|&lane| !has(active, origins[lane])).fold(0, |all, lane| all | 1 << lane);
        self.copy(step.sources[0], active & !stranded, |lane| origins[lane], taints);
        taints.extend(lanes(stranded).flat_map(|lane| [0, 1].map(|half| (half, lane, Cause::InactiveLane(at)))));
        self.suspect(stranded, origins);
    }
}

fn plain(registers: Registers) -> Registers {
    Registers { modifiers: Modifiers::NONE, ..registers }
}
