//! Follows one subgroup through its calls and lines.

use std::ops::Range;

use lanescope_ir::Op;
use lanescope_ir::origin::SourcePosition;
use lanescope_ir::probe::{Event, Leaf};
use lanescope_launch::FindingKind;
use lanescope_launch::recording::{Call, Cell, Place, Replay, TimedAccess, TimedFault};
use lanescope_runner::wording::SHOWN_CALLS;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Names;
use super::stores::Stored;
use super::tape::Tape;
use crate::code::{Inst, SiteId};
use crate::log::{self, Fault};
use crate::machine::Machine;
use crate::mask::Mask;
use crate::memory::Home;
use crate::steps::address::address;
use crate::steps::probe::read;
use crate::{Kernel, limits};

pub(crate) struct Recorder {
    /// Where the subgroup sits in its machine, and the local index of its first invocation.
    seats: Range<usize>,
    first_index: usize,
    pub(super) tape: Tape,
    pub(super) names: Names,
    /// One for each of the machine's calls.
    frames: Vec<Frame>,
    /// The line of the last step, and the visits that it has had. A second one is a loop's next round.
    line: Option<(u32, u32)>,
    visits: FxHashSet<Option<Op>>,
    known_faults: FxHashSet<FaultKey>,
}

/// The kind, the instruction, its line, the other side, and the invocation.
type FaultKey = (FindingKind, u32, Option<SourcePosition>, Option<u32>, [u64; 3]);

struct Frame {
    /// A function that is stepped over counts as a part of its caller.
    call: Option<usize>,
    first_allocation: u32,
    first_view: usize,
    /// By the id of a value, its first variable.
    assigned: FxHashMap<u32, usize>,
}

