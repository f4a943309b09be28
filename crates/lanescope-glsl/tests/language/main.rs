//! The language as its users meet it: what is refused and why, what constants come to, and the tree.

mod constants;
mod diagnostics;
mod limits;
#[cfg(feature = "peer-tests")]
mod peers;
mod properties;
mod tree;

use std::fs;
use std::path::Path;

use lanescope_glsl::{Compilation, Options, Source, compile};
use lanescope_source::{Diagnostic, Severity};

fn compiled(text: &str) -> Compilation {
    compiled_with(text, &Options { wants_ast: true, ..Options::default() })
}

fn compiled_with(text: &str, options: &Options) -> Compilation {
    compile(&[Source::new("test.comp", text)], options, &Vec::new())
}

/// A shader of version 450 with the extensions, whose `main` has its statements from line 100.
fn shader(extensions: &[&str], globals: &str, body: &str) -> String {
    let extensions =
        extensions.iter().map(|name| format!("#extension GL_{name} : require\n")).collect::<Vec<_>>().concat();
    format!("#version 450\n{extensions}{globals}\nvoid main() {{\n#line 100\n{body}\n}}\n")
}

fn errors(compilation: &Compilation) -> Vec<&Diagnostic> {
    let all = compilation.steps().flat_map(|step| &step.diagnostics);
    all.filter(|diagnostic| diagnostic.severity == Severity::Error).collect()
}

fn line_of(diagnostic: &Diagnostic) -> Option<u32> {
    diagnostic.labels.first()?.place.line()
}

/// The lines of the tree for the first line of the body, without their place.
fn tree_of(text: &str) -> Vec<String> {
    let compilation = compiled(text);
    assert_eq!(errors(&compilation), Vec::<&Diagnostic>::new());
    let lines = compilation.units[0].ast.lines().filter_map(|line| line.strip_prefix("0:100"));
    lines.map(|line| line.trim().to_owned()).filter(|line| line != "Sequence").collect()
}

/// The name and text of each shader in a folder of `tests`.
fn shaders_in(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder);
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "comp"));
    paths.sort();
    assert!(!paths.is_empty());
    paths.iter().map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect()
}

/// The lines that end in `// error: TEXT`, by their number.
fn marked_lines(text: &str) -> Vec<(u32, &str)> {
    (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.split_once("// error: ")?.1))).collect()
}

/// The shader with only one of its mistakes.
fn with_one_mistake(text: &str, kept: u32) -> String {
    let lines = (1..).zip(text.lines());
    lines
        .map(|(number, line)| if number != kept && line.contains("// error: ") { "" } else { line })
        .collect::<Vec<_>>()
        .join("\n")
}
