//! Findings, tied to the source that a user can read.

use lanescope_ir::origin::Location;
use lanescope_launch::Side;

use super::sources::Sources;
use crate::Diagnostic;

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
    /// The source file, if the module has line information.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The byte offset of the instruction in the module.
    pub spirv_offset: u32,
    /// The global invocation id.
    pub invocation: [u64; 3],
    pub workgroup: [u32; 3],
    pub subgroup: u32,
    pub lane: u32,
}

impl Finding {
    pub(super) fn new(finding: lanescope_launch::Finding, sources: &Sources) -> Self {
        Self {
            diagnostic: diagnostic(&finding, sources),
            kind: finding.kind.name(),
            site: Site::new(&finding.side, sources),
            other: finding.other.map(|side| Site::new(&side, sources)),
            message: finding.message,
            variable: finding.variable,
            offset: finding.offset,
            count: finding.count,
        }
    }
}

impl Site {
    fn new(side: &Side, sources: &Sources) -> Self {
        let position = side.stack.iter().find_map(|location| location.source);
        Self {
            file: position.and_then(|position| sources.name(position)).map(str::to_owned),
            line: position.map(|position| position.line),
            spirv_offset: side.stack.first().map_or(0, |location| location.offset),
            invocation: side.invocation,
            workgroup: side.workgroup,
            subgroup: side.subgroup,
            lane: side.lane,
        }
    }
}

fn diagnostic(finding: &lanescope_launch::Finding, sources: &Sources) -> Diagnostic {
    let mut diagnostic = Diagnostic::error(format!("{} [{}]", finding.message, finding.kind.name()));
    let sides = || std::iter::once(&finding.side).chain(&finding.other);
    for side in sides() {
        let Some(location) = side.stack.first() else { continue };
        let text = format!("invocation {} {}", triple(side.invocation), side.action);
        diagnostic.labels.push(sources.label(location).with_text(text));
        add_calls(&mut diagnostic, &side.stack, sources);
    }
    for side in sides() {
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
fn add_calls(diagnostic: &mut Diagnostic, stack: &[Location], sources: &Sources) {
    let mut calls: Vec<_> = stack.iter().zip(&stack[1..]).collect();
    // llvm-spirv calls a kernel from a wrapper of the same name, which the user never wrote.
    calls.pop_if(|(callee, call)| call.source.is_none() && callee.source.is_some() && call.function == callee.function);
    let mut runs = calls.chunk_by(|inner, outer| inner.1 == outer.1);
    for run in runs.by_ref().take(MOST_CALLS_SHOWN) {
        let (callee, call) = run[0];
        let callee = callee.function.as_ref().map_or("a function".to_owned(), |name| format!("`{}`", plain_name(name)));
        let recursion = if run.len() > 1 { ", recursively" } else { "" };
        diagnostic.labels.push(sources.label(call).with_text(format!("in {callee}, called from here{recursion}")));
    }
    if let more @ 1.. = runs.map(<[_]>::len).sum::<usize>() {
        diagnostic.notes.push(format!("{more} outer calls are not shown"));
    }
}

/// The name as the source spells it. glslang follows it with the parameter types, as in `load(u1;`.
fn plain_name(name: &str) -> String {
    lanescope_spirv::demangle(name).unwrap_or_else(|| name.split('(').next().unwrap_or(name).to_owned())
}

fn triple([x, y, z]: [u64; 3]) -> String {
    format!("({x}, {y}, {z})")
}

#[cfg(test)]
mod tests {
    #[test]
    fn functions_are_named_as_in_the_source() {
        assert_eq!(["load(u1;", "_Z4loadj", "load"].map(super::plain_name), ["load", "load(unsigned int)", "load"]);
    }
}
