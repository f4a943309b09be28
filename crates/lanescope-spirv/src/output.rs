//! What the printers of both listing styles share.

use std::io::{self, Write};

/// Collects text and hands it on in pieces that stay in the processor's cache.
pub(crate) struct Output<'w> {
    pub text: Vec<u8>,
    /// The bytes that came before `text`.
    pub flushed: usize,
    sink: &'w mut dyn Write,
}

impl<'w> Output<'w> {
    const PIECE: usize = 1 << 16;

    pub(crate) fn new(sink: &'w mut dyn Write) -> Self {
        Self { text: Vec::new(), flushed: 0, sink }
    }

    #[inline]
    pub(crate) fn end_line(&mut self) -> io::Result<()> {
        self.text.push(b'\n');
        if self.text.len() < Self::PIECE { Ok(()) } else { self.flush() }
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.sink.write_all(&self.text)?;
        self.flushed += self.text.len();
        self.text.clear();
        Ok(())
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
