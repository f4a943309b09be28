use crate::{shader, tree_of};

/// The components that the tree shows for a constant expression.
fn folded(expression: &str) -> String {
    let lines = tree_of(&shader(&["EXT_shader_explicit_arithmetic_types"], GLOBALS, &format!("{expression};")));
    assert_eq!(lines[0], "Constant:", "{expression} is not folded");
    lines[1..].iter().map(|line| line.replace("(const ", "").replace(')', "")).collect::<Vec<_>>().join(", ")
}

const GLOBALS: &str = "struct Pair { ivec2 keys; float weights[2]; };\n\
                       const Pair PAIRS[] = { { {1, 2}, {0.5, 1.5} }, Pair(ivec2(3), float[](2.5, 3.5)) };";

fn check(cases: &[(&str, &str)]) {
    for (expression, wanted) in cases {
        assert_eq!(folded(expression), *wanted, "{expression}");
    }
}

#[test]
fn literals() {
    check(&[
        ("017", "15 int"),
        ("0xFFFFFFFF", "-1 int"),
        ("4294967295u", "4294967295 uint"),
        ("65535s", "-1 int16_t"),
        ("0x8000000000000000ul", "9223372036854775808 uint64_t"),
        (".5e1f", "5.000000"),
        ("1e-6", "1.0000000000000e-06"),
        ("2.5e100lf", "2.5000000000000e+100"),
        ("1e999", "+1.#INF"),
    ]);
}

#[test]
fn floats_are_computed_as_doubles() {
    check(&[("16777216.0 + 1.0 + 1.0", "16777218.000000"), ("float16_t(2049.0) + 0.0hf", "2049.000000")]);
}

#[test]
fn integers_wrap_at_their_width() {
    check(&[
        ("2147483647 + 1", "-2147483648 int"),
        ("uint8_t(200) + uint8_t(100)", "44 uint8_t"),
        ("-1 + 0u", "4294967295 uint"),
        ("-8 >> 1", "-4 int"),
        ("-7 % 3", "-1 int"),
        ("(-2147483647 - 1) / -1", "-2147483648 int"),
    ]);
}

#[test]
fn undefined_results_are_those_of_glslang() {
    check(&[
        ("1 / 0", "2147483647 int"),
        ("1u / 0u", "4294967295 uint"),
        ("5 % 0", "5 int"),
        ("1 << 33", "2 int"),
        ("-1.0 / 0.0", "-1.#INF"),
        ("0.0 / 0.0", "1.#IND"),
        ("int(3e9)", "-2147483648 int"),
        ("uint(-1.5)", "4294967295 uint"),
    ]);
}

#[test]
fn composites() {
    check(&[
        ("PAIRS[1].weights[1]", "3.500000"),
        ("PAIRS[0].keys.yxy", "2 int, 1 int, 2 int"),
        ("PAIRS.length()", "2 int"),
        ("PAIRS[0] == PAIRS[1]", "false bool"),
        ("ivec3(mat2(1, 2, 3, 4))", "1 int, 2 int, 3 int"),
        ("mat2x3(mat2(2))", "2.000000, 0.000000, 0.000000, 0.000000, 2.000000, 0.000000"),
        ("mat3x2(1, 2, 3, 4, 5, 6) * vec3(1, 10, 100)", "531.000000, 642.000000"),
        ("vec2(1, 10) * mat3x2(1, 2, 3, 4, 5, 6)", "21.000000, 43.000000, 65.000000"),
        ("mat2(1, 2, 3, 4) * mat2(5, 6, 7, 8)", "23.000000, 34.000000, 31.000000, 46.000000"),
    ]);
}

#[test]
fn built_in_functions() {
    check(&[
        ("clamp(ivec3(-5, 2, 9), 0, 4)", "0 int, 2 int, 4 int"),
        ("roundEven(vec2(2.5, -3.5))", "2.000000, -4.000000"),
        ("mod(-1.0, 4.0)", "3.000000"),
        ("cross(vec3(1, 0, 0), vec3(0, 1, 0))", "0.000000, 0.000000, 1.000000"),
        ("distance(vec2(1, 1), vec2(4, 5))", "5.000000"),
        ("mix(vec2(1), vec2(2), bvec2(true, false))", "2.000000, 1.000000"),
        ("floatBitsToUint(1.0)", "1065353216 uint"),
        ("all(lessThan(uvec2(1, 2), uvec2(3)))", "true bool"),
    ]);
}

/// glslang gives -3 and 1.
#[test]
fn abs_and_sign_are_right_for_integers_of_every_width() {
    check(&[("abs(int16_t(-3))", "3 int16_t"), ("sign(-3l)", "-1 int64_t")]);
}
