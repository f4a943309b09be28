//! Findings, tied to the source that a user can read.

use lanescope_agx::emulator::Emulator;
use lanescope_ir::origin::Location;
use lanescope_launch::Side;

use super::sources::Sources;
use crate::{Diagnostic, Label};

/// The most calls that a diagnostic shows for one side.
const MOST_CALLS_SHOWN: usize = 6;

/// One mistake in a kernel, described by its first occurrence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Such as `out-of-bounds` or `data-race`.
    pub kind: &'static str,
    pub message: String,
    /// The variable that was touched; for a block without an instance name, the member.
    pub variable: Option<String>,
    /// The byte offset within the buffer or variable.
    pub offset: Option<i64>,
    /// How many times it happened, over all invocations.
    pub count: u64,
    pub site: Site,
    /// The earlier access of a race, or the other barrier of a divergence.
    pub other: Option<Site>,
    /// All of the above for people, with source lines and the calls that led there.
    pub diagnostic: Diagnostic,
}

/// One invocation at one instruction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Site {
    /// The source file, if the module has line information, or the listing that machine code was read from.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The byte offset of the instruction in the module. For machine code it is 0.
    pub spirv_offset: u32,
    /// For machine code, the offset of the instruction as its listing shows it.
    pub agx_offset: Option<u32>,
    /// The global invocation id.
    pub invocation: [u64; 3],
    pub workgroup: [u32; 3],
    pub subgroup: u32,
    pub lane: u32,
}

impl Finding {
    pub(super) fn new(finding: lanescope_launch::Finding, origins: Origins) -> Self {
        Self {
            diagnostic: diagnostic(&finding, origins),
            kind: finding.kind.name(),
            site: Site::new(&finding.side, origins),
            other: finding.other.map(|side| Site::new(&side, origins)),
            message: finding.message,
            variable: finding.variable,
            offset: finding.offset,
            count: finding.count,
        }
    }
}

impl Site {
    fn new(side: &Side, origins: Origins) -> Self {
        let offset = side.stack.first().map_or(0, |location| location.offset);
        let (file, line, spirv_offset, agx_offset) = match origins {
            Origins::Spirv(sources) => {
                let position = side.stack.iter().find_map(|location| location.source);
                let file = position.and_then(|position| sources.name(position)).map(str::to_owned);
                (file, position.map(|position| position.line), offset, None)
            }
            Origins::Agx(emulator) => {
                let Label { file, place, .. } = emulator.label(offset);
                (place.line().map(|_| file), place.line(), 0, Some(emulator.listed_offset(offset)))
            }
        };
        let Side { invocation, workgroup, subgroup, lane, .. } = *side;
        Self { file, line, spirv_offset, agx_offset, invocation, workgroup, subgroup, lane }
    }
}

/// What the locations of a finding point into.
#[derive(Clone, Copy)]
pub(super) enum Origins<'a> {
    Spirv(&'a Sources<'a>),
    Agx(&'a Emulator<'a>),
}

impl Origins<'_> {
    fn label(self, location: &Location) -> Label {
        match self {
            Self::Spirv(sources) => sources.label(location),
            Self::Agx(emulator) => emulator.label(location.offset),
        }
    }
}

fn diagnostic(finding: &lanescope_launch::Finding, origins: Origins) -> Diagnostic {
    let mut diagnostic = Diagnostic::error(format!("{} [{}]", finding.message, finding.kind.name()));
    let sides = || std::iter::once(&finding.side).chain(&finding.other);
    for side in sides() {
        // A built-in function has no lines, so its nearest caller stands for it.
        let (built_in, stack) =
            side.stack.split_at(side.stack.iter().position(|location| location.source.is_some()).unwrap_or(0));
        let Some(location) = stack.first() else { continue };
        let callee = built_in.last().and_then(|location| location.function.as_deref());
        let within = callee.map_or(String::new(), |name| format!(", in `{}`", plain_name(name)));
        let text = format!("invocation {} {}{within}", triple(side.invocation), side.action);
        diagnostic.labels.push(origins.label(location).with_text(text));
        add_calls(&mut diagnostic, stack, origins);
    }
    let is_news = |&(index, side): &(usize, &Side)| index == 0 || side.invocation != finding.side.invocation;
    for (_, side) in sides().enumerate().filter(is_news) {
        let Side { invocation, workgroup, subgroup, lane, .. } = *side;
        let (invocation, workgroup) = (triple(invocation), triple(workgroup.map(u64::from)));
        diagnostic
            .notes
            .push(format!("invocation {invocation} is lane {lane} of subgroup {subgroup} in workgroup {workgroup}"));
    }
    if finding.count > 1 {
        diagnostic.notes.push(format!("this happened {} times", finding.count));
    }
    diagnostic
}

/// Adds the calls that led to the first location. A recursion gives one label, however deep it is.
fn add_calls(diagnostic: &mut Diagnostic, stack: &[Location], origins: Origins) {
    let mut calls: Vec<_> = stack.iter().zip(&stack[1..]).collect();
    // llvm-spirv calls a kernel from a wrapper of the same name, which the user never wrote.
    calls.pop_if(|(callee, call)| call.source.is_none() && callee.source.is_some() && call.function == callee.function);
    let mut runs = calls.chunk_by(|inner, outer| inner.1 == outer.1);
    for run in runs.by_ref().take(MOST_CALLS_SHOWN) {
        let (callee, call) = run[0];
        let callee = callee.function.as_ref().map_or("a function".to_owned(), |name| format!("`{}`", plain_name(name)));
        let recursion = if run.len() > 1 { ", recursively" } else { "" };
        diagnostic.labels.push(origins.label(call).with_text(format!("in {callee}, called from here{recursion}")));
    }
    if let more @ 1.. = runs.map(<[_]>::len).sum::<usize>() {
        diagnostic.notes.push(format!("{more} outer calls are not shown"));
    }
}

/// The name as the source spells it. glslang follows it with the parameter types, as in `load(u1;`.
fn plain_name(name: &str) -> String {
    lanescope_source::demangle(name).unwrap_or_else(|| name.split('(').next().unwrap_or(name).to_owned())
}

fn triple([x, y, z]: [u64; 3]) -> String {
    format!("({x}, {y}, {z})")
}

#[cfg(test)]
mod tests {
    #[test]
    fn functions_are_named_as_in_the_source() {
        assert_eq!(["load(u1;", "_Z4loadj", "load"].map(super::plain_name), ["load", "load(unsigned int)", "load"]);
        assert_eq!(super::plain_name("_Z4loadPU9MTLdeviceKj"), "load(unsigned int const MTLdevice*)");
    }
}
