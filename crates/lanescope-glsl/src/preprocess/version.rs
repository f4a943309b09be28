//! The `#version` line, which is needed before the first token: it decides the dialect and the predefined macros.

use lanescope_source::{Diagnostic, Span};

use super::Language;
use crate::Options;

#[derive(Clone, Copy)]
pub(super) struct VersionLine {
    pub(super) language: Language,
    pub(super) is_compatibility: bool,
    /// Whether only comments stand before it.
    pub(super) is_first: bool,
}

/// A version among the options takes the place of the line's, and makes the line optional.
pub(super) fn find(name: &str, text: &str, options: &Options) -> Result<VersionLine, Diagnostic> {
    let start = text.len() - skip_comments(text).len();
    let later_lines = text[start..].match_indices(['\n', '\r']).map(|(at, _)| start + at + 1);
    let found = std::iter::once(start).chain(later_lines).find_map(|at| Some((at, parse(&text[at..])?)));
    let (at, (written, profile)) = found.unwrap_or((start, (0, "")));
    let refuse = |message: String| {
        let end = text[at..].find(['\n', '\r']).map_or(text.len(), |length| at + length);
        Diagnostic::error(message)
            .at(Span::new(at, end).label(name, text[..end].replace("\r\n", " \n").replace('\r', "\n").as_bytes()))
    };
    let (version, is_es) = (options.version.unwrap_or(written), options.is_es.unwrap_or(profile == "es"));
    let needed = "a compute shader needs `#version 420` to `#version 460`, `#version 310 es` or `#version 320 es`";
    match (version, is_es) {
        (0, _) => Err(refuse("the source does not start with a `#version` line".to_owned()).with_note(needed)),
        (310 | 320, true) if profile == "es" && text[..at].contains(['\n', '\r', '/']) => Err(refuse(
            "in GLSL ES nothing may stand before `#version`, not even a comment or an empty line".to_owned(),
        )),
        (310 | 320, true) | (420 | 430 | 440 | 450 | 460, false) => Ok(VersionLine {
            language: Language { version, is_es },
            is_compatibility: profile == "compatibility",
            is_first: found.is_some() && at == start,
        }),
        (310 | 320, false) => Err(refuse(format!("version {version} must be followed by `es`"))),
        (420 | 430 | 440 | 450 | 460, true) => {
            Err(refuse(format!("version {version} has no profile `es`")).with_note(needed))
        }
        _ => Err(refuse(format!("there are no compute shaders in version {version}")).with_note(needed)),
    }
}

/// Whether only comments stand before a `#version` line, which marks a text as GLSL.
pub fn starts_with_version_line(text: &str) -> bool {
    parse(skip_comments(text)).is_some()
}

pub fn has_version_line(text: &str) -> bool {
    text.split(['\n', '\r']).any(|line| parse(line).is_some())
}

fn skip_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        text = match text.split_at_checked(2) {
            Some(("//", rest)) => rest.find(['\n', '\r']).map_or("", |end| &rest[end..]),
            Some(("/*", rest)) => rest.split_once("*/").map_or("", |(_, after)| after),
            _ => return text,
        };
    }
}

/// The number and the word after it.
fn parse(line: &str) -> Option<(u32, &str)> {
    let rest = skip_blanks(skip_blanks(skip_blanks(line).strip_prefix('#')?).strip_prefix("version")?);
    let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, skip_blanks(rest).split(char::is_whitespace).next()?))
}

fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches(|character: char| character.is_whitespace() && !matches!(character, '\n' | '\r'))
}
