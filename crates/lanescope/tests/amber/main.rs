//! AmberScript. Every script in `scripts` must hold, and must not once any one of its `EXPECT` lines is spoiled.

mod properties;
mod refusals;

use std::fs;
use std::path::{Path, PathBuf};

use lanescope::Diagnostic;
use lanescope::amber::{Outcome, Script};
use lanescope::run::{Launch, Runner};

fn scripts() -> Vec<(PathBuf, String)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/amber/scripts")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().unwrap() == "amber");
    paths.sort();
    paths.into_iter().map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn run_with(path: &Path, text: &[u8], runner: Runner, options: &Launch) -> Result<Outcome, Diagnostic> {
    Script::read(path, text)?.compile().map_err(|mut errors| errors.remove(0))?.run(runner, options)
}

fn run(path: impl AsRef<Path>, text: impl AsRef<[u8]>) -> Result<Outcome, Diagnostic> {
    run_with(path.as_ref(), text.as_ref(), Runner::Cpu, &Launch::default())
}

#[test]
fn the_scripts_hold_on_both_runners() {
    let mut checked = Launch::default();
    checked.check = true;
    for ((path, text), runner) in scripts().iter().flat_map(|script| [(script, Runner::Cpu), (script, Runner::Agx)]) {
        if runner == Runner::Cpu || !(text.contains("REQUIRED_SIZE") || text.contains("\nIMAGE")) {
            let outcome = run_with(path, text.as_bytes(), runner, &checked).unwrap_or_else(|error| panic!("{error}"));
            assert!(outcome.holds(), "{}: {outcome:#?}", path.display());
            assert_eq!(outcome.expectations, text.matches("EXPECT ").count());
        }
    }
}

#[test]
fn each_expectation_can_fail_and_names_its_line() {
    for (path, text) in scripts() {
        for (index, line) in text.lines().enumerate().filter(|(_, line)| line.contains("EXPECT ")) {
            let (kept, spoiled) =
                line.split_once(" # but not ").unwrap_or_else(|| panic!("`{line}` cannot be spoiled"));
            let edited = format!("{} {spoiled}", kept.rsplit_once(' ').unwrap().0);
            let outcome = run(&path, text.replacen(line, &edited, 1)).unwrap();
            let lines: Vec<_> = outcome.failures.iter().map(|failure| failure.labels[0].place.line()).collect();
            assert_eq!(lines, [Some(index as u32 + 1)], "{edited}");
        }
    }
}

#[test]
fn a_script_holds_however_it_was_saved() {
    for (path, text) in scripts() {
        let marked = format!("\u{feff}{text}");
        for saved in [
            marked.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            format!("\n\n{}", text.replace('\n', " \t\n").trim_end()).into_bytes(),
            text.replace("EXPECT ", "\tEXPECT\u{a0}").into_bytes(),
            text.replace("RUN ", "\x1b[1;32mRUN\x1b[0m ").into_bytes(),
            text.lines()
                .map(|line| if line.starts_with("EXPECT") { line.replace('-', "\u{2212}") } else { line.into() } + "\n")
                .collect::<String>()
                .into_bytes(),
        ] {
            assert!(run(&path, saved).unwrap().holds(), "{}", path.display());
        }
    }
}

#[test]
fn a_finding_has_the_line_of_the_script_and_can_be_allowed_by_it() {
    let text = "#!amber
        SHADER compute s GLSL
        #version 450
        layout(binding = 0) buffer B { int x[]; };
        void main() { x[1] = 1; }
        END
        BUFFER b DATA_TYPE int32 DATA 0 END
        PIPELINE compute p
          ATTACH s
          BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
        END
        REPEAT 3
          RUN p 1 1 1
        END";
    let findings = run("a.amber", text).unwrap().findings;
    let lines: Vec<_> = findings.iter().flat_map(|it| &it.diagnostic.labels).map(|label| label.place.line()).collect();
    assert_eq!((findings[0].site.line, lines), (Some(5), vec![Some(5), Some(13)]));
    for (allowed, holds) in [("out-of-bounds:5", true), ("out-of-bounds:a.amber:5", true), ("out-of-bounds:3", false)] {
        let mut options = Launch::default();
        options.allowed.push(allowed.parse().unwrap());
        assert_eq!(run_with("a.amber".as_ref(), text.as_bytes(), Runner::Cpu, &options).unwrap().holds(), holds);
    }
    assert!(run("a.amber", text.replace("#!amber", "DEVICE_FEATURE robustBufferAccess")).unwrap().holds());
}
