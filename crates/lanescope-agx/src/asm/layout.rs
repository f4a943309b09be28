//! Gives each instruction of a listing its bytes and its place, and each branch its distance.
//!
//! A row goes to the offset that it states, or as soon after as there is room: an edit may have made the rows before
//! it longer. A target follows the row that had its offset. Functions whose offsets collide, as in a listing that
//! counts from 0 in each, are different *spaces*, and each space starts behind all code before it. So are the
//! kernels of a listing that has several, each of which ends with its entry point.

use std::collections::BTreeMap;

use lanescope_source::{Diagnostic, Label, Severity, Span};
use rustc_hash::FxHashMap;

use super::Assembly;
use super::scan::{self, RowStart, Statement};
use crate::code::{ALIGNMENT, Role, Stage, TRAP};
use crate::isa::{Instruction, MAX_LENGTH, Opcode};
use crate::read::MAX_CODE_BYTES;
use crate::text::{self, Parsed, Target, TextError, UNKNOWN};

const MOST_WARNINGS: usize = 8;

/// A few characters can state any offset, so the gaps of a listing have a limit of their own.
const MAX_PADDING_BYTES: usize = 16 << 20;

type Outcome<'t, T = ()> = Result<T, TextError<'t>>;

pub(super) fn assemble(name: &str, text: &str) -> Result<Assembly, Diagnostic> {
    let mut layout = Layout { name, text, line: (0, 1), follows_end: true, ..Layout::default() };
    layout.has_several_kernels = text.lines().filter(|line| line.starts_with("compute shader:")).nth(1).is_some();
    let outcome = scan::statements(text).try_for_each(|statement| layout.add(statement)).and_then(|()| layout.finish());
    match outcome {
        Err(error) => Err(Diagnostic::error(error.message).at(layout.label(error.place).with_text(error.hint))),
        Ok(()) if layout.assembly.bytes.is_empty() => {
            Err(Diagnostic::error("this listing has no instructions").in_file(name))
        }
        Ok(()) => Ok(layout.assembly),
    }
}

#[derive(Default)]
struct Layout<'t> {
    name: &'t str,
    text: &'t str,
    /// A place in the text, and the number of its line.
    line: (usize, u32),
    assembly: Assembly,

    /// Where the next instruction goes, unless its row says otherwise.
    cursor: usize,
    /// Where offset 0 of the current space is.
    base: usize,
    stage: Option<Stage>,
    has_several_kernels: bool,
    is_in_entry: bool,
    /// The start and end of each stretch of code but the current one.
    finished: BTreeMap<usize, usize>,
    /// Where the current stretch starts.
    start: usize,
    follows_end: bool,
    padding: usize,

    /// Titles and labels that wait for the instruction that they name.
    waiting: Vec<Statement<'t>>,
    /// Titles may share a name, and then it means no place.
    places: FxHashMap<&'t str, Option<usize>>,
    /// For a space's base and a stated offset, where that row is, if not there.
    moved: FxHashMap<(usize, usize), usize>,
    last_stated: Option<usize>,
    branches: Vec<Branch<'t>>,
}

struct Branch<'t> {
    text: &'t str,
    position: usize,
    base: usize,
    opcode: Opcode,
    target: Target<'t>,
}

