//! Compares our trees and refusals with glslang's.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use lanescope_glsl::{Options, Target};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::texts::{compiled_with, marked_lines, shader, shaders_in, with_one_mistake};

/// What glslang prints on standard error. It goes on after an error.
fn glslang(text: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--target-env vulkan1.3 -C -i --stdin -S comp".split(' ');
    let mut command = Command::new("glslang");
    command.args(flags).current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("glslang is on the PATH");
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap()
}

fn error_lines(log: &str, unit: &str) -> impl Iterator<Item = u32> {
    let start = format!("ERROR: {unit}:");
    log.lines().filter_map(move |line| line.strip_prefix(&start)?.split(':').next()?.parse().ok())
}

fn options() -> Options {
    Options { target: Some(Target::for_vulkan(3)), wants_ast: true, ..Options::default() }
}

fn assert_same_tree(name: &str, text: &str) {
    let (ours, theirs) = (compiled_with(text, &options()).ast(), glslang(text));
    let lines = |log: &str| {
        let tree = log.lines().skip_while(|line| !line.starts_with("Shader version"));
        tree.filter(|line| !line.is_empty()).map(str::to_owned).chain(["the end".to_owned()]).collect::<Vec<_>>()
    };
    assert!(ours.contains("Linker Objects"), "{name} is refused");
    for (ours, theirs) in lines(&ours).iter().zip(&lines(&theirs)) {
        assert_eq!(ours, theirs, "{name}");
    }
}

#[test]
fn the_trees_are_the_same() {
    for (name, text) in shaders_in("shaders").iter().filter(|(_, text)| !text.contains("#include")) {
        assert_same_tree(name, text);
    }
}

#[test]
fn glslang_refuses_each_mistake_at_the_same_line() {
    for (name, text) in shaders_in("language/mistakes") {
        // Most of a run of glslang is its start, so each mistake is one unit of the same run.
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("glslang");
        command.args(["--target-env", "vulkan1.3", "-C"]).current_dir(&folder);
        let mistakes: Vec<_> = marked_lines(&text).iter().map(|&(line, _)| (line, format!("{line}.comp"))).collect();
        for (line, unit) in &mistakes {
            fs::write(folder.path().join(unit), with_one_mistake(&text, *line)).unwrap();
            command.arg(unit);
        }
        let log = String::from_utf8(command.output().expect("glslang is on the PATH").stderr).unwrap();
        for (line, unit) in &mistakes {
            assert_eq!(error_lines(&log, unit).next(), Some(*line), "{name}");
        }
    }
}

const OPERANDS: &str = "b i u f d h s v iv uv bv m N F true 3 2u 1.5 0.5lf 2.0hf 3s 7ul vec2(0.5,2) ivec2(-3,4) K";
const GLOBALS: &str = "bool b; mediump int i; uint u; lowp float f; double d; float16_t h; int16_t s; mediump vec2 v; \
                       ivec2 iv; uvec2 uv; bvec2 bv; mat2 m; const lowp vec2 K = vec2(1, 3); \
                       layout(constant_id = 0) const int N = 2; layout(constant_id = 1) const float F = 0.25;";
const FORMS: &str = "A+B A-B A*B A/B A%B A<<B A&B A==B A<B A&&B A=B A+=B A*=B -A !A ~A A++ b?A:B A.x A.yx A[1] float(A) \
                     int(A) uvec2(A) vec2(A,B) vec4(A,B) mat2(A) dvec2(A) bool(A) max(A,B) mod(A,B) dot(A,B) sqrt(A) \
                     lessThan(A,B) mix(A,B,b) bitCount(A)";

fn expressions() -> impl Strategy<Value = String> {
    let leaves = select(OPERANDS.split(' ').map(str::to_owned).collect::<Vec<_>>());
    leaves.prop_recursive(2, 4, 2, |operand| {
        let forms = select(FORMS.split(' ').collect::<Vec<_>>());
        (forms, operand.clone(), operand)
            .prop_map(|(form, a, b)| form.replace('A', &format!("({a})")).replace('B', &format!("({b})")))
    })
}

#[test]
fn random_expressions_get_the_same_verdict_and_the_same_tree() {
    let mut runner = TestRunner::deterministic();
    let statements: Vec<String> =
        (0..4000).map(|_| expressions().new_tree(&mut runner).unwrap().current() + ";").collect();
    let program =
        |statements: &[String]| shader(&["EXT_shader_explicit_arithmetic_types"], GLOBALS, &statements.join("\n"));
    let refused: BTreeSet<u32> = error_lines(&glslang(&program(&statements)), "stdin").collect();
    let mut accepted = Vec::new();
    for (line, statement) in (100..).zip(statements) {
        let is_refused = compiled_with(&program(std::slice::from_ref(&statement)), &options()).units[0].has_error();
        assert_eq!(is_refused, refused.contains(&line), "{statement}");
        accepted.extend((!is_refused).then_some(statement));
    }
    assert!(accepted.len() > 1000 && refused.len() > 1000);
    assert_same_tree("the accepted expressions", &program(&accepted));
}
