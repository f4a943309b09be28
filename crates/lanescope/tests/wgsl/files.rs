//! The files in `kernels` must give what they want, and those in `mistakes` the error that they mark.

use lanescope::run::Dispatch;
use lanescope::wgsl::Program;

use crate::{checked_launch, error, module, pairs, program, samples};

#[test]
fn kernels_give_their_results_at_every_target_and_as_agx_code() {
    for (name, text) in samples("kernels") {
        let lowest = program(&name, &text);
        for program in [lowest.clone().target("vulkan1.2"), lowest.clone().target("vulkan1.3").with_lines(), lowest] {
            let module = module(&program);
            module.validate().unwrap();
            for runner in [Dispatch::new, Dispatch::on_agx] {
                let mut dispatch = runner(&module, checked_launch(pairs(&text, "// bind:"))).unwrap();
                let findings = dispatch.run().unwrap().findings;
                assert!(findings.is_empty(), "{}", findings[0].diagnostic);
                let (slot, wanted) = pairs(&text, "// want:").next().unwrap();
                let values: Vec<_> = dispatch.buffer(slot).unwrap().values().map(|value| value.to_string()).collect();
                assert_eq!(values.join(","), wanted, "in {name}");
            }
        }
    }
}

#[test]
fn mistakes_are_refused_on_their_lines() {
    for (name, text) in samples("mistakes") {
        let marked = |(number, line): (u32, &str)| Some((number, line.split_once("// error: ")?.1.to_owned()));
        let (line, words) = (1..).zip(text.lines()).find_map(marked).unwrap();
        let error = error(&Program::new(&name, text));
        assert_eq!(error.labels[0].place.line(), Some(line), "{error}");
        assert!(error.message.contains(&words) || error.notes.iter().any(|note| note.contains(&words)), "{error}");
    }
}

#[test]
fn a_file_gives_the_same_module_however_it_was_saved() {
    let text = "enable subgroups;\n// Größe\n@compute @workgroup_size(3 - 1)\nfn main() { _ = subgroupElect(); }\n";
    let clean = module(&Program::new("a.wgsl", text));
    let saved: [Vec<u8>; 9] = [
        format!("\u{feff}{text}").into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|character| character as u8).collect(),
        text.replace('\n', "\r").into(),
        text.replace(' ', "\u{200e} ").into(),
        text.replace(' ', "\u{a0}").replace('-', "\u{2013}").into(),
        text.replace("fn", "\x1b[1;34mfn\x1b[0m").into(),
        format!("Try this, it's quick:\n```wgsl\n{text}```\nThen:\n```sh\nmake\n```\n").into(),
        format!("/*\n```\nan example\n```\n*/\n{text}\x1a").into(),
    ];
    for bytes in saved {
        assert_eq!(module(&Program::new("a.wgsl", bytes)).words(), clean.words());
    }
}

#[test]
fn names_with_accents_of_their_own_stay_apart() {
    let structs = (1..40).map(|number| format!("struct Cafe\u{301}{number} {{ a: i32, b: Cafe\u{301}0 }}"));
    let text =
        format!("alias Cafe\u{301}0 = i32; {} @compute @workgroup_size(1) fn main() {{}}", structs.collect::<String>());
    assert_eq!(module(&Program::new("a.wgsl", text)).kernels().unwrap(), ["main"]);
}
