//! The sentences of the findings that every runner can make. A `subject` names memory, as in "`tile`".

use crate::{Action, Grid};

/// Of a deeper call stack, a finding gives this many of the innermost places.
pub const SHOWN_CALLS: usize = 32;

/// An invocation: its workgroup's linear index, and its own within that.
pub type Invocation = (u64, usize);

/// Where an invocation is that a barrier waits for in vain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absence {
    AtAnotherBarrier,
    Elsewhere,
}

impl Action {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Read => "reads",
            Self::Write => "writes",
            Self::AtomicRead => "atomically reads",
            Self::AtomicWrite => "atomically writes",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Read => "a read",
            Self::Write => "a write",
            Self::AtomicRead => "an atomic read",
            Self::AtomicWrite => "an atomic write",
        }
    }
}

fn bytes(count: u64) -> String {
    if count == 1 { "1 byte".to_owned() } else { format!("{count} bytes") }
}

/// A variable, or the member `part` of a block that has no instance name.
pub fn subject(whole: &str, part: &str) -> String {
    if whole.starts_with(part) { format!("`{whole}`") } else { format!("`{part}` in `{whole}`") }
}

pub fn unbound_element(set: u32, binding: u32, element: u32, array: &str) -> String {
    format!("the kernel uses {set}.{binding}[{element}] (`{array}`), which is not bound")
}

pub fn wild_pointer(action: Action) -> String {
    format!("{} goes through a pointer that leads to no buffer or variable", action.noun())
}

pub fn out_of_bounds(action: Action, width: u64, offset: i64, subject: &str, size: u64) -> String {
    format!("{} of {} at offset {offset} is outside {subject}, which has {}", action.noun(), bytes(width), bytes(size))
}

/// The number that arrived is given if the rest could not still be on their way.
pub fn barrier_divergence(grid: &Grid, arrived: Option<u32>, (group, absent): Invocation, absence: Absence) -> String {
    let (all, [x, y, z]) = (grid.invocations(), grid.global_id(group, absent));
    let some = arrived.map_or("some".to_owned(), |count| count.to_string());
    let fate = if absence == Absence::AtAnotherBarrier { "waits at another" } else { "has ended or gone another way" };
    format!("only {some} of a workgroup's {all} invocations reach this barrier: invocation ({x}, {y}, {z}) {fate}")
}

pub fn call_depth(depth: usize) -> String {
    format!("calls nest more than {depth} deep")
}

pub fn step_limit(steps: u64) -> String {
    format!("the kernel is still running after {steps} steps; if it does end, raise --max-steps")
}

pub fn race(
    grid: &Grid,
    subject: &str,
    offset: i64,
    (action, ours): (Action, Invocation),
    (earlier_action, theirs): (Action, Invocation),
) -> String {
    let whom = if theirs.0 != ours.0 {
        "workgroup"
    } else if theirs.1 / grid.subgroup_size == ours.1 / grid.subgroup_size {
        "lane of the same subgroup"
    } else {
        "subgroup"
    };
    format!("{} of {subject} at offset {offset} races with {} by another {whom}", action.noun(), earlier_action.noun())
}

pub fn unwritten(subject: &str, offset: Option<i64>) -> String {
    match offset {
        Some(offset) => format!("{subject} is read at offset {offset} before anything is written there"),
        None => format!("{subject} is read before it is written"),
    }
}

pub fn inactive_lane(source: usize, is_empty: bool) -> String {
    let state = if is_empty { "is empty, since the subgroup is only partly filled" } else { "is not active" };
    format!("a subgroup operation reads lane {source}, which {state}")
}

pub fn too_much_to_check(bytes: u64) -> String {
    format!("the kernel may write to {bytes} bytes of buffers, and --check tracks at most {}", crate::MAX_CHECKED_BYTES)
}
