//! What a refusal says beyond its first line, and how the choice of a kernel bears on it.

use lanescope_metal::{Compilation, Kernels};

use crate::{HEAD, compiled, compiled_as};

/// Each diagnostic as one line: its message, its places and its notes.
fn said(compilation: &Compilation) -> Vec<String> {
    let lines = compilation.diagnostics.iter().map(|diagnostic| {
        let places =
            diagnostic.labels.iter().filter_map(|label| Some(format!("{} {}", label.place.line()?, label.text)));
        let parts = [diagnostic.message.clone()].into_iter().chain(places).chain(diagnostic.notes.iter().cloned());
        parts.map(|part| part.trim().to_owned()).collect::<Vec<_>>().join(" | ")
    });
    lines.collect()
}

fn entry(source: &str, name: &str) -> Compilation {
    compiled_as(&format!("{HEAD}{source}"), Kernels::Named(name.to_owned()))
}

#[test]
fn an_error_in_a_template_shows_the_chain() {
    let source = "template <class T> struct Box { typename T::type x; };
        template <class T> int inner(T) { return sizeof(Box<T>); }
        template <int N> kernel void outer(device int *a) { *a = inner(float2()); }
        template [[host_name(\"k\")]] kernel void outer<3>(device int *);";
    let wanted = "`float2` has no members | 1 | 2 in `Box<float2>`, instantiated here | \
                  3 in `inner<float2>`, instantiated here | 4 in `outer<3>`, instantiated here";
    assert_eq!(said(&compiled(source)), [wanted]);
}

#[test]
fn checking_goes_on_and_a_failed_name_adds_no_error() {
    let source = "kernel void k(device float *values) {
        constexpr int n = missing;
        float a[n];
        valeus[0] = a[0];
        values[1] = rsqr(2.0f);
    }";
    let wanted = [
        "`missing` is not declared | 2",
        "`valeus` is not declared | 4 | did you mean `values`?",
        "`rsqr` is not declared | 5 | did you mean `rsqrt`?",
    ];
    assert_eq!(said(&compiled(source)), wanted);
}

#[test]
fn a_library_name_points_to_its_namespace() {
    let compilation = compiled_as("float f(float x) { return exp(x); }", Kernels::All);
    assert_eq!(said(&compilation), ["`exp` is not declared | 1 | write `metal::exp`, or `using namespace metal;`"]);
}

const SEVERAL: &str = "void draw() { dfdx(1.0f); }
    kernel void lacking() { draw(); }
    kernel void wrong() { undeclared(); }
    template <class T> kernel void fill(device T *a) { *a = T::missing; }
    template [[host_name(\"fill_f32\")]] kernel void fill(device float *);
    kernel void fine(device int *a) { *a = 1; }";

#[test]
fn an_entry_needs_only_what_it_reaches() {
    let fine = entry(SEVERAL, "fine");
    assert!(fine.words.is_some() && fine.diagnostics.is_empty());
    assert_eq!(said(&entry(SEVERAL, "lacking")), ["graphics stages are not supported | 1 | 2 `draw` is called here"]);
    assert_eq!(said(&compiled(SEVERAL)).len(), 3);
}

#[test]
fn a_choice_lists_the_kernels() {
    let list = "`lacking`, `wrong`, `fill_f32`, `fine`";
    let wanted = format!("the source has no kernel `fill_f16`; it has {list} | did you mean `fill_f32`?");
    assert_eq!(said(&entry(SEVERAL, "fill_f16")), [wanted]);
    let only = compiled_as("kernel void a() {} kernel void b() {}", Kernels::Only);
    assert_eq!(said(&only), ["the source has several kernels, so choose one with --entry: `a`, `b`"]);
}

#[test]
fn an_assertion_that_cannot_be_checked_gets_a_warning() {
    let compilation = compiled("static_assert(sizeof(compute_command) == 8);");
    assert!(compilation.words.is_some());
    assert_eq!(said(&compilation), ["this assertion is not checked: indirect command buffers are not supported | 1"]);
}

#[test]
fn an_empty_file_gets_a_warning() {
    for source in ["", "#include <metal_stdlib>\n// To do."] {
        let compilation = compiled_as(source, Kernels::All);
        assert!(compilation.words.is_some());
        assert_eq!(said(&compilation), ["the file declares nothing, so the module is empty"]);
    }
}
