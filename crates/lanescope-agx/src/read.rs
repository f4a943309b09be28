//! Finds out what form an input has, and reads it.

use lanescope_source::{Diagnostic, Severity, encoding, hex_dump, paste};

use crate::code::{Code, Item, Shader};
use crate::{asm, container, raw};

/// The most machine code that is read or assembled.
pub const MAX_CODE_BYTES: usize = 256 << 20;

/// Anything shorter that has no line end may be machine code that happens to be printable.
const SHORTEST_TEXT: usize = 32;
const BYTES_PER_NUL: usize = 32;

/// Reads a container, a listing, a hex dump or raw code. `name` is what diagnostics call the input.
///
/// Code that does not look like a G13's is read all the same, with a warning.
pub fn read(name: &str, bytes: &[u8]) -> Result<Code, Diagnostic> {
    if bytes.is_empty() {
        return Err(Diagnostic::error("this file is empty").in_file(name));
    }
    let mut code = if !is_container(bytes)
        && let Some(text) = text(bytes)
    {
        read_text(name, &text)?
    } else {
        read_binary(name, bytes)?
    };
    code.warnings.extend(foreign_code(&code, Severity::Warning));
    Ok(code)
}

/// Like [`read`], for input that shows by itself what it is: a container, a hex dump of one, or a listing.
///
/// Code that does not look like a G13's is refused.
pub fn read_if_recognized(name: &str, bytes: &[u8]) -> Option<Result<Code, Diagnostic>> {
    let code = if is_container(bytes) {
        read_binary(name, bytes)
    } else {
        let text = text(bytes)?;
        if asm::is_listing(&text) {
            asm::assemble_text(name, &text).map(|assembly| assembly.into_code(name))
        } else {
            hex_dump::find(name, text.as_bytes(), container::MAGIC)?.and_then(|bytes| read_binary(name, &bytes))
        }
    };
    Some(code.and_then(|code| match foreign_code(&code, Severity::Error) {
        Some(refusal) => Err(refusal.with_note("--isa agx reads it all the same")),
        None => Ok(code),
    }))
}

pub(crate) fn is_container(bytes: &[u8]) -> bool {
    container::MAGIC.iter().any(|magic| bytes.starts_with(magic))
}

fn read_text(name: &str, text: &str) -> Result<Code, Diagnostic> {
    if !asm::is_listing(text)
        && let Some(dumped) = hex_dump::read(name, text.as_bytes())
    {
        return read_binary(name, &dumped?);
    }
    Ok(asm::assemble_text(name, text)?.into_code(name))
}

fn read_binary(name: &str, bytes: &[u8]) -> Result<Code, Diagnostic> {
    let shaders = if is_container(bytes) {
        container::shaders(bytes).map_err(|error| error.in_file(name))?
    } else if bytes.starts_with(&0x0723_0203_u32.to_le_bytes()) {
        return Err(Diagnostic::error("this is SPIR-V, not Apple GPU code")
            .in_file(name)
            .with_note("leave out --isa agx"));
    } else if bytes.len() > MAX_CODE_BYTES {
        return Err(Diagnostic::error(format!("this is more than {} MiB of code", MAX_CODE_BYTES >> 20)).in_file(name));
    } else {
        vec![raw::shader(bytes.to_vec(), |_| None)]
    };
    if shaders.iter().all(|shader| shader.functions.is_empty()) {
        return Err(Diagnostic::error("there is no code here, only zeros and padding").in_file(name));
    }
    Ok(Code { name: name.to_owned(), shaders, warnings: Vec::new() })
}

/// The bytes as plain ASCII with plain line ends, if they are text.
pub(crate) fn text(bytes: &[u8]) -> Option<String> {
    let mut text = encoding::to_utf8(bytes);
    let is_control = |byte: &u8| byte.is_ascii_control() && !b"\0\t\n\r\x0c\x1a\x1b".contains(byte);
    if text.iter().any(is_control) {
        return None;
    }
    if text.contains(&0) {
        // A listing that has been a C string, or the text of a terminal, may have a few. Machine code has many.
        if text.split(|&byte| byte == 0).nth(1 + text.len() / BYTES_PER_NUL).is_some() {
            return None;
        }
        text.to_mut().retain(|&byte| byte != 0);
    }
    let is_mostly_ascii = || text.iter().filter(|byte| !byte.is_ascii()).count() * 4 < text.len();
    if str::from_utf8(&text).is_err() && !is_mostly_ascii() {
        return None;
    }
    // `wait 0` and `threadgroup_barrier` look like UTF-16 with no byte-order mark.
    let is_unmarked_utf16 = bytes.len() >= 2 && bytes[..2].contains(&0);
    if is_unmarked_utf16 && !text.iter().any(u8::is_ascii_whitespace) {
        return None;
    }
    let text = paste::plain(&paste::without_colour(&paste::restore_line_ends(&text))).into_owned();
    // DOS marks the end of a file.
    let text = String::from_utf8_lossy(text.strip_suffix(&[0x1a]).unwrap_or(&text)).into_owned();
    let is_hex = || text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b' ');
    (text.len() >= SHORTEST_TEXT || text.contains('\n') || is_hex() || asm::is_listing(&text)).then_some(text)
}

/// In random bytes most rows are unknown, and in real code next to none are.
fn foreign_code(code: &Code, severity: Severity) -> Option<Diagnostic> {
    const ROWS_SAMPLED: usize = 1 << 12;
    fn rows(shader: &Shader) -> impl Iterator<Item = Item> {
        shader.functions.iter().flat_map(|function| shader.rows(function.range.clone())).map(|row| row.item)
    }
    let sample = code.shaders.iter().flat_map(rows).take(ROWS_SAMPLED);
    let (all, unknown) =
        sample.fold((0, 0), |(all, unknown), item| (all + 1, unknown + usize::from(matches!(item, Item::Unknown))));
    (unknown >= 4 && unknown * 6 >= all).then(|| {
        let message = format!(
            "{}% of this is no instruction of the M1 or M2, so it is probably code for a later GPU, the M3 or newer, or no code at all",
            100 * unknown / all
        );
        Diagnostic::new(severity, message).in_file(&code.name).with_note(container::HOW_TO_GET_G13_CODE)
    })
}
