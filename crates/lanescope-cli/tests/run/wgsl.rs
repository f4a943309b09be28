//! WGSL on the command line.

use serde_json::json;

use crate::Folder;

const HISTOGRAM: &str = "examples/histogram.wgsl";
const DATA: &str = "--bind values=u32:1,2,3,5 --bind 0.1=zeros:8 --print counts";
const COUNTS: &str = "counts: u32[2]\n  [0]  1  3\n";

#[test]
fn wgsl_is_known_by_its_content_whatever_its_name() {
    let folder = Folder::new();
    let text = folder.read(HISTOGRAM);
    for name in ["kernel", "kernel.comp", "kernel.metal"] {
        folder.write(name, [b"// Not #include <metal_stdlib>\n/*\n#version 450\n*/", &text[..]].concat());
        assert_eq!(folder.run(&format!("run {name} --spec bins=2 {DATA}")).with_status(0).text(), COUNTS);
    }
    folder.write("damaged.wgsl", [b"\n\0", &text[..]].concat());
    folder.run("compile damaged.wgsl").with_status(1).saying("damaged.wgsl:2:1: error");
    assert_eq!(folder.run_with_input(&format!("run - --spec bins=2 {DATA}"), &text).with_status(0).text(), COUNTS);
}

#[test]
fn a_saved_module_keeps_its_overrides_and_is_not_taken_for_the_source_in_it() {
    let folder = Folder::new();
    for kind in ["spv", "spvasm"] {
        folder
            .run(&format!("compile {HISTOGRAM} --entry count --spec bins=2 -g --emit {kind} -o saved.wgsl"))
            .with_status(0);
        assert_eq!(folder.run(&format!("run saved.wgsl {DATA}")).with_status(0).text(), COUNTS);
    }
}

#[test]
fn flags_without_a_use_are_refused() {
    for (flags, words) in [
        ("-DX", "`-D` is not supported for WGSL"),
        ("-I .", "`-I` is not supported for WGSL"),
        ("--emit ast", "only for GLSL and Metal"),
        (HISTOGRAM, "a WGSL program is one file"),
    ] {
        Folder::new().run(&format!("compile {HISTOGRAM} {flags}")).with_status(2).saying(words);
    }
}

#[test]
fn a_texture_compiles_and_is_refused_at_its_use_when_it_is_run() {
    let folder = Folder::new();
    let text = "@group(0) @binding(0) var picture: texture_storage_2d<r32float, write>;
        @compute @workgroup_size(1) fn idle() {}
        @compute @workgroup_size(1) fn paint() {
            textureStore(picture, vec2(0), vec4(1.0));
        }";
    folder.write("a.wgsl", text);
    folder.run("compile a.wgsl").with_status(0);
    folder.run("run a.wgsl").with_status(1).saying("choose one with --entry: `idle`, `paint`");
    folder.run("run a.wgsl --entry idle").with_status(0);
    folder.run("run a.wgsl --entry paint").with_status(1).saying("nothing is bound to binding 0 (`picture`)");
    let painted = folder.run("run a.wgsl --entry paint --bind picture=image:r32f:2x1 --print picture --json");
    assert_eq!(painted.with_status(0).json()["values"]["picture"], json!([1.0, 0.0]));
}
