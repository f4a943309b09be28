//! `--trace` and `printf`.

use serde_json::{Value, json};

use crate::Folder;

/// What the first invocation's records say after their place.
fn traced(folder: &Folder, arguments: &str, lines: std::ops::RangeInclusive<u32>) -> Vec<String> {
    let flags: Vec<_> = lines.map(|line| format!("--trace {line}")).collect();
    let outcome = folder.run(&format!("run {arguments} {} --check", flags.join(" "))).with_status(0);
    outcome.text().lines().filter_map(|line| Some(line.split_once("(0, 0, 0): ")?.1.to_owned())).collect()
}

#[test]
fn a_trace_names_each_store_as_glsl_does() {
    let folder = Folder::new();
    folder.write(
        "k.comp",
        "#version 450
        struct Part { int id; vec2 at; };
        layout(binding = 0) buffer Data { int count; Part parts[]; };
        layout(binding = 1) buffer Named { mat2 turn; } named;
        int negated(int value) { return -value; }
        void main() {
            int i = negated(count); bool odd = i % 2 != 0;
            parts[1].at.y = 0.5;
            Part copy = parts[1];
            named.turn[count] = vec2(3, 4);
            atomicAdd(count, 4);
            if (negated(i) > 7) return;
            Part unset; Part same = unset;
        }",
    );
    let run = "k.comp --bind 0=i32:1,0,0,0,0,0,-9,0,0,0 --bind 1=zeros:16";
    let wanted = [
        "i = -1",
        "odd = true",
        "parts[1].at.y = 0.5",
        "copy.id = -9",
        "copy.at = (0, 0.5)",
        "named.turn[1] = (3, 4)",
        "count = 5",
        "value = false",
        "same = (0, 0, 0)",
    ];
    assert_eq!(traced(&folder, run, 7..=13), wanted);
    assert_eq!(traced(&folder, run, 5..=5), ["return = -1", "return = 1"]);
    let trace = folder.run(&format!("run {run} --trace 7 --trace 10 --json")).json()["trace"].clone();
    let values: Vec<_> =
        trace.as_array().unwrap().iter().map(|it| json!([it["variable"], it["value"], it["line"]])).collect();
    assert_eq!(values, [json!(["i", -1, 7]), json!(["odd", true, 7]), json!(["named", [3.0, 4.0], 10])]);
}

#[test]
fn metal_keeps_its_signs_and_wgsl_its_lets() {
    let folder = Folder::new();
    folder.write(
        "k.metal",
        "struct Pair { short low; uint high; };
        kernel void k(device int* x, device Pair* pairs) {
            const int less = x[0] - 2; uint wrapped = less;
            (x + 1)[1] = less;
            pairs[1].low = less;
        }",
    );
    let wanted = ["less = -1", "wrapped = 4294967295", "x[2] = -1", "pairs[1].low = -1"];
    assert_eq!(traced(&folder, "k.metal --local 1 --bind x=i32:1,0,0 --bind pairs=zeros:16", 3..=5), wanted);
    folder.write(
        "k.wgsl",
        "@group(0) @binding(0) var<storage, read_write> x: array<i32>;
        fn twice(n: i32) -> i32 { return 2 * n; }
        @compute @workgroup_size(1) fn main() {
            let first = &x[0]; let less: i32 = (*first - 2);
            let again = less; let both = vec2(less,
                twice(again));
            let called = twice(both.y);
            x[1] = called;
        }",
    );
    let wanted = ["less = -1", "value = -2", "both = (-1, -2)", "called = -4", "x[1] = -4"];
    assert_eq!(traced(&folder, "k.wgsl --bind x=i32:1,0", 4..=8), wanted);
}

