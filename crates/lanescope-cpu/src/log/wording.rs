//! Puts a logged fault into words.

use lanescope_ir::image::Picture;
use lanescope_ir::origin::Location;
use lanescope_ir::probe::{Operation, Purpose};
use lanescope_ir::program::Storage;
use lanescope_launch::number::{self, Value};
use lanescope_launch::{Finding, Side, image};
use lanescope_runner::wording::{self, Absence, Invocation, SHOWN_CALLS};
use lanescope_runner::{Action, MAX_CALL_DEPTH};

use super::{Entry, Fault, Operands, Sighting};
use crate::code::SiteId;
use crate::memory::{Owner, image_at};
use crate::{Kernel, limits};

pub(super) fn finding(kernel: &Kernel, entry: &Entry) -> Finding {
    let (owner, offset) = match entry.fault {
        Fault::OutOfBounds { owner, offset, .. } | Fault::Race { owner, offset, .. } => (Some(owner), Some(offset)),
        Fault::Unwritten { owner, offset } => (Some(owner), offset),
        Fault::OutsideImage { owner, .. } => (Some(owner), None),
        _ => (None, None),
    };
    let names = owner.and_then(|owner| owner.names(&kernel.program, offset.unwrap_or(0)));
    let (action, other) = match entry.fault {
        Fault::OutOfBounds { action, .. } | Fault::OutsideImage { action, .. } => (action.verb(), None),
        Fault::Race { action, earlier, earlier_action, .. } => (action.verb(), Some((earlier, earlier_action.verb()))),
        Fault::BarrierDivergence { absent, absence: Absence::AtAnotherBarrier, .. } => {
            ("waits", Some((absent, "waits")))
        }
        Fault::BarrierDivergence { .. } => ("waits", None),
        Fault::BadCall { .. } | Fault::StackOverflow { .. } => ("calls", None),
        Fault::StepLimit => ("is still running", None),
        Fault::Unwritten { .. } | Fault::InactiveLane { .. } => ("reads", None),
        Fault::NotFinite { .. } | Fault::Undefined { .. } => ("computes", None),
    };
    Finding {
        kind: entry.key.kind,
        message: message(kernel, entry, names.as_ref()),
        offset: offset.filter(|_| names.is_some()),
        variable: names.map(|(_, part)| part),
        resource: owner.and_then(Owner::global).and_then(|global| match kernel.program.globals[global].storage {
            Storage::Resource(index) => Some(index),
            _ => None,
        }),
        operation: probed(kernel, entry).map(|(operation, _)| operation.spelling().to_owned()),
        count: entry.count,
        cure: entry.key.kind.cure(),
        side: side(kernel, entry.first, action, &entry.callers),
        other: other.map(|(sighting, action)| side(kernel, sighting, action, &[])),
    }
}

