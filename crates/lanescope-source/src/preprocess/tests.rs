use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Colour, Place, Severity};

const GLSL: Dialect = Dialect::Glsl { is_es: false };

/// Finds the files of one list by name, knows `__LINE__`, and turns each `#pragma` into its first operand.
struct TestHost(Vec<FileId>);

impl Host for TestHost {
    fn predefined(&self, name: &str) -> Option<Predefined> {
        match name {
            "__LINE__" => Some(Predefined::Computed),
            "SEVEN" => Some(Predefined::Number("7")),
            _ => None,
        }
    }

    fn compute(&mut self, context: &mut Context<'_>, name: Token, place: Location) -> Result<Token, Failure> {
        let line = context.position(place).line.to_string();
        Ok(Token::new(TokenKind::Number, context.names.intern(&line), name.at))
    }

    fn find(&mut self, context: &mut Context<'_>, include: &Include<'_>) -> Result<Option<FileId>, Failure> {
        Ok(self.0.iter().copied().find(|&file| context.sources.name(file) == include.header))
    }

    fn directive(&mut self, context: &mut Context<'_>, line: &Line<'_>) -> Result<bool, Failure> {
        context.tokens.push(Token { kind: TokenKind::Directive, ..line.operands[0] });
        Ok(context.text(line.name) == "pragma")
    }
}

struct Unit {
    names: Interner,
    sources: SourceMap,
    output: Output,
}

/// The text is the file `a`, and each `@` in it starts the next of `b` and `c`.
fn read(dialect: Dialect, text: &str) -> Unit {
    let (mut names, mut sources) = (Interner::new(), SourceMap::new());
    let files: Vec<_> =
        text.split('@').zip(["a", "b", "c"]).map(|(text, name)| sources.add_file(name, text.as_bytes())).collect();
    let output = preprocess(&files[..1], dialect, &mut TestHost(files.clone()), &mut names, &mut sources);
    Unit { names, sources, output }
}

impl Unit {
    /// The tokens with a blank between them, or the first line of the error.
    fn outcome(&self) -> String {
        match &self.output.error {
            Some(error) => error.to_string().lines().next().unwrap().to_owned(),
            None => self
                .output
                .tokens
                .iter()
                .map(|token| token.text(&self.names))
                .collect::<Vec<_>>()
                .join(" ")
                .trim_end()
                .to_owned(),
        }
    }

    fn place_of(&self, text: &str) -> Location {
        self.output.tokens.iter().find(|token| token.text(&self.names) == text).unwrap().at
    }
}

/// An expectation with `error` in it is the start of the diagnostic.
#[track_caller]
fn check(dialects: &[Dialect], cases: &[(&str, &str)]) {
    for (&dialect, &(text, wanted)) in dialects.iter().flat_map(|dialect| cases.iter().map(move |case| (dialect, case)))
    {
        let got = read(dialect, text).outcome();
        assert!(
            if wanted.contains("error") { got.starts_with(wanted) } else { got == wanted },
            "{dialect:?} {text:?} gives {got:?}"
        );
    }
}

#[test]
fn macros_are_replaced_alike_in_both_dialects() {
    check(
        &[GLSL, Dialect::Cpp],
        &[
            ("#define A 1 + B\n#define B A\nA B SEVEN", "1 + A 1 + B 7"),
            ("#define F(a, b) b a\nF((1, 2), F(3, 4)) F (,\n)", "4 3 ( 1 , 2 )"),
            ("#define F (a) a\nF", "( a ) a"),
            ("#define F(a) <a>\n#define G F\nF + G(1) F(F)(2)", "F + < 1 > < F > ( 2 )"),
            ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
            (
                "#define N 4\n#define P(a, b) a##b\n#define Q(a, b) P(a, b)\nP(vec, N) Q(vec, N) P(<<, =)",
                "vecN vec4 <<=",
            ),
            ("#define P(a) uint##a a##2\nP(x)\n#define Q(a) uint##a\nQ(16_t)", "uintx x2 uint16_t"),
            ("#define A 1\n#define A  1 // again\n#undef A\nA\n#undef SEVEN\nSEVEN", "A SEVEN"),
            ("#define F(a) a __LINE__\nF(__LINE__\n)\n#line 40\n__LINE__", "2 3 40"),
            ("#def\\\nine A\\\r\nB 1\\\n2\nAB /* \n */ // \\\nlost\n__LINE__", "12 8"),
            ("#define F(a) a\nF(1,\n2)", "a:2:1: error: the macro `F` takes 1 argument, but is given 2"),
            ("#define F(a) a\n\nF(1", "a:3:1: error: the arguments of the macro `F` have no `)`"),
            ("#define F(a, a) a", "a:1:14: error: there is already a parameter `a`"),
            ("#define F(a) #b", "a:1:14: error: `#` in a macro must be followed"),
            ("#define P(a, b) a##b\nP(+, x)", "a:2:3: error: `##` cannot join `+` and `x`"),
            ("#undef defined", "a:1:8: error: `defined` cannot be"),
            ("x # define A", "a:1:3: error: `#` starts a directive"),
            ("\n/* open", "a:2:1: error: this comment is never closed"),
            ("#error too  big (4)", "a:1:2: error: #error too big (4)"),
            ("#require x", "a:1:2: error: unknown directive `#require`"),
        ],
    );
}

