//! Collects faults as they happen, and puts them into words. One mistake makes one finding, with a count.

use lanescope_launch::{Finding, FindingKind, Side};
use lanescope_runner::wording::{self, Absence, Invocation, SHOWN_CALLS};
use lanescope_runner::{Action, MAX_CALL_DEPTH};
use lanescope_source::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::MAX_MASK_DEPTH;
use super::plan::Plan;
use super::step::{Gap, Operation, StepId};
use crate::isa::Registers;
use crate::kernel::Kernel;

/// One thread at one step.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub step: StepId,
    /// The threadgroup's linear index.
    pub group: u64,
    pub local_index: usize,
}

/// What a fault is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Nobody,
    Buffer(u32),
    Threadgroup,
    Stack,
    Register(Registers),
}

/// An owner, or a part of it, as a finding names it.
pub(super) struct Subject {
    pub variable: String,
    /// As in a sentence.
    pub phrase: String,
    pub resource: Option<usize>,
    /// Where it starts in its owner, and its size if that is not the owner's.
    pub start: i64,
    pub size: Option<usize>,
}

/// Gives the launch's name for the bytes at an offset of an owner, if it has one.
pub(super) type Namer<'a> = dyn Fn(Owner, i64) -> Option<Subject> + 'a;

#[derive(Clone, Copy)]
pub(super) enum Fault {
    OutOfBounds { action: Action, owner: Owner, offset: i64, bytes: usize, size: usize },
    Race { action: Action, owner: Owner, offset: i64, earlier: Sighting, earlier_action: Action },
    Unwritten { owner: Owner, offset: i64 },
    Register(Registers, Misuse),
    InactiveLane { source: usize, is_empty: bool },
    BarrierDivergence { arrived: u32, absent: Sighting, absence: Absence },
    LeavesCode,
    WildTarget(u32),
    SeveralTargets([u32; 2]),
    CallDepth,
    MaskDepth,
    StackSize { limit: usize, depth: usize },
    StackUnderflow { released: usize, claimed: usize },
    StepLimit,
}

/// Where there is a step, it is the load or the discarding read.
#[derive(Clone, Copy)]
pub(super) enum Misuse {
    Unwritten,
    /// It holds a copy of another register, which was never written.
    CopyOfUnwritten(Registers),
    Unbound,
    Discarded(StepId),
    ReadEarly(StepId, u8),
    OverwrittenEarly(StepId, u8),
}

/// Faults with the same key are taken for one mistake. It has both steps of a race, in no order.
type Key = (FindingKind, Owner, [StepId; 2]);

struct Entry {
    key: Key,
    fault: Fault,
    first: Sighting,
    /// The innermost first.
    calls: Vec<StepId>,
    count: u64,
}

#[derive(Default)]
pub(super) struct Log {
    entries: Vec<Entry>,
    by_key: FxHashMap<Key, usize>,
    /// A threadgroup, and the step that it could not execute.
    refusal: Option<(u64, StepId, Gap)>,
    pub has_assumed_order: bool,
}

impl Log {
    pub(super) fn record(&mut self, at: Sighting, fault: Fault, calls: &[StepId]) {
        let other = if let Fault::Race { earlier, .. } = fault { earlier.step } else { at.step };
        let key = (fault.kind(), fault.owner(), [at.step.min(other), at.step.max(other)]);
        self.add(key, 1, || Entry {
            key,
            fault,
            first: at,
            calls: calls.iter().rev().take(SHOWN_CALLS).copied().collect(),
            count: 0,
        });
    }

    fn add(&mut self, key: Key, count: u64, entry: impl FnOnce() -> Entry) {
        let index = *self.by_key.entry(key).or_insert_with(|| {
            self.entries.push(entry());
            self.entries.len() - 1
        });
        self.entries[index].count += count;
    }

    pub(super) fn refuse(&mut self, group: u64, step: StepId, gap: Gap) {
        self.refusal.get_or_insert((group, step, gap));
    }

