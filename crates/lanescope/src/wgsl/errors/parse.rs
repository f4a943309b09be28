//! The errors of naga's front end.

use lanescope_source::{Span, nearest};
use naga::front::wgsl::{ParseError, parse_str};
use naga::keywords::wgsl::BUILTIN_IDENTIFIERS;

use super::search::{guilty_declaration, guilty_statement};
use super::{sentence, without_internals};
use crate::Diagnostic;
use crate::wgsl::source::Source;
use crate::wgsl::tokens::is_name;

/// A cycle of declarations has two places for each.
const MOST_LABELS: usize = 8;

/// `text` is what naga was given.
pub(in crate::wgsl) fn unparsed(source: &Source, text: &str, error: &ParseError) -> Diagnostic {
    // An open brace or comment runs on into what we have added.
    let is_in_addition =
        error.labels().next().and_then(|(span, _)| span.to_range()).is_some_and(|range| range.end > source.text.len());
    if is_in_addition && let Err(own) = parse_str(&text[..source.text.len()]) {
        return unparsed(source, &text[..source.text.len()], &own);
    }
    let mut labels: Vec<(Span, &str)> =
        error.labels().filter_map(|(span, text)| Some((source.own(span)?, text))).take(MOST_LABELS).collect();
    if let Some(diagnostic) = labels.first().and_then(|&(span, _)| in_our_words(source, error.message(), span)) {
        return diagnostic;
    }
    // A cycle has no one statement at fault, and broken syntax no statements to rely on.
    let is_placed = error.message().ends_with("is cyclic") || error.message().contains(", found \"");
    let statement = if is_placed { None } else { guilty_statement(source, text, error) };
    if let Some(statement) = statement {
        let main = labels.iter().position(|&(span, _)| (statement.start..statement.end).contains(&span.start));
        let main = main.map_or((statement, ""), |index| labels.remove(index));
        labels.insert(0, main);
    }
    if labels.is_empty() {
        labels.extend(guilty_declaration(source, text, error).map(|span| (span, "")));
    }
    let mut diagnostic = Diagnostic::error(message(error));
    for (index, (span, text)) in labels.into_iter().enumerate() {
        let is_news = !text.is_empty() && text != "see msg" && !error.message().contains(text);
        if index == 0 || is_news {
            diagnostic.labels.push(source.label(span).with_text(if is_news { sentence(text) } else { String::new() }));
        }
    }
    if diagnostic.labels.is_empty() {
        diagnostic = diagnostic.in_file(&source.name);
    }
    diagnostic.notes = notes(error);
    diagnostic
}

fn message(error: &ParseError) -> String {
    match error.notes().next().filter(|_| error.message().starts_with("internal")).unwrap_or(error.message()) {
        "Parser recursion limit exceeded" => "statements, expressions and types nest more than 199 deep".to_owned(),
        text if text.starts_with("Invalid access into") || text.starts_with("Invalid sub-access") => {
            "only an array, a vector or a matrix takes an index".to_owned()
        }
        text => sentence(&without_internals(text).replace('"', "`")),
    }
}

/// naga has a note for each type that a built-in function takes, and some for its own maintainers.
fn notes(error: &ParseError) -> Vec<String> {
    let mut notes: Vec<String> = Vec::new();
    for note in error.notes().filter(|note| !note.contains("Naga") && !error.message().starts_with("internal")) {
        match (note.strip_prefix("allowed type:"), notes.last_mut()) {
            (Some(ty), _) if ty.contains("{Abstract") => {}
            (Some(ty), Some(list)) => list.extend([if list.ends_with(':') { "" } else { "," }, ty]),
            _ => notes.push(sentence(note)),
        }
    }
    notes
}

/// The commonest mistakes, worded as for GLSL.
fn in_our_words(source: &Source, message: &str, span: Span) -> Option<Diagnostic> {
    let (index, name) = (source.token_from(span.start), source.text.get(span.start..span.end)?);
    let names_before = |signs: &'static [&'static str]| {
        let names =
            source.words().filter(move |&(index, word)| is_name(word) && signs.contains(&source.token(index + 1)));
        names.map(|(_, word)| word)
    };
    let (message, near) = if message.starts_with("no definition in scope") {
        let known = names_before(&[":", "=", "(", "{"]).chain(BUILTIN_IDENTIFIERS.iter().copied());
        (format!("`{name}` is not declared"), nearest(name, known))
    } else if message.starts_with("invalid field accessor") {
        (format!("there is no member or component `{name}`"), nearest(name, names_before(&[":"])))
    } else if message.starts_with("expected `;`") {
        let previous = *source.tokens.get(index.checked_sub(1)?)?;
        let ends_line = span.start == span.end || source.text.get(previous.end..span.start)?.contains('\n');
        return ends_line.then(|| source.error_at(previous, "expected `;` after this"));
    } else if let Some(expected) = message.strip_suffix(", found \"\"") {
        return Some(source.error_at(
            source.tokens.last().copied(),
            format!("the file ends here, but {}", expected.replacen("expected", "needs", 1)),
        ));
    } else if name == "#" {
        return Some(source.error_at(span, "WGSL has no preprocessor, so `#` lines are not supported"));
    } else {
        return None;
    };
    let mut diagnostic = source.error_at(span, message);
    diagnostic.notes.extend(near.map(|near| format!("did you mean `{near}`?")));
    Some(diagnostic)
}
