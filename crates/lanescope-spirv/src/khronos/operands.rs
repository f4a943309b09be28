//! One instruction as text.

use lanescope_source::Colour;

use super::names::Names;
use crate::grammar::{self, Scope};
use crate::module::{Instruction, Operand, Role};
use crate::{number, string};

pub(super) const RESULT: &[u8] = b"\x1b[34m";
pub(super) const COMMENT: &[u8] = b"\x1b[1;30m";
pub(super) const RESET: &[u8] = b"\x1b[0m";
const ID: &[u8] = b"\x1b[33m";
const NUMBER: &[u8] = b"\x1b[31m";
const STRING: &[u8] = b"\x1b[32m";

/// Without indentation, comment or line end.
pub(crate) fn instruction_text(instruction: Instruction<'_>, names: &Names) -> Vec<u8> {
    let mut out = Vec::new();
    if let Some(id) = instruction.result() {
        out.push(b'%');
        names.print(&mut out, id);
        out.extend_from_slice(b" = ");
    }
    Speller { names, colour: Colour::Off }.opcode_and_operands(&mut out, instruction);
    out
}

#[derive(Clone, Copy)]
pub(super) struct Speller<'n> {
    pub names: &'n Names,
    pub colour: Colour,
}

impl Speller<'_> {
    pub(super) fn opcode_and_operands(self, out: &mut Vec<u8>, instruction: Instruction<'_>) {
        out.extend_from_slice(instruction.name().as_bytes());
        for operand in instruction.parts().filter(|operand| operand.role != Role::Result) {
            out.push(b' ');
            self.operand(out, operand);
        }
    }

    #[inline]
    pub(super) fn operand(self, out: &mut Vec<u8>, operand: Operand<'_>) {
        let word = operand.words[0];
        match operand.role {
            Role::ResultType | Role::Result | Role::Id => {
                self.paint(out, ID);
                out.push(b'%');
                self.names.print(out, word);
            }
            Role::Number(format) => {
                self.paint(out, NUMBER);
                number::print(out, format, operand.words);
                // Colour too is spirv-dis's to the byte, and that resets twice.
                self.paint(out, RESET);
            }
            Role::String => self.string(out, operand.words),
            // spirv-dis does not know this set.
            Role::Enum(Scope::DebugBreak) => {
                self.paint(out, NUMBER);
                number::print_decimal(out, word);
            }
            Role::Enum(scope) => {
                if scope.is_instruction_set() {
                    self.paint(out, NUMBER);
                }
                enumerant(out, scope, word);
            }
            Role::Mask(scope) if word == 0 => enumerant(out, scope, 0),
            Role::Mask(scope) => {
                for bit in grammar::bits(word) {
                    enumerant(out, scope, bit);
                    out.push(b'|');
                }
                out.pop();
            }
            Role::SpecOpcode => {
                self.paint(out, NUMBER);
                out.extend(grammar::opcode(word).iter().flat_map(|entry| entry.name().bytes().skip("Op".len())));
            }
            Role::Opcode | Role::Continuation => unreachable!("no operand starts with this role"),
        }
        self.paint(out, RESET);
    }

    #[inline]
    pub(super) fn paint(self, out: &mut Vec<u8>, code: &[u8]) {
        if self.colour == Colour::On {
            out.extend_from_slice(code);
        }
    }

    fn string(self, out: &mut Vec<u8>, words: &[u32]) {
        out.push(b'"');
        self.paint(out, STRING);
        let (start, is_special) = (out.len(), |byte: &u8| matches!(byte, b'"' | b'\\'));
        string::append(out, words);
        if out[start..].iter().any(is_special) {
            for byte in out.split_off(start) {
                out.extend(is_special(&byte).then_some(b'\\').into_iter().chain([byte]));
            }
        }
        self.paint(out, RESET);
        out.push(b'"');
    }
}

fn enumerant(out: &mut Vec<u8>, scope: Scope, number: u32) {
    if let Some(entry) = scope.by_number(number) {
        out.extend_from_slice(entry.name_piece().bytes());
    }
}
