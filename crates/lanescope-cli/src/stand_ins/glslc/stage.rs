//! Which stage a file is for: `-fshader-stage` decides, then `#pragma shader_stage`, then the file's name.

use std::path::Path;

use lanescope_glsl::{Disk, Options, Source, Stage};
use lanescope_source::{Diagnostic, Label, Place, encoding};

/// A stage other than compute is the error that refuses it.
pub(super) type Choice = Result<Stage, Diagnostic>;

#[rustfmt::skip]
const LONG_NAMES: [(&str, &str); 12] = [
    ("compute", "comp"), ("vertex", "vert"), ("fragment", "frag"), ("tesscontrol", "tesc"), ("tesseval", "tese"),
    ("geometry", "geom"), ("raygen", "rgen"), ("intersect", "rint"), ("anyhit", "rahit"), ("closest", "rchit"),
    ("miss", "rmiss"), ("callable", "rcall"),
];

pub(super) fn named(name: &str) -> Option<Choice> {
    Stage::named(LONG_NAMES.iter().find(|&&(long, _)| long == name).map_or(name, |&(_, short)| short))
}

pub(super) fn of_extension(path: &Path) -> Option<Choice> {
    Stage::named(path.extension()?.to_str()?)
}

/// For a file that no `-fshader-stage` stands before.
pub(super) fn of_source(path: &Path, source: &Source, options: &Options) -> Choice {
    let text = encoding::to_utf8(&source.bytes);
    let text = String::from_utf8_lossy(&text);
    // Most shaders can have no such pragma, and need not be preprocessed twice.
    if text.contains("shader_stage") || text.contains("include") {
        match lanescope_glsl::preprocess_to_text(source, options, &Disk).text {
            Ok(text)
                if let Some(stage) = of_pragmas(&super::preprocessed::tidy(&text, &source.name(), true), source)? =>
            {
                return Ok(stage);
            }
            Err(error) if of_extension(path).is_none() => return Err(error),
            _ => {}
        }
    }
    let cause = match of_extension(path) {
        Some(choice) => return choice.map_err(|error| error.in_file(source.name())),
        None if crate::files::is_standard_stream(path) => {
            "-fshader-stage required when input is from standard input \"-\""
        }
        None if path.extension().is_some_and(|extension| extension == "glsl") => {
            ".glsl file encountered but no -fshader-stage specified ahead"
        }
        None => "file not recognized: give -fshader-stage=compute before it, or end its name in .comp",
    };
    Err(Diagnostic::error(format!("'{}': {cause}", path.display())))
}

fn of_pragmas(preprocessed: &str, source: &Source) -> Result<Option<Stage>, Diagnostic> {
    let (mut file, mut number, mut has_code, mut found) = (source.name(), 0_u32, false, None);
    for line in preprocessed.lines().map(str::trim) {
        number = number.wrapping_add(1);
        if let Some(rest) = line.strip_prefix("#line ") {
            let (next, name) = rest.split_once(' ').unwrap_or((rest, ""));
            number = next.parse().unwrap_or(1_u32).wrapping_sub(1);
            file = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).map_or(file, str::to_owned);
        } else if let Some(rest) = line.strip_prefix("#pragma shader_stage") {
            let name = rest.trim_matches(['(', ')']);
            let choice = match named(name) {
                None => Err(Diagnostic::error(format!("invalid stage for 'shader_stage' #pragma: '{name}'"))),
                _ if has_code && found.is_none() => {
                    Err(Diagnostic::error("the first 'shader_stage' #pragma must come before any code"))
                }
                Some(choice) => choice,
            };
            found = Some(choice.map_err(|error| error.at(Label::new(&file, Place::Line(number))))?);
        }
        has_code |= !line.is_empty() && !line.starts_with('#');
    }
    Ok(found)
}
