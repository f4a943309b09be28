use super::read;

#[test]
#[rustfmt::skip]
fn errors_name_their_place_and_parsing_goes_on() {
    let cases: &[(&str, &[&str])] = &[
        ("void f() {\nint a = 1\n\nint b;\nb = ;\n}", &["2: expected `;` after `1`", "5: expected an expression, found `;`"]),
        ("void f() {\nf((1 + 2);\nif (1 {\nf();\n}\nf(1 2);\n}", &["2: expected `)`, found `;`", "3: expected `)`, found `{`", "6: expected `)`, found `2`"]),
        ("struct S { int a; }\n\nkernel void k() {}", &["1: expected `;` after `}`"]),
        ("struct S { int a; }\n\nvoid f() {}", &["1: expected `;` after `}`"]),
        ("enum E { a }\n\nfloat4 f() {}", &["1: expected `;` after `}`"]),
        ("void f(int a,\nint 3) { f(); }\nint b c;", &["2: expected `)`, found `3`", "3: expected `;`, found `c`"]),
        ("void f() {\nif (1) {\n", &["2: expected `}`, but the source ends"]),
        ("int a;\n}", &["2: this `}` closes nothing"]),
        ("void f() { int kernel = 1; }", &["1: expected a name, found `=`"]),
        ("int a = 1 @ 2;", &["1: `@` has no meaning in Metal"]),
        ("f() {}", &["1: expected a name, found `)`"]),
        ("device constant int* p;", &["1: a type cannot be both `device` and `constant`"]),
        ("unsigned float a;", &["1: these keywords make no type together"]),
        ("int a = 08, b = 1;\nint c = 1f;\nint d = 1.0q;\nint e = 18446744073709551616;", &[
            "1: `08` starts with 0, which makes it octal, so it can have no 8 or 9",
            "2: `1f` needs a decimal point or an exponent ahead of its suffix",
            "3: `1.0q` is no number: it has an unknown suffix",
            "4: `18446744073709551616` does not fit 64 bits",
        ]),
    ];
    let wrong: Vec<_> = cases.iter().map(|&(source, wanted)| (source, wanted, read(source).1)).filter(|case| case.2 != case.1).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn parsing_stops_after_twenty_errors() {
    assert_eq!(read(&"int 1;\n".repeat(100)).1.len(), 20);
}

#[test]
fn depth_is_limited_however_it_comes_about() {
    let errors = |start: &str, end: &str, count| {
        read(&format!("int a; void f() {{ {} a {}; }}", start.repeat(count), end.repeat(count))).1
    };
    let chains = [("a + ", ""), ("a = ", ""), ("a ? a : ", ""), ("!", ""), ("(int)", ""), ("", ".x"), ("", "[0]")];
    for (start, end) in chains.into_iter().chain([("if (a) a; else ", ""), ("vec<", " >"), ("sizeof ", "")]) {
        assert_eq!(errors(start, end, 4000), [""; 0], "{start}{end}");
        assert_eq!(errors(start, end, 5000), ["1: the code is nested or chained more than 4096 deep"], "{start}{end}");
    }
    assert_eq!(errors("(", ")", 255), [""; 0]);
    assert_eq!(errors("(", ")", 256), ["1: brackets are nested more than 256 deep"]);
    // Each chain is short enough, but one hangs from the far end of the next.
    assert_eq!(errors("(", &format!("{})", " + a".repeat(100)), 50).len(), 1);
}

#[test]
fn nested_ambiguity_is_read_in_bounded_time() {
    let errors =
        |start: &str, end: &str| read(&format!("int a; void f() {{ {} a {}; }}", start.repeat(60), end.repeat(60))).1;
    for (start, end) in [("vec<", "*, 1>"), ("(float(", "))"), ("g<1 + ", ">()"), ("float2(", ", 1)"), ("(uint)(", ")")]
    {
        assert_eq!(errors(&start.replace("vec<", "vec<const "), end), [""; 0], "{start}");
    }
    assert_eq!(errors("(decltype(", ")(1))"), ["1: the source is too ambiguous to parse in 64 readings"]);
}
