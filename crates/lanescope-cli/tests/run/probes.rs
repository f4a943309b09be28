//! `--nan`, `--undefined`, `--robust` and `--allow`.

use serde_json::{Value, json};

use crate::{Folder, REVERSE};

/// The statement is on line 7. `x` is 1, 0, -1, 1e30, inf and NaN, and `n` is 1, 0, -1, 32 and the least integer.
fn glsl(folder: &Folder, statement: &str, flags: &str) -> Vec<Value> {
    let source = format!(
        "#version 450
        #extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_KHR_shader_subgroup_shuffle : require
        #extension GL_EXT_shader_atomic_float : require
        layout(local_size_x = 4) in; layout(binding = 0) readonly buffer In {{ float x[6]; int n[5]; }};
        layout(binding = 1) buffer Out {{ vec2 v; float y; int m; }};
        void main() {{ {statement}; }}"
    );
    folder.write("k.comp", source);
    let data = "f32:1,0,-1,1e30,inf,nan,i32:1,0,-1,32,-2147483648";
    folder.findings(&format!("run k.comp --bind 0={data} --bind 1=f32:0,0,3e38,0 {flags}"))
}

fn messages(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|finding| finding["message"].as_str().unwrap()).collect()
}

#[test]
fn the_operation_that_makes_a_nan_or_an_infinity_is_named_and_none_that_hands_one_on() {
    let folder = Folder::new();
    for (statement, wanted) in [
        ("y = x[0] / x[1]", "`1 / 0` gives inf in f32"),
        ("y = x[4] - x[4]", "`inf - inf` gives nan in f32"),
        ("y = log(x[1])", "`log(0)` gives -inf in f32"),
        ("v = vec2(x[5], x[3]) * x[3]", "`1e30 * 1e30` gives inf in f32"),
        ("v = normalize(vec2(x[1]))", "`normalize` gives nan in f32"),
        ("v = mat2(x[3]) * vec2(x[3])", "`*` gives inf in f32"),
        ("m = int(packHalf2x16(vec2(x[0], x[3])))", "`f16(1e30)` gives inf in f16"),
        ("y = subgroupMul(x[3])", "a product over lanes gives inf in f32"),
        ("if (subgroupElect()) atomicAdd(y, x[3] * 1e8)", "`atomicAdd(3e38, 1e38)` gives inf in f32"),
        ("y = x[5] + x[0] * x[4] + max(x[5], x[4])", ""),
        ("y = subgroupAdd(gl_LocalInvocationID.x == 2 ? x[4] : x[0])", ""),
        ("y = exp(-x[4]) + uintBitsToFloat(0xff800000u) + unpackHalf2x16(uint(n[2])).x", ""),
        ("y = tanh(x[3]) + smoothstep(x[1], x[0], x[3]) + atan(x[0], x[1])", ""),
        ("y = x[1] > 0.0 ? x[0] / x[1] : x[0]", ""),
    ] {
        let findings = glsl(&folder, statement, "--nan");
        assert_eq!(messages(&findings), Vec::from_iter((!wanted.is_empty()).then_some(wanted)), "{statement}");
        assert!(findings.iter().all(|finding| finding["kind"] == "not-finite" && finding["line"] == 7));
        assert_eq!(glsl(&folder, statement, ""), [] as [Value; 0]);
    }
}

#[test]
fn only_the_first_nan_is_a_finding_until_it_is_allowed() {
    let (folder, run) = (Folder::new(), "run examples/logits.metal --local 4 --bind x=f16:1,2,12,3 --nan");
    let place = |flags: &str| {
        let findings = folder.findings(&format!("{run} {flags}"));
        findings
            .iter()
            .map(|finding| json!([finding["line"], finding["invocation"], finding["calls"][0]["line"]]))
            .collect::<Vec<_>>()
    };
    assert_eq!(place(""), [json!([9, [2, 0, 0], 13])]);
    assert_eq!(place("--check --subgroup 4 --vector-path portable"), place(""));
    assert_eq!(place("--allow not-finite:9"), [json!([14, [2, 0, 0], null])]);
    assert_eq!(place("--allow not-finite:other.metal:9"), place(""));
    assert_eq!(place("--allow not-finite:logits.metal:9 --allow not-finite:14"), [] as [Value; 0]);
}

#[test]
fn a_nan_that_the_data_brings_is_pointed_out() {
    let run = Folder::new().run("run examples/blend.wgsl --bind x=f32:1,2,nan,4 --nan");
    run.with_status(0).saying("warning: the data of slot `x` has a NaN before the kernel runs, in `x[2]`");
}

