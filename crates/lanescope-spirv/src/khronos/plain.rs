//! The lines of a listing that has no colour, comments or nesting. Nearly all listings are such.
//!
//! `print` gives the same text. This is faster since it makes one test for each piece of a line, and copies a fixed
//! number of bytes to a place that stays in a register.

use std::io::{self, Write};

use super::operands::Speller;
use crate::module::{Instruction, Role};
use crate::output::{Output, Piece, SHORT};

pub(super) fn print<'m>(
    instructions: impl Iterator<Item = Instruction<'m>>,
    speller: Speller<'_>,
    margin: usize,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let (mut bytes, mut spelt) = (vec![0; Output::PAGE + SHORT], Vec::new());
    let mut page = Page { bytes: bytes.first_chunk_mut().expect("it has this length"), length: 0, sink };
    for instruction in instructions {
        if let Some(id) = instruction.result() {
            let name = speller.names.as_operand(id, &mut spelt).after(" ".len());
            page.put(Piece::blanks(margin.saturating_sub(name.length + " = ".len())))?;
            page.put(name)?;
            page.put(Piece::start_of(&const { padded(b" = ") }, 3))?;
        } else {
            page.put(Piece::blanks(margin))?;
        }
        page.put(instruction.entry().name_piece())?;
        for (index, (word, role)) in instruction.words_with_roles().enumerate() {
            match role {
                Role::ResultType | Role::Id => page.put(speller.names.as_operand(word, &mut spelt))?,
                Role::Opcode | Role::Result | Role::Continuation => {}
                _ => page.put(spell(speller, instruction, index, &mut spelt))?,
            }
        }
        page.put(Piece::start_of(&const { padded(b"\n") }, 1))?;
    }
    page.sink.write_all(&page.bytes[..page.length])
}

#[inline(never)]
fn spell<'t>(speller: Speller<'_>, instruction: Instruction<'_>, index: usize, text: &'t mut Vec<u8>) -> Piece<'t> {
    Piece::spelt(text, |text| {
        text.push(b' ');
        speller.operand(text, instruction.part_at(index));
    })
}

const fn padded(text: &[u8]) -> [u8; SHORT] {
    let mut bytes = [0; SHORT];
    bytes.split_at_mut(text.len()).0.copy_from_slice(text);
    bytes
}

struct Page<'p> {
    bytes: &'p mut [u8; Output::PAGE + SHORT],
    length: usize,
    sink: &'p mut dyn Write,
}

impl Page<'_> {
    #[inline(always)]
    fn put(&mut self, piece: Piece<'_>) -> io::Result<()> {
        match piece.as_chunk() {
            Some(chunk) if self.length <= Output::PAGE => {
                self.bytes[self.length..][..SHORT].copy_from_slice(chunk);
                self.length += piece.length;
            }
            _ => self.length = put_rarely(self.bytes, self.length, piece.bytes(), self.sink)?,
        }
        Ok(())
    }
}

/// Gives the new length of the page.
#[cold]
fn put_rarely(page: &mut [u8], mut length: usize, mut text: &[u8], sink: &mut dyn Write) -> io::Result<usize> {
    loop {
        // Whole pages of memory are what a pipe takes fastest.
        if length >= Output::PAGE {
            sink.write_all(&page[..Output::PAGE])?;
            page.copy_within(Output::PAGE..length, 0);
            length -= Output::PAGE;
        }
        let (now, later) = text.split_at(text.len().min(Output::PAGE - length));
        page[length..][..now.len()].copy_from_slice(now);
        (length, text) = (length + now.len(), later);
        if text.is_empty() {
            return Ok(length);
        }
    }
}
