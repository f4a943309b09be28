//! `loc(...)` and `OpLine`.

use lanescope_mlir::Options;
use lanescope_spirv::{Module, literal_string, validate};

use crate::{ADDITIONS, STRUCTURE, assert_has, expanded, in_module, listing, print};

fn with_lines(text: &str) -> Module {
    lanescope_mlir::read("a.mlir", text.as_bytes(), Options { has_lines: true, ..Options::default() }).unwrap()
}

fn negation(location: &str) -> String {
    let function = format!(
        "spirv.func @f(%x: f32 loc(#inner)) \"None\" {{\n  spirv.FNegate %x : f32 {location}\n  spirv.Return\n}}"
    );
    in_module(&function) + "#inner = loc(\"k.py\":3:4)\n#outer = loc(callsite(#inner at \"main.py\":9:1))"
}

/// The place of the one `OpFNegate`.
fn place(module: &Module) -> String {
    let line = module
        .instructions()
        .take_while(|own| own.name() != "OpFNegate")
        .filter(|own| own.name() == "OpLine")
        .last()
        .unwrap();
    let &[file, line, column] = line.operands() else { panic!("a line has three operands") };
    format!("{}:{line}:{column}", literal_string(module.definition(file).unwrap().operands()).0)
}

#[test]
fn every_kind_of_location_gives_the_place_where_the_operation_was_written() {
    for (location, wanted) in [
        (r#"loc("k.py":1:2)"#, "k.py:1:2"),
        (r#"loc("k.py":1:2 to :8)"#, "k.py:1:2"),
        (r#"loc("k.py":1:2 to 3:8)"#, "k.py:1:2"),
        (r#"loc("k.py":7)"#, "k.py:7:0"),
        ("loc(#outer)", "k.py:3:4"),
        (r#"loc("name"(#inner))"#, "k.py:3:4"),
        (r#"loc(fused<{a = "b"}>[unknown, "name", #inner, "z.py":1:1])"#, "k.py:3:4"),
        ("loc(callsite(unknown at #inner))", "k.py:3:4"),
        ("loc(unknown)", "a.mlir:3:3"),
        ("loc(#left_behind)", "a.mlir:3:3"),
        ("", "a.mlir:3:3"),
    ] {
        assert_eq!(place(&with_lines(&negation(location))), wanted, "{location}");
    }
}

#[test]
fn lines_are_printed_as_locations() {
    let text = print(&with_lines(&negation("loc(#outer)")));
    assert_has(&text, &["spirv.FNegate %x : f32 loc(\"k.py\":3:4)"]);
    assert_eq!(place(&with_lines(&text)), "k.py:3:4");
}

#[test]
fn lines_and_names_leave_a_module_valid() {
    for text in [STRUCTURE, ADDITIONS] {
        validate(&with_lines(&expanded(text)), None).unwrap();
    }
    assert_has(&listing(&with_lines(STRUCTURE)), &["OpName %late \"late\"", "OpName %n \"n\"", "OpSource Unknown"]);
}

#[test]
fn the_validator_names_a_line_of_the_text() {
    let module = crate::read(&in_module("spirv.SpecConstant @a = 1 : i32\nspirv.SpecConstant @b = 1 : i64"));
    assert_has(&validate(&module, None).unwrap_err().to_string(), &["a.mlir:3:", "Int64"]);
}
