//! Several subgroup sizes and runners in one command, and `--fill`.

use serde_json::{Value, json};

use crate::Folder;

const SUM: &str = "run examples/block-sum.comp --bind x=iota:u32:64 --bind total=zeros:4";

#[test]
fn each_run_starts_from_the_bound_data_and_is_held_against_the_first() {
    let folder = Folder::new();
    let report = folder.run(&format!("{SUM} --subgroup 64,32,16,8,64 --print total --json")).with_status(3).json();
    let column = |list: &Value, name| list.as_array().unwrap().iter().map(|it| it[name].clone()).collect::<Value>();
    assert_eq!(report["values"]["total"], json!([2016]));
    assert_eq!(column(&report["runs"], "subgroup"), json!([64, 32, 16, 8]));
    assert_eq!(column(&report["findings"], "runs"), json!([[2], [3]]));
    assert_eq!(column(&column(&report["findings"], "first"), "got"), json!([496, 120]));

    let doubled = "run examples/scale.comp --bind x=iota:f32:4 --expect x=f32:0,2,4,6";
    folder.run(&format!("{doubled} --on cpu,agx --check --nan --repeat 2")).with_status(0).saying("both runs agree");
}

#[test]
fn a_finding_is_given_once_with_the_runs_that_have_it() {
    let folder = Folder::new();
    folder.edit("examples/block-sum.comp", |text| {
        text.replace("partial[64]", "partial[4]").replace("partial[i]", "if (i < 4) partial[i]")
    });
    let findings = folder.findings(&format!("{SUM} --subgroup 32,8,4 --allow mismatch"));
    assert_eq!(
        findings.iter().map(|it| json!([it["kind"], it["runs"]])).collect::<Vec<_>>(),
        [json!(["out-of-bounds", [1, 2]])]
    );
    // In machine code the read and the write of `*=` are a finding each.
    let findings = folder.findings("run examples/scale.comp --bind x=zeros:8 --on cpu,agx");
    assert_eq!(findings.iter().map(|it| &it["runs"]).collect::<Vec<_>>(), [&json!([0, 1]), &json!([1])]);
}

#[test]
fn filled_lanes_make_more_subgroups_of_the_same_reported_size() {
    let folder = Folder::new();
    folder.write(
        "k.comp",
        "#version 450
        #extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_KHR_shader_subgroup_ballot : require
        #extension GL_KHR_shader_subgroup_shuffle : require
        layout(local_size_x = 600) in;
        layout(binding = 0) buffer Data { uint x[][7]; };
        shared uint leaders[600];
        void main() {
            uint i = gl_LocalInvocationIndex;
            if (subgroupElect()) leaders[gl_SubgroupID] = i;
            subgroupBarrier();
            x[i] = uint[](gl_SubgroupSize, gl_NumSubgroups, gl_SubgroupID, gl_SubgroupInvocationID, leaders[gl_SubgroupID],
                          subgroupInclusiveAdd(1), subgroupBallotBitCount(subgroupBallot(true)));
        #ifdef SHUFFLE
            x[i][0] = subgroupShuffleXor(i, 16);
        #endif
        }",
    );
    for fill in [1, 8, 7, 24, 32u32] {
        let row = |i: u32| {
            [32, 600u32.div_ceil(fill), i / fill, i % fill, i - i % fill, i % fill + 1, fill.min(600 - (i - i % fill))]
        };
        let outcome = folder.run(&format!("run k.comp --bind 0=zeros:16800 --fill {fill} --check --print 0 --json"));
        assert_eq!(outcome.with_status(0).json()["values"]["0"], (0..600).flat_map(row).collect::<Value>(), "{fill}");
    }
    let findings = folder.findings("run k.comp -DSHUFFLE --bind 0=zeros:16800 --fill 8 --check");
    assert_eq!(json!([findings[0]["kind"], findings[0]["count"]]), json!(["inactive-lane-read", 600]));
}