    /// Adds the threads' logs, in the order in which one thread would have met the faults of threadgroups before `end`.
    pub(super) fn join(&mut self, logs: Vec<Self>, end: u64) {
        self.refusal = logs.iter().filter_map(|log| log.refusal).find(|&(group, ..)| group < end);
        self.has_assumed_order = logs.iter().any(|log| log.has_assumed_order);
        let mut entries: Vec<_> =
            logs.into_iter().flat_map(|log| log.entries).filter(|entry| entry.first.group < end).collect();
        entries.sort_by_key(|entry| entry.first.group);
        for entry in entries {
            self.add(entry.key, entry.count, || Entry { count: 0, ..entry });
        }
    }

    pub(super) fn into_findings(self, plan: &Plan, name: &Namer) -> Result<Vec<Finding>, Diagnostic> {
        if let Some((_, step, gap)) = self.refusal {
            return Err(plan.program.refusal(step, gap));
        }
        // A read that comes too early races with the write that it should have waited for. That is one mistake.
        let races = self.entries.iter().map(|entry| entry.key).filter(|key| key.0 == FindingKind::DataRace);
        let racing: FxHashSet<_> = races.flat_map(|(_, owner, steps)| steps.map(|step| (owner, step))).collect();
        let is_echo = |entry: &Entry| matches!(entry.fault, Fault::Unwritten { owner, .. } if racing.contains(&(owner, entry.first.step)));
        let findings = self.entries.iter().filter(|entry| !is_echo(entry)).map(|entry| entry.finding(plan, name));
        Ok(match plan.program.kernel() {
            Some(kernel) => by_origin(findings, kernel),
            None => findings.collect(),
        })
    }
}

/// Unrolling and inlining make several instructions of one in the source, but not several mistakes.
fn by_origin(findings: impl Iterator<Item = Finding>, kernel: &Kernel) -> Vec<Finding> {
    let origin = |side: &Side| {
        let offset = side.stack[0].offset;
        let locations = kernel.locations_at(offset);
        let own = locations.iter().find(|location| location.source.is_some()).or(locations.first());
        own.map(|location| location.offset).ok_or(offset)
    };
    let (mut merged, mut indices) = (Vec::<Finding>::new(), FxHashMap::default());
    for finding in findings {
        let (ours, theirs) = (origin(&finding.side), origin(finding.other.as_ref().unwrap_or(&finding.side)));
        let key = (finding.kind, finding.resource, finding.variable.clone(), ours.min(theirs), ours.max(theirs));
        let index = *indices.entry(key).or_insert(merged.len());
        match merged.get_mut(index) {
            Some(first) => first.count += finding.count,
            None => merged.push(finding),
        }
    }
    merged
}

impl Subject {
    pub(super) fn new(variable: &str, phrase: String) -> Self {
        Self { variable: variable.to_owned(), phrase, resource: None, start: 0, size: None }
    }
}

impl Fault {
    fn kind(self) -> FindingKind {
        match self {
            Self::OutOfBounds { .. } => FindingKind::OutOfBounds,
            Self::Race { .. } => FindingKind::DataRace,
            Self::Unwritten { .. } | Self::Register(..) => FindingKind::UninitializedRead,
            Self::InactiveLane { .. } => FindingKind::InactiveLaneRead,
            Self::BarrierDivergence { .. } => FindingKind::BarrierDivergence,
            Self::LeavesCode | Self::WildTarget(_) | Self::SeveralTargets(_) => FindingKind::BadCall,
            Self::CallDepth | Self::MaskDepth | Self::StackSize { .. } | Self::StackUnderflow { .. } => {
                FindingKind::StackOverflow
            }
            Self::StepLimit => FindingKind::StepLimit,
        }
    }

