//! The stand-in for glslc.

use std::collections::BTreeSet;
use std::fs;

use crate::Folder;
use crate::glsl::FILL;
use crate::support::folder_with_includes;

const EMPTY: &str = "#version 450\nvoid main() {}\n";
const UNKNOWN_EXTENSION: &str = "#version 450\n#extension GL_ACME_x : enable\nvoid main() {}\n";

fn names(folder: &Folder) -> BTreeSet<String> {
    fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn outputs_have_glslcs_names() {
    let staged = "#version 450\n#pragma shader_stage(compute)\nvoid main() {}\n";
    for (flags, wanted) in [
        ("a.comp", "a.spv"),
        ("-c a.comp b.glsl", "a.comp.spv b.spv"),
        ("-S -c examples/scale.comp -fshader-stage=comp c.txt", "c.spvasm scale.comp.spvasm"),
        ("-MD a.comp -oout", "out out.d"),
        ("-c -MD -MF rule a.comp", "a.comp.spv rule"),
        ("-c examples/saxpy.spvasm", "saxpy.spv"),
        ("-E a.comp c.txt", ""),
    ] {
        let folder = Folder::new();
        for (name, text) in [("a.comp", EMPTY), ("b.glsl", staged), ("c.txt", EMPTY)] {
            folder.write(name, text);
        }
        let before = names(&folder);
        assert_eq!(folder.run(&format!("glslc {flags}")).with_status(0).stderr, "");
        assert_eq!(Vec::from_iter(&names(&folder) - &before).join(" "), wanted);
    }
}

#[test]
fn every_format_holds_the_same_module() {
    let folder = Folder::new();
    let make = |flags: &str| {
        let line = format!("glslc -fshader-stage=compute -DVALUE=2u -o - {flags} -");
        folder.run_with_input(&line, FILL.as_bytes()).with_status(0).stdout
    };
    let listing = make("-S");
    for format in ["bin", "c", "num"] {
        assert_eq!(folder.run_with_input("dis -", &make(&format!("-mfmt={format}"))).stdout, listing);
    }
    assert!(make("-mfmt=c").starts_with(b"{0x07230203,0x00010000,0x00000000,"));
    assert!(make("-mfmt=num --target-env=vulkan1.1").starts_with(b"0x07230203,0x00010300,"));
    assert_eq!(make("-O -O0"), make(""));
    assert!(make("-Os").len() < make("").len());
}

#[test]
fn includes_are_searched_for_as_by_glslc_and_named_in_rules() {
    let folder = folder_with_includes();
    folder.run("glslc -M a.comp").with_status(1).saying("inner/first.h:1: error: cannot find the file `second.h`");
    let rule = folder.run("glslc -M a.comp -I examples/ -MT $(OUT)").with_status(0);
    assert_eq!(rule.text(), "$(OUT): a.comp inner/first.h examples/second.h\n");

    fs::rename(folder.path("examples/second.h"), folder.path("a #$/second.h")).unwrap();
    let mut command = folder.command("glslc a.comp -DSIGN -fauto-bind-uniforms -MD -MF a.d -o c:[1].spv -I");
    assert!(command.arg("a #$").status().unwrap().success());
    assert_eq!(folder.read("a.d"), b"c\\:[1].spv: a.comp inner/first.h a\\ \\#$$/second.h\n");
}

#[test]
fn preprocessed_text_compiles_to_the_same_module() {
    let folder = folder_with_includes();
    folder.run("glslc -E a.comp -Iexamples -DSIGN -o b.comp").with_status(0);
    let direct = folder.run("glslc -fauto-bind-uniforms -o - a.comp -Iexamples -DSIGN").with_status(0);
    assert_eq!(folder.run("glslc -fauto-bind-uniforms -o - b.comp").with_status(0).stdout, direct.stdout);
    folder.run("glslc b.comp").with_status(1).saying("a.comp:3: error");
}

#[test]
fn flags_reach_the_module() {
    let folder = folder_with_includes();
    for (flags, wanted) in [
        ("-fnan-clamp", " NClamp "),
        ("-fcbuffer-binding-base comp 5 -fubo-binding-base frag 9", " Binding 7\n"),
        ("-fimage-binding-base 4", "%picture Binding 4\n"),
        ("-std=460core", "OpSource GLSL 460"),
        ("--target-spv=spv1.4 --target-env=vulkan1.1", "; Version: 1.4\n"),
        ("-O -g", "OpName %picture"),
    ] {
        let outcome = folder.run(&format!("glslc -S -o - a.comp -Iexamples -DSIGN -fauto-bind-uniforms {flags}"));
        assert!(outcome.with_status(0).text().contains(wanted), "with {flags}");
    }
    folder.write("bare.comp", "void main() {}");
    assert!(folder.run("glslc -S -o - -std=310es bare.comp").with_status(0).text().contains("OpSource ESSL 310"));
}

#[test]
fn messages_have_glslcs_layout_and_are_counted() {
    let folder = Folder::new();
    folder.write("warns.comp", UNKNOWN_EXTENSION);
    folder.write("lacks.comp", "#version 460\n\n#extension GL_ARB_bindless_texture : require\nvoid main() {}");
    let unknown = "'#extension' : extension not supported: GL_ACME_x";
    let lacking = "lacks.comp:3: error: '#extension' : extension not supported: GL_ARB_bindless_texture";
    for (flags, status, wanted) in [
        ("-Werror warns.comp", 1, format!("warns.comp:2: error: {unknown}\n1 error generated.\n")),
        ("-w -Werror warns.comp", 0, String::new()),
        (
            "-c lacks.comp warns.comp",
            1,
            format!("{lacking}\nwarns.comp:2: warning: {unknown}\n1 warning and 1 error generated.\n"),
        ),
        ("", 1, "glslc: error: no input files\n".to_owned()),
    ] {
        assert_eq!(folder.run(&format!("glslc {flags}")).with_status(status).stderr, wanted);
    }
    assert!(folder.path("warns.comp.spv").exists());
    folder.write("typo.comp", "#version 450\n#extension GL_EXT_debugprintf : enable\nvoid main() { int x }");
    let log = folder.run("glslc typo.comp").with_status(1).saying("did you mean").stderr;
    assert!(!log.contains(';'), "CMake would split {log}");
}

#[test]
fn each_failure_is_named_and_leaves_no_file() {
    let folder = Folder::new();
    for name in ["good.comp", "good;.comp", "a.glsl", "a.frag", "a.hlsl"] {
        folder.write(name, EMPTY);
    }
    folder.write("warns.comp", UNKNOWN_EXTENSION);
    folder.write("late.comp", "#version 450\nint x;\n#pragma shader_stage(compute)\nvoid main() {}");
    folder.write("other.comp", "#version 450\n#pragma shader_stage(vertex)\nvoid main() {}");
    let before = names(&folder);
    for (flags, words) in [
        ("absent.comp", "glslc: error: 'absent.comp': cannot read"),
        ("warns.comp -Werror", "1 error generated"),
        ("good.comp -o good.comp", "inputs are never changed"),
        ("good.comp -o a.d", "would replace the module"),
        ("good.comp -MF absent/a.d", "cannot write"),
        ("good;.comp", "a depfile cannot hold"),
        ("a.glsl -fshader-stage=comp", "no -fshader-stage specified ahead"),
        ("a.frag", "a.frag: error: fragment shaders"),
        ("-fshader-stage=geometry good.comp", "geometry shaders"),
        ("other.comp", "other.comp:2: error: vertex shaders"),
        ("late.comp", "late.comp:3: error: the first 'shader_stage'"),
        ("a.hlsl", "HLSL is not supported"),
        ("good.comp a.glsl", "Use -c"),
        ("good.comp -x hlsl", "unsupported option: '-x hlsl'"),
        ("good.comp --target-env=opengl", "unsupported option: '--target-env=opengl'"),
        ("good.comp -fhlsl-offsets", "unsupported option: '-fhlsl-offsets'"),
        ("good.comp -Wall", "unknown argument: '-Wall'"),
        ("good.comp -O3", "invalid value '3' in '-O3'"),
        ("good.comp -std=45", "invalid value '45' in '-std=45'"),
        ("good.comp -DGL_X", "cannot be defined"),
        ("good.comp -S -mfmt=c", "-mfmt is for a binary"),
        ("good.comp -M", "both -M"),
        ("-fubo-binding-base good.comp", "invalid offset value"),
        ("good.comp -o", "argument to '-o' is missing"),
    ] {
        let outcome = folder.run(&format!("glslc -MD -MF a.d {flags}")).with_status(1).saying(words);
        assert_eq!((outcome.text(), &names(&folder)), ("", &before), "with {flags}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_of_that_name_is_glslc() {
    let folder = Folder::new();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_lanescope"), folder.path("glslc")).unwrap();
    let output = std::process::Command::new(folder.path("glslc")).arg("--version").output().unwrap();
    assert!(output.stdout.starts_with(b"shaderc v2026.3\nlanescope"));
}
