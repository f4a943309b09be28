//! The second tier of `--on vulkan`. It has lavapipe for a driver, under the validation layer, which reports to standard output.

mod images;
#[path = "../support/mod.rs"]
mod support;

use serde_json::json;

use support::{Folder, repository, transcripts};

fn shader(extensions: &[&str], rest: &str) -> String {
    let lines: Vec<_> = extensions.iter().map(|name| format!("#extension GL_{name} : require\n")).collect();
    format!("#version 450\n{}{rest}", lines.concat())
}

#[test]
fn every_kind_of_slot_reaches_the_driver() {
    let folder = Folder::new();
    let source = "layout(local_size_x_id = 0) in;
        layout(constant_id = 1) const int16_t SMALL = 0s;
        layout(constant_id = 2) const bool ON = false;
        layout(constant_id = 3) const double WIDE = 0;
        layout(buffer_reference) buffer Far { int far[]; };
        layout(set = 2, binding = 5) uniform Near { int near; };
        layout(binding = 0) buffer Lists { int8_t list[]; } lists[3];
        layout(binding = 1) buffer Open { int open[]; } opens[];
        layout(binding = 2) buffer Unused { int unused; };
        layout(push_constant) uniform Push { int pushed; Far reference; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            int all = SMALL + int(ON) + int(WIDE) + near + pushed + lists[2].list.length() + opens[nonuniformEXT(i % 2)].open[0];
            reference.far[i] += all;
            if (i < 3) lists[2].list[i] = int8_t(all);
        }";
    let extensions = ["EXT_buffer_reference", "EXT_shader_explicit_arithmetic_types", "EXT_nonuniform_qualifier"];
    folder.write("k.comp", shader(&extensions, source));
    let constants = "--spec 0=3 --spec 1=-20 --spec 2=1 --spec 3=40 --groups 2";
    let data = "--bind near=i32:300 --bind 0[2]=zeros:3 --bind 1[0]=i32:4000 --bind 1[1]=i32:5000 --bind 2=i32:9 --push i32:60000";
    let run = format!(
        "run k.comp {constants} {data} --bind reference=iota:i32:6 --on vulkan,cpu --repeat 2 --print reference --json"
    );
    let report = folder.run(&run).with_status(0).json();
    assert_eq!(report["values"]["reference"], json!([64324, 65325, 64326, 65327, 64328, 65329]));
    assert_eq!(report["runs"][0]["subgroup"], report["runs"][1]["subgroup"]);
}

#[test]
fn large_buffers_wgsl_and_scripts_run() {
    let folder = Folder::new();
    assert!(
        folder
            .findings("run examples/scale.comp --bind x=random:f32:5000001 --groups 65535 --on cpu,vulkan")
            .is_empty()
    );
    let histogram = "run examples/histogram.wgsl --bind values=random:u32:64 --bind counts=zeros:16 --groups 8";
    assert!(folder.findings(&format!("{histogram} --on cpu,vulkan --device LLVMpipe")).is_empty());
    let robust = "run examples/lights.comp --bind lights=iota:f32:12 --bind brightness=zeros:8 --robust";
    assert!(folder.findings(&format!("{robust} --on cpu,vulkan --device 0")).is_empty());
    let report = folder.run("test examples/sums.amber --on vulkan --json").with_status(3).json();
    assert!(report["scripts"][0]["errors"][0]["message"].as_str().unwrap().contains("where 1008 is expected"));
    assert!(folder.run("devices").with_status(0).text().starts_with("0: llvmpipe"));
}

#[test]
fn what_the_device_lacks_is_named() {
    let folder = Folder::new();
    let flow = shader(&["EXT_subgroup_uniform_control_flow"], "void main() [[subgroup_uniform_control_flow]] {}");
    folder.write("flow.comp", flow);
    folder.write("large.comp", shader(&[], "shared float tile[100000]; void main() { tile[0] = 1; }"));
    for (arguments, words) in [
        ("flow.comp", "lacks the feature shaderSubgroupUniformControlFlow"),
        ("large.comp", "bytes of shared memory, and the launch has 400000"),
        ("examples/scale.comp --bind x=zeros:16 --subgroup 128", "lanes, and not of 128"),
        ("examples/scale.comp --bind x=zeros:16 --groups 1,100000", "workgroups along y, and the launch has 100000"),
        ("examples/scale.comp --bind x=zeros:0", "Vulkan has no empty buffers"),
        ("examples/scale.comp --bind x=zeros:16 --device 7", "`7` names no Vulkan device"),
        ("examples/scale.comp", "this would do for a start: --bind 0=zeros:16"),
    ] {
        let outcome = folder.run(&format!("run {arguments} --on vulkan")).with_status(1).saying(words);
        assert_eq!(outcome.text(), "");
    }
}

#[test]
fn a_crash_and_a_dispatch_without_end_become_errors() {
    let folder = Folder::new();
    let wild = "layout(buffer_reference) buffer Far { int far; };
        layout(push_constant) uniform Push { Far reference; };
        void main() { reference.far = 1; }";
    folder.write("wild.comp", shader(&["EXT_buffer_reference"], wild));
    folder.run("run wild.comp --push u64:16 --on vulkan").with_status(1).saying("the Vulkan driver has crashed");
    folder.write(
        "slow.comp",
        shader(&[], "layout(binding = 0) buffer B { int x; }; void main() { while (atomicAdd(x, 0) == 0); }"),
    );
    let run = folder.run("run slow.comp --bind 0=zeros:4 --groups 65535,65535 --on vulkan --timeout 0.5");
    run.with_status(1).saying("is still running after 0.5 s");
}

#[test]
fn the_docs_show_what_a_driver_prints() {
    assert!(transcripts::check(transcripts::needs_driver) > 0, "the transcripts were not found");
}
