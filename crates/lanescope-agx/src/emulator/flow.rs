//! Comparisons, the execution mask, calls and the stack's size.

use std::cmp::Ordering;

use lanescope_runner::MAX_CALL_DEPTH;

use super::MAX_MASK_DEPTH;
use super::log::Fault;
use super::machine::{Halt, Machine};
use super::simd_group::{LANES, Mask, each, has, lanes, mask_of};
use super::step::{COUNTER, Condition, LINK, NOWHERE, Nesting, Sign, Source, Step, StepId, Test};
use super::{MAX_STACK_BYTES, MAX_THREADGROUP_STACK_BYTES};

/// The return address of a helper that a thread starts in.
pub(super) const END_OF_THREAD: u32 = u32::MAX - 1;

/// A claim costs one step for so many words, which it has to clear.
const WORDS_PER_STEP: u64 = 4;

impl Machine<'_> {
    /// The lanes, active or not, in which the condition holds between the first two sources.
    #[inline]
    pub(super) fn test(&self, step: &Step, condition: Condition) -> Mask {
        let [a, b, ..] = step.sources;
        let holds = match condition.test {
            Test::Always => Mask::MAX,
            Test::Integer(order, sign) => {
                let [a, b] = if sign == Sign::Signed {
                    [self.read_signed(a), self.read_signed(b)]
                } else {
                    [self.read(a), self.read(b)]
                };
                match order {
                    Ordering::Equal => mask_of(|lane| a[lane] == b[lane]),
                    Ordering::Less => mask_of(|lane| a[lane] ^ sign.bias() < b[lane] ^ sign.bias()),
                    Ordering::Greater => mask_of(|lane| a[lane] ^ sign.bias() > b[lane] ^ sign.bias()),
                }
            }
            Test::Equal => self.compare_floats(a, b, |a, b| a == b),
            Test::Less => self.compare_floats(a, b, |a, b| a < b),
            Test::Greater => self.compare_floats(b, a, |b, a| b < a),
            Test::AtMost => self.compare_floats(a, b, |a, b| a <= b),
            Test::AtLeast => self.compare_floats(b, a, |b, a| b <= a),
            Test::Smaller | Test::Larger => {
                let (a, b) = (self.read_exact_float(a), self.read_exact_float(b));
                let (low, high) = if matches!(condition.test, Test::Smaller) { (&a, &b) } else { (&b, &a) };
                mask_of(|lane| low[lane] < high[lane] || b[lane].is_nan())
            }
        };
        if condition.is_inverted { !holds } else { holds }
    }

    #[inline]
    fn compare_floats(&self, a: Source, b: Source, holds: impl Fn(f32, f32) -> bool) -> Mask {
        let (a, b) = (self.read_float(a), self.read_float(b));
        mask_of(|lane| holds(a[lane], b[lane]))
    }

    #[inline]
    pub(super) fn select(&mut self, step: &Step, condition: Condition) {
        let holds = self.test(step, condition);
        let (yes, no) = (self.read(step.sources[2]), self.read(step.sources[3]));
        self.group.write(step.destination, &each(|lane| if has(holds, lane) { yes[lane] } else { no[lane] }));
    }

    /// In each lane, `r0l` counts the pops until the lane wakes.
    #[inline]
    pub(super) fn nest(&mut self, step: &Step, change: Nesting, condition: Condition, levels: u32) {
        let (holds, old) = (self.test(step, condition), self.read(Source::Registers(COUNTER)));
        let unless_it_holds = |lane, count| if has(holds, lane) { 0 } else { count };
        let new: [u32; LANES] = match change {
            Nesting::If => {
                each(|lane| if old[lane] == 0 { unless_it_holds(lane, 1) } else { (old[lane] + levels) & 0xffff })
            }
            Nesting::Else => each(|lane| match old[lane] {
                0 => levels,
                1 => unless_it_holds(lane, 1),
                deeper => deeper,
            }),
            Nesting::While => each(|lane| if old[lane] < levels { unless_it_holds(lane, levels) } else { old[lane] }),
            Nesting::Pop => each(|lane| old[lane].saturating_sub(levels)),
        };
        let (present, row) = (self.group.present, &mut self.group.registers[0]);
        *row = each(|lane| if has(present, lane) { row[lane] & !0xffff | new[lane] } else { row[lane] });
        self.group.set_active(mask_of(|lane| new[lane] == 0) & present);
    }

    /// The lanes whose count depends on the condition.
    pub(super) fn deciding_lanes(&self, change: Nesting, levels: u32) -> Mask {
        let old = self.read(Source::Registers(COUNTER));
        self.group.present
            & mask_of(|lane| match change {
                Nesting::If => old[lane] == 0,
                Nesting::Else => old[lane] == 1,
                Nesting::While => old[lane] < levels,
                Nesting::Pop => false,
            })
    }

    /// With no lane active it does nothing, which is all that ends a recursion.
    pub(super) fn call(&mut self, step: &Step, target: StepId) -> Result<StepId, Halt> {
        if self.group.active == 0 {
            return Ok(step.next);
        }
        if self.group.calls.len() == MAX_CALL_DEPTH {
            return Err(self.fail(Fault::CallDepth));
        }
        let counts = &self.group.registers[0];
        if mask_of(|lane| counts[lane] & 0xffff > MAX_MASK_DEPTH) & self.group.present & !self.group.active != 0 {
            return Err(self.fail(Fault::MaskDepth));
        }
        if target != NOWHERE {
            self.group.calls.push(self.group.at);
        }
        self.group.write(LINK, &[step.offset + u32::from(step.length); LANES]);
        Ok(target)
    }

    pub(super) fn call_register(&mut self, step: &Step) -> Result<StepId, Halt> {
        match self.common_address(step)? {
            Some(address) => {
                let target = self.step_at(address)?;
                self.call(step, target)
            }
            None => Ok(step.next),
        }
    }

    /// Lanes that sleep hold the addresses of older calls, so only the active ones are asked.
    pub(super) fn return_from_call(&mut self, step: &Step) -> Result<StepId, Halt> {
        let caller = self.group.calls.last().map(|&call| self.job.program.steps[call as usize].next);
        let target = match (self.common_address(step)?, caller) {
            (Some(END_OF_THREAD) | None, None) if self.job.start.is_helper => return Err(Halt::Ended),
            (Some(address), _) => self.step_at(address)?,
            (None, caller) => caller.unwrap_or(NOWHERE),
        };
        self.group.calls.pop();
        Ok(target)
    }

    /// The first source, if any lane is active. The group has one program counter, so all of them must agree.
    fn common_address(&mut self, step: &Step) -> Result<Option<u32>, Halt> {
        let addresses = self.read(step.sources[0]);
        let Some(first) = lanes(self.group.active).next().map(|lane| addresses[lane]) else { return Ok(None) };
        match lanes(self.group.active).find(|&lane| addresses[lane] != first) {
            Some(lane) => Err(self.fail_in(lane, Fault::SeveralTargets([first, addresses[lane]]))),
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
            Some(size) => self.group.stack.resize(size, [0; LANES]),
        }
        self.charge(words.max(0) as u64 / WORDS_PER_STEP);
        Ok(())
    }
}