#[test]
fn a_bare_line_is_in_the_compiled_file_and_a_listing_has_its_own() {
    let folder = Folder::new();
    folder.write("inner.glsl", "\n\n\nvoid set() { x[1] = 2; }\n");
    folder.write(
        "k.comp",
        "#version 450\nlayout(binding = 0) buffer B { int x[]; };\n#include \"inner.glsl\"\nvoid main() { x[0] = 1; set(); }",
    );
    assert_eq!(traced(&folder, "k.comp --bind 0=zeros:8", 4..=4), ["x[0] = 1"]);
    let outcome = folder.run("run k.comp --bind 0=zeros:8 --trace inner.glsl:4");
    assert_eq!(outcome.text(), "./inner.glsl:4: invocation (0, 0, 0): x[1] = 2\n");

    folder.run("compile k.comp -o k.spv").with_status(0);
    folder.run("run k.spv --bind 0=zeros:8 --trace 4").with_status(1).saying("compile it with -g");
    let listing = folder.run("dis k.spv");
    let line = listing.text().lines().position(|line| line.contains("OpStore")).unwrap() as u32 + 1;
    folder.write("k.spvasm", listing.text());
    assert_eq!(traced(&folder, "k.spvasm --bind 0=zeros:8", line..=line), ["x[0] = 1"]);
}

fn printing(body: &str) -> String {
    format!(
        "#version 450
        #extension GL_EXT_debug_printf : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(local_size_x = 3) in;
        void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}"
    )
}

#[test]
fn prints_come_by_workgroup_and_invocation_for_any_number_of_threads() {
    let folder = Folder::new();
    folder.write(
        "k.comp",
        printing(r#"debugPrintfEXT("%u a", i); barrier(); if (i % 2 == 0) debugPrintfEXT("%u b\n", i);"#),
    );
    let wanted: Vec<_> =
        (0..300).flat_map(|i| [format!("{i} a"), format!("{i} b\n")].into_iter().take(2 - i % 2)).collect();
    for flags in ["--threads 1", "--threads 3", "--check", "--repeat 2"] {
        assert_eq!(folder.run(&format!("run k.comp --groups 100 --json {flags}")).json()["printed"], json!(wanted));
    }
    assert_eq!(folder.run("run k.comp").with_status(0).text(), "0 a\n0 b\n1 a\n2 a\n2 b\n");
    folder
        .run("run k.comp --on agx")
        .with_status(1)
        .saying("k.comp:5: error: printf is not supported in Apple GPU code");
}

#[test]
fn every_type_of_glsl_prints_and_a_misfit_is_refused_at_its_line() {
    let folder = Folder::new();
    let call = r#"debugPrintfEXT("%d %d %ul %lu %.2v2f %g %x 100%%", int8_t(-3), i == 0, 255ul, 255ul, f16vec2(0.5, i), 1e-7lf, 1.0);"#;
    folder.write("k.comp", printing(call));
    let printed = folder.run("run k.comp --json").json()["printed"].clone();
    assert_eq!(printed[0], "-3 1 ff 255 0.50, 0.00 1e-07 3f800000 100%");
    for (call, words) in [
        (r#""%f", i"#, "`%f` takes a float, but is given an integer"),
        (r#""%u %u", i"#, "`%u` has no argument"),
        (r#""%u", gl_LocalInvocationID"#, "`%u` is given a vector of 3, which takes `%v3u`"),
    ] {
        folder.write("k.comp", printing(&format!("debugPrintfEXT({call});")));
        folder.run("run k.comp").with_status(1).saying("k.comp:5: error").saying(words);
    }
}

#[test]
fn a_kernel_that_prints_for_ever_ends_within_the_limits() {
    let folder = Folder::new();
    folder.write("k.comp", printing(r#"while (i < 9) debugPrintfEXT("%4000u", i);"#));
    let report = folder.run("run k.comp --max-steps 200000 --json").with_status(3).json();
    assert_eq!(report["printed"].as_array().unwrap().len(), (64 << 20) / 4000 + 1);
    assert!(report["left_out"].as_u64().unwrap() > 100_000);
    assert_eq!(report["findings"][0]["kind"], Value::from("step-limit"));
}
