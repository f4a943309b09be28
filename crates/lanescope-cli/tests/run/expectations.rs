//! `--expect`, and the data that is made for it.

use serde_json::{Value, json};

use crate::Folder;

/// Leaves its buffer as it is.
const KEEP: &str = "run examples/scale.comp -DFACTOR=1";

#[test]
fn a_mismatch_has_its_count_its_first_and_its_worst() {
    let findings = Folder::new().findings(&format!("{KEEP} --bind x=f32:1,2,300,4 --expect x=f32:1,2.5,330,8"));
    let side = |side: &Value| json!([side["element"], side["offset"], side["got"], side["wanted"], side["error"]]);
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!(json!([finding["kind"], finding["variable"], finding["offset"]]), json!(["mismatch", "x", 4]));
    assert_eq!(json!([finding["count"], finding["total"]]), json!([3, 4]));
    assert_eq!(side(&finding["first"]), json!(["x[1]", 4, 2.0, 2.5, 0.2]));
    assert_eq!(side(&finding["worst"]), json!(["x[3]", 12, 4.0, 8.0, 0.5]));
}

#[test]
fn the_tolerance_is_relative_above_one_and_never_covers_what_is_not_finite() {
    let folder = Folder::new();
    for (got, wanted, tolerance, differing) in [
        ("1000,0.001,0,0", "f32:1001,0.0015,-0,0", "1e-3", 0),
        ("1000,0.001,0,0", "f32:1002,0.003,-0,0", "1e-3", 2),
        ("nan,inf,-inf,1", "f32:-nan,inf,-inf,1", "0", 0),
        ("nan,inf,1,1", "f32:1,-inf,inf,nan", "1e30", 4),
        ("0.1,0.2,0.3,4", "f64:0.1,0.2,0.3,4", "0", 0),
        ("0,0,0,0", "u32:0,1,0,0", "10", 1),
    ] {
        let findings =
            folder.findings(&format!("{KEEP} --bind x=f32:{got} --expect x={wanted} --tolerance {tolerance}"));
        assert_eq!(findings.first().map_or(0, |it| it["count"].as_u64().unwrap()), differing, "{got} and {wanted}");
    }
    assert!(folder.findings(&format!("{KEEP} --bind x=zeros:16 --expect x=iota:f32:4 --allow mismatch")).is_empty());
}

#[test]
fn the_members_of_a_struct_are_compared_in_their_own_types() {
    let folder = Folder::new();
    folder.write(
        "k.comp",
        "#version 450
        struct Item { float weight; int id; vec3 at; };
        layout(binding = 0) buffer Data { Item items[]; };
        void main() { items[0].id += 0; }",
    );
    let item = |weight: &str, id: u32, padding: u32, z: u32| format!("f32:{weight},i32:{id},{padding},0,f32:0,0,{z},0");
    let run = format!("run k.comp --bind 0={},{} --tolerance 1e-3", item("1", 5, 0, 0), item("1", 5, 0, 0));
    let findings = folder.findings(&format!("{run} --expect 0={},{}", item("1.0001", 6, 9, 0), item("1", 5, 0, 1)));
    assert_eq!(json!([findings[0]["count"], findings[0]["total"]]), json!([2, 10]));
    assert_eq!(json!([findings[0]["first"]["element"], findings[0]["first"]["wanted"]]), json!(["items[0].id", 6]));
}

#[test]
fn a_reference_of_another_width_must_fit_the_slot() {
    let (folder, run) = (Folder::new(), "run examples/buckets.comp --bind x=zeros:16 --bind bucket=zeros:16");
    assert!(folder.findings(&format!("{run} --expect bucket=i64:0,0,0,0")).is_empty());
    folder.run(&format!("{run} --expect bucket=i64:0,-1,0,0")).with_status(1).saying("holds u32, which -1 cannot be");
}

#[test]
fn bfloats_are_printed_and_saved_as_such() {
    let folder = Folder::new();
    folder.write("k.metal", "kernel void k(device ushort* x) { x[0] ^= 0x8000; }");
    let outcome = folder.run("run k.metal --local 1 --bind x=bf16:0.1,1e30 --print x --save x=x.npy").with_status(0);
    assert_eq!(outcome.text(), "x: bf16[2]\n  [0]  -0.1  1e30\n");
    assert!(folder.findings("run k.metal --local 1 --bind x=x.npy --expect x=bf16:0.1,1e30").is_empty());
}
