//! Finds out what form an input has, and reads it.

use lanescope_source::paste::{self, Syntax};
use lanescope_source::{Diagnostic, Place, encoding};

use crate::khronos::{self, Numbering};
use crate::listing::{Assembly, Header, Parsed, SyntaxError};
use crate::module::{Origin, Version};
use crate::{Module, binary};

const KHRONOS: Syntax = Syntax { recognize: khronos::recognize, comment: Some(b';'), escape: Some(b'\\') };

/// Reads a module from whatever the bytes are: a binary of either byte order, a hex dump of one, or a listing in the
/// style of SPIRV-Tools or glslang, also as pasted. `name` is what diagnostics call the input.
pub fn read(name: &str, bytes: &[u8]) -> Result<Module, Diagnostic> {
    if binary::has_magic_number(bytes) {
        return read_binary(name, bytes);
    }
    let Assembly { words, lines } = read_listing(name, bytes)?;
    binary::parse(Origin { name: name.to_owned(), lines }, words)
}

/// Reads a binary of either byte order, or a hex dump of one.
pub fn read_binary(name: &str, bytes: &[u8]) -> Result<Module, Diagnostic> {
    Module::from_words(name, binary::words(name, bytes)?)
}

/// The words of a listing in either style, also as pasted, with the version, generator, bound and ids that it states.
///
/// They are not checked: a listing may describe a broken module on purpose.
pub fn assemble(name: &str, bytes: &[u8]) -> Result<Vec<u32>, Diagnostic> {
    Ok(read_listing(name, bytes)?.words)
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
    let text = encoding::to_utf8(bytes);
    let (mut assembly, stated, highest_id) =
        khronos::assemble(&text, numbering).map_err(|error| diagnostic(*error, name, &text))?;
    assembly.set_header(Header { version: version.or(stated.version), ..Header::default() }, highest_id);
    Ok(assembly.words)
}

fn read_listing(name: &str, bytes: &[u8]) -> Result<Assembly, Diagnostic> {
    let text = encoding::to_utf8(bytes);
    let text = paste::restore_line_ends(&text);
    // Clean-up guesses, so it only gets text that is no listing as it stands.
    if let Ok(assembly) = assemble_khronos(&text)
        && !assembly.lines.is_empty()
    {
        return Ok(assembly);
    }
    let Some(found) = paste::find_listing(&text, &[KHRONOS]) else {
        return Err(Diagnostic::error("this is neither a SPIR-V binary nor a listing").in_file(name));
    };
    let mut assembly = assemble_khronos(&found.text).map_err(|error| {
        let mut diagnostic = diagnostic(*error, name, &found.text);
        if let Place::Columns { line, .. } = &mut diagnostic.labels[0].place {
            *line = found.line_in_file(*line);
        }
        diagnostic
    })?;
    for (_, line) in &mut assembly.lines {
        *line = found.line_in_file(*line);
    }
    Ok(assembly)
}

fn assemble_khronos(text: &[u8]) -> Parsed<Assembly> {
    let (mut assembly, header, highest_id) = khronos::assemble(text, Numbering::KeepNumbers)?;
    assembly.set_header(header, highest_id);
    Ok(assembly)
}

fn diagnostic(error: SyntaxError, name: &str, text: &[u8]) -> Diagnostic {
    Diagnostic::error(error.message).at(error.span.label(name, text))
}
