//! What the printers of both listing styles share.

use std::io::{self, Write};

/// Collects text and hands it on in pages that stay in the processor's cache.
pub(crate) struct Output<'w> {
    pub text: Vec<u8>,
    /// The bytes that came before `text`.
    pub flushed: usize,
    sink: &'w mut dyn Write,
}

impl<'w> Output<'w> {
    pub(crate) const PAGE: usize = 1 << 17;

    pub(crate) fn new(sink: &'w mut dyn Write) -> Self {
        Self { text: Vec::new(), flushed: 0, sink }
    }

    #[inline]
    pub(crate) fn end_line(&mut self) -> io::Result<()> {
        self.text.push(b'\n');
        if self.text.len() < Self::PAGE { Ok(()) } else { self.flush() }
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.sink.write_all(&self.text)?;
        self.flushed += self.text.len();
        self.text.clear();
        Ok(())
    }

    /// For writing past the text that is collected here, which is flushed first.
    pub(crate) fn sink(&mut self) -> io::Result<&mut dyn Write> {
        self.flush()?;
        Ok(self.sink)
    }

    #[inline]
    pub(crate) fn blanks(&mut self, count: usize) {
        const FEW: [u8; 16] = [b' '; 16];
        let end = self.text.len() + count;
        // A copy of a fixed size needs no call.
        if count <= FEW.len() {
            self.text.extend_from_slice(&FEW);
            self.text.truncate(end);
        } else {
            self.text.resize(end, b' ');
        }
    }
}

/// Indentation stops growing at this depth, or the text would grow with the square of the module.
pub(crate) const DEEPEST_INDENT: usize = 1024;

/// The bytes that are copied at once.
pub(crate) const SHORT: usize = 32;

/// The start of a longer text. What follows it there lets it be copied with a fixed length, which needs no call.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'t> {
    text: &'t [u8],
    pub length: usize,
}

impl<'t> Piece<'t> {
    #[inline]
    pub(crate) fn start_of(text: &'t [u8], length: usize) -> Self {
        Self { text, length }
    }

    /// What `spell` writes, in place of what `text` held.
    #[inline]
    pub(crate) fn spelt(text: &'t mut Vec<u8>, spell: impl FnOnce(&mut Vec<u8>)) -> Self {
        text.clear();
        spell(text);
        let length = text.len();
        text.extend_from_slice(&[0; SHORT]);
        Self::start_of(text, length)
    }

    /// At most [`SHORT`] of them.
    #[inline]
    pub(crate) fn blanks(count: usize) -> Self {
        Self::start_of(&[b' '; SHORT], count)
    }

    #[inline]
    pub(crate) fn after(self, count: usize) -> Self {
        Self::start_of(&self.text[count..], self.length - count)
    }

    #[inline]
    pub(crate) fn bytes(self) -> &'t [u8] {
        &self.text[..self.length]
    }

    #[inline]
    pub(crate) fn as_chunk(self) -> Option<&'t [u8; SHORT]> {
        self.text.first_chunk().filter(|_| self.length <= SHORT)
    }
}