#[test]
fn conditionals_and_includes_work_alike_in_both_dialects() {
    check(
        &[GLSL, Dialect::Cpp],
        &[
            ("#if 1 + 2 * 3 == 7 && -8 / 3 == -2 && (1 << 4 | 010 ^ 0x3) == 27 && !~-1\na\n#endif", "a"),
            ("#if NO\na\n#elif defined SEVEN && !defined(NO)\nb\n#elif 1 / 0\nc\n#else\nd\n#endif", "b"),
            ("#ifndef SEVEN\n#if (\n#else\n#junk\n#endif\n/*\n#endif\n*/\n#else\na\n#endif", "a"),
            ("1\n#include \"b\"\n4@2\n#include <c>@3", "1 2 3 4"),
            ("#include \"b\"\n#include \"b\"@#ifndef B\n#define B\nb\n#endif", "b"),
            ("#include \"b\"@\n#include \"x\"", "b:2:2: error: cannot find `x`"),
            ("#if 1\n\n", "a:3:1: error: the source ends before `#endif`"),
            ("#if 0\n#else\n#elif 1\n#endif", "a:3:2: error: `#elif` after `#else`"),
            ("#endif", "a:1:2: error: `#endif` without `#if`"),
            ("#if 1 % 0\n#endif", "a:1:7: error: division by zero"),
            ("#if 1.0\n#endif", "a:1:5: error: `1.0` is no integer"),
        ],
    );
}

#[test]
fn glsl_has_the_quirks_of_glslang() {
    check(
        &[GLSL],
        &[
            ("1.0lf 1.5hF 0x1Fus 1lf 1.0l 0b1 1..2 a->b ^^", "1.0lf 1.5hF 0x1Fus 1l f 1.0 l 0 b1 1. .2 a - > b ^^"),
            ("#if 4294967295 == -1 && 1 << 32 == 0 && -1 >> 40 == -1\na\n#endif", "a"),
            ("#define A+1\nA", "A"),
            ("#ifdef __LINE__\na\n#endif", ""),
            ("#define P(a, b) a##b\n#define Q(a, b) P(a, b)\n#define S e1 D\nQ(imag, S)", "image1D"),
            ("#define V 3\n#define S(a) #a\nS(V+ x)", "\" 3+x\""),
            ("#define S(a) #a\n#define U(a) S( a)\nU(3) S(S(x))", "\"3\" \"x\""),
            ("#define A A B\n#define F(a) G(a)\n#define G(a) a\nG(A) F(A)", "A B A B B"),
            ("#if 0\n09\n#endif", "a:2:1: error: an integer that starts with 0 is octal"),
            ("#if 0\n\"open\n#endif", "a:2:1: error: this string is not closed"),
            ("#define A 4294967296", "a:1:11: error: this integer does not fit 32 bits"),
            ("#if 1\n1f 1h\n#endif", "1f 1 h"),
            ("1f", "a:1:1: error: a floating-point number needs"),
            ("#if\n#endif", "a:2:1: error: the directive ends where"),
            ("#if 1u\n#endif", "a:1:5: error: `1u` has a suffix"),
            ("#if 0 && 1 / 0\n#endif", "a:1:12: error: division by zero"),
            ("#if 1 ? 1 : 1\n#endif", "a:1:7: error: unexpected `?`"),
            ("#if 1\n#endif A", "a:2:8: error: unexpected `A`"),
            ("#define D defined(A)\n#if D\n#endif", "a:2:5: error: `defined` cannot come out"),
            ("#define F(a) a\n#if F(NO)\n#endif", "a:2:7: error: `NO` has no value"),
            ("#define F(a) a\nF()", "a:2:1: error: the macro `F` takes 1 argument, but is given 0"),
            ("#define F(a) a\nF\n#undef F", "a:3:1: error: a directive cannot follow"),
            ("#define F(a) a\nF(\n#undef F\n)", "a:3:1: error: `#` cannot stand among"),
            ("#define F(...) 1", "a:1:11: error: expected the name of a parameter"),
            ("#define P(a, b) a##b\nP(1, 2)", "a:2:3: error: `##` cannot join"),
            ("#define A a+b\n#define A a + b", "a:2:9: error: the macro `A` is already defined"),
        ],
    );
    check(
        &[Dialect::Glsl { is_es: true }],
        &[("#if defined NO && NO || 1 || NO\na\n#endif", "a"), ("#if NO\n#endif", "a:1:5: error: `NO` is not defined")],
    );
}

