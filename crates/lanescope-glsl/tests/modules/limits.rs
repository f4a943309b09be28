use std::fmt::Write;

use crate::{Listing, compile_units, options};

#[track_caller]
fn check_refused(source: &str, message: &str, line: u32) {
    let compilation = compile_units(&[source], &options("vulkan1.1"));
    let errors = compilation.link.expect("the unit itself is sound").diagnostics;
    assert!(compilation.words.is_none() && errors[0].message.contains(message), "{errors:?}");
    assert_eq!(errors[0].labels[0].place.line(), Some(line));
}

fn repeated(count: u32, line: impl Fn(u32) -> String) -> String {
    (0..count).fold(String::new(), |mut text, index| {
        write!(text, "{}", line(index)).unwrap();
        text
    })
}

#[test]
fn copying_a_huge_array_is_refused_at_its_line() {
    let head =
        "layout(binding = 0) buffer B { int a[1000][1000][400]; }; shared int b[1000][1000][400];\nvoid main() {\n";
    check_refused(&format!("{head}b = a;\n}}"), "more than 4194303 ids", 4);
}

#[test]
fn an_offset_can_use_all_32_bits() {
    let block = |length| format!("layout(binding = 0) buffer B {{ int a[{length}];\nint b; }}; void main() {{}}");
    Listing::of(&[&block((1 << 30) - 1)], &options("vulkan1.1")).counts("Offset 4294967292", 1);
    check_refused(&block(1 << 30), "reaches 4 GiB", 3);
}

#[test]
fn an_instruction_can_have_65535_words() {
    let table = |length| format!("void main() {{\nint t[] = {{ {} }};\n}}", "1,".repeat(length));
    Listing::of(&[&table(65532)], &options("vulkan1.1")).counts("OpConstantComposite", 1);
    check_refused(&table(65533), "more than 65535 words", 3);
    let cases = repeated(33_000, |index| format!("case {index}:"));
    check_refused(&format!("void main() {{ int i;\nswitch (i) {{ {cases} break; }} }}"), "more than 65535 words", 3);
}

#[test]
fn a_chain_of_references_has_a_limit() {
    let chain = |length| {
        let blocks =
            repeated(length, |index| format!("layout(buffer_reference) buffer R{} {{ R{index} r; }};", index + 1));
        let head = "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer R0 { int x; };";
        format!("{head}{blocks}\nvoid main() {{ R{length} r; r = r; }}")
    };
    Listing::of(&[&chain(499)], &options("vulkan1.1")).counts("OpTypeForwardPointer", 500);
    check_refused(&chain(500), "more than 500 different blocks", 4);
}

#[test]
fn long_chains_of_calls_and_blocks_need_no_recursion() {
    let functions = repeated(20_000, |index| format!("void f{}() {{ f{index}(); }}\n", index + 1));
    let branches = "if (i > 0) i--;\n".repeat(20_000);
    let source = format!("void f0() {{}}\n{functions}void main() {{ int i; f20000(); {branches} }}");
    Listing::of(&[&source], &options("vulkan1.1")).counts("OpFunctionCall", 20_001).counts("OpSelectionMerge", 20_000);
}

#[test]
fn precise_ends_its_search_in_a_tree_of_references() {
    let source = "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node left, right; float value; };
        void main() { Node n; n = n.left; n = n.right; precise float sum = n.value + 1.0; }";
    Listing::of(&[source], &options("vulkan1.2")).counts("NoContraction", 1);
}