    /// The usual cure of a kind is one for source code, which cannot have all of these faults.
    fn cure(self) -> &'static str {
        match self {
            Self::Register(_, Misuse::ReadEarly(..) | Misuse::OverwrittenEarly(..)) => {
                "put that `wait` between the two instructions"
            }
            Self::Register(_, Misuse::Discarded(_)) => "use `.discard` only on the last read of a value",
            Self::Register(_, Misuse::Unbound) => "give it a value with --bind",
            Self::Register(..) => "write it first on every path, and in every lane that reads it",
            Self::LeavesCode => "end each path with `stop` or a return, and keep its jumps inside the code",
            Self::SeveralTargets(_) => "mask the lanes so that those which are active share one target",
            Self::StackUnderflow { .. } => "release on each path what it has claimed, and no more",
            _ => self.kind().cure(),
        }
    }

    fn owner(self) -> Owner {
        match self {
            Self::OutOfBounds { owner, .. } | Self::Race { owner, .. } | Self::Unwritten { owner, .. } => owner,
            Self::Register(register, _) => Owner::Register(register),
            _ => Owner::Nobody,
        }
    }

    fn offset(self) -> Option<i64> {
        match self {
            Self::OutOfBounds { offset, .. } | Self::Race { offset, .. } | Self::Unwritten { offset, .. } => {
                Some(offset)
            }
            _ => None,
        }
    }

    /// The same fault, counted from the subject's start.
    fn within(mut self, subject: &Subject) -> Self {
        if let Self::OutOfBounds { offset, .. } | Self::Race { offset, .. } | Self::Unwritten { offset, .. } = &mut self
        {
            *offset -= subject.start;
        }
        if let Self::OutOfBounds { size, .. } = &mut self {
            *size = subject.size.unwrap_or(*size);
        }
        self
    }

    pub(super) fn ends_dispatch(self) -> bool {
        matches!(self.kind(), FindingKind::StackOverflow | FindingKind::StepLimit)
    }
}

impl Entry {
    fn finding(&self, plan: &Plan, name: &Namer) -> Finding {
        let owner = self.fault.owner();
        let subject = name(owner, self.fault.offset().unwrap_or(0)).or_else(|| match owner {
            Owner::Nobody | Owner::Buffer(_) => None,
            Owner::Threadgroup => Some(Subject::new("threadgroup", "threadgroup memory".to_owned())),
            Owner::Stack => Some(Subject::new("stack", "the stack".to_owned())),
            Owner::Register(register) => Some(Subject::new(&register.to_string(), format!("`{register}`"))),
        });
        let fault = subject.as_ref().map_or(self.fault, |subject| self.fault.within(subject));
        let same_thread = |step| Sighting { step, ..self.first };
        let (action, other) = match self.fault {
            Fault::OutOfBounds { action, .. } => (action.verb(), None),
            Fault::Race { action, earlier, earlier_action, .. } => {
                (action.verb(), Some((earlier, earlier_action.verb())))
            }
            Fault::Register(_, Misuse::Discarded(step)) => ("reads", Some((same_thread(step), "discards it"))),
            Fault::Register(_, Misuse::ReadEarly(step, _)) => ("reads", Some((same_thread(step), "loads it"))),
            Fault::Register(_, Misuse::OverwrittenEarly(step, _)) => ("writes", Some((same_thread(step), "loads it"))),
            Fault::Unwritten { .. } | Fault::Register(..) | Fault::InactiveLane { .. } => ("reads", None),
            Fault::BarrierDivergence { absent, absence, .. } => {
                ("waits", (absence == Absence::AtAnotherBarrier).then_some((absent, "waits")))
            }
            Fault::LeavesCode | Fault::WildTarget(_) | Fault::SeveralTargets(_) => ("goes on from here", None),
            Fault::CallDepth | Fault::MaskDepth => ("calls", None),
            Fault::StackSize { .. } => ("claims", None),
            Fault::StackUnderflow { .. } => ("releases", None),
            Fault::StepLimit => ("is still running", None),
        };
        Finding {
            resource: subject.as_ref().and_then(|subject| subject.resource),
            kind: self.key.0,
            message: self.message(fault, plan, subject.as_ref().map_or("", |subject| &subject.phrase)),
            offset: fault.offset().filter(|_| subject.is_some()),
            variable: subject.map(|subject| subject.variable),
            operation: None,
            count: self.count,
            cure: self.fault.cure(),
            side: side(plan, self.first, action, &self.calls),
            other: other.map(|(sighting, action)| side(plan, sighting, action, &[])),
        }
    }

