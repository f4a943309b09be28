//! A text file, and ranges of it.

use crate::{Label, Place, encoding};

/// A range of bytes in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

/// A named text, whatever encoding it was saved in.
#[derive(Clone, Debug)]
pub struct SourceFile {
    name: String,
    text: String,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self { name: name.into(), text: encoding::decode(bytes) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// A line without its line end. Lines count from 1.
    pub fn line(&self, number: u32) -> Option<&str> {
        self.text.lines().nth(number.checked_sub(1)? as usize)
    }

    pub fn label(&self, span: Span) -> Label {
        span.label(&self.name, self.text.as_bytes())
    }
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// A label that quotes the line of `text` on which the span starts.
    pub fn label(self, file: &str, text: &[u8]) -> Label {
        let start = self.start.min(text.len());
        let line_start = memchr::memrchr(b'\n', &text[..start]).map_or(0, |at| at + 1);
        let line_end = memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |at| start + at);
        let characters = |bytes: &[u8]| String::from_utf8_lossy(bytes).chars().count() as u32;
        let place = Place::Columns {
            line: memchr::memchr_iter(b'\n', &text[..start]).count() as u32 + 1,
            column: characters(&text[line_start..start]) + 1,
            width: characters(&text[start..self.end.clamp(start, line_end)]),
        };
        Label::new(file, place).with_excerpt(String::from_utf8_lossy(&text[line_start..line_end]))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{Colour, Diagnostic};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_span_of_any_bytes_can_be_shown(mark in 0..3usize, bytes: Vec<u8>, start in 0..120usize, end in 0..120usize) {
            let bytes = [[&[][..], &[0xff, 0xfe], &[0, 0, 0xfe, 0xff]][mark], &bytes].concat();
            let label = SourceFile::new("a", &bytes).label(Span::new(start, end));
            let text = Diagnostic::error("b").at(label).render(Colour::Off);
            prop_assert!(text.starts_with("a:") && text.lines().count() == 3);
        }
    }

    #[test]
    fn columns_count_characters() {
        let file = SourceFile::new("a", "one\r\nß two\r\n".as_bytes());
        assert_eq!(file.label(Span::new(8, 11)).place, Place::Columns { line: 2, column: 3, width: 3 });
        assert_eq!(file.line(2), Some("ß two"));
        assert_eq!(file.line(0), None);
    }
}
