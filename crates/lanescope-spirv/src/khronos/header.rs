//! The comments at the top of a listing, which state the module's header.

use lanescope_source::Span;

use super::generator;
use crate::listing::{Header, Parsed, comment_text, error};
use crate::module::Version;

/// Other comments are free text, so a line that only looks like one of the header is passed over.
pub(crate) fn header(text: &[u8]) -> Parsed<Header> {
    let mut header = Header::default();
    let mut end = 0;
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let span = Span::new(end, end + line.trim_ascii_end().len());
        end += line.len();
        let comment = match line.trim_ascii() {
            [] => continue,
            [b';', comment @ ..] => comment_text(comment),
            _ => break,
        };
        let Some((key, value)) = comment.split_once(':') else { continue };
        let value = value.trim();
        match key.trim() {
            "Version" if header.version.is_none() => {
                header.version = version(value);
                if let Some(version) = header.version.filter(|version| !version.is_known()) {
                    let message = format!("SPIR-V {version} is not supported; versions 1.0 to {} are", Version::NEWEST);
                    return Err(error(span, message));
                }
            }
            "Generator" => header.generator = generator_word(value).unwrap_or(header.generator),
            "Bound" => header.bound = value.parse().unwrap_or(header.bound),
            "Schema" => header.schema = value.parse().unwrap_or(header.schema),
            _ => {}
        }
    }
    Ok(header)
}

fn version(text: &str) -> Option<Version> {
    let (major, minor) = text.split_whitespace().next()?.split_once('.')?;
    Some(Version::new(major.parse().ok()?, minor.parse().ok()?))
}

fn generator_word(text: &str) -> Option<u32> {
    let (tool, version) = text.rsplit_once(';')?;
    Some(generator::number(tool.trim())? << 16 | u32::from(version.trim().parse::<u16>().ok()?))
}
