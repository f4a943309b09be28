//! A module as a listing: the header, indentation and comments around the instructions.

use std::io::{self, Write};

use foldhash::HashMap;
use lanescope_source::{Colour, paste};
use spirv::Op;

use super::operands::{COMMENT, RESET, RESULT, Speller};
use super::{LONGEST_NAME, Names, nesting, plain};
use crate::demangle::Demangled;
use crate::functions::Selection;
use crate::module::{Instruction, Module};
use crate::number;
use crate::output::{DEEPEST_INDENT, Output};

/// Opcodes start here, so that most results fit before them.
const OPCODE_COLUMN: usize = 15;
const COMMENT_COLUMN: usize = 50;
/// One long line pushes the comments of the next ones out no further than this.
const FURTHEST_INHERITED_COLUMN: usize = 256;

/// How a listing in the style of SPIRV-Tools looks.
#[derive(Clone, Copy, Debug)]
#[allow(clippy::struct_excessive_bools, reason = "these are independent switches")]
pub struct KhronosStyle {
    pub header: bool,
    pub indent: bool,
    /// Ids go by their numbers, not by friendly names.
    pub raw_ids: bool,
    /// An id whose `OpName` has more bytes than this goes by its number.
    pub longest_name: u16,
    /// Comments give each instruction's byte offset.
    pub offsets: bool,
    /// Comments head the sections and repeat each id's decorations.
    pub comments: bool,
    /// Comments give the C++ names behind mangled ones.
    pub demangle: bool,
    /// Blocks are indented by their depth in structured control flow.
    pub nest_blocks: bool,
    /// Blocks come in the order of structured control flow.
    pub reorder_blocks: bool,
    pub colour: Colour,
}

impl Default for KhronosStyle {
    fn default() -> Self {
        Self {
            header: true,
            indent: true,
            raw_ids: false,
            longest_name: LONGEST_NAME,
            offsets: false,
            comments: false,
            demangle: false,
            nest_blocks: false,
            reorder_blocks: false,
            colour: Colour::Off,
        }
    }
}

impl KhronosStyle {
    fn has_comments(self) -> bool {
        self.offsets || self.comments || self.demangle
    }

    fn is_plain(self) -> bool {
        !(self.has_comments() || self.nest_blocks || self.reorder_blocks) && self.colour == Colour::Off
    }
}

/// Writes a listing in the style of SPIRV-Tools. Strings come out byte for byte, so it need not be UTF-8.
pub fn print_khronos(
    module: &Module,
    selection: &Selection,
    style: KhronosStyle,
    out: &mut dyn Write,
) -> io::Result<()> {
    let names = if style.raw_ids { Names::numbers() } else { Names::friendly(module, style.longest_name) };
    let mut printer = Printer {
        out: Output::new(out),
        style,
        speller: Speller { names: &names, colour: style.colour },
        demangled: style.demangle.then(|| Demangled::of(module)),
        decorations: HashMap::default(),
        sections_seen: Vec::new(),
        comment: Vec::new(),
        comment_column: 0,
    };
    if style.comments {
        module.instructions().filter(|next| next.is(Op::Decorate)).for_each(|next| printer.note_decoration(next));
    }
    if style.header && selection.is_everything() {
        printer.header(module)?;
    }
    for range in selection.ranges(module) {
        if style.is_plain() {
            plain::print(module.instructions_in(range), printer.speller, printer.margin(), printer.out.sink()?)?;
        } else {
            printer.instructions(module, module.instructions_in(range))?;
        }
    }
    printer.out.flush()
}

struct Printer<'p> {
    out: Output<'p>,
    style: KhronosStyle,
    speller: Speller<'p>,
    demangled: Option<Demangled>,
    decorations: HashMap<u32, Vec<u8>>,
    sections_seen: Vec<&'static str>,
    comment: Vec<u8>,
    /// Where the comment of the line before started, or 0.
    comment_column: usize,
}