#[test]
fn cpp_has_the_rest_of_the_standard() {
    check(
        &[Dialect::Cpp],
        &[
            ("1'000ull 0x1.8p-3h 'a' a->b ^^ don't", "1'000ull 0x1.8p-3h 'a' a -> b ^ ^ don ' t"),
            ("#define F(a, ...) a: __VA_ARGS__\nF(1, 2, (3, 4)) F(5)", "1 : 2 , ( 3 , 4 ) 5 :"),
            ("#define F(a, rest...) f(a, ##rest)\nF(1) F(1, 2)", "f ( 1 ) f ( 1 , 2 )"),
            (
                "#define V 3\n#define S(a) #a\n#define T(a) S(a)\nS( V  + \"\\n\" ) T(-V) S()",
                r#""V + \"\\n\"" "-3" """#,
            ),
            ("#define P(a, b, c) [a##b##c]\nP(1, ., 5) P(, x, ) P(,,) P(-, >, )", "[ 1.5 ] [ x ] [ ] [ -> ]"),
            ("#define A A B\n#define F(a) G(a)\n#define G(a) a\nF(A)", "A B"),
            ("#define E\n#define F(a) <a>\n#define I(a) a\nI(F E (1))", "< 1 >"),
            ("#define F(a) a\nF(1\n#if F(0)\n2\n#else\n3\n#endif\n) F\n#undef F\nF", "1 3 F F"),
            ("#if -1 > 0u && 1 << 40 > 0 && (0 ? 1 / 0 : 'a') == 97 && true && !false\na\n#endif", "a"),
            ("#if __has_include(<b>) && !__has_include(\"x\") && defined __has_include\na\n#endif@", "a"),
            ("#define H \"b\"\n#include H\n#include <b>@#pragma once\nb", "b"),
            ("#define U(a) _Pragma(#a)\nU(unroll 4) for _Pragma(\"x\")", "unroll for x"),
            ("#define A 1\n#define A 2\nA\n#if 1\n#endif A\n#warning w", "2"),
            ("#define P a ##", "a:1:13: error: `##` needs a token on each side"),
        ],
    );
}

#[test]
fn pasted_and_saved_text_gives_the_same_tokens_and_lines() {
    let clean = "#define A(x) x + 1\n// é\nfirst_name A(2) __LINE__\n";
    let wanted = read(GLSL, clean).outcome();
    assert_eq!(wanted, "first_name 2 + 1 3");
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        (" ", "\u{a0}"),
        (" ", "\u{2009}"),
        ("t_", "t_\u{200b}"),
        ("#", "\u{feff}#"),
        ("A", "\x1b[1;32mA\x1b[m"),
    ] {
        assert_eq!(read(GLSL, &clean.replace(from, to)).outcome(), wanted, "with {to:?}");
    }
    for dialect in [GLSL, Dialect::Cpp] {
        assert_eq!(read(dialect, "#define A 1 \\ \t\r\n + 2\nA __LINE__").outcome(), "1 + 2 3");
    }
    assert_eq!(read(GLSL, "\"a\u{200d}b\"").outcome(), "\"a\u{200d}b\"");
}

#[test]
fn a_diagnostic_leads_from_the_use_through_macros_and_includes() {
    let unit = read(GLSL, "#include \"b\"@#define INNER(v) v * bad\n#define OUTER(v) INNER(v)\nx = OUTER(y);");
    let at = unit.place_of("bad");
    let wanted = "\
b:3:5: error: no
    3 | x = OUTER(y);
      |     ^^^^^
b:2:18: note: from the macro `OUTER`
    2 | #define OUTER(v) INNER(v)
      |                  ^^^^^
b:1:22: note: from the macro `INNER`
    1 | #define INNER(v) v * bad
      |                      ^^^
a:1: note: included from here
";
    assert_eq!(unit.sources.diagnostic(Severity::Error, "no", at, at).render(Colour::Off), wanted);
    let marked = |first, last| unit.sources.label(unit.place_of(first), unit.place_of(last)).place;
    assert_eq!(marked("y", "y"), Place::Columns { line: 3, column: 11, width: 1 });
    assert_eq!(marked("x", ";"), Place::Columns { line: 3, column: 1, width: 13 });
}

