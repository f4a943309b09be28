//! Shaders as text, and the marks on their mistakes.

use std::fs;
use std::path::Path;

use lanescope_glsl::{Compilation, Options, Source, compile};

pub(crate) fn compiled_with(text: &str, options: &Options) -> Compilation {
    compile(&[Source::new("test.comp", text)], options, &Vec::new())
}

/// A shader of version 450 with the extensions, whose `main` has its statements from line 100.
pub(crate) fn shader(extensions: &[&str], globals: &str, body: &str) -> String {
    let extensions =
        extensions.iter().map(|name| format!("#extension GL_{name} : require\n")).collect::<Vec<_>>().concat();
    format!("#version 450\n{extensions}{globals}\nvoid main() {{\n#line 100\n{body}\n}}\n")
}

/// The name and text of each shader in a folder of `tests`.
pub(crate) fn shaders_in(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder);
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "comp"));
    paths.sort();
    assert!(!paths.is_empty());
    paths.iter().map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect()
}

/// The lines that end in `// error: TEXT`, by their number.
pub(crate) fn marked_lines(text: &str) -> Vec<(u32, &str)> {
    (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.split_once("// error: ")?.1))).collect()
}

/// The shader with only one of its mistakes.
pub(crate) fn with_one_mistake(text: &str, kept: u32) -> String {
    let lines = (1..).zip(text.lines());
    lines
        .map(|(number, line)| if number != kept && line.contains("// error: ") { "" } else { line })
        .collect::<Vec<_>>()
        .join("\n")
}
