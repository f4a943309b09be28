use std::fmt::Write;

use lanescope_glsl::Options;

use crate::{compiled, compiled_with, errors, shader};

fn outcome(globals: &str, body: &str) -> Result<(), String> {
    let compilation = compiled_with(&shader(&[], globals, body), &Options::default());
    match errors(&compilation)[..] {
        [] => Ok(()),
        [only] => Err(only.message.clone()),
        _ => panic!("a limit gives one error"),
    }
}

/// Lines that each refer to the one before, by `{0}` and `{1}`.
fn chain(first: &str, step: &str, count: usize) -> String {
    (1..=count).fold(first.to_owned(), |mut text, index| {
        let _ = write!(text, "\n{}", step.replace("{0}", &(index - 1).to_string()).replace("{1}", &index.to_string()));
        text
    })
}

#[test]
fn every_kind_of_nesting_works_up_to_the_limit_and_is_refused_past_it() {
    let kinds = [
        ("x = ", "(", "x", ")", ";"),
        ("x = ", "- ", "x", "", ";"),
        ("x = ", "abs(", "x", ")", ";"),
        ("x = ", "int(", "x", ")", ";"),
        ("x = ", "a[", "x", "]", ";"),
        ("", "x = ", "x", "", ";"),
        ("x = ", "x > 0 ? x : ", "x", "", ";"),
        ("", "{", "x++;", "}", ""),
        ("", "if (x > 0) x++; else ", "x++;", "", ""),
        ("", "while (x > 0) ", "x++;", "", ""),
    ];
    for (before, open, middle, close, after) in kinds {
        let nested = |depth| {
            outcome("int x, a[2];", &[before, &open.repeat(depth), middle, &close.repeat(depth), after].concat())
        };
        assert_eq!(nested(1990), Ok(()), "{open}");
        assert_eq!(nested(100_000), Err("this is nested more than 2000 deep".to_owned()), "{open}");
    }
    let braces = outcome("", &format!("int a[1] = {}", "{".repeat(100_000)));
    assert_eq!(braces, Err("this is nested more than 2000 deep".to_owned()));
}

#[test]
fn a_chain_of_operators_has_a_limit() {
    for link in [" + x", ", x", " * 2.0 - x"] {
        let chained = |length| outcome("float x;", &format!("precise float y = (x{});", link.repeat(length)));
        assert_eq!(chained(9000), Ok(()));
        assert!(chained(30_000).unwrap_err().contains("20000 operations deep"));
    }
    let constants = chain("layout(constant_id = 0) const int N0 = 1;", "const int N{1} = N{0} + 1;", 30_000);
    assert!(outcome(&constants, "").unwrap_err().contains("20000 operations deep"));
}

#[test]
fn a_vector_has_a_greatest_length() {
    let declared = |length| {
        compiled(&shader(&["EXT_long_vector"], "", &format!("vector<float, {length}> v = vector<float, {length}>(1);")))
    };
    assert!(declared(16_384).words.is_some());
    assert_eq!(errors(&declared(16_385))[0].message, "a vector has 1 to 16384 components");
}

#[test]
fn a_huge_array_costs_nothing() {
    assert_eq!(outcome("shared mat4 cells[2000000000][2000000000];", "cells[5][7][0].x = 1.0;"), Ok(()));
}

#[test]
fn a_specialization_constant_is_evaluated_once() {
    let doubling = chain("layout(constant_id = 0) const int N0 = 1;", "const int N{1} = N{0} + N{0};", 60);
    assert_eq!(outcome(&doubling, ""), Ok(()));
}

#[test]
fn a_long_vector_folds_in_one_pass() {
    let globals = "const vector<float, 16384> v = vector<float, 16384>(2);";
    let body = "int a[normalize(v)[9] == 1.0 / 128.0 && reflect(v, v)[9] == -262142.0 && faceforward(v, v, v)[9] < 0 ? 1 : 0];";
    let text = shader(&["EXT_long_vector"], globals, &format!("{{ {body} }}").repeat(50));
    assert!(compiled_with(&text, &Options::default()).words.is_some());
}

#[test]
fn a_call_that_converts_finds_its_function_among_thousands_of_overloads() {
    let globals =
        chain("", "struct S{1} { int a; }; int f(S{1} s, float b) { return 1; } bool f(S{1} s[2], float b);", 5000);
    assert_eq!(outcome(&globals, &chain("int x;", "x = f(S{1}(x), x);", 5000)), Ok(()));
    assert_eq!(outcome(&globals, "f(S7(1), true);"), Err("`f(S7, bool)` fits no overload".to_owned()));
}
