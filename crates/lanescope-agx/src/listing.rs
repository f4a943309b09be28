//! Listings, in the layout of applegpu's compiler explorer.

use std::io::{self, Write};

use lanescope_source::Colour;
use rustc_hash::FxHashMap;

use crate::code::{Code, Function, Item, Role, Row, Shader};
use crate::isa::{Instruction, Opcode, Operand, field, slots};
use crate::legend::{SourceLines, legend, printable};
use crate::text::{Text, UNKNOWN};

/// The width of an instruction's bytes.
pub const HEX_COLUMNS: usize = 20;
const COMMENT_COLUMN: usize = 72;
const FLUSHED_BYTES: usize = 1 << 16;

const TITLE: &str = "\x1b[1m";
const FAINT: &str = "\x1b[2m";
const MNEMONIC: &str = "\x1b[36m";
const WRONG: &str = "\x1b[31m";
const COMMENT: &str = "\x1b[32m";

/// The default is applegpu's text, byte for byte, but for the lines of comment that our own compiler's code always has.
#[derive(Clone, Copy, Debug, Default)]
pub struct ListingStyle {
    /// Adds C++ names, the targets of calls, and what applegpu's text hides or misnames.
    pub comments: bool,
    pub colour: Colour,
}

pub fn print_listing(code: &Code, style: ListingStyle, out: &mut dyn Write) -> io::Result<()> {
    let mut printer = Printer { text: Text::default(), style, escapes: 0 };
    let mut source = SourceLines::default();
    for shader in code.shaders.iter().filter(|shader| shader.listed().next().is_some()) {
        let callees = shader.functions.iter().filter(|_| style.comments);
        let names: FxHashMap<_, _> = callees.map(|function| (function.range.start, function.plain_name())).collect();
        source.start_shader(shader.kernel.as_deref());
        for function in shader.listed() {
            printer.title(shader, function);
            match &shader.kernel {
                Some(kernel) if function.role == Role::Entry => {
                    for line in legend(kernel) {
                        printer.comment_line(&line);
                    }
                }
                Some(kernel) if code.shaders.len() > 1 => {
                    printer.comment_line(&format!("a part of kernel `{}`", printable(&kernel.interface.entry)));
                }
                _ => {}
            }
            source.start_function();
            for row in shader.rows(function.range.clone()) {
                if let Some(line) = source.before(row.offset) {
                    printer.comment_line(&line);
                }
                printer.row(row, &shader.bytes, function.origin, &names);
                if printer.text.0.len() >= FLUSHED_BYTES {
                    out.write_all(&printer.text.0)?;
                    printer.text.0.clear();
                }
            }
            printer.text.put("\n");
        }
        printer.text.put("\n");
    }
    out.write_all(&printer.text.0)
}

struct Printer {
    text: Text,
    style: ListingStyle,
    /// The bytes of the current line that take no column.
    escapes: usize,
}

impl Printer {
    fn title(&mut self, shader: &Shader, function: &Function) {
        let stage = shader.stage.map_or(String::new(), |stage| format!("{} ", stage.name()));
        self.painted(TITLE, |text| text.put(&format!("{stage}{}:", function.name())));
        if self.style.comments
            && let Some(name) = function.demangled()
        {
            self.comment(0, &name);
        }
        self.text.put("\n");
    }

    #[inline]
    fn row(&mut self, row: Row, bytes: &[u8], origin: usize, names: &FxHashMap<usize, String>) {
        if let Item::Zeros = row.item {
            return self.text.put("\n");
        }
        let (start, offset) = (self.text.0.len(), row.offset - origin);
        self.escapes = 0;
        self.painted(FAINT, |text| {
            text.offset(offset);
            text.put(": ");
            let hex = text.0.len();
            text.bytes(&bytes[row.offset..row.offset + row.length]);
            text.pad_to(hex + HEX_COLUMNS);
        });
        self.text.0.push(b' ');
        if let Item::Instruction(instruction) = row.item {
            self.painted(MNEMONIC, |text| text.mnemonic(instruction));
            self.text.0.push(b' ');
            self.text.operands(instruction, Some(offset));
            if self.style.comments
                && let Some(remark) = remark(instruction, row.target().and_then(|target| names.get(&target)))
            {
                self.comment(start + self.escapes + COMMENT_COLUMN, &remark);
            }
        } else {
            self.painted(WRONG, |text| text.put(UNKNOWN));
        }
        self.text.0.push(b'\n');
    }

    fn comment_line(&mut self, line: &str) {
        self.painted(COMMENT, |text| text.put(&format!("# {line}")));
        self.text.put("\n");
    }

    fn comment(&mut self, position: usize, remark: &str) {
        self.text.pad_to(position.max(self.text.0.len() + 2));
        self.painted(COMMENT, |text| text.put(&format!("# {remark}")));
    }

    #[inline]
    fn painted(&mut self, escape: &str, write: impl FnOnce(&mut Text)) {
        const RESET: &str = "\x1b[0m";
        let is_painted = self.style.colour == Colour::On;
        if is_painted {
            self.text.put(escape);
        }
        write(&mut self.text);
        if is_painted {
            self.text.put(RESET);
            self.escapes += escape.len() + RESET.len();
        }
    }
}

/// The comment beside an instruction, without its `#`: what applegpu's text hides or misnames, or for a direct call the
/// name of its `callee`.
pub fn remark(instruction: Instruction, callee: Option<&String>) -> Option<String> {
    if let Some(words) = instruction.stack_claim() {
        let verb = if words < 0 { "releases" } else { "claims" };
        return Some(format!("{verb} {} bytes of stack", 4 * words.abs()));
    }
    match instruction.opcode() {
        Opcode::Call => callee.cloned(),
        Opcode::ThreadgroupLoad | Opcode::ThreadgroupStore => {
            let scale = instruction.get(field!(40:3));
            (scale > 1).then(|| format!("the offset is scaled by {scale}"))
        }
        Opcode::Icmpsel | Opcode::Fcmpsel => {
            let misprints = [slots::IF_TRUE, slots::IF_FALSE].into_iter().filter_map(|slot| {
                match (slot.printed_operand(instruction.bits()), instruction.operand(&slot)) {
                    (Operand::Registers(printed), Operand::Registers(real)) if printed != real => {
                        Some(format!("{printed} is really {real}"))
                    }
                    _ => None,
                }
            });
            Some(misprints.collect::<Vec<_>>().join(", ")).filter(|remark| !remark.is_empty())
        }
        _ => None,
    }
}
