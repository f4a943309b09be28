//! Finds the statement that causes an error, by parsing the file again with ever fewer of them.
//!
//! Some of naga's errors have no place, and for a name of the wrong type it points at the declaration.

use lanescope_source::Span;
use naga::front::wgsl::{ParseError, parse_str};

use crate::wgsl::extensions::blank;
use crate::wgsl::source::Source;

/// The first statement with which the error appears, up to where the next one starts.
pub(super) fn guilty_statement(source: &Source, text: &str, error: &ParseError) -> Option<Span> {
    let statements = Statements::new(source);
    let failure = |count: usize| parse_str(&statements.first(source, text, count)).err();
    let is_same = |other: ParseError| other.message() == error.message() && other.labels().eq(error.labels());
    let counts: Vec<usize> = (0..statements.starts.len()).collect();
    let guilty = counts.partition_point(|&count| !failure(count).is_some_and(is_same)).checked_sub(1)?;
    // Another error may have hidden this one from the search.
    if error.labels().len() > 0 && failure(guilty).is_some() {
        return None;
    }
    let first = statements.starts[guilty];
    let last = match statements.starts.get(guilty + 1) {
        Some(next) => next - 1,
        None => statements.tokens.last()?.0,
    };
    let ends = |index: usize| matches!(source.token(index), "{" | "}");
    let last = (first..last).find(|&index| ends(index)).unwrap_or(last);
    Some(Span::new(source.tokens[first].start, source.tokens[last].end))
}

/// The first declaration outside functions with which the error appears.
pub(super) fn guilty_declaration(source: &Source, text: &str, error: &ParseError) -> Option<Span> {
    let (mut starts, mut depth) = (vec![source.tokens[0]], 0);
    for (index, word) in source.words() {
        depth += i32::from(word == "{") - i32::from(word == "}");
        if depth == 0 && matches!(word, ";" | "}") {
            starts.extend(source.tokens.get(index + 1));
        }
    }
    let fails_before =
        |start: &Span| parse_str(&text[..start.start]).is_err_and(|other| other.message() == error.message());
    starts.get(starts.partition_point(|start| !fails_before(start)).checked_sub(1)?).copied()
}

/// The tokens in the bodies of functions.
struct Statements {
    /// Those at which a statement starts.
    starts: Vec<usize>,
    /// Each, with the one that it stays or goes with: a closing brace with its opening one, any other with itself.
    tokens: Vec<(usize, usize)>,
}

impl Statements {
    fn new(source: &Source) -> Self {
        let (mut starts, mut tokens) = (Vec::new(), Vec::new());
        let (mut braces, mut parentheses, mut is_function) = (Vec::new(), 0usize, false);
        for (index, word) in source.words() {
            let owner = if word == "}" { braces.pop().unwrap_or(index) } else { index };
            if is_function && !braces.is_empty() {
                tokens.push((index, owner));
                if word != "}" && parentheses == 0 && matches!(source.token(index - 1), ";" | "{" | "}") {
                    starts.push(index);
                }
            }
            match word {
                "fn" | "struct" => is_function = word == "fn",
                "{" => braces.push(index),
                "(" => parentheses += 1,
                ")" => parentheses = parentheses.saturating_sub(1),
                _ => {}
            }
        }
        Self { starts, tokens }
    }

    /// The text with only this many statements.
    fn first(&self, source: &Source, text: &str, count: usize) -> String {
        let mut text = text.to_owned();
        for &(index, _) in self.tokens.iter().filter(|&&(_, owner)| owner >= self.starts[count]) {
            blank(&mut text, source.tokens[index]);
        }
        text
    }
}
