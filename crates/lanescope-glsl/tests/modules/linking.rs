use lanescope_glsl::{BindingShift, Options, Resource};
use lanescope_source::{Diagnostic, Severity};

use crate::{Listing, compile_units, options};

fn diagnostics(units: &[&str], options: &Options) -> Vec<Diagnostic> {
    let compilation = compile_units(units, options);
    assert!(compilation.link.is_some(), "{:?}", compilation.units);
    compilation.link.unwrap().diagnostics
}

/// Such as `1.comp:2`.
fn places(diagnostic: &Diagnostic) -> Vec<String> {
    diagnostic.labels.iter().map(|label| format!("{}:{}", label.file, label.place.line().unwrap_or(0))).collect()
}

#[track_caller]
fn check_error(units: &[&str], message: &str, expected_places: &[&str]) {
    let found = diagnostics(units, &options("vulkan1.2"));
    let [error] = &found[..] else { panic!("{found:?}") };
    assert_eq!((error.severity, error.message.as_str()), (Severity::Error, message));
    assert_eq!(places(error), expected_places);
    assert_eq!(error.notes.len(), 1);
}

/// Two units, each with one line of declarations, and the error that they give.
#[rustfmt::skip]
const CONFLICTS: &[[&str; 3]] = &[
    ["layout(local_size_x = 2) in;", "layout(local_size_x = 3) in;", "`local_size_x` is 3 here and 2 in an earlier unit"],
    ["layout(local_size_y_id = 0) in;", "layout(local_size_y_id = 1) in;", "`local_size_y_id` is 1 here and 0 in an earlier unit"],
    ["layout(local_size_x = 2) in;", "layout(local_size_y = 3) in;", "the local size is not the same as in an earlier unit"],
    ["float g;", "int g;", "`g` has the type `int` here and `float` in an earlier unit"],
    ["float g[2];", "float g[3];", "`g` has the type `float[3]` here and `float[2]` in an earlier unit"],
    ["struct S { int a; } g;", "struct S { int b; } g;", "`g` has the type `S`, which an earlier unit defines in another way"],
    ["float g[2];", "float g[]; float h = g[2];", "`g` has 2 elements in one unit, and another unit uses element 2"],
    ["layout(constant_id = 0) const int N = 1; int g[N + 1];", "layout(constant_id = 0) const int N = 1; int g[N + 2];",
     "`g` has the type `int[...]`, which an earlier unit defines in another way"],
    ["float g;", "shared float g;", "`g` has another storage qualifier than in an earlier unit"],
    ["float g;", "mediump float g;", "`g` has another precision than in an earlier unit"],
    ["const int g = 1;", "const int g = 2;", "`g` has another value than in an earlier unit"],
    ["layout(binding = 0) buffer B { int a; };", "layout(binding = 1) buffer B { int a; };",
     "the block `B` has another binding than in an earlier unit"],
    ["layout(binding = 0) buffer B { int a; };", "layout(binding = 0) readonly buffer B { int a; };",
     "the block `B` is `readonly` here, but not in an earlier unit"],
    ["layout(binding = 0) buffer B { int a; } b;", "layout(binding = 0) buffer B { int a; };",
     "the block `B` has an instance name in an earlier unit, but not here"],
    ["layout(binding = 0) buffer B { int a; };", "layout(binding = 0) buffer B { int b; };",
     "the block `B` has the member `b` here, where an earlier unit has `a`"],
    ["layout(binding = 0) buffer B { int a; };", "layout(binding = 0) buffer B { int a, b; };",
     "the block `B` has 2 members here and 1 in an earlier unit"],
    ["layout(binding = 0) buffer B { int a[2]; };", "layout(binding = 0) buffer B { int a[]; };",
     "the block `B` has a member `a` that has no length here, but has one in an earlier unit"],
    ["layout(binding = 0) buffer B { mat2 a; };", "layout(binding = 0) buffer B { layout(row_major) mat2 a; };",
     "the block `B` gives its member `a` another matrix order than in an earlier unit"],
    ["layout(binding = 0) buffer B { int a; };", "layout(binding = 1) buffer C { int a; };",
     "`a` is a member of two blocks without an instance name"],
    ["layout(push_constant) uniform P { int a; };", "layout(push_constant) uniform Q { int b; };",
     "a program can have only one `push_constant` block"],
    ["void f(int a) {}", "void f(int b) {}", "`f(int)` has a body in two units"],
];

#[test]
fn each_conflict_names_its_cause_and_both_places() {
    for [first, second, message] in CONFLICTS {
        check_error(&[&format!("{first}\nvoid main() {{}}"), second], message, &["1.comp:2", "0.comp:2"]);
    }
}

#[test]
fn es_has_one_unit_and_does_not_mix_with_desktop() {
    let main = "#version 310 es\nvoid main() {}";
    check_error(
        &[main, "#version 310 es"],
        "a GLSL ES program can have only one compute unit",
        &["1.comp:0", "0.comp:0"],
    );
    check_error(&[main, ""], "GLSL ES cannot be linked with desktop GLSL", &["1.comp:0", "0.comp:0"]);
}