/// `names` are those of the whole variable and of the member that was touched.
fn message(kernel: &Kernel, entry: &Entry, names: Option<&(String, String)>) -> String {
    let grid = &kernel.geometry.grid;
    let subject = names.map_or("a variable".to_owned(), |(whole, part)| wording::subject(whole, part));
    match entry.fault {
        Fault::OutOfBounds { action, .. } if names.is_none() => wording::wild_pointer(action),
        Fault::OutOfBounds { action, offset, bytes, size, .. } => {
            wording::out_of_bounds(action, bytes, offset, &subject, size)
        }
        Fault::OutsideImage { action, .. } if names.is_none() => format!("{} goes to a null texture", action.noun()),
        Fault::OutsideImage { action, handle, numbers, .. } => {
            let picture = image_at(&kernel.program, handle).and_then(|(_, _, descriptor)| descriptor?.picture);
            outside_image(action, &subject, picture, numbers)
        }
        Fault::BarrierDivergence { arrived, absent, absence } => {
            wording::barrier_divergence(grid, arrived, invocation(absent), absence)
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
        Fault::StackOverflow { depth } if depth >= MAX_CALL_DEPTH => wording::call_depth(depth),
        Fault::StackOverflow { depth } => {
            format!("{depth} nested calls have filled the stack's {} MiB", limits::TEAM_BYTES >> 20)
        }
        Fault::StepLimit => wording::step_limit(kernel.settings.max_steps),
        Fault::Race { action, offset, earlier, earlier_action, .. } => wording::race(
            grid,
            &subject,
            offset,
            (action, invocation(entry.first)),
            (earlier_action, invocation(earlier)),
        ),
        Fault::Unwritten { offset, .. } => wording::unwritten(&subject, offset),
        Fault::InactiveLane { source, is_empty } => wording::inactive_lane(source, is_empty),
        Fault::NotFinite { result, operands } => {
            let what = match probed(kernel, entry).map(|(operation, _)| operation) {
                Some(Operation::Opaque(name)) if name.contains(' ') => name.clone(),
                Some(Operation::Opaque(name)) => format!("`{name}`"),
                operation => expression(operation, operands),
            };
            format!("{what} gives {result} in {}", number::name(result.number()))
        }
        Fault::Undefined { operands } => {
            let (operation, cause) = probed(kernel, entry).unzip();
            format!("{} has no defined result: {}", expression(operation, operands), cause.unwrap_or_default())
        }
    }
}

fn outside_image(action: Action, subject: &str, picture: Option<Picture>, Operands(numbers): Operands) -> String {
    let at: Vec<_> = numbers[1..].iter().flatten().map(ToString::to_string).collect();
    let (access, level) =
        (format!("{} of texel ({})", action.noun(), at.join(", ")), numbers[0].and_then(Value::to_integer));
    match (picture, level.unwrap_or(0)) {
        (None, _) => format!("{access} is in {subject}, to which no image is bound"),
        (Some(picture), 0) => format!("{access} is outside {subject}, whose size is {}", image::size(picture)),
        (Some(picture), level) if (0..picture.levels.into()).contains(&level) => {
            let size = image::size(Picture { size: picture.size_at(level as u32), ..picture });
            format!("{access} is outside {} {level} of {subject}, whose size is {size}", picture.level_noun())
        }
        (Some(picture), level) => {
            let noun = picture.level_noun();
            format!("{access} is in {noun} {level}, but the last {noun} of {subject} is {}", picture.levels - 1)
        }
    }
}

/// For a fault that a probe has found: the operation, and the cause if the probe knows one.
fn probed<'k>(kernel: &'k Kernel, entry: &Entry) -> Option<(&'k Operation, &'static str)> {
    match &kernel.probe_at(entry.first.site)?.purpose {
        Purpose::NotFinite { operation, .. } => Some((operation, "")),
        Purpose::Undefined { operation, cause } => Some((operation, cause)),
        Purpose::OutsideImage { .. } | Purpose::Print(_) | Purpose::Trace(_) | Purpose::Record(_) => None,
    }
}

fn expression(operation: Option<&Operation>, Operands(operands): Operands) -> String {
    let operands: Vec<_> = operands.iter().flatten().map(ToString::to_string).collect();
    match operation {
        Some(Operation::Operator(operator)) => format!("`{}`", operands.join(&format!(" {operator} "))),
        Some(Operation::Function(name)) => format!("`{name}({})`", operands.join(", ")),
        Some(Operation::Opaque(what)) => format!("{what} {}", operands.join(", ")),
        None => "an operation".to_owned(),
    }
}

fn invocation(sighting: Sighting) -> Invocation {
    (sighting.group, sighting.local_index)
}

fn side(kernel: &Kernel, sighting: Sighting, action: &str, callers: &[SiteId]) -> Side {
    let origins = std::iter::once(&sighting.site).chain(callers).map(|&site| kernel.code.site(site).origin);
    let mut stack: Vec<_> = origins.flat_map(|origin| kernel.program.locations(origin)).take(SHOWN_CALLS).collect();
    if stack.is_empty() {
        let offset = kernel.program.origins[kernel.code.site(sighting.site).origin].offset;
        stack.push(Location { offset, ..Location::default() });
    }
    kernel.geometry.grid.side(sighting.group, sighting.local_index, action, stack)
}
