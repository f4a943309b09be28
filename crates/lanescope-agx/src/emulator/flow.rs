//! The execution mask, calls and the stack's size.

use fearless_simd::Simd;
use lanescope_runner::MAX_CALL_DEPTH;

use super::MAX_MASK_DEPTH;
use super::log::Fault;
use super::machine::{Halt, Machine};
use super::row::Row;
use super::simd_group::{LANES, Mask, lanes, mask_of};
use super::step::{COUNTER, LINK, NOWHERE, Nesting, Operation, Source, Step, StepId};
use super::vector::Words;
use super::{MAX_STACK_BYTES, MAX_THREADGROUP_STACK_BYTES};

/// The return address of a helper that a thread starts in.
pub(super) const END_OF_THREAD: u32 = u32::MAX - 1;

/// A claim costs one step for so many words, which it has to clear.
const WORDS_PER_STEP: u64 = 4;

impl Machine<'_> {
    /// The lanes whose count depends on the condition.
    pub(super) fn deciding_lanes(&self, change: Nesting, levels: u32) -> Mask {
        let counts = match change {
            Nesting::If => 0..1,
            Nesting::Else => 1..2,
            Nesting::While => 0..levels,
            Nesting::Pop => return 0,
        };
        let old = self.value(Source::Registers(COUNTER));
        self.group.present & mask_of(|lane| counts.contains(&old.in_lane(lane)))
    }

    /// A call or a return. Gives the step to run next.
    #[inline(always)]
    pub(super) fn transfer<S: Simd>(&mut self, simd: S, step: &Step) -> Result<StepId, Halt> {
        match step.operation {
            Operation::Call(target) => self.call(simd, step, target),
            Operation::CallRegister => self.call_register(simd, step),
            _ => self.return_from_call(simd, step),
        }
    }

    /// With no lane active it does nothing, which is all that ends a recursion.
    #[inline(always)]
    fn call<S: Simd>(&mut self, simd: S, step: &Step, target: StepId) -> Result<StepId, Halt> {
        if self.group.active == 0 {
            return Ok(step.next);
        }
        if self.group.calls.len() == MAX_CALL_DEPTH {
            return Err(self.fail(Fault::CallDepth));
        }
        let counts = self.read(simd, Source::Registers(COUNTER));
        let too_deep = Words::splat(simd, MAX_MASK_DEPTH).is_less_signed(counts).mask();
        if too_deep & self.group.present & !self.group.active != 0 {
            return Err(self.fail(Fault::MaskDepth));
        }
        if target != NOWHERE {
            self.group.calls.push(self.group.at);
        }
        self.write(LINK, Words::splat(simd, step.offset + u32::from(step.length)));
        Ok(target)
    }

    #[inline(always)]
    fn call_register<S: Simd>(&mut self, simd: S, step: &Step) -> Result<StepId, Halt> {
        match self.common_address(simd, step)? {
            Some(address) => {
                let target = self.step_at(address)?;
                self.call(simd, step, target)
            }
            None => Ok(step.next),
        }
    }

    /// Lanes that sleep hold the addresses of older calls, so only the active ones are asked.
    #[inline(always)]
    fn return_from_call<S: Simd>(&mut self, simd: S, step: &Step) -> Result<StepId, Halt> {
        let caller = self.group.calls.last().map(|&call| self.job.program.steps[call as usize].next);
        let target = match (self.common_address(simd, step)?, caller) {
            (Some(END_OF_THREAD) | None, None) if self.job.start.is_helper => return Err(Halt::Ended),
            (Some(address), _) => self.step_at(address)?,
            (None, caller) => caller.unwrap_or(NOWHERE),
        };
        self.group.calls.pop();
        Ok(target)
    }

    /// The first source, if any lane is active. The group has one program counter, so all of them must agree.
    #[inline(always)]
    fn common_address<S: Simd>(&mut self, simd: S, step: &Step) -> Result<Option<u32>, Halt> {
        let (addresses, active) = (self.value(step.sources[0]), self.group.active);
        let Some(first) = lanes(active).next().map(|lane| addresses.in_lane(lane)) else { return Ok(None) };
        match lanes(active & !addresses.words(simd).is(first).mask()).next() {
            Some(lane) => Err(self.fail_in(lane, Fault::SeveralTargets([first, addresses.in_lane(lane)]))),
            None => Ok(Some(first)),
        }
    }

    fn step_at(&mut self, address: u32) -> Result<StepId, Halt> {
        match self.job.program.step_at(address.into()) {
            NOWHERE => Err(self.fail(Fault::WildTarget(address))),
            id => Ok(id),
        }
    }

    pub(super) fn claim_stack(&mut self, words: i32) -> Result<(), Halt> {
        let limit =
            MAX_STACK_BYTES.min(MAX_THREADGROUP_STACK_BYTES / self.job.grid.invocations().next_multiple_of(LANES));
        let claimed = self.group.stack.len();
        match claimed.checked_add_signed(words as isize) {
            None => {
                return Err(self.fail(Fault::StackUnderflow {
                    released: 4 * words.unsigned_abs() as usize,
                    claimed: 4 * claimed,
                }));
            }
            Some(size) if 4 * size > limit => {
                return Err(self.fail(Fault::StackSize { limit, depth: self.group.calls.len() }));
            }
            Some(size) => self.group.stack.resize(size, Row::default()),
        }
        self.charge(words.max(0) as u64 / WORDS_PER_STEP);
        Ok(())
    }
}
