//! naga's errors as our diagnostics: at the line at fault, and without the numbers of its IR.

mod parse;
mod search;
mod validation;

use std::error::Error;

pub(super) use parse::unparsed;
pub(super) use validation::{innermost, invalid, is_unsupported};

pub(super) type Invalid = naga::WithSpan<naga::valid::ValidationError>;

/// The last of a chain of errors, since the outer ones only say that something is invalid.
pub(super) fn root_cause(error: &dyn Error) -> String {
    let mut error = error;
    while let Some(inner) = error.source() {
        error = inner;
    }
    sentence(&without_internals(&error.to_string()))
}

/// In lower case and without a full stop, as all our messages are.
fn sentence(text: &str) -> String {
    let mut text = text.trim().trim_end_matches('.').to_owned();
    if !text.as_bytes().get(1).is_some_and(u8::is_ascii_uppercase)
        && let Some(first) = text.get_mut(..1)
    {
        first.make_ascii_lowercase();
    }
    text
}

/// Drops each word such as `[12]` or `Some([12])`, and a last clause that shows a struct of naga's.
fn without_internals(text: &str) -> String {
    let before_struct = text.split_once(" { ").map(|(before, _)| before);
    let text = before_struct.and_then(|before| Some(&before[..before.rfind([',', ':', '.'])?])).unwrap_or(text);
    let is_handle = |word: &&str| {
        let inner = word.trim_start_matches("Some(").trim_end_matches([')', ',', '.']);
        inner
            .strip_prefix('[')
            .and_then(|inner| inner.strip_suffix(']'))
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    text.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ")
}