impl<'t> Layout<'t> {
    fn add(&mut self, statement: Statement<'t>) -> Outcome<'t> {
        let Statement::Instruction { row, text } = statement else {
            self.waiting.push(statement);
            return Ok(());
        };
        if let (Some(row), "") = (row, text) {
            return Err(TextError::new(row.offset, "this row has no instruction"));
        }
        let (bytes, branch) = encode(row.map_or("", |row| row.hex), text)?;
        self.move_to(row, text)?;
        self.name_cursor()?;

        let (position, end) = (self.cursor, self.cursor + bytes.len());
        if end > MAX_CODE_BYTES {
            return Err(too_far(text));
        }
        if self.finished.range(position..end).next().is_some() {
            return Err(TextError::new(text, "this runs into a function that stands earlier in the listing"));
        }
        self.padding += position.saturating_sub(self.assembly.bytes.len());
        if self.padding > MAX_PADDING_BYTES {
            return Err(TextError::new(
                text,
                format!("the gaps up to this row are more than {} MiB", MAX_PADDING_BYTES >> 20),
            ));
        }
        let code = &mut self.assembly.bytes;
        code.extend((code.len()..end).map(|at| TRAP[at % 2]));
        code[position..end].copy_from_slice(&bytes);
        let line = self.line_of(text);
        self.assembly.lines.push((position as u32, line));
        self.branches.extend(branch.map(|(opcode, target)| Branch { text, position, base: self.base, opcode, target }));
        self.follows_end = Instruction::decode(&bytes)
            .is_some_and(|last| matches!(last.opcode(), Opcode::Stop | Opcode::Ret | Opcode::Trap));
        self.cursor = end;
        Ok(())
    }

    /// Puts the cursor where the next instruction goes.
    fn move_to(&mut self, row: Option<RowStart<'t>>, text: &'t str) -> Outcome<'t> {
        let is_other_shader = self.enter_title();
        let Some(row) = row else { return Ok(()) };
        let stated = stated_offset(row)?;
        let is_named = !self.waiting.is_empty();
        let goes_on = self.last_stated.is_none_or(|last| stated > last);
        let is_copied_row = !is_named && (stated > 0 || self.last_stated == Some(0));
        if is_other_shader || !(goes_on || is_copied_row) {
            // Another function starts here, in this space if there is room for it.
            self.end_stretch();
            if is_other_shader || self.is_taken(self.base + stated) {
                self.base = self.assembly.bytes.len().next_multiple_of(ALIGNMENT);
            }
            (self.start, self.cursor) = (self.base + stated, self.base + stated);
        } else if !goes_on {
            return Ok(());
        }
        self.last_stated = Some(stated);

        let wanted = self.base + stated;
        if wanted < self.cursor {
            self.moved.insert((self.base, stated), self.cursor);
        } else if wanted > self.cursor {
            if !self.follows_end && !is_named {
                self.warn_of_gap(wanted - self.cursor, text);
            }
            self.end_stretch();
            if self.is_taken(wanted) {
                return Err(TextError::new(
                    row.offset,
                    "this offset is inside a function that stands earlier in the listing",
                ));
            }
            (self.start, self.cursor) = (wanted, wanted);
        }
        Ok(())
    }

    /// Takes in a waiting title, and says whether that ends a shader.
    fn enter_title(&mut self) -> bool {
        let title = self.waiting.iter().rev().find_map(|waiting| match *waiting {
            Statement::Title(stage, name) => Some((stage, name)),
            _ => None,
        });
        let Some((stage, name)) = title else { return false };
        let follows_entry = std::mem::replace(&mut self.is_in_entry, Role::of(name) == Role::Entry);
        self.stage.replace(stage).is_some_and(|old| old != stage) || (follows_entry && self.has_several_kernels)
    }

    fn end_stretch(&mut self) {
        if self.start < self.cursor {
            self.finished.insert(self.start, self.cursor);
        }
    }

    fn is_taken(&self, position: usize) -> bool {
        self.finished.range(..=position).next_back().is_some_and(|(_, &end)| end > position)
    }

    fn warn_of_gap(&mut self, bytes: usize, text: &str) {
        if self.assembly.warnings.len() < MOST_WARNINGS {
            let message = format!(
                "the {bytes} bytes before this row are filled with `trap`, which the code before them runs into"
            );
            let warning = Diagnostic::new(Severity::Warning, message).at(self.label(text));
            self.assembly
                .warnings
                .push(warning.with_note("to close the gap, take the offsets and hex off the rows that follow"));
        }
    }

