//! Programs that would never finish compiling.

use crate::compiled;

#[track_caller]
fn check(declarations: &str, body: &str, limit: &str) {
    let compilation = compiled(&format!("{declarations}\nkernel void k(device int *a) {{ {body} }}"));
    let first = compilation.diagnostics.first().expect("it is refused");
    assert!(first.message.contains(limit) && (1..=11).contains(&first.labels.len()), "{first:?}");
}

/// `line` for each number from 1 to `count`, in which `#` is the number and `@` the one before it.
fn lines(count: usize, line: &str) -> String {
    (1..=count).map(|number| line.replace('#', &number.to_string()).replace('@', &(number - 1).to_string())).collect()
}

#[test]
fn endless_instantiations() {
    for (declarations, body) in [
        ("template <int N> struct S { enum { v = S<N + 1>::v }; };", "*a = S<0>::v;"),
        ("template <int N> struct S : S<N + 1> {};", "S<0> s;"),
        ("template <int N> int f() { return f<N + 1>() + f<N + 2>(); }", "f<0>();"),
        ("template <class T> auto f(T t) { return f(&t); }", "f(1);"),
        ("template <class A, class B> struct P {}; template <class T> int f(T) { return f(P<T, T>()); }", "f(1);"),
        ("template <int N> constexpr constant int v = v<N + 1>;", "*a = v<0>;"),
        ("struct X {}; template <class T> auto f(T t) -> decltype(f(t));", "f(X());"),
        ("template <class T> int f(T, int = f(T()));", "f(1);"),
        ("struct S { S(S); };", "S s = *(thread S *)0;"),
    ] {
        check(declarations, body, "nested more than 1024 deep");
    }
}

#[test]
fn initializers_that_double() {
    let pairs = lines(28, "struct S# { S@ a, b; };");
    check(&format!("struct S0 {{ int x = 1; }}; {pairs}"), "S28 s{};", "more than 1048576 steps");
}

#[test]
fn an_endless_loop_in_a_constant() {
    check("constexpr int f() { for (;;) {} }", "constexpr int n = f();", "too many steps");
}

#[test]
fn what_only_looks_endless_compiles() {
    let aliases = lines(40, "template <class T> using A# = A@<P<T, T>>;");
    let source = format!(
        "template <class A, class B> struct P {{}}; template <class T> using A0 = T; {aliases}
        template <class T> int f(T, A40<T>) {{ return 1; }}
        constexpr int slow(int n) {{ return n < 2 ? n : slow(n - 1) + slow(n - 2); }}
        kernel void k(device int *a) {{ const int late = slow(60); *a = f(late, {{}}); }}"
    );
    assert!(compiled(&source).words.is_some());
}

#[test]
fn hundreds_of_overloads_are_each_a_candidate_once() {
    let overloads = lines(500, "struct S# {}; int f(S#) { return #; }");
    let source = format!("namespace n {{ {overloads} }} using n::f; using namespace n;");
    let calls = lines(500, "*a += f(S#());");
    assert_eq!(compiled(&format!("{source} kernel void k(device int *a) {{ {calls} }}")).diagnostics, []);
}

#[test]
fn a_constructor_that_is_inherited_twice_is_one_candidate() {
    let classes = lines(40, "struct S# : S@ { using S@::S@; using S@::S@; };");
    let source = format!("struct S0 {{ S0(int) {{}} }}; {classes} kernel void k() {{ S40 s(1); }}");
    assert_eq!(compiled(&source).diagnostics, []);
}

#[test]
fn a_name_that_doubles_is_cut() {
    let pointers = lines(40, "constexpr constant auto p# = f<p@, p@>;");
    let source = format!(
        "void end() {{}} template <void (*A)(), void (*B)()> void f() {{}} constexpr constant auto p0 = end; {pointers}
        kernel void k() {{ p40(); }}"
    );
    assert!(compiled(&source).words.unwrap().len() < 10_000);
}

#[test]
fn a_constant_may_stand_deep_in_an_expression() {
    let source = format!("constant int c = 3; kernel void k(device int &x) {{ {}c; }}", "x += ".repeat(4000));
    assert_eq!(compiled(&source).diagnostics, []);
}

#[test]
fn strings_in_a_pack() {
    let sum = format!("template <int... I> int f() {{ return (\"{}\"[I] + ...); }}", "a".repeat(5000));
    check(&sum, &format!("f<0{}>();", ", 0".repeat(4000)), "more than 4194304 operations");
}
