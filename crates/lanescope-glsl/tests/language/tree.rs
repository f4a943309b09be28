use crate::{compiled, shader, tree_of};

fn check(extensions: &[&str], globals: &str, statement: &str, wanted: &[&str]) {
    assert_eq!(tree_of(&shader(extensions, globals, statement)), wanted, "{statement}");
}

#[test]
fn an_implicit_conversion_is_a_node() {
    let wanted = [
        "add ( temp highp float)",
        "Convert int to float ( temp highp float)",
        "'i' ( global highp int)",
        "'x' ( global highp float)",
    ];
    check(&[], "int i; float x;", "i + x;", &wanted);
}

#[test]
fn an_operation_has_the_highest_precision_of_its_operands_and_a_shift_that_of_its_left() {
    let globals = "lowp int low; mediump int medium;";
    for (statement, label) in
        [("low + medium;", "add ( temp mediump int)"), ("low << medium;", "left-shift ( temp lowp int)")]
    {
        assert_eq!(tree_of(&shader(&[], globals, statement))[0], label);
    }
}

#[test]
fn a_default_precision_ends_with_its_scope() {
    let lines = tree_of(&shader(&[], "", "{ precision mediump float; float a; a; } float b; b;"));
    assert_eq!(lines, ["'a' ( temp mediump float)", "'b' ( temp highp float)"]);
}

#[test]
fn overloads_prefer_the_exact_type_and_then_the_nearer_conversion() {
    let globals = "void f(float x) {} void f(double x) {} void f(uvec2 x) {}";
    for (argument, signature) in [("1", "f(f1;"), ("1.0lf", "f(d1;"), ("ivec2(1)", "f(vu2;")] {
        let label = format!("Function Call: {signature} ( global void)");
        assert_eq!(tree_of(&shader(&[], globals, &format!("f({argument});")))[0], label);
    }
}

#[test]
fn an_out_argument_of_another_type_goes_through_a_temporary() {
    let wanted = [
        "Comma ( global void)",
        "Function Call: get(i1; ( global void)",
        "'tempArg' ( temp highp int)",
        "move second child to first child ( temp highp float)",
        "'x' ( global highp float)",
        "Convert int to float ( temp highp float)",
        "'tempArg' ( temp highp int)",
    ];
    check(&[], "float x; void get(out int i) { i = 1; }", "get(x);", &wanted);
}

#[test]
fn only_what_spirv_can_defer_stays_a_specialization_constant() {
    let globals = "layout(constant_id = 0) const int N = 2;";
    for (statement, is_deferred) in
        [("N * 2 > 3;", true), ("uvec2(N, 1).y;", true), ("N * 2.0;", false), ("max(N, 1);", false)]
    {
        let label = &tree_of(&shader(&[], globals, statement))[0];
        assert_eq!(label.contains("specialization-constant"), is_deferred, "{label}");
    }
}

#[test]
fn precise_reaches_back_through_variables_and_only_the_members_that_matter() {
    let body = "Pair pair = Pair(x * x, x + x); float copy = pair.used; precise float result = copy;";
    let lines = tree_of(&shader(&[], "struct Pair { float used, unused; }; float x;", body));
    assert!(lines.contains(&"component-wise multiply ( noContraction temp highp float)".to_owned()));
    assert!(lines.contains(&"add ( temp highp float)".to_owned()));
}

/// glslang makes it a local of each function that names it.
#[test]
fn a_precise_global_is_one_variable_for_all_functions() {
    let text = shader(&[], "precise float total; void add() { total += 1.0; }", "total = 0.0; add();");
    let module = lanescope_spirv::Module::from_words("test", compiled(&text).words.unwrap()).unwrap();
    lanescope_spirv::validate(&module, None).unwrap();
    let classes: Vec<_> =
        module.instructions().filter(|it| it.name() == "OpVariable").map(|it| it.operands()[0]).collect();
    assert_eq!(classes, [lanescope_spirv::spec::StorageClass::Private as u32]);
}

/// glslang converts the integer's bits as if they were a float.
#[test]
fn with_only_the_storage_extension_an_integer_still_becomes_the_right_half() {
    let wanted = ["Convert float to float16_t ( temp float16_t)", "Constant:", "3.000000"];
    check(&["EXT_shader_16bit_storage"], "", "float16_t(3);", &wanted);
}

#[test]
fn the_size_of_a_reference_is_a_constant() {
    let extensions = ["EXT_buffer_reference2", "EXT_shader_explicit_arithmetic_types_int64"];
    let globals = "layout(buffer_reference, buffer_reference_align = 8) buffer Node { vec3 at; int a, b; };";
    check(&extensions, globals, "uint64_t(Node(0ul) + 1);", &["Constant:", "24 (const uint64_t)"]);
}

#[test]
fn an_open_array_is_as_long_as_its_highest_index_needs() {
    let text = compiled(&shader(&[], "float table[];", "table[6] = table[2];")).ast();
    let (unit, linked) = text.split_once("Linked compute stage").unwrap();
    assert!(unit.contains("'table' ( global unsized 7-element array of highp float)"));
    assert!(linked.contains("'table' ( global 7-element array of highp float)"));
}