#[test]
fn tokens_of_a_macro_have_the_line_on_which_its_use_ends() {
    let unit = read(
        GLSL,
        "#define F(a) a body\n#line 10 3\nF(argument\n\n) after\n#line 5 \"n\"\nnamed\n#include \"b\"@\ninner",
    );
    let position = |text| unit.sources.position(unit.place_of(text)).map(|at| (at.file, at.string, at.line));
    assert_eq!([position("argument"), position("body"), position("after")], [Some(("a", 3, 12)); 3]);
    assert_eq!(position("named"), Some(("n", 3, 5)));
    assert_eq!(position("inner"), Some(("b", 3, 2)));
}

#[test]
fn every_limit_is_an_error() {
    let doubling = |first: &str, step: &dyn Fn(usize) -> String| {
        (1..60).map(step).fold(format!("{first}\n"), |text, line| text + &line)
    };
    let cases = [
        (doubling("#define A0 x", &|n| format!("#define A{n} A{0} A{0}\n", n - 1)) + "A59", "expands to more than"),
        (doubling("#define A0", &|n| format!("#define A{n} A{0} A{0}\n", n - 1)) + "A59", "expands to more than"),
        (format!("#define F(a) a a\n{}x{}", "F(".repeat(60), ")".repeat(60)), "expands to more than"),
        (format!("#define P(a) a##a\n#define F(a) P(a)\n{}x{}", "F(".repeat(60), ")".repeat(60)), "error"),
        (format!("#define F(a) a\n{}x{}", "F(".repeat(300), ")".repeat(300)), "in each other's arguments"),
        (format!("#if {}", "(".repeat(9999)), "nested more than 256"),
        (format!("#if {}", "!".repeat(9999)), "nested more than 256"),
        ("#if 0\n".repeat(66), "nested more than 65"),
        ("#include \"a\"".to_owned(), "more than 200 deep"),
        (format!("{}@{}@", "#include \"b\"\n".repeat(300), "#include \"c\"\n".repeat(300)), "more than 65536 times"),
    ];
    for ((text, words), dialect) in cases.iter().flat_map(|case| [(case, GLSL), (case, Dialect::Cpp)]) {
        let unit = read(dialect, text);
        assert_eq!(unit.output.tokens.len(), 1);
        let got = unit.outcome();
        assert!(got.contains(words), "{dialect:?} gives {got:.200} for {text:.200}");
    }
}

#[test]
fn text_that_is_never_closed_is_searched_once() {
    assert_eq!(read(Dialect::Cpp, &format!("#if 0\n{}\n#endif\nx", "\\'\\\"".repeat(200_000))).outcome(), "x");
    assert!(read(Dialect::Cpp, "_Pragma(\"/* /*\")").outcome().contains("this comment is never closed"));
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\r", " ", " ", "\\\n", "\n#define ", "\n#define F(a,b) ", "\n#define G(...) ", "\n#define A ", "\n#if ",
    "\n#elif ", "\n#else", "\n#endif", "\n#ifdef ", "\n#undef ", "\n#line ", "\n#include ", "\n#pragma ", "\"b\"", "<b>",
    "@", "F", "F(", "G(", "A", "a", "b", "(", ")", ")", ",", "#", "##", "defined", "__LINE__", "__VA_ARGS__", "_Pragma(",
    "__has_include(", "0", "1", "9e", "0x", ".", "-", "<<", "/", "*", "?", ":", "\"", "'", "\\", "é", "\u{200b}", "\u{a0}",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_ends_in_one_last_token_and_every_token_has_a_place(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..40),
        dialect in prop::sample::select(&[GLSL, Dialect::Glsl { is_es: true }, Dialect::Cpp][..]),
    ) {
        let Unit { sources, output, .. } = read(dialect, &pieces.concat());
        let last = output.tokens.iter().position(|token| matches!(token.kind, TokenKind::End | TokenKind::Error));
        prop_assert_eq!(last, Some(output.tokens.len() - 1));
        prop_assert_eq!(output.error.is_some(), output.tokens[output.tokens.len() - 1].kind == TokenKind::Error);
        for (first, last) in output.tokens.iter().zip(output.tokens.iter().rev()) {
            prop_assert!(sources.position(first.at).is_some());
            prop_assert!(sources.diagnostic(Severity::Error, "x", first.at, last.at).to_string().contains(" | "));
        }
    }

    #[test]
    fn a_continued_line_changes_no_token(pieces in prop::collection::vec(prop::sample::select(PIECES), 1..30), cut: prop::sample::Index) {
        let text = pieces.concat().replace(['\\', '\r'], " ").replace("LINE", "");
        let at = text.floor_char_boundary(cut.index(text.len()));
        let (whole, continued) = (read(GLSL, &text), read(GLSL, &format!("{}\\\n{}", &text[..at], &text[at..])));
        prop_assert_eq!(whole.output.error.is_some(), continued.output.error.is_some());
        if whole.output.error.is_none() && !text.contains('\u{200b}') {
            prop_assert_eq!(whole.outcome(), continued.outcome());
        }
    }
}
