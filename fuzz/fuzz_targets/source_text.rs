//! Text in any encoding, and diagnostics about any part of it.

#![no_main]

use lanescope_source::{Colour, Diagnostic, SourceFile, Span};

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &[u8])| {
    let (start, end, bytes) = input;
    let label = SourceFile::new("input", bytes).label(Span::new(start.into(), end.into()));
    assert!(!Diagnostic::error("message").at(label).render(Colour::Off).contains('\x1b'));
});
