use super::tree;

/// Each case is the body of a function, and the whole tree of that body.
#[track_caller]
fn check_bodies(cases: &[(&str, &str)]) {
    let start = "struct T { template <int> int m(); }; int a, b, c; void f() {";
    let got = |body| {
        let all = tree(&format!("{start} {body} }}"));
        all.split_once("void [block [").unwrap().1.strip_suffix("]]").unwrap().to_owned()
    };
    let wrong: Vec<_> =
        cases.iter().map(|&(body, wanted)| (body, wanted, got(body))).filter(|case| case.1 != case.2).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[rustfmt::skip]
fn operators_bind_as_in_cpp() {
    check_bodies(&[
        ("a - b - c * a << 1;", "<< [- [- [a; b]; * [c; a]]; int 1]"),
        ("a = b ? c : a += 1, b;", ", [= [a; ?: [b; c; += [a; int 1]]]; b]"),
        ("a or not b and c & a == b;", "|| [a; && [prefix ! [b]; & [c; == [a; b]]]]"),
        ("-*a++->x[1];", "prefix - [prefix * [index [->x [postfix ++ [a]]; int 1]]]"),
        ("a < b > (c);", "> [< [a; b]; parentheses [c]]"),
        ("a.m<1>(); a.x < b > (c); a.m < b || c > a;", "call [.m<1> [a]]; > [< [.x [a]; b]; parentheses [c]]; || [< [.m [a]; b]; > [c; a]]"),
        ("a.template x<b>(); a.T::m<1>(); a.operator+(b);", "call [.x<b> [a]]; call [.T::m<1> [a]]; call [.operator+ [a]; b]"),
        ("(a + ... + 0), (... && a), f(a...), sizeof...(a);", ", [, [, [fold + ... [a; int 0]; fold ... && [a]]; call [f; expand [a]]]; sizeof... a]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn types_are_told_from_expressions() {
    check_bodies(&[
        ("T * p; a * b; Absent * q; Absent<int> r;", "declare p: pointer to T; * [a; b]; declare q: pointer to Absent; declare r: Absent<int>"),
        ("T(x); T(a, b); T().m<0>(); float(a) + 1;", "declare x: T; call [T; a; b]; call [.m<0> [call [T]]]; + [construct float () [a]; int 1]"),
        ("T x(a), y(T(a), b), z(T);", "declare x: T () [a]; declare y: T () [call [T; a]; b]; declare z: function giving T [parameter: T]"),
        ("T x(int(a), abs(b));", "declare x: T () [construct int () [a]; call [abs; b]]"),
        ("union { int u; }; u < a || b > (c);", "union {} [declare u: int]; || [< [u; a]; > [b; parentheses [c]]]"),
        ("(T)(a), (a)(b), (float(a)), (Absent)a;", ", [, [, [cast to T [parentheses [a]]; call [parentheses [a]; b]]; parentheses [construct float () [a]]]; cast to Absent [a]]"),
        ("(device uint*)a + 1; (T){a}.x; decltype(a)(b);", "+ [cast to pointer to device uint [a]; int 1]; .x [construct T {} [a]]; declare b: decltype(a)"),
        ("a = sizeof(T) * sizeof(int) * sizeof(T*) * sizeof(a)[0];", "= [a; * [* [* [sizeof [parentheses [T]]; sizeof int]; sizeof pointer to T]; sizeof [index [parentheses [a]; int 0]]]]"),
        ("metal::as_type<vec<T, 2>>(static_cast<T>(a));", "as_type to vec<T, 2> [static_cast to T [a]]"),
        ("T x = {.a = 1, .b{2}, [0 ... c] = 3, [a]{ return a; }};", "declare x: T = [list [designate a [int 1]; designate b [list [int 2]]; designate elements [int 0; c; int 3]; lambda: const function giving auto [capture a; block [return [a]]]]]"),
        ("[&, x = a, this](auto T) mutable -> int { T * x; };", "lambda [&]: function giving int [capture x [a]; capture &this; parameter T: auto; block [* [T; x]]]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn statements_have_their_shapes() {
    check_bodies(&[
        ("if constexpr (int x = 1; x) ; else if (T y{}) break;", "if constexpr [init: declare x: int = [int 1]; x; nothing; else: if [declare y: T {}; break]]"),
        ("[[unroll]] for (;; ++a) continue; while (absent && a) {}", "for [step: prefix ++ [a]; continue]; for [&& [absent; a]; block]"),
        ("for (thread auto& x : {a, b}) do ; while (x);", "for each [declare x: reference to thread auto; list [a; b]; do [nothing; x]]"),
        ("switch (a) case 1: default: return {};", "switch [a; block [case [int 1]; default; return [list]]]"),
        ("switch (a) { case b ? 1 : 2: [[fallthrough]]; }", "switch [a; block [case [?: [b; int 1; int 2]]; nothing]]"),
        ("[[maybe_unused]] auto [x, y] = a;", "bindings x y: auto [a]"),
        ("end: goto end; a = new T[2]; try {} catch (...) {}", "unsupported: labels; unsupported: `goto` statements; = [a; unsupported: `new` and `delete`]; unsupported: exceptions"),
    ]);
}

#[test]
#[rustfmt::skip]
fn literals_have_the_type_and_value_of_cpp() {
    check_bodies(&[
        ("2'147'483'647; 2147483648; 0x80000000; 0x100000000; 4294967296u;", "int 2147483647; long 2147483648; uint 2147483648; long 4294967296; ulong 4294967296"),
        ("017; 0b11u; 1ll; 1LU; 0xffffffffffffffff; 0x1bf;", "int 15; uint 3; long 1; ulong 1; ulong 18446744073709551615; int 447"),
        ("'a'; '\\xff'; true; \"a\\n\" R\"(\\n)\";", "char 97; char -1; bool true; \"a\\n\\\\n\""),
        ("1.; .5f; 1e-2; 09.5; 0x1.8p1; 0x.1p4h; 1e39;", "float 1.0; float 0.5; float 0.01; float 9.5; float 3.0; half 1.0; float inf"),
        ("65519.0h; 65520.0h; 0x1p-25h; 0x1.00000000000000001p-25h; 257.0bf;", "half 65504.0; half inf; half 0.0; half 5.9604645e-8; bfloat 256.0"),
        // These are nearer to a tie than an `f64` can tell.
        ("2049.00000000000000000001h; 2050.99999999999999999999h; 16777217.00000000000000001;", "half 2050.0; half 2050.0; float 16777218.0"),
    ]);
}