    fn message(&self, fault: Fault, plan: &Plan, subject: &str) -> String {
        let mover = match plan.program.steps[self.first.step as usize].operation {
            Operation::Call(_) | Operation::CallRegister => "a call",
            Operation::Return => "a return",
            Operation::JumpIfAny(_) | Operation::JumpIfNone(_) => "a jump",
            _ => "",
        };
        match fault {
            Fault::OutOfBounds { action, owner: Owner::Nobody, .. } => wording::wild_pointer(action),
            Fault::OutOfBounds { action, offset, bytes, size, .. } => {
                wording::out_of_bounds(action, bytes as u64, offset, subject, size as u64)
            }
            Fault::Race { action, offset, earlier, earlier_action, .. } => wording::race(
                &plan.grid,
                subject,
                offset,
                (action, self.first.invocation()),
                (earlier_action, earlier.invocation()),
            ),
            Fault::Unwritten { offset, .. } => wording::unwritten(subject, Some(offset)),
            Fault::Register(_, misuse) => match misuse {
                Misuse::Unwritten => wording::unwritten(subject, None),
                Misuse::CopyOfUnwritten(original) => {
                    format!("{subject} is read, and holds a copy of `{original}` from before that was written")
                }
                Misuse::Unbound => {
                    format!("{subject} is read, but nothing is bound to it and no prolog has written it")
                }
                Misuse::Discarded(_) => format!("{subject} is read after `.discard` has made its value undefined"),
                Misuse::ReadEarly(_, group) => {
                    format!("{subject} is read before `wait {group}`, while its value is still on the way")
                }
                Misuse::OverwrittenEarly(_, group) => {
                    format!("{subject} is written before `wait {group}`, while an earlier value is still on the way")
                }
            },
            Fault::InactiveLane { source, is_empty } => wording::inactive_lane(source, is_empty),
            Fault::BarrierDivergence { arrived, absent, absence } => {
                wording::barrier_divergence(&plan.grid, Some(arrived), absent.invocation(), absence)
            }
            Fault::LeavesCode if mover.is_empty() => "the code ends here, with no `stop`".to_owned(),
            Fault::LeavesCode => format!("{mover} leads out of the code"),
            Fault::WildTarget(address) => format!("{mover} leads to {address:#x}, where no instruction starts"),
            Fault::SeveralTargets([first, second]) => format!(
                "{mover} leads to {first:#x} in one lane and to {second:#x} in another, but a SIMD group has one program counter"
            ),
            Fault::CallDepth => wording::call_depth(MAX_CALL_DEPTH),
            Fault::MaskDepth => {
                format!("branches and calls nest more than {MAX_MASK_DEPTH} deep, and `r0l` would soon overflow")
            }
            Fault::StackSize { limit, depth } => {
                format!("a thread's stack grows beyond its {} KiB, {depth} calls deep", limit >> 10)
            }
            Fault::StackUnderflow { released, claimed } => {
                format!("{released} bytes of stack are released, but only {claimed} are claimed")
            }
            Fault::StepLimit => wording::step_limit(plan.steps.simd_group),
        }
    }
}

impl Sighting {
    fn invocation(self) -> Invocation {
        (self.group, self.local_index)
    }
}

fn side(plan: &Plan, sighting: Sighting, action: &str, calls: &[StepId]) -> Side {
    let stack = std::iter::once(&sighting.step).chain(calls).map(|&step| plan.program.location(step)).collect();
    plan.grid.side(sighting.group, sighting.local_index, action, stack)
}
