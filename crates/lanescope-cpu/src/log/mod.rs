//! Collects faults as they happen. One mistake makes one finding, with a count, however many invocations commit it.

mod records;
mod wording;

use std::iter::successors;

use lanescope_ir::FunctionId;
use lanescope_launch::number::Value;
use lanescope_launch::{Finding, FindingKind, Output};
use lanescope_runner::Action;
use lanescope_runner::wording::Absence;
use rustc_hash::{FxHashMap, FxHashSet};

use self::records::Records;
use crate::Kernel;
use crate::code::SiteId;
use crate::memory::Owner;

/// One invocation at one instruction.
#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub site: SiteId,
    /// The workgroup's linear index.
    pub group: u64,
    pub local_index: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Fault {
    OutOfBounds {
        action: Action,
        owner: Owner,
        offset: i64,
        bytes: u64,
        size: u64,
    },
    /// The handle is that of the image, and the numbers are the level and the coordinates.
    OutsideImage {
        action: Action,
        owner: Owner,
        handle: u64,
        numbers: Operands,
    },
    /// The number that arrived is known if the rest could not still be on their way.
    BarrierDivergence {
        arrived: Option<u32>,
        absent: Sighting,
        absence: Absence,
    },
    /// A callee is given if the pointer names a function, but one of another type.
    BadCall {
        address: u64,
        callee: Option<FunctionId>,
    },
    StackOverflow {
        depth: usize,
    },
    StepLimit,
    Race {
        action: Action,
        owner: Owner,
        offset: i64,
        earlier: Sighting,
        earlier_action: Action,
    },
    Unwritten {
        owner: Owner,
        offset: Option<i64>,
    },
    InactiveLane {
        source: usize,
        is_empty: bool,
    },
    NotFinite {
        result: Value,
        operands: Operands,
    },
    Undefined {
        operands: Operands,
    },
}

/// The first operands of an operation.
#[derive(Clone, Copy)]
pub(crate) struct Operands([Option<Value>; 4]);

impl Operands {
    pub(crate) fn new(all: &[Value]) -> Self {
        Self(std::array::from_fn(|index| all.get(index).copied()))
    }
}

/// A source line or, in a module without lines, a SPIR-V instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Place {
    Line { file: u32, line: u32 },
    Instruction(u32),
}

/// Faults with the same key are taken for one mistake.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    kind: FindingKind,
    owner: Owner,
    /// Both sides of a race, in no order. Other faults have one place twice.
    places: [Place; 2],
}

struct Entry {
    key: Key,
    fault: Fault,
    first: Sighting,
    callers: Vec<SiteId>,
    count: u64,
}

#[derive(Default)]
pub(crate) struct Log {
    pub records: Records,
    pub has_assumed_order: bool,
    entries: Vec<Entry>,
    by_key: FxHashMap<Key, usize>,
    /// The lanes of a batch tend to commit one fault together.
    latest: Option<(Exact, usize)>,
}

/// What a key is made from.
type Exact = (FindingKind, Owner, [SiteId; 2]);

impl Log {
    pub(crate) fn record(
        &mut self,
        kernel: &Kernel,
        at: Sighting,
        fault: Fault,
        callers: impl Iterator<Item = SiteId>,
    ) {
        let (kind, owner, other) = identity(at, &fault);
        let exact = (kind, owner, [at.site, other]);
        let index = match self.latest {
            Some((latest, index)) if latest == exact => index,
            _ => {
                let key = key(kernel, exact);
                *self.by_key.entry(key).or_insert_with(|| {
                    self.entries.push(Entry { key, fault, first: at, callers: callers.collect(), count: 0 });
                    self.entries.len() - 1
                })
            }
        };
        self.latest = Some((exact, index));
        self.entries[index].count += 1;
    }

    /// Whether it has a fault after which no later workgroup runs.
    pub(crate) fn has_ended_dispatch(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry.fault, Fault::StepLimit | Fault::StackOverflow { .. }))
    }
}

