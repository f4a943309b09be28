//! Finds the part of a source line that a finding is about. Modules give a line, and at best the column of a token.

use std::ops::Range;

use crate::{Label, Place};

/// A longer line is made by a program, and is marked whole.
const MOST_CHARACTERS: usize = 2000;

#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Read(&'a str),
    Write(&'a str),
    /// An operator, or the name of a function.
    Operation(&'a str),
    Statement,
}

/// Marks the subject if the line has only one candidate for it, or the column picks one. A guess would mislead.
pub(super) fn narrow(mut label: Label, subject: Subject) -> Label {
    let (Some(line), Some(text)) = (label.place.line(), &label.excerpt) else { return label };
    let code: Vec<char> = text.split("//").next().unwrap_or_default().chars().take(MOST_CHARACTERS + 1).collect();
    let column = if let Place::Columns { column, .. } = label.place { Some(column as usize - 1) } else { None };
    let candidates = if code.len() > MOST_CHARACTERS { Vec::new() } else { candidates(&code, subject) };
    let at_column = column.and_then(|column| candidates.iter().rfind(|range| range.contains(&column)));
    let starts_word = |&column: &usize| code.get(column).is_some_and(|&first| is_word(first));
    let found = match (at_column, &candidates[..], subject) {
        (Some(range), ..) | (None, [range], _) => Some(range.clone()),
        (_, _, Subject::Operation(_)) => None,
        _ => column.filter(starts_word).map(|column| column..postfix_end(&code, column)),
    };
    if let Some(range) = found {
        label.place = Place::Columns { line, column: range.start as u32 + 1, width: range.len() as u32 };
    } else if let Some(column) = column {
        let start = code.iter().take_while(|first| first.is_whitespace()).count();
        let end = code.iter().rposition(|last| !last.is_whitespace()).map_or(0, |last| last + 1);
        let start = if matches!(subject, Subject::Operation(_)) { start } else { column };
        label.place = Place::Columns { line, column: start as u32 + 1, width: end.saturating_sub(start).max(1) as u32 };
    }
    label
}

fn candidates(code: &[char], subject: Subject) -> Vec<Range<usize>> {
    let (Subject::Read(name) | Subject::Write(name) | Subject::Operation(name)) = subject else { return Vec::new() };
    let name: Vec<char> = name.chars().collect();
    let Some(&first) = name.first() else { return Vec::new() };
    let continues =
        |at: Option<&char>| at.is_some_and(|&next| if is_word(first) { is_word(next) } else { next == first });
    let starts = (0..code.len()).filter(|&at| {
        code[at..].starts_with(&name) && !continues(code.get(at + name.len())) && !continues(code[..at].last())
    });
    let ranges = starts.map(|at| at..if is_word(first) { postfix_end(code, at) } else { at + name.len() });
    let fits = |range: &Range<usize>| {
        let after: String = code[range.end..].iter().skip_while(|next| next.is_whitespace()).take(3).collect();
        let is_assigned = after.starts_with('=') && !after.starts_with("==");
        let updates = ["++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];
        match subject {
            Subject::Read(_) => !is_assigned,
            Subject::Write(_) => is_assigned || updates.iter().any(|update| after.starts_with(update)),
            _ => true,
        }
    };
    // In `x[id.x]` only the first `x` is the variable. A method has no such rival.
    let (members, others): (Vec<_>, Vec<_>) =
        ranges.filter(fits).partition(|range| code[..range.start].ends_with(&['.']));
    if others.is_empty() { members } else { others }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The end of a name with the indices, members and arguments that follow it.
fn postfix_end(code: &[char], start: usize) -> usize {
    let (mut end, mut depth) = (start, 0u32);
    for (at, &character) in code.iter().enumerate().skip(start) {
        match character {
            '[' | '(' => depth += 1,
            ']' | ')' if depth > 0 => depth -= 1,
            _ if depth > 0 || is_word(character) || character == '.' => {}
            _ => break,
        }
        end = at + 1;
    }
    end
}

#[cfg(test)]
mod tests {
    use super::Subject::{Operation, Read, Write};
    use super::*;

    #[test]
    fn only_a_sure_candidate_is_marked() {
        let cases = [
            ("x[i] = x[j + 1].y * xs;", Read("x"), 0, Some("x[j + 1].y")),
            ("x[k[i]] += x[j]; // x = 1", Write("x"), 0, Some("x[k[i]]")),
            ("x[id.x] *= 2;", Read("x"), 0, Some("x[id.x]")),
            ("y = tile.load(i);", Read("load"), 0, Some("load(i)")),
            ("y = x[i] + x[j];", Read("x"), 0, None),
            ("y = x[i] + x[j];", Read("x"), 12, Some("x[j]")),
            ("y = alias[i];", Read("x"), 5, Some("alias[i]")),
            ("a = sqrt(b + c) / d++;", Operation("sqrt"), 0, Some("sqrt(b + c)")),
            ("a = sqrt(b + c) / d++;", Operation("+"), 0, Some("+")),
            ("a = b * c * d;", Operation("*"), 0, None),
        ];
        for (text, subject, column, wanted) in cases {
            let place = if column > 0 { Place::Columns { line: 1, column, width: 1 } } else { Place::Line(1) };
            let marked = match narrow(Label::new("a", place).with_excerpt(text), subject).place {
                Place::Columns { column, width, .. } => Some(&text[column as usize - 1..][..width as usize]),
                _ => None,
            };
            assert_eq!(marked, wanted, "{text}");
        }
    }
}
