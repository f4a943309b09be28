//! Modules among other text, and files as people save and paste them.

use lanescope_mlir::{Options, read_all, recognizes};

use crate::{STRUCTURE, assert_has, in_module, read, refusal};

fn kernel(name: &str) -> String {
    in_module(&format!("spirv.func @{name}() \"None\" {{ spirv.Return }}\nspirv.EntryPoint \"GLCompute\" @{name}"))
}

#[track_caller]
fn assert_same(bytes: impl AsRef<[u8]>, clean: &str) {
    let module =
        lanescope_mlir::read("a.mlir", bytes.as_ref(), Options::default()).unwrap_or_else(|error| panic!("{error}"));
    assert!(recognizes(bytes.as_ref()));
    assert_eq!(module.words(), read(clean).words());
}

#[test]
fn the_rest_of_a_pipelines_output_is_skipped() {
    let own = kernel("a");
    let text = format!(
        r#"$ mlir-opt --pass-pipeline='builtin.module(spirv.module(spirv-update-vce))' isn't "done
#map = affine_map<(d0) -> (d0)>
!odd = !other.type<{{ "}}" >
module attributes {{name = "spirv.module Logical GLSL450 {{"}} {{
  // spirv.module Logical GLSL450 {{
  gpu.module @kernels {{ {own} }}
  func.func @host() {{ "use"() {{text = "\"}}"}} : () -> () }}
}}
The spirv.module above is the one."#
    );
    assert_same(text, &own);
    let attributes = "attributes {a = affine_set<(d0) : (d0 >= 0)>, b = (i32) -> memref<?xf32>, \"c d\" = {e = [\"}\"]}} { spirv.Return";
    assert_same(own.replace("{ spirv.Return", attributes), &own);
}

#[test]
fn of_several_dumps_the_last_counts() {
    let dump = |pass: &str, text: &str| format!("// -----// IR Dump After {pass} //----- //\n{text}\n");
    let text =
        dump("a", "spirv.module Logical GLSL450 {}") + &dump("b", &kernel("a")) + &dump("c", "func.func private @f()");
    assert_same(text, &kernel("a"));
}

#[test]
fn an_entry_point_picks_its_module() {
    let text = kernel("a") + &kernel("b");
    let with =
        |entry| lanescope_mlir::read("a.mlir", text.as_bytes(), Options { entry: Some(entry), ..Options::default() });
    assert_eq!(with("b").unwrap().words(), read(&kernel("b")).words());
    assert_has(&with("c").unwrap_err().to_string(), &["no module in this file has the entry point `c`", "a, b"]);
    assert_has(&refusal(&text), &["a.mlir:5:", "--entry"]);
    assert_eq!(read_all("a.mlir", text.as_bytes(), Options::default()).unwrap().len(), 2);
}

#[test]
fn each_part_of_a_file_has_its_own_aliases() {
    let module = in_module("spirv.SpecConstant @a = #value");
    let text = format!("{module}#value = 1 : i32\n// -----\n{module}#value = 2 : i32\n");
    let modules = read_all("a.mlir", text.as_bytes(), Options::default()).unwrap();
    assert_eq!(modules.iter().map(|module| module.words().last().copied()).collect::<Vec<_>>(), [Some(1), Some(2)]);
}

#[test]
fn saving_and_pasting_change_nothing() {
    let each_line = |dress: fn(usize, &str) -> String| {
        (1..).zip(STRUCTURE.lines()).map(|(number, line)| dress(number, line)).collect::<String>()
    };
    let curly: String =
        STRUCTURE.split('"').zip(["“", "”"].iter().cycle()).flat_map(|(text, quote)| [text, quote]).collect();
    for text in [
        STRUCTURE.replace('\n', "\r\n"),
        STRUCTURE.replace('\n', "\r"),
        STRUCTURE.replace("  ", "\u{a0}\u{a0}"),
        STRUCTURE.replace("spirv.func", "\x1b[1mspirv.func\x1b[0m"),
        format!("\u{feff}{STRUCTURE}\0\0"),
        format!("It fails:\n```mlir\n{STRUCTURE}```\nWhy?"),
        curly.trim_end_matches(['“', '”']).to_owned(),
        each_line(|number, line| format!("{number:4} | {line}\n")),
        each_line(|number, line| format!("{number}\t{line}\n")),
        each_line(|_, line| format!("> {line}\n")),
        each_line(|number, line| format!("2025-01-02T03:04:{number:02}Z {line}\n")),
    ] {
        assert_same(text, STRUCTURE);
    }
    assert_same(STRUCTURE.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), STRUCTURE);
}

#[test]
fn a_fault_in_a_paste_keeps_its_line() {
    let line = STRUCTURE.lines().position(|line| line.contains("spirv.ISub")).unwrap() + 3;
    let quoted = STRUCTURE.replace("spirv.ISub", "spirv.FSub").replace('\n', "\n> ");
    assert_has(&refusal(format!("Look:\n\n> {quoted}")), &[&format!("a.mlir:{line}:"), "needs floats"]);
}

#[test]
fn line_ends_may_mix_and_a_name_may_be_in_windows_1252() {
    let clean = in_module("// A comment.\nspirv.SpecConstant @\"Größe\" = 1 : i32");
    assert_same(clean.replace(".\n", ".\r"), &clean);
    assert_same(clean.replace('\n', "\r") + "\n", &clean);
    assert_same(clean.chars().map(|character| character as u8).collect::<Vec<_>>(), &clean);
    assert_has(&refusal(in_module("\r\n\r\n\rwrong")), &["a.mlir:5:"]);
}
