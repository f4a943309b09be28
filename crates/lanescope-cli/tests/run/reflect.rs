//! `lanescope reflect`, and the layouts in other commands' errors.

use serde_json::{Value, json};

use crate::Folder;

const GLSL: &str = "#version 450
    #extension GL_EXT_buffer_reference : require
    layout(local_size_x_id = 0, local_size_y = 2) in;
    layout(constant_id = 4) const int TILE = 8;
    layout(constant_id = 5) const bool FAST = true;
    struct Part { bool live; vec3 at; };
    layout(buffer_reference) buffer Samples { vec2 samples[]; };
    layout(set = 2, binding = 1, row_major) uniform Frame { mat3x2 view; float gains[2][3]; } frame;
    layout(binding = 0) readonly buffer Parts { Part parts[]; } lists[2];
    layout(binding = 3) writeonly buffer Output { float y[]; };
    layout(binding = 4, r32f) uniform image2D unused;
    layout(push_constant) uniform Step { uint count; Samples from; };
    shared float tile[TILE], never[100];
    void main() {
        tile[0] = frame.gains[1][2] + lists[0].parts[0].at.x + lists[1].parts[0].at.y + from.samples[count].x;
        y[gl_GlobalInvocationID.x] = FAST ? tile[0] : 0;
    }";

const METAL: &str = "struct Params { short bias; packed_float3 at; float2x2 turn; bool on; };
    constant int SHIFT [[function_constant(3)]];
    kernel void first(device packed_int3* x [[buffer(1)]], constant Params& p [[buffer(4)]], threadgroup half* t,
                      uint i [[thread_position_in_grid]]) {
        threadgroup uint counts[5];
        t[i % 4] = counts[0] = 1;
        x[i][0] = p.bias + SHIFT;
    }
    kernel void second(device float* y) { *y = 0; }";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("k.comp", GLSL);
    folder.write("k.metal", METAL);
    folder
}

fn rows(list: &Value, fields: &[&str]) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| fields.iter().map(|&field| item[field].clone()).collect::<Value>())
        .collect()
}

#[test]
fn a_shader_shows_its_blocks_under_the_chosen_constants() {
    let folder = folder();
    let all = folder.run("reflect k.comp --spec 0=16 --spec TILE=3 --json").with_status(0).json();
    assert_eq!(all["entry_points"], json!([{ "name": "main", "workgroup_size": [16, 2, 1], "shared_bytes": 12 }]));
    let bindings = json!([
        [0, 0, "Parts", "storage buffer", 2, false, true],
        [0, 3, "Output", "storage buffer", null, true, true],
        [0, 4, "unused", "image", null, true, false],
        [2, 1, "Frame", "uniform buffer", null, false, true],
    ]);
    assert_eq!(rows(&all["bindings"], &["set", "binding", "name", "kind", "count", "writable", "used"]), bindings);
    assert_eq!(rows(&all["bindings"], &["dimension", "format"])[2], json!(["2D image", "r32f"]));
    let (layout, parts) = (["name", "type", "offset", "stride"], &all["bindings"][0]["members"]);
    assert_eq!(rows(parts, &layout), json!([["parts", "Part[]", 0, 32]]));
    assert_eq!(rows(&parts[0]["members"], &layout), json!([["live", "uint", 0, null], ["at", "vec3", 16, null]]));
    let frame = json!([["view", "mat3x2", 0, null, 16, true], ["gains", "float[2][3]", 32, 48, null, null]]);
    assert_eq!(rows(&all["bindings"][3]["members"], &[&layout[..], &["matrix_stride", "row_major"]].concat()), frame);
    assert_eq!(
        rows(&all["push_constants"], &layout),
        json!([["count", "uint", 0, null], ["from", "Samples", 8, null]])
    );
    assert_eq!(rows(&all["references"][0]["members"], &layout), json!([["samples", "vec2[]", 0, 8]]));
    let constants = rows(&all["spec_constants"], &["id", "name", "type", "default"]);
    assert!(
        [json!([4, "TILE", "int", 8]), json!([5, "FAST", "bool", true])]
            .iter()
            .all(|it| constants.as_array().unwrap().contains(it))
    );

    folder.run("compile k.comp -o k.spv").with_status(0);
    folder.run("compile k.comp --emit mlir -o k.mlir").with_status(0);
    assert_eq!(folder.run("reflect k.spv").with_status(0).text(), folder.run("reflect k.comp").text());
    let offsets =
        |file| rows(&folder.run(&format!("reflect {file} --json")).json()["push_constants"], &["offset", "size"]);
    assert_eq!(offsets("k.mlir"), offsets("k.comp"));
}

#[test]
fn metal_and_wgsl_spell_types_in_their_own_way() {
    let folder = folder();
    let all = folder.run("reflect k.metal --json").with_status(0).json();
    assert_eq!(
        rows(&all["entry_points"], &["name", "workgroup_size", "shared_bytes"]),
        json!([["first", null, 20], ["second", null, 0]])
    );
    let bindings = json!([["first", 1, "x"], ["first", 4, "p"], ["first", 5, "t"], ["second", 0, "y"]]);
    assert_eq!(rows(&all["bindings"], &["entry", "binding", "name"]), bindings);
    assert_eq!(rows(&all["bindings"][0]["members"], &["type", "stride"]), json!([["packed_int3[]", 12]]));
    let params = &all["bindings"][1]["members"][0];
    assert_eq!(json!([params["type"], params["size"]]), json!(["Params", 40]));
    let members = json!([["short", 0], ["packed_float3", 4], ["float2x2", 16], ["bool", 32]]);
    assert_eq!(rows(&params["members"], &["type", "offset"]), members);
    assert_eq!(all["spec_constants"], json!([{ "id": 3, "name": "SHIFT", "type": "int", "default": null }]));

    let all = folder.run("reflect examples/histogram.wgsl --json").with_status(0).json();
    assert_eq!(rows(&all["bindings"][0]["members"], &["name", "type", "stride"]), json!([["values", "array<u32>", 4]]));
    assert_eq!(all["spec_constants"], json!([{ "id": null, "name": "bins", "type": "u32", "default": 4 }]));
}

#[test]
fn the_flags_in_the_error_for_an_unbound_slot_work() {
    let folder = folder();
    for run in [
        "run k.comp --groups 3 --spec 0=8",
        "run k.comp --groups 3 --on agx",
        "run k.metal --entry first --local 4 --groups 2",
        "run examples/histogram.wgsl --spec bins=8",
        "run examples/factorial.spvasm --local 4",
        "run examples/saxpy.spvasm --bind x=zeros:8 --bind y=zeros:8",
    ] {
        let error = folder.run(run).with_status(1).saying("the layout of").stderr;
        let flags = error.lines().find_map(|line| line.split_once("for a start: ")).unwrap().1.replace('\'', "");
        folder.run(&format!("{run} {flags}")).with_status(0);
    }
}