impl Recorder {
    pub(super) fn new(kernel: &Kernel, group: u64, subgroup: u32) -> Self {
        let geometry = &kernel.geometry;
        let first_index = subgroup as usize * geometry.grid.subgroup_size;
        let first = geometry.lane_of(group, first_index);
        Self {
            seats: first..first + geometry.grid.subgroup_size.min(geometry.invocations - first_index),
            first_index,
            tape: Tape::default(),
            names: Names::default(),
            frames: Vec::new(),
            line: None,
            visits: FxHashSet::default(),
            known_faults: FxHashSet::default(),
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.tape.replay.is_cut_short
    }

    pub(super) fn finish(self) -> Replay {
        self.tape.finish()
    }

    /// The subgroup's lanes among these, if it has any. It then catches up with the machine's returns.
    fn attend(&mut self, m: &Machine, lanes: Mask) -> Option<u128> {
        let is_own_machine = m.seats.members[self.seats.start].local_index == self.first_index;
        let lanes = lanes.within(&self.seats);
        if !is_own_machine || lanes == 0 || self.is_full() {
            return None;
        }
        self.keep_frames(m.calls.len());
        self.tape.act_as(self.call(), lanes);
        Some(lanes)
    }

    fn keep_frames(&mut self, count: usize) {
        if let Some(ended) = self.frames.get(count) {
            self.names.forget(ended.first_view, ended.first_allocation);
            self.frames.truncate(count);
        }
    }

    fn call(&self) -> Option<usize> {
        self.frames.last()?.call
    }

    /// Each lane of the subgroup with its lane in the machine.
    fn each(&self, lanes: u128) -> impl Iterator<Item = (u32, usize)> + use<> {
        (0..).zip(self.seats.clone()).filter(move |(lane, _)| lanes >> lane & 1 != 0)
    }

    /// `inst` is the event's probe, whose condition holds in `lanes`.
    pub(crate) fn observe(&mut self, m: &Machine, inst: &Inst, event: &Event, lanes: Mask) {
        let Some(lanes) = self.attend(m, lanes) else { return };
        let values = &m.context.kernel.code.calls[inst.immediates[0] as usize].args;
        let value = |index: usize, seat| read(m.frame, values[index].0, values[index].1, seat);
        match event {
            Event::Enter(name) => self.enter(m, name.as_deref()),
            Event::Visit => self.visit(m, inst.site, lanes),
            Event::Memory(global, variable) => self.names.add_memory(*global, variable.clone()),
            Event::Declare { variable, shows_contents } => {
                let addresses: Vec<_> = self.each(lanes).map(|(lane, seat)| (lane, value(0, seat))).collect();
                let view = self.names.add_view(variable, self.call(), &addresses);
                for (lane, seat) in self.each(lanes).filter(|_| *shows_contents) {
                    self.show_contents(m, view, lane, seat);
                }
            }
            Event::Assign { id, scalars } => self.assign(m, *id, scalars, lanes, value),
            Event::Update => {
                for (lane, seat) in self.each(lanes) {
                    let (address, bytes, bits) = (value(0, seat), values[1].1.bytes().into(), Some(value(1, seat)));
                    self.store(m, Stored { lane, seat, address, bytes, bits });
                }
            }
            Event::NotANumber => self.tape.note_nan(lanes.trailing_zeros()),
        }
    }

    fn enter(&mut self, m: &Machine, name: Option<&str>) {
        self.keep_frames(m.calls.len() - 1);
        let caller = self.call();
        let call = name.map(|name| {
            let place = caller.and_then(|_| {
                let (own, nearest) = positions(m, m.callers())?;
                Some(place(m, nearest.unwrap_or(own)))
            });
            self.tape.add_call(Call { function: name.to_owned(), caller, place })
        });
        self.frames.push(Frame {
            call: call.or(caller),
            first_allocation: m.calls.last().map_or(0, |call| call.first_allocation as u32),
            first_view: self.names.views.len(),
            assigned: FxHashMap::default(),
        });
    }

    fn visit(&mut self, m: &Machine, site: SiteId, lanes: u128) {
        let (Some(call), at @ (offset, source)) = (self.call(), position(m, site)) else { return };
        let line = source.map(|at| (at.file, at.line));
        let goes_on = self.tape.replay.steps.last().is_some_and(|last| {
            let is_same_place = if line.is_some() { line == self.line } else { offset == last.place.spirv_offset };
            is_same_place && last.call == call && last.active == lanes
        });
        // Unrolling makes several sites of one probe.
        let probe = m.context.kernel.code.site(site).op;
        if !goes_on || self.visits.contains(&probe) {
            self.tape.begin_step(place(m, at), call, lanes);
            self.line = line;
            self.visits.clear();
        }
        self.visits.insert(probe);
    }

    fn assign(
        &mut self,
        m: &Machine,
        id: u32,
        scalars: &[(String, Leaf)],
        lanes: u128,
        value: impl Fn(usize, usize) -> u64,
    ) {
        let Some(Frame { call, assigned, .. }) = self.frames.last_mut() else { return };
        let names = scalars.iter().map(|(name, _)| name.clone());
        let first = *assigned.entry(id).or_insert_with(|| self.tape.add_variables(names, *call));
        for (index, &(_, leaf)) in scalars.iter().enumerate() {
            for (lane, seat) in self.each(lanes) {
                let value = self.names.text(m, lane, leaf, value(index, seat));
                self.tape.write(first + index, Cell { lane, value, element: None });
            }
        }
    }

    /// Follows a store or a copy. `operands` gives a lane's address, its number of bytes, and perhaps their bits.
    pub(super) fn after_store(&mut self, m: &Machine, operands: &dyn Fn(usize) -> (u64, u64, Option<u64>)) {
        let Some(lanes) = self.attend(m, m.active) else { return };
        for (lane, seat) in self.each(lanes) {
            let (address, bytes, bits) = operands(seat);
            self.store(m, Stored { lane, seat, address, bytes, bits });
        }
    }

    /// Notes an access that may turn out to be one side of a race.
    pub(super) fn before_access(&mut self, m: &Machine, inst: &Inst, bytes: u32) {
        let Some(lanes) = self.attend(m, m.active) else { return };
        let (spirv_offset, step) = (position(m, inst.site).0, self.tape.now());
        for (lane, seat) in self.each(lanes) {
            let (base, offset) = address(m.frame, inst, seat);
            if !matches!(m.allocation(base).home, Home::Private(_)) {
                self.tape.replay.accesses.push(TimedAccess { lane, spirv_offset, offset, bytes, step });
            }
        }
        self.tape.replay.is_cut_short |= self.tape.replay.accesses.len() > limits::RECORDED_ACCESSES;
    }

    pub(crate) fn note_fault(&mut self, m: &Machine, site: SiteId, lane: usize, fault: &Fault) {
        if self.is_full() {
            return;
        }
        let (kernel, at) = (m.context.kernel, m.sighting(site, lane));
        let (kind, _, other) = log::identity(at, fault);
        let Some(((offset, _), nearest)) = positions(m, std::iter::once(site).chain(m.callers())) else { return };
        let (source, rival) =
            (nearest.and_then(|at| at.1), (kind == FindingKind::DataRace).then(|| position(m, other).0));
        let invocation = kernel.geometry.grid.global_id(at.group, at.local_index);
        let replay = &mut self.tape.replay;
        if replay.faults.len() < limits::RECORDED_FAULTS
            && self.known_faults.insert((kind, offset, source, rival, invocation))
        {
            let (place, steps, accesses) = (place(m, (offset, source)), replay.steps.len(), replay.accesses.len());
            replay.faults.push(TimedFault { kind, invocation, place, rival, steps, accesses });
        }
        replay.is_cut_short |= kind == FindingKind::StepLimit;
    }
}

/// The offset of a SPIR-V instruction, and its place in the source.
type Position = (u32, Option<SourcePosition>);

fn position(m: &Machine, site: SiteId) -> Position {
    let kernel = m.context.kernel;
    let origin = kernel.program.origins[kernel.code.site(site).origin];
    (origin.offset, origin.source)
}

/// That of the first site, and of the first that has a line. The call of the kernel is not the source's.
fn positions(m: &Machine, sites: impl Iterator<Item = SiteId>) -> Option<(Position, Option<Position>)> {
    let kernel = m.context.kernel;
    let is_own = |&site: &SiteId| {
        let site = kernel.code.site(site);
        site.function != kernel.program.entry || !matches!(site.op, Some(Op::Call(_)))
    };
    let mut all = sites.filter(is_own).take(SHOWN_CALLS).map(|site| position(m, site)).peekable();
    Some((*all.peek()?, all.find(|(_, source)| source.is_some())))
}

fn place(m: &Machine, (spirv_offset, source): Position) -> Place {
    let files = &m.context.kernel.program.files;
    Place { spirv_offset, source: source.and_then(|at| Some((files.get(at.file as usize)?.name.clone(), at.line))) }
}