impl Printer<'_> {
    fn header(&mut self, module: &Module) -> io::Result<()> {
        let (version, bound, schema) = (module.version(), module.bound(), module.words()[4]);
        let (tool, tool_version) = (module.generator_name(), module.generator() & 0xffff);
        writeln!(self.out.text, "; SPIR-V\n; Version: {version}\n; Generator: {tool}; {tool_version}")?;
        writeln!(self.out.text, "; Bound: {bound}\n; Schema: {schema}")
    }

    fn instructions<'m>(
        &mut self,
        module: &'m Module,
        instructions: impl Iterator<Item = Instruction<'m>>,
    ) -> io::Result<()> {
        let by_block = self.style.nest_blocks || self.style.reorder_blocks;
        // The words of the blocks that wait for the end of their function.
        let mut waiting = 0..0;
        for instruction in instructions {
            if self.style.comments {
                self.section_comment(instruction)?;
            }
            if by_block && instruction.is(Op::FunctionEnd) {
                self.blocks(module, std::mem::take(&mut waiting))?;
            }
            if !waiting.is_empty() {
                waiting.end = instruction.end();
            } else if by_block && instruction.is(Op::Label) {
                waiting = instruction.start()..instruction.end();
            } else {
                self.line(instruction, 0)?;
            }
        }
        self.blocks(module, waiting)
    }

    fn blocks(&mut self, module: &Module, words: std::ops::Range<usize>) -> io::Result<()> {
        let mut blocks = nesting::structured_order(module, words);
        if !self.style.reorder_blocks {
            blocks.sort_by_key(|block| block.words.start);
        }
        for block in blocks {
            if self.style.nest_blocks {
                self.out.end_line()?;
            }
            for instruction in module.instructions_in(block.words) {
                let depth = block.depth.min(DEEPEST_INDENT) + usize::from(!instruction.is(Op::Label));
                self.line(instruction, if self.style.nest_blocks { 2 * depth } else { 0 })?;
            }
        }
        Ok(())
    }

    fn section_comment(&mut self, instruction: Instruction<'_>) -> io::Result<()> {
        let title = match instruction.op() {
            Some(Op::Function) => "Function ",
            Some(op) if op.is_annotation() && op != Op::DecorationGroup => "Annotations",
            Some(op) if op.is_debug() => "Debug Information",
            _ if instruction.entry().declares_type() => "Types, variables and constants",
            _ => return Ok(()),
        };
        let function = instruction.result().filter(|_| instruction.is(Op::Function));
        if function.is_none() {
            if self.sections_seen.contains(&title) {
                return Ok(());
            }
            self.sections_seen.push(title);
        } else if self.style.nest_blocks {
            self.out.end_line()?;
        }
        self.out.end_line()?;
        self.out.blanks(self.margin());
        write!(self.out.text, "; {title}")?;
        if let Some(id) = function {
            self.speller.names.print(&mut self.out.text, id);
        }
        self.out.end_line()
    }

    fn margin(&self) -> usize {
        if self.style.indent { OPCODE_COLUMN } else { 0 }
    }

    #[inline]
    fn line(&mut self, instruction: Instruction<'_>, nesting: usize) -> io::Result<()> {
        let (start, speller) = (self.out.text.len(), self.speller);
        if let Some(id) = instruction.result() {
            speller.paint(&mut self.out.text, RESULT);
            self.out.blanks(self.margin().saturating_sub("% = ".len() + speller.names.length(id)));
            self.out.text.push(b'%');
            speller.names.print(&mut self.out.text, id);
            speller.paint(&mut self.out.text, RESET);
            self.out.text.extend_from_slice(b" = ");
        } else {
            self.out.blanks(self.margin());
        }
        self.out.blanks(nesting);
        speller.opcode_and_operands(&mut self.out.text, instruction);
        if self.style.has_comments() {
            self.gather_comment(instruction)?;
            self.trailing_comment(start);
        }
        self.out.end_line()
    }

    fn gather_comment(&mut self, instruction: Instruction<'_>) -> io::Result<()> {
        let comment = &mut self.comment;
        comment.clear();
        if self.style.offsets {
            self.speller.paint(comment, COMMENT);
            write!(comment, "{:#010x}", instruction.offset())?;
            self.speller.paint(comment, RESET);
        }
        if self.style.comments && instruction.is(Op::Name) {
            separate(comment).extend_from_slice(b"id %");
            number::print_decimal(comment, instruction.operands()[0]);
        }
        if let Some(decorations) = instruction.result().and_then(|id| self.decorations.get(&id)) {
            separate(comment).extend_from_slice(decorations);
        }
        if let Some(name) = self.demangled.as_ref().and_then(|names| names.about(instruction)) {
            separate(comment).extend_from_slice(name.as_bytes());
        }
        Ok(())
    }

    fn trailing_comment(&mut self, line_start: usize) {
        if self.comment.is_empty() {
            self.comment_column = 0;
            return;
        }
        let line = &self.out.text[line_start..];
        let length = if self.style.colour == Colour::On { paste::without_colour(line).len() } else { line.len() };
        let column = (length + 2).max(self.comment_column).max(COMMENT_COLUMN).next_multiple_of(4);
        self.comment_column = column.min(FURTHEST_INHERITED_COLUMN);
        self.out.blanks(column - length);
        self.out.text.extend_from_slice(b"; ");
        self.out.text.extend_from_slice(&self.comment);
    }

    fn note_decoration(&mut self, decorate: Instruction<'_>) {
        let text = separate(self.decorations.entry(decorate.operands()[0]).or_default());
        let start = text.len();
        for operand in decorate.parts().skip(1) {
            self.speller.operand(text, operand);
            text.push(b' ');
        }
        text.pop();
        // What follows a line end would no longer be a comment.
        text[start..].iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = b' ');
    }
}

fn separate(list: &mut Vec<u8>) -> &mut Vec<u8> {
    if !list.is_empty() {
        list.extend_from_slice(b", ");
    }
    list
}
