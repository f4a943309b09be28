//! Finds out what form an input has, and reads it.

use lanescope_source::paste::{self, Syntax};
use lanescope_source::{Diagnostic, Label, Place, encoding, hex_dump};
use spirv::MAGIC_NUMBER;

use crate::khronos::{self, Numbering};
use crate::listing::{Assembly, Header, Parsed};
use crate::module::{Origin, Version};
use crate::{Module, binary, glslang};

const MAGIC: &[[u8; 4]] = &[MAGIC_NUMBER.to_le_bytes(), MAGIC_NUMBER.to_be_bytes()];

/// Reads a module from whatever the bytes are: a binary of either byte order, a hex dump of one, or a listing in the
/// style of SPIRV-Tools or glslang, also as pasted. `name` is what diagnostics call the input.
pub fn read(name: &str, bytes: &[u8]) -> Result<Module, Diagnostic> {
    if binary::has_magic_number(bytes) {
        return read_binary(name, bytes);
    }
    let (assembly, _) = read_text(name, bytes)?;
    parse(name, assembly)
}

/// Reads a binary of either byte order, or a hex dump of one, but no listing.
pub fn read_binary(name: &str, bytes: &[u8]) -> Result<Module, Diagnostic> {
    if binary::has_magic_number(bytes) {
        return Module::from_words(name, binary::words(name, bytes)?);
    }
    let dumped = hex_dump::find(name, &paste::restore_line_ends(&encoding::to_utf8(bytes)), MAGIC);
    let dumped = dumped.ok_or_else(|| unrecognized(name, bytes, "a SPIR-V binary or a hex dump of one"))??;
    Module::from_words(name, binary::words(name, &dumped)?)
}

/// The words of a listing in either style, also as pasted, with the version, generator, bound and ids that it states.
///
/// Those of a Khronos listing need not make a module, since it may describe a broken one on purpose.
pub fn assemble(name: &str, bytes: &[u8]) -> Result<Vec<u32>, Diagnostic> {
    if binary::has_magic_number(bytes) {
        return Err(Diagnostic::error("this is a SPIR-V binary already, not a listing").in_file(name));
    }
    match read_text(name, bytes)? {
        (assembly, Some(Style::Khronos)) => Ok(assembly.words),
        (assembly, _) => Ok(parse(name, assembly)?.words),
    }
}

/// The words of a clean Khronos listing as `spirv-as` makes them: generator 0 and the lowest bound.
///
/// Without `version`, the listing's header gives it.
pub fn assemble_clean(
    name: &str,
    bytes: &[u8],
    numbering: Numbering,
    version: Option<Version>,
) -> Result<Vec<u32>, Diagnostic> {
    if bytes.is_empty() {
        return Err(unrecognized(name, bytes, "a listing"));
    }
    let text = encoding::to_utf8(bytes);
    let assembled = khronos::assemble(&text, numbering).and_then(|(mut assembly, highest_id)| {
        let version = if version.is_some() { version } else { khronos::header(&text)?.version };
        assembly.set_header(Header { version, ..Header::default() }, highest_id);
        Ok(assembly.words)
    });
    assembled.map_err(|error| error.into_diagnostic(name, &text))
}

#[derive(Clone, Copy)]
enum Style {
    Khronos,
    Glslang,
}

impl Style {
    const ALL: [Self; 2] = [Self::Khronos, Self::Glslang];

    fn syntax(self) -> Syntax {
        match self {
            Self::Khronos => Syntax {
                recognize: khronos::recognize,
                landmark: "OpCapability",
                comment: Some(b';'),
                escape: Some(b'\\'),
            },
            Self::Glslang => {
                Syntax { recognize: glslang::recognize, landmark: "Capability", comment: None, escape: None }
            }
        }
    }

    fn assemble(self, text: &[u8]) -> Parsed<Assembly> {
        match self {
            Self::Khronos => {
                let (mut assembly, highest_id) = khronos::assemble(text, Numbering::KeepNumbers)?;
                assembly.set_header(khronos::header(text)?, highest_id);
                Ok(assembly)
            }
            Self::Glslang => glslang::assemble(text),
        }
    }
}

/// A hex dump has no style.
fn read_text(name: &str, bytes: &[u8]) -> Result<(Assembly, Option<Style>), Diagnostic> {
    let text = encoding::to_utf8(bytes);
    let text = paste::restore_line_ends(&text);
    // Clean-up guesses, so it only gets text that is no listing as it stands.
    if let Some((assembly, style)) = read_clean(&text) {
        return Ok((assembly, Some(style)));
    }
    if let Some(dumped) = hex_dump::find(name, &text, MAGIC) {
        return Ok((Assembly { words: binary::words(name, &dumped?)?, lines: Vec::new() }, None));
    }
    // A listing that has been a C string, or the text of a terminal, may have NULs.
    let text: Vec<u8> = text.iter().copied().filter(|&byte| byte != 0).collect();
    let found = paste::find_listing(&text, &Style::ALL.map(Style::syntax));
    let found = found.ok_or_else(|| unrecognized(name, bytes, "a SPIR-V binary, hex dump or listing"))?;
    if let Some(line) = found.next_title {
        let diagnostic = Diagnostic::error("a second listing starts here").at(Label::new(name, Place::Line(line)));
        return Err(diagnostic.with_note("put each listing in a file of its own"));
    }
    let style = Style::ALL[found.syntax];
    let mut assembly =
        style.assemble(&found.text).map_err(|error| found.relocate(error.into_diagnostic(name, &found.text)))?;
    assembly.lines.iter_mut().for_each(|(_, line)| *line = found.line_in_file(*line));
    Ok((assembly, Some(style)))
}

fn read_clean(text: &[u8]) -> Option<(Assembly, Style)> {
    let read = |style: Style, text| style.assemble(text).ok().filter(|assembly| !assembly.lines.is_empty());
    if let Some(assembly) = read(Style::Khronos, text).filter(|_| !paste::is_double_spaced(text)) {
        return Some((assembly, Style::Khronos));
    }
    let (before, listing) = text.split_at(glslang::title_start(text)?);
    let mut assembly = read(Style::Glslang, listing).filter(|_| !paste::is_double_spaced(listing))?;
    let lines_before = memchr::memchr_iter(b'\n', before).count() as u32;
    assembly.lines.iter_mut().for_each(|(_, line)| *line += lines_before);
    Some((assembly, Style::Glslang))
}

fn parse(name: &str, Assembly { words, lines }: Assembly) -> Result<Module, Diagnostic> {
    binary::parse(Origin { name: name.to_owned(), lines }, words)
}

fn unrecognized(name: &str, bytes: &[u8], wanted: &str) -> Diagnostic {
    let is_text = !encoding::to_utf8(bytes).iter().take(64).any(|&byte| byte < b'\t');
    match bytes.first_chunk() {
        _ if bytes.is_empty() => Diagnostic::error("this file is empty").in_file(name),
        _ if is_text => Diagnostic::error(format!("this is not {wanted}")).in_file(name),
        Some(&word) => Diagnostic::error(format!(
            "this is not SPIR-V, which starts with 0x07230203, not {:#010x}",
            u32::from_le_bytes(word)
        ))
        .at(Label::new(name, Place::Byte(0))),
        None => Diagnostic::error("the file ends inside its first word").at(Label::new(name, Place::Byte(bytes.len()))),
    }
}
