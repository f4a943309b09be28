//! Finds the language of an input: from its content, then from its name.

use std::path::Path;

use lanescope_glsl::{Stage, has_version_line, starts_with_version_line};
use lanescope_source::{encoding, paste};

use crate::Diagnostic;

/// What stands further into a file does not count. A licence in front of the code is much shorter.
const MOST_BYTES_SNIFFED: usize = 1 << 16;

/// What only one language has, spelt without blanks.
const MARKS: [(Language, &[&str]); 2] = [
    (Language::Wgsl, &["@compute", "@workgroup_size(", "@binding(", "@vertex", "@fragment"]),
    (Language::Metal, &["#include<metal_", "namespacemetal;", "[[kernel]]", "[[buffer(", "[[thread_", "[[threadgroup"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Metal,
    Wgsl,
    Mlir,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::Glsl => "GLSL",
            Self::Metal => "Metal",
            Self::Wgsl => "WGSL",
            Self::Mlir => "MLIR",
        }
    }

    /// As `--lang` takes it.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Glsl => "glsl",
            Self::Metal => "metal",
            Self::Wgsl => "wgsl",
            Self::Mlir => "mlir",
        }
    }
}

impl std::str::FromStr for Language {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = [Self::Glsl, Self::Metal, Self::Wgsl, Self::Mlir].into_iter().find(|it| it.flag() == name);
        found.ok_or_else(|| format!("`{name}` is not supported; the languages are glsl, metal, wgsl and mlir"))
    }
}

/// `None` for SPIR-V, for machine code, and for what is nothing that we know.
///
/// A page that shows source and then its listing is the listing, unless its name says otherwise.
pub fn language(path: &Path, bytes: &[u8]) -> Option<Language> {
    let (name, named) = (&path.to_string_lossy(), named(path));
    if lanescope_spirv::has_magic_number(bytes) {
        return None;
    }
    if is_mlir(path, bytes) {
        return Some(Language::Mlir);
    }
    let start = encoding::decode(&paste::without_colour(&bytes[..bytes.len().min(MOST_BYTES_SNIFFED)]));
    let is_module = || lanescope_spirv::read(name, bytes).is_ok();
    if starts_with_version_line(&start) {
        return (named == Some(Language::Glsl) || !is_module()).then_some(Language::Glsl);
    }
    let code = bare_code(&start);
    if start.trim_end_matches('\0').contains('\0') {
        return named.filter(|_| marked(&code) == named && !is_module());
    }
    if code.contains("Capability") && code.contains("MemoryModel") {
        return None;
    }
    match marked(&code) {
        Some(language) if named == Some(language) => Some(language),
        _ if code.contains("#version") && has_version_line(&start) => (!is_module()).then_some(Language::Glsl),
        Some(language) => {
            let is_machine_code = || lanescope_agx::read_if_recognized(name, bytes).is_some_and(|code| code.is_ok());
            (!is_module() && !is_machine_code()).then_some(language)
        }
        None => named.or_else(|| has_version_line(&start).then_some(Language::Glsl)).filter(|_| !is_module()),
    }
}

/// Other source may quote a module in a comment, and a module or machine code may embed one as its source.
pub fn is_mlir(path: &Path, bytes: &[u8]) -> bool {
    if lanescope_spirv::has_magic_number(bytes) {
        return false;
    }
    let (name, named) = (&path.to_string_lossy(), named(path));
    if !lanescope_mlir::recognizes(bytes) {
        return named == Some(Language::Mlir) && lanescope_spirv::read(name, bytes).is_err();
    }
    let start = encoding::decode(&bytes[..bytes.len().min(MOST_BYTES_SNIFFED)]);
    let may_embed = start.contains('\0') || start.contains("Capability");
    let is_compiled =
        || lanescope_spirv::read(name, bytes).is_ok() || lanescope_agx::read_if_recognized(name, bytes).is_some();
    let is_named_source = named.is_some()
        && named != Some(Language::Mlir)
        && (marked(&bare_code(&start)) == named || has_version_line(&start));
    !(is_named_source || may_embed && is_compiled())
}

/// What to say of an input that is no module, if it has the name of a language that we lack.
pub fn unsupported_language(name: &str) -> Option<Diagnostic> {
    let (language, way) = match Path::new(name).extension()?.to_str()? {
        "cl" => ("OpenCL C", "clang and llvm-spirv"),
        "hlsl" => ("HLSL", "`dxc -spirv`"),
        _ => return None,
    };
    let refusal = Diagnostic::error(format!("{language} source is not supported")).in_file(name);
    Some(refusal.with_note(format!("turn it into SPIR-V with {way}")))
}

fn named(path: &Path) -> Option<Language> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "metal" | "msl" => Some(Language::Metal),
        "wgsl" => Some(Language::Wgsl),
        "glsl" => Some(Language::Glsl),
        "mlir" | "mlirbc" => Some(Language::Mlir),
        _ => Stage::of_path(path).map(|_| Language::Glsl),
    }
}

fn marked(code: &str) -> Option<Language> {
    let found = MARKS.into_iter().find(|(_, marks)| marks.iter().any(|mark| code.contains(mark)));
    // OpenCL C has kernels too, but no `device` memory.
    let has_metal_kernel = || code.contains("kernelvoid") && code.contains("(device");
    found.map(|(language, _)| language).or_else(|| has_metal_kernel().then_some(Language::Metal))
}

/// The text without blanks and comments.
fn bare_code(mut text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    loop {
        let (before, rest) = text.split_once('/').unwrap_or((text, ""));
        code.extend(before.split_whitespace());
        text = match rest.as_bytes().first() {
            None => return code,
            Some(b'/') => rest.find(['\n', '\r']).map_or("", |end| &rest[end..]),
            Some(b'*') => rest[1..].split_once("*/").map_or("", |(_, after)| after),
            Some(_) => rest,
        };
    }
}
