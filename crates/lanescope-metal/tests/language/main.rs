//! What the checker accepts and refuses.
//!
//! A `.cases` file holds small programs, each after a line `//// NAME`. One with `// error: TEXT` must be refused first
//! at that line, and any other must compile, its `static_assert`s included. Those in `cxx` are plain C++ too.

mod diagnostics;
mod limits;
mod names;
mod properties;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use lanescope_metal::{Compilation, Kernels, Options, compile};

use support::Case;

const HEAD: &str = "#include <metal_stdlib>\nusing namespace metal;\n#line 1\n";

impl Case {
    fn holds(&self, compilation: &Compilation) -> bool {
        match (self.mistake(), compilation.diagnostics.first()) {
            (Some((line, text)), Some(first)) => {
                compilation.words.is_none()
                    && first.labels[0].place.line() == Some(line)
                    && first.message.contains(text)
            }
            (mistake, first) => mistake.is_none() && first.is_none() && compilation.words.is_some(),
        }
    }
}

fn compiled_as(source: &str, kernels: Kernels) -> Compilation {
    compile(Path::new("test.metal"), source.as_bytes(), &Options { kernels, ..Options::default() })
}

fn compiled(source: &str) -> Compilation {
    compiled_as(&format!("{HEAD}{source}"), Kernels::All)
}

#[track_caller]
fn check_all(folder: &str, head: &str) {
    let cases = Case::all_in(folder);
    assert!(cases.len() > 50);
    let failures = cases.iter().filter_map(|case| {
        let compilation = compiled_as(&format!("{head}{}", case.source), Kernels::All);
        (!case.holds(&compilation)).then(|| format!("{}: {:?}\n", case.name, compilation.diagnostics.first()))
    });
    assert_eq!(failures.collect::<String>(), "");
}

#[test]
fn the_rules_of_cxx_hold() {
    check_all("cxx", "");
}

#[test]
fn the_rules_of_metal_hold() {
    check_all("metal", HEAD);
}