/// The kind, the variable, and the site of the other side or else its own.
pub(crate) fn identity(at: Sighting, fault: &Fault) -> (FindingKind, Owner, SiteId) {
    let (kind, owner, other) = match *fault {
        Fault::OutOfBounds { owner, .. } | Fault::OutsideImage { owner, .. } => (FindingKind::OutOfBounds, owner, at),
        Fault::BarrierDivergence { .. } => (FindingKind::BarrierDivergence, Owner::Nobody, at),
        Fault::BadCall { .. } => (FindingKind::BadCall, Owner::Nobody, at),
        Fault::StackOverflow { .. } => (FindingKind::StackOverflow, Owner::Nobody, at),
        Fault::StepLimit => (FindingKind::StepLimit, Owner::Nobody, at),
        Fault::Race { owner, earlier, .. } => (FindingKind::DataRace, owner, earlier),
        Fault::Unwritten { owner, .. } => (FindingKind::UninitializedRead, owner, at),
        Fault::InactiveLane { .. } => (FindingKind::InactiveLaneRead, Owner::Nobody, at),
        Fault::NotFinite { .. } => (FindingKind::NotFinite, Owner::Nobody, at),
        Fault::Undefined { .. } => (FindingKind::UndefinedResult, Owner::Nobody, at),
    };
    (kind, owner.global().map_or(owner, Owner::Global), other.site)
}

fn key(kernel: &Kernel, (kind, owner, sites): Exact) -> Key {
    let mut places = sites.map(|site| {
        // A built-in function has no lines, and each call of it is a place of its own.
        let (origin, origins) = (kernel.code.site(site).origin, &kernel.program.origins);
        let source =
            successors(Some(origin), |&inner| origins[inner].inlined_at).find_map(|origin| origins[origin].source);
        source.map_or(Place::Instruction(origins[origin].offset), |at| Place::Line { file: at.file, line: at.line })
    });
    // One line may compute several things, each wrong in its own way.
    if matches!(kind, FindingKind::NotFinite | FindingKind::UndefinedResult) {
        places[1] = Place::Instruction(kernel.program.origins[kernel.code.site(sites[0]).origin].offset);
    }
    places.sort_unstable();
    Key { kind, owner, places }
}

/// Joins the threads' logs of the workgroups before `end`.
pub(crate) fn output(kernel: &Kernel, logs: Vec<Log>, end: u64) -> Output {
    let has_assumed_order = logs.iter().any(|log| log.has_assumed_order);
    let (entries, records): (Vec<_>, Vec<_>) = logs.into_iter().map(|log| (log.entries, log.records)).unzip();
    let entries = entries.into_iter().flatten().filter(|entry| entry.first.group < end).collect();
    let mut output = Output { has_assumed_order, ..findings(kernel, entries).into() };
    records::write(kernel, &records, end, &mut output);
    output
}

/// In the order in which one thread would have met the faults.
fn findings(kernel: &Kernel, mut entries: Vec<Entry>) -> Vec<Finding> {
    entries.sort_by_key(|entry| entry.first.group / kernel.geometry.groups_per_team as u64);
    let mut joined = Log::default();
    for entry in entries {
        if let Some(&index) = joined.by_key.get(&entry.key) {
            joined.entries[index].count += entry.count;
        } else {
            joined.by_key.insert(entry.key, joined.entries.len());
            joined.entries.push(entry);
        }
    }
    // A read that comes too early races with the write that it should have waited for. That is one mistake.
    let races = joined.entries.iter().filter(|entry| entry.key.kind == FindingKind::DataRace);
    let racing: FxHashSet<_> = races.flat_map(|race| race.key.places.map(|place| (race.key.owner, place))).collect();
    let is_echo =
        |key: &Key| key.kind == FindingKind::UninitializedRead && racing.contains(&(key.owner, key.places[0]));
    joined.entries.iter().filter(|entry| !is_echo(&entry.key)).map(|entry| wording::finding(kernel, entry)).collect()
}