#[test]
fn undefined_results_are_named_with_their_operands() {
    let folder = Folder::new();
    for (statement, wanted) in [
        ("m = n[2] / n[1]", "`-1 / 0` has no defined result: the divisor is 0"),
        ("m = n[4] / n[2]", "`-2147483648 / -1` has no defined result: the quotient does not fit its type"),
        ("m = n[2] % n[3]", "`-1 % 32` has no defined result: in Vulkan, neither side may be negative"),
        ("m = n[0] << n[3]", "`1 << 32` has no defined result: the shift is by the number's width or more"),
        ("m = n[0] >> n[2]", "`1 >> -1` has no defined result: the shift is by the number's width or more"),
        ("m = int(x[3])", "`i32(1e30)` has no defined result: the value does not fit the type"),
        ("m = int(x[0] * 2147483648.0)", "`i32(2147483600)` has no defined result: the value does not fit the type"),
        ("m = int(uint(x[5]))", "`u32(nan)` has no defined result: the value does not fit the type"),
        ("y = pow(x[2], 2.0)", "`pow(-1, 2)` has no defined result: the base is negative"),
        (
            "m = clamp(n[1], n[0], n[2])",
            "`clamp(0, 1, -1)` has no defined result: the lower bound is above the upper one",
        ),
        (
            "m = bitfieldExtract(n[0], n[0], n[3])",
            "`bitfieldExtract(1, 1, 32)` has no defined result: the field does not lie within the number's bits",
        ),
        (
            "m = subgroupShuffleXor(n[0], uint(n[3]))",
            "a shuffle with the mask 32 has no defined result: there are not that many lanes",
        ),
        ("m = (n[0] << (n[3] - 1)) + n[2] / n[3] + n[0] % n[3] + bitfieldExtract(n[0], n[1], n[3])", ""),
        ("m = int(x[2] * 2147483648.0) + int(uint(x[2] * 0.9)) + subgroupShuffle(n[0], 3u)", ""),
        ("y = sqrt(x[1]) + pow(x[1], x[0]) + asin(x[2]) + x[0] / x[1]", ""),
        ("if (n[1] != 0) m = n[0] / n[1]", ""),
    ] {
        let findings = glsl(&folder, statement, "--undefined");
        assert_eq!(messages(&findings), Vec::from_iter((!wanted.is_empty()).then_some(wanted)), "{statement}");
        assert!(findings.iter().all(|it| it["kind"] == "undefined-result" && it["line"] == 7 && it["count"] == 4));
    }
    assert_eq!(glsl(&folder, "m = n[0] / n[1] + (n[0] << n[3])", "--undefined").len(), 2);
}

#[test]
fn what_a_language_defines_is_no_undefined_result() {
    let folder = Folder::new();
    folder.write(
        "k.wgsl",
        "@group(0) @binding(0) var<storage, read_write> n: array<i32>;
        @compute @workgroup_size(1)
        fn main() { n[0] = n[0] / n[1] + n[2] % n[3] + (n[0] << u32(n[3])) + i32(f32(n[0]) * 1e30); }",
    );
    folder.write("k.metal", "kernel void k(device int* n) { n[0] = (n[0] << n[3]) + n[2] % n[3]; }");
    for kernel in ["k.wgsl", "k.metal --local 1"] {
        assert_eq!(folder.findings(&format!("run {kernel} --bind 0=i32:1,0,-1,40 --undefined")), [] as [Value; 0]);
    }
}

#[test]
fn robust_access_covers_buffers_on_both_runners_and_nothing_else() {
    let folder = Folder::new();
    folder.write(
        "k.metal",
        "kernel void k(device int* x, device int* y, uint i [[thread_position_in_grid]]) {
            threadgroup int tile[2];
            y[i] = x[i + 1] + 100;
            if (x[0] < 0) tile[i * 64] = 1;
        }",
    );
    for runner in ["cpu", "agx"] {
        let run = format!("run k.metal --local 4 --bind y=zeros:12 --robust --on {runner}");
        let outcome = folder.run(&format!("{run} --bind x=i32:1,2,3 --print y --json")).with_status(0);
        assert_eq!(outcome.json()["values"]["y"], json!([102, 103, 100]));
        let findings = folder.findings(&format!("{run} --bind x=i32:-1,2,3"));
        assert_eq!(findings.iter().map(|finding| &finding["line"]).collect::<Vec<_>>(), [4]);
    }
}

#[test]
fn a_race_is_allowed_by_either_of_its_lines() {
    let folder = Folder::new();
    for (allowed, count) in
        [("data-race", 0), ("data-race:8", 0), ("data-race:10", 0), ("data-race:9", 1), ("out-of-bounds", 1)]
    {
        assert_eq!(folder.findings(&format!("{REVERSE} --check --allow {allowed}")).len(), count, "{allowed}");
    }
}
