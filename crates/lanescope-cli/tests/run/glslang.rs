//! The stand-in for glslang.

use std::fs;

use crate::Folder;
use crate::glsl::FILL;

const INCLUDING: &str = "#version 450\n#extension GL_GOOGLE_include_directive : enable\n#include \"z.h\"\n#include \"a #$.h\"\nvoid main() {}\n";
const FAILED: &str = "SPIR-V is not generated for failed compile or link\n";

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn the_module_is_that_of_compile_and_names_go_to_standard_error() {
    let folder = Folder::new();
    folder.write("a.comp", FILL);
    let wanted = folder.run("compile a.comp -DVALUE=2u --target-env vulkan1.1 --emit spv").with_status(0).stdout;
    let outcome =
        folder.run("glslang --target-env vulkan1.1 -DVALUE=1u -UVALUE --define-macro VALUE=2u a.comp").with_status(0);
    assert_eq!((outcome.text(), outcome.stderr.as_str()), ("", "a.comp\n"));
    assert_eq!(folder.read("comp.spv"), wanted);

    let line = "glslang -V --target-env spirv1.3 --stdin -S comp --quiet --spirv-val -DVALUE=2u -o piped.spv";
    assert_eq!(folder.run_with_input(line, FILL.as_bytes()).with_status(0).stderr, "");
    assert_eq!(folder.read("piped.spv"), wanted);
}

#[test]
fn the_entry_point_is_renamed_only_with_its_source_name() {
    let folder = Folder::new();
    for (flags, name) in [("-e scale", "\"main\""), ("-e scale --sep main", "\"scale\"")] {
        let outcome = folder.run(&format!("glslang -H examples/scale.comp {flags}")).with_status(0);
        assert!(outcome.text().lines().any(|line| line.contains("EntryPoint") && line.contains(name)), "with {flags}");
    }
}

#[test]
fn a_shift_for_a_set_overrides_that_for_all() {
    let folder = Folder::new();
    for (flags, binding) in [("--sbb 5", 5), ("--sbb comp 5 --shift-ssbo-binding 7 0", 7), ("--sbb 7 1 --sub 3", 0)] {
        let outcome = folder.run(&format!("glslang examples/scale.comp -V --spirv-dis {flags}")).with_status(0);
        assert!(outcome.text().contains(&format!(" Binding {binding}\n")), "with {flags}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_of_either_name_is_glslang() {
    let folder = Folder::new();
    for name in ["glslang", "glslangValidator"] {
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_lanescope"), folder.path(name)).unwrap();
        let output =
            std::process::Command::new(folder.path(name)).args(["--version", "--depfile", "d"]).output().unwrap();
        assert!(output.stdout.starts_with(b"Glslang Version: 11:16.6.0\nlanescope"));
    }
}

#[test]
fn listings_go_to_standard_output_and_trees_to_standard_error() {
    let folder = Folder::new();
    let outcome = folder.run("glslang -H -i examples/scale.comp").with_status(0);
    assert_eq!(outcome.stdout, folder.run("compile examples/scale.comp --emit spv-glslang").stdout);
    assert_eq!(outcome.stderr, folder.run("compile examples/scale.comp --emit ast").text());
    assert!(folder.run("glslang -V --spirv-dis examples/scale.comp").text().starts_with("; SPIR-V\n"));
    folder.write("a.comp", "#version 450\nA B");
    assert_eq!(folder.run("glslang -E -DA=1 a.comp").with_status(0).text(), "#version 450\n1 B\n\n");
}

#[test]
fn a_header_holds_the_words_and_a_depfile_the_escaped_names() {
    let folder = Folder::new();
    for (name, contents) in [("a.comp", INCLUDING), ("z.h", ""), ("a #$.h", "")] {
        folder.write(name, contents);
    }
    folder.run("glslang -V a.comp --vn words -o c:.h --depfile a.d").with_status(0);
    assert_eq!(text(&folder, "a.d"), "c\\:.h: a.comp ./a\\ \\#$$.h ./z.h\n");
    let header = text(&folder, "c:.h");
    assert!(
        header.contains("\n\t #pragma once\nconst uint32_t words[] = {\n\t0x07230203,0x00010000,0x00000000,"),
        "{header}"
    );
    assert!(header.ends_with(",0x00010038\n};\n") || header.ends_with("\t0x00010038\n};\n"));
    folder.run("glslang -V a.comp -x -o a.inc").with_status(0);
    let wanted = folder.run("compile a.comp").stdout;
    assert_eq!([folder.run("compile c:.h").stdout, folder.run("compile a.inc").stdout], [wanted.clone(), wanted]);
}

#[test]
fn each_failure_has_its_status_and_leaves_no_file() {
    let folder = Folder::new();
    folder.write("good.comp", "#version 450\nvoid main() {}");
    folder.write("bad.comp", FILL);
    folder.write("lonely.comp", "#version 450\nvoid f();\nvoid main() { f(); }");
    folder.write("good;.comp", folder.read("good.comp"));
    let count = || fs::read_dir(folder.path("")).unwrap().count();
    let before = count();
    for (flags, status, words) in [
        ("bad.comp", 2, "bad.comp:3:25: error"),
        ("lonely.comp", 3, "lonely.comp:"),
        ("absent.comp", 1, "cannot read"),
        ("good.comp -o good.comp", 1, "inputs are never changed"),
        ("good.comp -o a.d", 1, "would replace the module"),
        ("good;.comp", 1, "a depfile cannot hold"),
        ("good.comp --vn a[];int", 1, "C identifier"),
        ("good.comp -Os", 1, "does not support -Os"),
        ("good.comp -gVS", 1, "does not support -gVS"),
        ("good.comp -G", 1, "OpenGL"),
        ("good.comp -D", 1, "HLSL"),
        ("good.comp --nan-clamp", 1, "does not support --nan-clamp"),
        ("good.comp --shift-ubo-binding x", 1, "needs [STAGE] NUMBER"),
        ("good.comp -E", 1, "cannot combine -E"),
        ("good.comp -o", 1, "needs a value"),
        ("good.comp -S frag", 1, "fragment shaders"),
        ("good.hlsl", 1, "HLSL is not supported"),
        ("good.glsl", 1, "give `-S comp`"),
    ] {
        let outcome = folder.run(&format!("glslang -V --depfile a.d {flags}")).with_status(status).saying(words);
        assert_eq!((outcome.text(), count()), (if status == 1 { "" } else { FAILED }, before), "with {flags}");
    }
    folder.run("glslang good.comp").with_status(1).saying("needs -V");
}

#[test]
fn warnings_look_like_those_of_glslang_and_can_be_turned_off() {
    let folder = Folder::new();
    folder.write("a.comp", "#version 450\n#extension GL_ACME_x : enable\nvoid main() {}");
    let log = folder.run("glslang -V --quiet a.comp").with_status(0).stderr;
    assert!(
        log.starts_with("WARNING: a.comp:2:12: unknown extension")
            && log.lines().skip(1).all(|line| line.starts_with(' '))
    );
    assert_eq!(folder.run("glslang -V -w a.comp").stderr, "a.comp\n");
    assert_eq!(folder.run("glslang -V -s a.comp").stderr, "");
}
