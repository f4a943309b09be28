//! The C arrays and depfiles that glslang writes.

use std::fmt::Write;
use std::path::Path;

use lanescope_source::Diagnostic;

/// Eight words to a line. With a name, which must be an identifier, the file is a header that defines it.
pub(super) fn c_array(words: &[u32], name: Option<&str>) -> String {
    let mut text = format!("\t// lanescope {}\n", env!("CARGO_PKG_VERSION"));
    if let Some(name) = name {
        let _ = writeln!(text, "\t #pragma once\nconst uint32_t {name}[] = {{");
    }
    for (index, word) in words.iter().enumerate() {
        let before = if index % 8 == 0 { "\t" } else { "" };
        let after = match index + 1 {
            count if count == words.len() => "\n",
            count if count % 8 == 0 => ",\n",
            _ => ",",
        };
        let _ = write!(text, "{before}{word:#010x}{after}");
    }
    if name.is_some() {
        text.push_str("};\n");
    }
    text
}

/// A rule for make and Ninja.
pub(super) fn depfile(target: &Path, inputs: &[&Path]) -> Result<Vec<u8>, Diagnostic> {
    let mut text = escaped(target)?;
    text.push(b':');
    for input in inputs {
        text.push(b' ');
        text.extend(escaped(input)?);
    }
    text.push(b'\n');
    Ok(text)
}

fn escaped(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let mut text = Vec::new();
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b' ' | b':' | b'#' | b'[' | b']' | b'\\' => text.extend([b'\\', byte]),
            b'$' => text.extend(b"$$"),
            // What follows one of these would be a rule or a command of its own.
            b';' | ..b' ' => {
                let message = "a depfile cannot hold a name with a semicolon or a control character";
                return Err(Diagnostic::error(message).in_file(path.to_string_lossy()));
            }
            _ => text.push(byte),
        }
    }
    Ok(text)
}
