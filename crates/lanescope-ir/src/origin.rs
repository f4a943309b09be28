//! Where instructions came from.

/// The SPIR-V instruction, and the place in the source, that an IR instruction was made for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    /// The byte offset of the SPIR-V instruction in its module.
    pub offset: u32,
    /// The name of the function that holds it, as the module spells it.
    pub function: Option<String>,
    pub source: Option<SourcePosition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourcePosition {
    /// An index into the program's source files.
    pub file: u32,
    pub line: u32,
    /// Counted from 1; 0 if the module does not say.
    pub column: u32,
}

/// A file that a module's line information names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceFile {
    pub name: String,
    /// The text, if the module embeds it, arranged so that its lines have the numbers that positions give.
    pub text: Option<String>,
}

/// Whether a user means the file at this path: by all of it, or by its last parts.
pub fn is_file(path: &str, wanted: &str) -> bool {
    let wanted = wanted.strip_prefix("./").unwrap_or(wanted);
    path.strip_suffix(wanted).is_some_and(|folder| folder.is_empty() || folder.ends_with(['/', '\\']))
}
