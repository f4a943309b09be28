//! What goes into a module: kernels, overrides and versions.

use lanescope::Severity;
use lanescope::wgsl::Program;

use crate::{checked, error, module};

const MIXED: &str = "enable wgpu_ray_query;
@id(7) override count: u32 = 3;
@group(0) @binding(0) var<storage, read_write> floats: array<f32>;
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
fn clear(p: ptr<storage, f32, read_write>) { *p = 0; }
@compute @workgroup_size(1) fn zero() { clear(&floats[0]); }
@compute @workgroup_size(1) fn divide() { words[0] = 12 / count; }
@compute @workgroup_size(count) fn trace() { var query: ray_query; rayQueryProceed(&query); }
@fragment fn shade() -> @location(0) vec4f { return vec4f(); }";

fn mixed(kernel: &str) -> Program {
    Program::new("a.wgsl", MIXED).entry(kernel)
}

#[test]
fn what_we_lack_stops_only_the_kernels_that_use_it() {
    let module = module(&mixed("divide"));
    let mut dispatch = checked(&module, [("words", "zeros:4")]);
    dispatch.run().unwrap();
    assert_eq!(dispatch.buffer("0.0").unwrap().get(0).unwrap().to_integer(), Some(4));
    for (kernel, line) in [("zero", 5), ("trace", 8), ("shade", 9)] {
        assert_eq!(error(&mixed(kernel)).labels[0].place.line(), Some(line));
    }
}

#[test]
fn without_an_entry_all_kernels_are_kept_and_other_stages_get_a_warning() {
    let kernel = |name| format!("@compute @workgroup_size(1) fn {name}() {{}}");
    let compiled = Program::new("a.wgsl", kernel("b") + "@fragment fn shade() {}" + &kernel("a")).compile();
    assert_eq!(compiled.module.unwrap().kernels().unwrap(), ["b", "a"]);
    assert_eq!(compiled.diagnostics[0].severity, Severity::Warning);
}

#[test]
fn wrong_choices_are_explained() {
    for (program, words) in [
        (mixed("devide"), "it has `zero`, `divide`, `trace`\n  note: did you mean `divide`?"),
        (mixed("clear"), "a function without `@compute`"),
        (mixed("divide").constant("cuont", "1"), "did you mean `count`?"),
        (mixed("divide").constant("count", "1").constant("7", "1"), "override 7 (`count`) is set twice"),
        (mixed("divide").constant("7", "-1"), "override 7 (`count`): "),
        (mixed("divide").constant("7", "0"), "a.wgsl:2:8: error: with this value of `count`: division by zero"),
        (mixed("divide").target("opengl"), "`opengl` is not supported"),
    ] {
        let error = error(&program).to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn the_version_is_the_lowest_that_will_do_and_the_generator_is_zero() {
    let kernel = |body| {
        let buffer = "@group(0) @binding(0) var<storage> big: array<u32, 70000>; var<private> copy: array<u32, 70000>;";
        Program::new("a.wgsl", format!("{buffer} @compute @workgroup_size(1) fn main() {{\n {body} }}"))
    };
    for (body, version) in
        [("", 0x1_0000), ("_ = subgroupAdd(1);", 0x1_0300), ("subgroupBarrier();", 0x1_0300), ("copy = big;", 0x1_0500)]
    {
        assert_eq!(module(&kernel(body)).words()[1..3], [version, 0], "for {body}");
    }
    let error = error(&kernel("_ = subgroupAdd(1);").target("vulkan1.0")).to_string();
    assert!(error.starts_with("a.wgsl:2:6: error: subgroups need SPIR-V 1.3"), "{error}");
}
