//! Finds the functions of code that has no symbols.
//!
//! One starts at 0, after padding, at each instruction that a call leads to, and behind a `ret` that no jump passes.
//! That which holds the first `stop` is the entry point.

use std::ops::Range;
use std::sync::OnceLock;

use crate::code::{ALIGNMENT, Function, Role, Row, Shader, TRAP};
use crate::isa::{Instruction, Opcode};

/// `label` gives the name that a listing had for an offset, if any.
pub(crate) fn shader<'l>(bytes: Vec<u8>, label: impl Fn(usize) -> Option<&'l str>) -> Shader {
    let Sweep { stretches, is_start, mut targets, first_stop } = Sweep::over(&bytes);
    targets.retain(|&target| is_start.get(target / 2).is_some_and(|&is_start| is_start && target % 2 == 0));
    targets.sort_unstable();
    targets.dedup();

    let mut functions = Vec::new();
    let mut targets = targets.into_iter().peekable();
    for stretch in stretches {
        let mut start = stretch.start;
        while start < stretch.end {
            while targets.next_if(|&target| target <= start).is_some() {}
            let range = start..targets.peek().map_or(stretch.end, |&target| target.min(stretch.end));
            let role = if first_stop.is_some_and(|stop| range.contains(&stop)) {
                Role::Entry
            } else {
                Role::Helper(label(start).map_or_else(|| format!("function_{start:x}"), str::to_owned))
            };
            start = range.end;
            functions.push(Function::new(role, range));
        }
    }
    Shader { stage: None, bytes, functions, lines: Vec::new(), kernel: None, signatures: OnceLock::new() }
}

struct Sweep {
    /// What lies between paddings.
    stretches: Vec<Range<usize>>,
    /// For each two bytes, whether a row starts there.
    is_start: Vec<bool>,
    /// Where functions start, if rows do.
    targets: Vec<usize>,
    first_stop: Option<usize>,
}

impl Sweep {
    fn over(bytes: &[u8]) -> Self {
        let mut sweep = Self {
            stretches: Vec::new(),
            is_start: vec![false; bytes.len().div_ceil(2)],
            targets: Vec::new(),
            first_stop: None,
        };
        let (mut start, mut offset, mut has_ended, mut reach) = (0, 0, false, 0);
        while offset < bytes.len() {
            if let Some(end) = end_of_padding(bytes, offset, has_ended) {
                sweep.stretches.push(start..offset);
                (start, offset, has_ended) = (end, end, false);
                continue;
            }
            let row = Row::at(bytes, offset);
            let opcode = row.instruction().map(Instruction::opcode);
            match opcode {
                Some(Opcode::Call) => sweep.targets.extend(row.target()),
                Some(Opcode::Stop) => sweep.first_stop = sweep.first_stop.or(Some(offset)),
                Some(Opcode::Ret) if reach <= offset => sweep.targets.push(offset + row.length),
                _ => reach = reach.max(row.target().filter(|&target| target < bytes.len()).unwrap_or(0)),
            }
            sweep.is_start[offset / 2] = true;
            has_ended = matches!(opcode, Some(Opcode::Stop | Opcode::Ret));
            offset += row.length;
        }
        sweep.stretches.push(start..offset);
        sweep
    }
}

/// Traps and zeros are padding behind the end of a function, and where they fill up to an alignment. Elsewhere they
/// are instructions.
#[inline]
fn end_of_padding(bytes: &[u8], start: usize, follows_end: bool) -> Option<usize> {
    let is_filler = |pair: &[u8; 2]| matches!(*pair, TRAP | [0, 0]);
    let length = 2 * bytes[start..].as_chunks().0.iter().take_while(|pair| is_filler(pair)).count();
    let end = start + length;
    let is_padding = match length {
        0 => false,
        // Two zero bytes may be the start of a `jmp_incomplete`.
        2 => follows_end && (bytes[start..end] == TRAP || end == bytes.len()),
        _ => follows_end || length >= ALIGNMENT || (end.is_multiple_of(ALIGNMENT) && end < bytes.len()),
    };
    is_padding.then_some(end)
}