    /// Gives the waiting titles and labels the cursor's place.
    fn name_cursor(&mut self) -> Outcome<'t> {
        for statement in self.waiting.drain(..) {
            match statement {
                Statement::Title(stage, name) => {
                    self.assembly.titles.push((stage, self.cursor, Role::of(name)));
                    self.places.entry(name).and_modify(|place| *place = None).or_insert(Some(self.cursor));
                }
                Statement::Label(name) if self.places.insert(name, Some(self.cursor)).is_some() => {
                    return Err(TextError::new(name, format!("the label `{name}` is there twice")));
                }
                Statement::Label(name) => {
                    self.assembly.labels.entry(self.cursor).or_insert_with(|| name.to_owned());
                }
                Statement::Heading | Statement::Instruction { .. } => {}
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Outcome<'t> {
        self.name_cursor()?;
        for &Branch { text, position, base, opcode, target } in &self.branches {
            let destination = match target {
                Target::Relative(distance) => distance.saturating_add(position as i64),
                Target::Absolute(offset) => {
                    let moved = usize::try_from(offset).ok().and_then(|offset| self.moved.get(&(base, offset)));
                    moved.map_or(offset.saturating_add(base as i64), |&moved| moved as i64)
                }
                Target::Label(name) => match self.places.get(name) {
                    Some(Some(place)) => *place as i64,
                    Some(None) => {
                        return Err(TextError::new(name, format!("several functions have the name `{name}`")));
                    }
                    None => return Err(TextError::new(name, format!("there is no label `{name}`"))),
                },
            };
            let branch = Instruction::branch(opcode, destination.saturating_sub(position as i64))
                .map_err(|why| TextError::new(text, why))?;
            self.assembly.bytes[position..].iter_mut().zip(branch.bytes()).for_each(|(place, byte)| *place = byte);
        }
        Ok(())
    }

    /// The parts that are asked about must come in the order of the text.
    fn line_of(&mut self, part: &str) -> u32 {
        let (from, line) = self.line;
        let to = self.span(part).start;
        self.line = (to, line + self.text[from..to].matches('\n').count() as u32);
        self.line.1
    }

    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span::new(start, start + part.len())
    }

    fn label(&self, part: &str) -> Label {
        self.span(part).label(self.name, self.text.as_bytes())
    }
}

type Bytes = smallvec::SmallVec<[u8; MAX_LENGTH]>;

/// The row's own bytes if they say what its text says, so that hidden bits survive, and else those of the text.
///
/// A branch has the bytes for a distance of 0.
fn encode<'t>(hex: &str, text: &'t str) -> Outcome<'t, (Bytes, Option<(Opcode, Target<'t>)>)> {
    let stated: Bytes =
        (0..hex.len()).step_by(2).filter_map(|at| u8::from_str_radix(&hex[at..at + 2], 16).ok()).collect();
    let decoded = Instruction::decode(&stated).filter(|decoded| decoded.length() == stated.len());
    let says = |printed: &str| printed.split_whitespace().eq(text.split_whitespace());
    if says(UNKNOWN) && stated.is_empty() {
        return Err(TextError::new(text, "unknown bytes need their hex in front"));
    }
    if says(UNKNOWN) || decoded.is_some_and(|decoded| decoded.target().is_none() && says(&decoded.text_at(0))) {
        return Ok((stated, None));
    }
    Ok(match text::parse(text)? {
        Parsed::Whole(written) => {
            (decoded.filter(|decoded| decoded.has_operands_of(written)).unwrap_or(written).bytes().collect(), None)
        }
        Parsed::Branch(opcode, target) => {
            let placeholder = Instruction::branch(opcode, 0).map_err(|why| TextError::new(text, why))?;
            (placeholder.bytes().collect(), Some((opcode, target)))
        }
    })
}

fn stated_offset(row: RowStart<'_>) -> Outcome<'_, usize> {
    match usize::from_str_radix(row.offset, 16) {
        Ok(offset @ 0..MAX_CODE_BYTES) if offset.is_multiple_of(2) => Ok(offset),
        Ok(0..MAX_CODE_BYTES) => {
            Err(TextError::new(row.offset, "this offset is odd, and instructions start on even ones"))
        }
        _ => Err(too_far(row.offset)),
    }
}

fn too_far(place: &str) -> TextError<'_> {
    TextError::new(place, format!("this is beyond the {} MiB that code may have", MAX_CODE_BYTES >> 20))
}