#[test]
fn shared_blocks_do_not_mix_with_shared_variables() {
    let source = "#extension GL_EXT_shared_memory_block : require\nshared B { int a; };\nshared int b; void main() {}";
    check_error(&[source], "the shared variable `b` cannot be used beside a shared block", &["0.comp:4", "0.comp:3"]);
}

#[test]
fn what_is_called_needs_a_body() {
    check_error(&["void f() {}"], "the program has no entry point `main`", &["0.comp:0"]);
    check_error(
        &["int f(vec2);\nint x = f(vec2(0)); void main() {}"],
        "`f(vec2)` is called, but has no body",
        &["0.comp:3", "0.comp:2"],
    );
    let uncalled = "void g(); void f() { g(); } void main() {}";
    Listing::of(&[uncalled], &options("vulkan1.0")).counts("OpFunction ", 1);
    let kept = diagnostics(&[uncalled], &Options { keep_uncalled: true, ..options("vulkan1.0") });
    assert_eq!(kept[0].message, "`g()` is called, but has no body");
}

#[test]
fn a_declaration_has_the_result_of_its_body() {
    let units = ["int f(); void main() { f(); }", "float f() { return 1.0; }"];
    check_error(&units, "`f()` is declared with another result than its body has", &["0.comp:2", "1.comp:2"]);
}

#[test]
fn recursion_is_refused_across_units_and_in_uncalled_functions() {
    check_error(&["void f() {\nf(); } void main() {}"], "`f` calls itself", &["0.comp:3", "0.comp:2"]);
    let units = ["void g(); void f() { g(); } void main() { f(); }", "void f(); void g() { f(); }"];
    check_error(&units, "`g` calls `f`, which leads back to it", &["1.comp:2", "0.comp:2"]);
}

#[test]
fn doubtful_programs_link_with_a_warning() {
    let blocks =
        ["layout(binding = 0) buffer B { int a; } x; void main() {}", "layout(binding = 0) buffer B { int a; } y;"];
    let functions = ["void f(const int a); void main() { f(1); }", "void f(int a) {}"];
    for units in [blocks, functions] {
        let severities: Vec<_> = diagnostics(&units, &options("vulkan1.0")).iter().map(|it| it.severity).collect();
        assert_eq!(severities, [Severity::Warning]);
        Listing::of(&units, &options("vulkan1.0")).has(&["OpEntryPoint"]);
    }
}

#[test]
fn units_share_their_globals_and_merge_their_modes() {
    let units = [
        "#version 430\nfloat g[]; void f(); void main() { g[1] = gl_LocalInvocationIndex; f(); }",
        "#extension GL_EXT_scalar_block_layout : enable\nlayout(local_size_x = 4) in; float g[]; void f() { g[6] = gl_LocalInvocationIndex; }",
    ];
    Listing::of(&units, &options("vulkan1.0"))
        .has(&["LocalSize 4 1 1", "OpSource GLSL 460", "GL_EXT_scalar_block_layout", "OpTypeArray %float %uint_7"])
        .counts("OpVariable", 2);
}

#[test]
fn an_open_array_is_long_enough_for_every_unit_whichever_uses_it_first() {
    let units = ["float g[]; void f() { g[6] = 1.0; }", "float g[]; float h = g[1]; void f(); void main() { f(); }"];
    Listing::of(&units, &options("vulkan1.0")).has(&["OpTypeArray %float %uint_7"]).counts("OpTypeArray", 1);
}

#[test]
fn only_the_end_of_a_buffer_is_sized_at_run_time() {
    let source = "layout(binding = 0) buffer B { int a[]; uint b[]; }; void main() { a[2] = int(b[4]); }";
    Listing::of(&[source], &options("vulkan1.0")).has(&["OpTypeArray %int %uint_3", "OpTypeRuntimeArray %uint"]);
}

#[test]
fn used_resources_get_the_lowest_free_binding_from_their_shift_on() {
    let source = "buffer A { int x; } a; buffer U { int x; } unused; layout(binding = 0) buffer B { int x; } b;
        uniform C { int x; } c; void main() { a.x = c.x; if (false) unused.x = 1; }";
    let mut options = Options { auto_map_bindings: true, ..options("vulkan1.0") };
    Listing::of(&[source], &options).has(&["%a Binding 1", "%c Binding 2", "%unused Binding 0", "%b Binding 0"]);
    options.binding_shifts.push(BindingShift { resource: Resource::Buffer, set: None, amount: 8 });
    Listing::of(&[source], &options).has(&["%a Binding 9", "%c Binding 0", "%b Binding 8"]);
    options.binding_shifts.push(BindingShift { resource: Resource::Buffer, set: Some(0), amount: 65534 });
    assert_eq!(diagnostics(&[source], &options)[0].message, "with its shift of 65534, this binding is above 65534");
}
