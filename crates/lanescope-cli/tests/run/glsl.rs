//! `compile` and `run` on GLSL.

use std::fs;

use crate::Folder;

pub(crate) const FILL: &str = "#version 450
layout(binding = 0) buffer Data { uint data[]; };
void main() { data[0] = VALUE; }
";

#[test]
fn units_macros_and_includes_make_one_program() {
    let folder = Folder::new();
    fs::create_dir(folder.path("lib")).unwrap();
    folder.write("lib/base.glsl", "const uint BASE = 30u;");
    folder.write("main.comp", FILL.replace("void main", "uint more(uint);\nvoid main"));
    folder.write("more.glsl", "#version 450\n#include <base.glsl>\nuint more(uint n) { return BASE + n; }");
    let line =
        "run main.comp more.glsl -I lib -DVALUE=more(TWICE(6u)) -D TWICE(n)=2u*n --bind data=zeros:4 --print data";
    assert_eq!(folder.run(line).with_status(0).text(), "data: u32[1]\n  [0]  42\n");
    folder.run("compile main.comp more.glsl -Ilib -DVALUE=1 -o lib/base.glsl").with_status(2).saying("is an input");
}

#[test]
fn findings_quote_the_lines_of_included_files() {
    let folder = Folder::new();
    folder.write("load.glsl", "uint load(uint i) {\r    return data[i];\r}\r");
    folder.write("a.comp", FILL.replace("void main", "#include \"load.glsl\"\nvoid main"));
    let outcome = folder.run("run a.comp -DVALUE=load(5u) --bind data=zeros:4").with_status(3);
    outcome
        .saying("load.glsl:2:12: error: a read of 4 bytes at offset 20 is outside `data`")
        .saying("2 |     return data[i];\n");
}

#[test]
fn the_language_is_found_from_the_content_and_then_the_name() {
    let (folder, source) = (Folder::new(), FILL.replace("VALUE", "7u"));
    let wanted = folder.run_with_input("compile -", source.as_bytes()).with_status(0).stdout;
    let utf16: Vec<u8> = format!("\u{feff}/* é */\n{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("shader.txt", utf16);
    folder.write("pasted", source.replace(' ', "\u{a0}").replace('\n', "\r\n"));
    folder.write("listing.comp", &wanted);
    folder.write("page", [source.as_bytes(), b"\nIt compiles to:\n\n", &wanted].concat());
    folder.run("compile pasted -o binary.glsl").with_status(0);
    for name in ["shader.txt", "pasted", "listing.comp", "page", "binary.glsl"] {
        assert_eq!(folder.run(&format!("compile {name}")).with_status(0).stdout, wanted, "for {name}");
    }
    folder.write("bare", "void main() {}");
    folder
        .run("compile bare --lang glsl")
        .with_status(1)
        .saying("bare:1:1: error: the source does not start with a `#version`");
    folder.run("compile pasted binary.glsl").with_status(1).saying("binary.glsl: error: this is not GLSL");
}

#[test]
fn the_target_is_the_lowest_that_the_source_needs() {
    let folder = Folder::new();
    folder.write("a.comp", FILL.replacen('\n', "\n#extension GL_KHR_shader_subgroup_arithmetic : enable\n", 1));
    for (flags, version) in [
        ("-DVALUE=1u --target-env vulkan1.2", "1.5"),
        ("-DVALUE=subgroupAdd(1u)", "1.3"),
        ("-DVALUE=1u --target-env spirv1.4", "1.4"),
    ] {
        assert!(
            folder
                .run(&format!("compile a.comp {flags}"))
                .with_status(0)
                .text()
                .contains(&format!("; Version: {version}\n"))
        );
    }
    assert!(folder.run("compile examples/scale.comp").text().contains("; Version: 1.0\n"));
}

#[test]
fn each_kind_of_output_is_made() {
    for (flags, words) in [
        ("--emit ast", "\n\n\nLinked compute stage:\n\n\nShader version: 450\n"),
        ("--emit spv-glslang", "FMul"),
        ("--emit ir", "main"),
        ("-g", "*= FACTOR;"),
    ] {
        assert!(
            Folder::new().run(&format!("compile examples/scale.comp {flags}")).with_status(0).text().contains(words),
            "with {flags}"
        );
    }
}

#[test]
fn all_errors_and_warnings_are_shown_and_nothing_is_written() {
    let folder = Folder::new();
    folder.write("a.comp", "#version 450\n#extension GL_ACME_x : enable\nvoid f() { one; }\nvoid main() { two; }\n");
    let outcome = folder.run("compile a.comp -o a.spv").with_status(1);
    outcome.saying("a.comp:2:12: warning").saying("a.comp:3:12: error").saying("a.comp:4:15: error");
    assert!(!folder.path("a.spv").exists());
}

#[test]
fn other_stages_languages_and_targets_are_refused_by_name() {
    let folder = Folder::new();
    folder.write("a.frag.glsl", FILL);
    for (flags, status, words) in [
        ("", 1, "a.frag.glsl: error: fragment shaders (`frag`) are not supported"),
        ("--stage vert", 2, "vertex shaders (`vert`) are not supported"),
        ("--lang hlsl", 2, "`hlsl` is not supported"),
        ("--target-env opengl", 2, "`opengl` is not supported"),
        ("--stage comp -DVALUE=1u", 0, ""),
    ] {
        folder.run(&format!("compile a.frag.glsl {flags}")).with_status(status).saying(words);
    }
    folder.run("compile examples/saxpy.spvasm --emit ast").with_status(2).saying("only for GLSL");
}
