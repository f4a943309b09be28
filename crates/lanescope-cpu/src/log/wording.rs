//! Puts a logged fault into words.

use lanescope_ir::origin::Location;
use lanescope_launch::{Finding, Side};

use super::{Absence, Action, Entry, Fault, Sighting};
use crate::code::SiteId;
use crate::{Kernel, limits};

/// Of a deeper stack, the innermost calls are given.
const SHOWN_CALLS: usize = 32;

pub(super) fn finding(kernel: &Kernel, entry: &Entry) -> Finding {
    let (owner, offset) = match entry.fault {
        Fault::OutOfBounds { owner, offset, .. } | Fault::Race { owner, offset, .. } => (Some(owner), Some(offset)),
        Fault::Unwritten { owner, offset } => (Some(owner), offset),
        _ => (None, None),
    };
    let names = owner.and_then(|owner| owner.names(&kernel.program, offset.unwrap_or(0)));
    let (action, other) = match entry.fault {
        Fault::OutOfBounds { action, .. } => (verb(action), None),
        Fault::Race { action, earlier, earlier_action, .. } => (verb(action), Some((earlier, verb(earlier_action)))),
        Fault::BarrierDivergence { absent, absence: Absence::AtAnotherBarrier, .. } => {
            ("waits", Some((absent, "waits")))
        }
        Fault::BarrierDivergence { .. } => ("waits", None),
        Fault::BadCall { .. } | Fault::StackOverflow { .. } => ("calls", None),
        Fault::StepLimit => ("is still running", None),
        Fault::Unwritten { .. } | Fault::InactiveLane { .. } => ("reads", None),
    };
    Finding {
        kind: entry.key.kind,
        message: message(kernel, entry, names.as_ref()),
        offset: offset.filter(|_| names.is_some()),
        variable: names.map(|(_, part)| part),
        count: entry.count,
        side: side(kernel, entry.first, action, &entry.callers),
        other: other.map(|(sighting, action)| side(kernel, sighting, action, &[])),
    }
}

fn verb(action: Action) -> &'static str {
    match action {
        Action::Read => "reads",
        Action::Write => "writes",
        Action::AtomicRead => "atomically reads",
        Action::AtomicWrite => "atomically writes",
    }
}

fn noun(action: Action) -> &'static str {
    match action {
        Action::Read => "a read",
        Action::Write => "a write",
        Action::AtomicRead => "an atomic read",
        Action::AtomicWrite => "an atomic write",
    }
}

fn bytes(count: u64) -> String {
    if count == 1 { "1 byte".to_owned() } else { format!("{count} bytes") }
}

/// `names` are those of the whole variable and of the member that was touched.
fn message(kernel: &Kernel, entry: &Entry, names: Option<&(String, String)>) -> String {
    let geometry = &kernel.geometry;
    let subject = match names {
        Some((whole, part)) if !whole.starts_with(part.as_str()) => format!("`{part}` in `{whole}`"),
        Some((whole, _)) => format!("`{whole}`"),
        None => "a variable".to_owned(),
    };
    match entry.fault {
        Fault::OutOfBounds { action, .. } if names.is_none() => {
            format!("{} goes through a pointer that leads to no buffer or variable", noun(action))
        }
        Fault::OutOfBounds { action, offset, bytes: width, size, .. } => {
            format!(
                "{} of {} at offset {offset} is outside {subject}, which has {}",
                noun(action),
                bytes(width),
                bytes(size)
            )
        }
        Fault::BarrierDivergence { arrived, absent, absence } => {
            let (all, [x, y, z]) = (geometry.invocations, global_id(kernel, absent));
            let some = arrived.map_or("some".to_owned(), |count| count.to_string());
            let fate =
                if absence == Absence::AtAnotherBarrier { "waits at another" } else { "has ended or gone another way" };
            format!(
                "only {some} of a workgroup's {all} invocations reach this barrier: invocation ({x}, {y}, {z}) {fate}"
            )
        }
        Fault::BadCall { callee: Some(callee), .. } => {
            let name = kernel.program.functions[callee]
                .name
                .as_ref()
                .map_or("a function".to_owned(), |name| format!("`{name}`"));
            format!("a call goes through a pointer to {name}, which has other parameters or results")
        }
        Fault::BadCall { address: 0, .. } => "a call goes through a null pointer".to_owned(),
        Fault::BadCall { address, .. } => format!("a call goes through the pointer {address:#x}, which is no function"),
        Fault::StackOverflow { depth } if depth >= limits::CALL_DEPTH => format!("calls nest more than {depth} deep"),
        Fault::StackOverflow { depth } => {
            format!("{depth} nested calls have filled the stack's {} MiB", limits::TEAM_BYTES >> 20)
        }
        Fault::StepLimit => {
            format!(
                "the kernel is still running after {} steps; if it does end, raise --max-steps",
                kernel.settings.max_steps
            )
        }
        Fault::Race { action, offset, earlier, earlier_action, .. } => {
            let subgroup = |sighting: Sighting| sighting.local_index / geometry.subgroup_size;
            let whom = if earlier.group != entry.first.group {
                "workgroup"
            } else if subgroup(earlier) == subgroup(entry.first) {
                "lane of the same subgroup"
            } else {
                "subgroup"
            };
            format!(
                "{} of {subject} at offset {offset} races with {} by another {whom}",
                noun(action),
                noun(earlier_action)
            )
        }
        Fault::Unwritten { offset: Some(offset), .. } => {
            format!("{subject} is read at offset {offset} before anything is written there")
        }
        Fault::Unwritten { .. } => format!("{subject} is read before it is written"),
        Fault::InactiveLane { source, is_empty } => {
            let state = if is_empty { "is empty, since the subgroup is only partly filled" } else { "is not active" };
            format!("a subgroup operation reads lane {source}, which {state}")
        }
    }
}

fn global_id(kernel: &Kernel, sighting: Sighting) -> [u64; 3] {
    let geometry = &kernel.geometry;
    let (group, local) = (geometry.group_id(sighting.group), geometry.local_id(sighting.local_index));
    [0, 1, 2].map(|axis| u64::from(group[axis]) * u64::from(geometry.group_size[axis]) + u64::from(local[axis]))
}

fn side(kernel: &Kernel, sighting: Sighting, action: &str, callers: &[SiteId]) -> Side {
    let origins = std::iter::once(&sighting.site).chain(callers).map(|&site| kernel.code.site(site).origin);
    let mut stack: Vec<_> = origins.flat_map(|origin| kernel.program.locations(origin)).take(SHOWN_CALLS).collect();
    if stack.is_empty() {
        let offset = kernel.program.origins[kernel.code.site(sighting.site).origin].offset;
        stack.push(Location { offset, ..Location::default() });
    }
    Side {
        action: action.to_owned(),
        stack,
        invocation: global_id(kernel, sighting),
        workgroup: kernel.geometry.group_id(sighting.group),
        subgroup: (sighting.local_index / kernel.geometry.subgroup_size) as u32,
        lane: (sighting.local_index % kernel.geometry.subgroup_size) as u32,
    }
}
