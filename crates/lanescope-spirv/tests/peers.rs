//! The second tier: the same inputs through SPIRV-Tools and glslang, which have to be on the PATH.

mod common;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use lanescope_source::Colour;
use lanescope_spirv::{KhronosStyle, LinkOptions, Module, Numbering, assemble_clean, link, to_bytes};

use crate::common::{CALLEE, CALLER, COLLATZ, faults, glslang, khronos, module};

fn file(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, bytes).unwrap();
    path.to_str().unwrap().to_owned()
}

fn run(tool: &str, arguments: &[&str]) -> Output {
    Command::new(tool).args(arguments).output().unwrap_or_else(|error| panic!("cannot run {tool}: {error}"))
}

fn output(tool: &str, arguments: &[&str]) -> Vec<u8> {
    let Output { status, stdout, stderr } = run(tool, arguments);
    assert!(status.success(), "{tool}: {}{}", String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
    stdout
}

/// The sample shader as glslang compiles it, and what it prints.
fn compiled(name: &str, flag: &str) -> (Module, String) {
    let (source, binary) = (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/sampling.comp"), file(name, ""));
    let listing = output("glslang", &["-H", flag, "--target-env", "vulkan1.2", source, "-o", &binary]);
    (module(fs::read(binary).unwrap()), String::from_utf8(listing).unwrap())
}

#[test]
fn spirv_dis_prints_the_same() {
    let plain = KhronosStyle::default();
    for module in [module(COLLATZ), module(CALLER), compiled("dis.spv", "-gVS").0] {
        let path = file("dis.spv", to_bytes(module.words()));
        for (flags, style) in [
            (&[][..], plain),
            (
                &["--raw-id", "--no-indent", "--offsets"],
                KhronosStyle { raw_ids: true, indent: false, offsets: true, ..plain },
            ),
            (&["--comment", "--color"], KhronosStyle { comments: true, colour: Colour::On, ..plain }),
            (
                &["--nested-indent", "--reorder-blocks"],
                KhronosStyle { nest_blocks: true, reorder_blocks: true, ..plain },
            ),
        ] {
            let wanted = output("spirv-dis", &[flags, &[&path]].concat());
            assert_eq!(khronos(&module, style), String::from_utf8(wanted).unwrap());
        }
    }
}

#[test]
fn spirv_as_makes_the_same_words() {
    for text in [COLLATZ, CALLER, &khronos(&compiled("as.spv", "-gVS").0, KhronosStyle::default())] {
        let path = file("as.spvasm", text);
        for (flags, numbering) in
            [(&[][..], Numbering::ByFirstMention), (&["--preserve-numeric-ids"], Numbering::KeepNumbers)]
        {
            let mut wanted = module(output("spirv-as", &[flags, &[&path, "-o", "-"]].concat())).words().to_vec();
            wanted[2] = 0;
            assert_eq!(assemble_clean("input", text.as_bytes(), numbering, None).unwrap(), wanted);
        }
    }
}

#[test]
fn glslang_prints_the_same_and_is_read_back() {
    for flag in ["-V", "-g", "-gVS"] {
        let (compiled, listing) = compiled("glslang.spv", flag);
        assert_eq!(glslang(&compiled), listing[listing.find("// Module").unwrap()..]);
        assert_eq!(module(listing).words(), compiled.words());
    }
}

#[test]
fn spirv_link_makes_the_same_words() {
    let modules = [module(CALLER), module(CALLEE)];
    let paths = [0, 1].map(|index| file(&format!("link{index}.spv"), to_bytes(modules[index].words())));
    for (flags, create_library) in [(&[][..], false), (&["--create-library"], true)] {
        let wanted = module(output("spirv-link", &[flags, &[&paths[0], &paths[1], "-o", "-"]].concat()));
        let linked = link(&modules, LinkOptions { create_library, ..LinkOptions::default() }).unwrap();
        assert_eq!(linked.words()[3..], wanted.words()[3..]);
    }
}

#[test]
fn spirv_val_gives_the_same_verdicts() {
    let accepts = |text: &str| run("spirv-val", &[&file("val.spv", to_bytes(module(text).words()))]).status.success();
    assert!([COLLATZ, CALLER, CALLEE].into_iter().all(accepts));
    assert_eq!(lanescope_spirv::validate(&compiled("valid.spv", "-gVS").0, None), Ok(()));
    for (text, message) in faults() {
        assert!(!accepts(&text), "{message}");
    }
}
