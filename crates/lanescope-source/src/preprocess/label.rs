//! Locations as the labels of a diagnostic.

use super::lexer::first_token;
use super::source_map::{MacroUse, Spot};
use super::{Dialect, Location, SourceMap};
use crate::{Diagnostic, Label, Place, Severity};

/// The most macros, and the most `#include` lines, that one diagnostic leads through.
const TRAIL_LENGTH: usize = 6;

impl SourceMap {
    /// A diagnostic on the tokens `first..=last`, which leads on through the macros and files that they came from.
    pub fn diagnostic(
        &self,
        severity: Severity,
        message: impl Into<String>,
        first: Location,
        last: Location,
    ) -> Diagnostic {
        let mut diagnostic = Diagnostic::new(severity, message);
        let Some((start, end)) = self.marked(first, last) else { return diagnostic };
        diagnostic.labels.push(label(start, end));
        if let Some(expanded) = self.expansion_of(first) {
            let mut trail = Vec::new();
            let mut spelt = expanded.spelt;
            for macro_use in self.uses_around(first) {
                trail.extend(self.spot(spelt).zip(self.spot(macro_use.spelt)));
                spelt = macro_use.spelt;
            }
            if let Some(written) = self.spot(spelt).filter(|written| !written.shares_line_with(start)) {
                diagnostic.labels.push(token_label(written).with_text("written here"));
            }
            let inner = trail.iter().take(TRAIL_LENGTH).rev();
            diagnostic.labels.extend(inner.map(|&(spelt, name)| {
                let name = &name.file.text[name.offset..token_end(name)];
                token_label(spelt).with_text(format!("from the macro `{name}`"))
            }));
        }
        let includers = std::iter::successors(Some(start), |spot| self.spot(spot.reading.included_at));
        diagnostic.labels.extend(includers.skip(1).take(TRAIL_LENGTH).map(|spot| {
            let position = spot.position();
            Label::new(position.file, Place::Line(position.line)).with_text("included from here")
        }));
        diagnostic
    }

    /// Marks the tokens `first..=last` in the user's text, as far as they stand on the line reported for `first`.
    pub fn label(&self, first: Location, last: Location) -> Label {
        self.marked(first, last).map_or_else(|| Label::new("<built-in>", Place::File), |(start, end)| label(start, end))
    }

    /// The start of the mark, and the offset of its end.
    fn marked(&self, first: Location, last: Location) -> Option<(Spot<'_>, usize)> {
        let (start, own_end) = self.extent(first)?;
        let end = match self.extent(last) {
            Some((_, end)) if end.shares_line_with(start) && end.offset > own_end.offset => token_end(end),
            Some((_, end)) if std::ptr::eq(end.reading, start.reading) && end.physical_line > start.physical_line => {
                usize::MAX
            }
            _ => token_end(own_end),
        };
        Some((start, end))
    }

    /// The first and last token that stand for a location on its reported line.
    fn extent(&self, location: Location) -> Option<(Spot<'_>, Spot<'_>)> {
        let Some(expanded) = self.expansion_of(location) else {
            return self.spot(location).map(|spot| (spot, spot));
        };
        let reported = self.spot(expanded.reported)?;
        let written = self.uses_around(location).last().map_or(expanded.spelt, |outermost| outermost.spelt);
        let spot = self.spot(written).filter(|written| written.shares_line_with(reported)).unwrap_or(reported);
        Some((spot, spot))
    }

    /// The uses of macros that a token came through, the innermost first.
    fn uses_around(&self, location: Location) -> impl Iterator<Item = MacroUse> {
        let innermost = self.expansion_of(location).and_then(|expanded| self.macro_use(expanded.inside));
        std::iter::successors(innermost, |macro_use| self.macro_use(macro_use.inside))
    }
}

fn token_label(spot: Spot<'_>) -> Label {
    label(spot, token_end(spot))
}

fn label(start: Spot<'_>, end: usize) -> Label {
    let (text, position) = (start.file.text.as_bytes(), start.position());
    let line_end = memchr::memchr2(b'\n', b'\r', &text[start.offset..]).map_or(text.len(), |at| start.offset + at);
    let characters = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32;
    let place = Place::Columns {
        line: position.line,
        column: characters(&text[start.line_start..start.offset]) + 1,
        width: characters(&text[start.offset..end.clamp(start.offset, line_end)]),
    };
    Label::new(position.file, place).with_excerpt(String::from_utf8_lossy(&text[start.line_start..line_end]))
}

fn token_end(spot: Spot<'_>) -> usize {
    let rest = spot.file.text.get(spot.offset..).unwrap_or_default();
    let lengths = [Dialect::Cpp, Dialect::Glsl { is_es: false }].map(|dialect| first_token(rest, dialect));
    spot.offset + lengths.into_iter().flatten().map(|(_, length)| length).max().unwrap_or(0)
}
