//! Findings, tied to the source that a user can read.

use lanescope_launch::{FindingKind, Side};

use super::frames::{Frame, Instructions, Origins, calls, own_frames, plain_name};
use super::span::Subject;
use crate::{Diagnostic, Label};

/// The most calls that a diagnostic shows for one side.
const MOST_CALLS_SHOWN: usize = 6;

/// The most operations that are named beside the first that makes a NaN or an infinity.
const MOST_LATER_SHOWN: usize = 3;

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
    /// One line on what usually mends it.
    pub cure: &'static str,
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
    /// The byte offset of the instruction in the module. It is 0 for machine code that does not tell.
    pub spirv_offset: u32,
    /// For machine code, the offset of the instruction as its listing shows it.
    pub agx_offset: Option<u32>,
    /// The global invocation id.
    pub invocation: [u64; 3],
    pub workgroup: [u32; 3],
    pub subgroup: u32,
    pub lane: u32,
    /// The calls that led there, the innermost first, as far as they are known.
    pub calls: Vec<Call>,
    /// The file and line that the diagnostic quotes, which may be a listing's.
    pub(super) shown_at: (String, Option<u32>),
}

/// A call, at its place in the caller.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Call {
    /// The function that is called.
    pub function: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl Finding {
    pub(super) fn new(finding: lanescope_launch::Finding, origins: Origins, note: Option<String>) -> Self {
        let mut diagnostic = diagnostic(&finding, origins);
        diagnostic.notes.splice(0..0, note);
        Self {
            cure: finding.cure,
            diagnostic: diagnostic.with_note(finding.cure),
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

/// What comes after the first NaN or infinity is most often its consequence, so it is only mentioned there.
pub(super) fn keep_first_not_finite(findings: impl Iterator<Item = Finding>) -> Vec<Finding> {
    let is_not_finite = |finding: &Finding| finding.kind == FindingKind::NotFinite.name();
    let mut kept: Vec<_> = findings.collect();
    let Some(first) = kept.iter().position(is_not_finite) else { return kept };
    let later: Vec<_> = kept.extract_if(first + 1.., |finding| is_not_finite(finding)).collect();
    for Finding { message, diagnostic, .. } in later.into_iter().take(MOST_LATER_SHOWN) {
        let label = diagnostic.labels.into_iter().next();
        kept[first].diagnostic.labels.extend(label.map(|it| it.with_text(format!("later, {message}"))));
    }
    kept
}

impl Site {
    fn new(side: &Side, origins: Origins) -> Self {
        let frames = origins.frames(side);
        let first = &frames[0];
        let (file, line) = match (frames.iter().find_map(|frame| frame.location.source), origins.code) {
            (Some(position), _) => (origins.sources.name(position).map(str::to_owned), Some(position.line)),
            (None, Instructions::Spirv(_)) => (None, None),
            (None, Instructions::Agx(_)) => {
                let Label { file, place, .. } = origins.instruction(first);
                (place.line().map(|_| file), place.line())
            }
        };
        let agx_offset = match origins.code {
            Instructions::Spirv(_) => None,
            Instructions::Agx(emulator) => Some(emulator.listed_offset(first.offset)),
        };
        let Side { invocation, workgroup, subgroup, lane, .. } = *side;
        let (_, stack) = own_frames(&frames);
        let calls = calls(stack).into_iter().map(|(callee, Frame { location, .. })| Call {
            function: callee.location.function.as_deref().map(plain_name),
            file: location.source.and_then(|position| origins.sources.name(position)).map(str::to_owned),
            line: location.source.map(|position| position.line),
        });
        let (spirv_offset, calls, shown) = (first.location.offset, calls.collect(), origins.label(&stack[0]));
        let shown_at = (shown.file, shown.place.line());
        Self { file, line, spirv_offset, agx_offset, invocation, workgroup, subgroup, lane, calls, shown_at }
    }
}

fn subject<'f>(finding: &'f lanescope_launch::Finding, side: &Side) -> Subject<'f> {
    match (&finding.operation, &finding.variable) {
        (Some(operation), _) => Subject::Operation(operation),
        (None, Some(variable)) if side.action == "writes" => Subject::Write(variable),
        (None, Some(variable)) => Subject::Read(variable),
        (None, None) => Subject::Statement,
    }
}

/// The method of a texture goes by its own name, since that of its class is a line long.
fn built_in_name(name: &str) -> String {
    let name = plain_name(name);
    name.rsplit_once(">::").and_then(|(_, method)| method.split(['(', '<']).next()).unwrap_or(&name).to_owned()
}

fn diagnostic(finding: &lanescope_launch::Finding, origins: Origins) -> Diagnostic {
    let mut diagnostic = Diagnostic::error(format!("{} [{}]", finding.message, finding.kind.name()));
    let sides = || std::iter::once(&finding.side).chain(&finding.other);
    for side in sides() {
        let frames = origins.frames(side);
        let (built_in, stack) = own_frames(&frames);
        let Some(frame) = stack.first() else { continue };
        let callee = built_in.last().and_then(|frame| frame.location.function.as_deref());
        let within = callee.map_or(String::new(), |name| format!(", in `{}`", built_in_name(name)));
        let text = format!("invocation {} {}{within}", triple(side.invocation), side.action);
        diagnostic.labels.push(origins.marked(frame, subject(finding, side)).with_text(text));
        add_calls(&mut diagnostic, stack, origins);
        // The label has the source's line in its place.
        if let (Instructions::Agx(_), true) = (origins.code, frame.has_line()) {
            let instruction = origins.instruction(&frames[0]).excerpt.unwrap_or_default();
            diagnostic.notes.push(format!("invocation {} is at `{instruction}`", triple(side.invocation)));
        }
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
fn add_calls(diagnostic: &mut Diagnostic, stack: &[Frame], origins: Origins) {
    let calls = calls(stack);
    let mut runs = calls.chunk_by(|inner, outer| inner.1 == outer.1);
    for run in runs.by_ref().take(MOST_CALLS_SHOWN) {
        let (callee, call) = run[0];
        let name = callee.location.function.as_deref().map(plain_name);
        let subject = name.as_deref().and_then(|name| name.split('(').next()).map_or(Subject::Statement, Subject::Read);
        let callee = name.as_ref().map_or("a function".to_owned(), |name| format!("`{name}`"));
        let recursion = if run.len() > 1 { ", recursively" } else { "" };
        diagnostic
            .labels
            .push(origins.marked(call, subject).with_text(format!("in {callee}, called from here{recursion}")));
    }
    if let more @ 1.. = runs.map(<[_]>::len).sum::<usize>() {
        diagnostic.notes.push(format!("{more} outer calls are not shown"));
    }
}

fn triple([x, y, z]: [u64; 3]) -> String {
    format!("({x}, {y}, {z})")
}
