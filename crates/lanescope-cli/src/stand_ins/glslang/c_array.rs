//! The C arrays that glslang writes.

use std::fmt::Write;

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
