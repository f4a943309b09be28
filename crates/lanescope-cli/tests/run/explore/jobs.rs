//! Forms, runs and the examples.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Explorer, list, program, text};
use crate::Folder;

#[test]
fn every_example_compiles_and_has_just_the_findings_that_it_is_about() {
    let explorer = Explorer::start(&Folder::new(), "");
    let examples = explorer.examples();
    assert!(examples.len() >= 5);
    for example in examples {
        let (title, state) = (text(&example["title"]), &example["state"]);
        assert_eq!(explorer.compile(&state["program"])["messages"], json!([]), "{title}");
        let ran = explorer.run(&state["program"], &state["launch"]);
        let kinds: Vec<_> = list(&ran["findings"]).iter().map(|finding| text(&finding["kind"])).collect();
        let wanted = [("race", "data-race"), ("NaN", "not-finite")].into_iter().filter(|it| title.contains(it.0));
        assert_eq!(kinds, wanted.map(|it| it.1).collect::<Vec<_>>(), "{title}");
        assert!(list(&ran["results"]).iter().any(|result| !result["before"].is_null()), "{title} writes nothing");
    }
}

#[test]
fn the_form_has_data_that_runs_clean_and_gives_a_result() {
    let explorer = Explorer::start(&Folder::new(), "");
    let kernels = [
        // Its matrices have the square of the length that it is told.
        (
            "product.comp",
            "#version 450
            layout(local_size_x = 8, local_size_y = 8) in;
            layout(binding = 0) readonly buffer A { float a[]; };
            layout(binding = 1) buffer C { float c[]; };
            layout(push_constant) uniform P { uint n; double scale; };
            void main() {
                uvec2 at = gl_GlobalInvocationID.xy;
                for (uint k = 0; k < n; k++) c[at.y * n + at.x] += a[at.y * n + k] * a[4 * k * n + at.x] * float(scale);
            }",
        ),
        (
            "particles.wgsl",
            "struct Particle { place: vec3f, age: u32 }
            struct All { length: u32, all: array<Particle> }
            @group(1) @binding(2) var<storage, read_write> world: All;
            @compute @workgroup_size(32) fn step(@builtin(global_invocation_id) id: vec3u) {
                if id.x < world.length { world.all[id.x].age += 1; }
            }",
        ),
        // It suits no workgroup of more than eight, and its buffer ends in C's array of one.
        (
            "tile.metal",
            "struct Values { float all[1]; };
            kernel void k(device Values &v, threadgroup float *spare, uint i [[thread_position_in_threadgroup]]) {
                threadgroup float tile[8];
                tile[i] = spare[i] = v.all[i];
                v.all[i] = tile[i] + 1;
            }",
        ),
    ];
    for (name, source) in kernels {
        let ran = explorer.run(&program(name, source), &json!({ "checks": ["check"] }));
        assert_eq!(ran["findings"], json!([]), "{name}: {}", ran["error"]);
        assert!(list(&ran["results"]).iter().any(|result| !result["before"].is_null()), "{name} writes nothing");
    }
}

#[test]
fn results_keep_every_bit_and_have_the_names_of_the_source() {
    let source = "struct S { long big; float odd; half small; };
        kernel void k(device S *s) { s[1].big = 9007199254740993; s[1].odd = s[0].odd / s[0].odd; }";
    let launch = json!({ "groups": [1, 1, 1], "local": [1, 1, 1], "data": { "s": "zeros:32" } });
    let ran = Explorer::start(&Folder::new(), "").run(&program("a.metal", source), &launch);
    let result = &ran["results"][0];
    assert_eq!(result["values"], json!(["0", "0", "0", "9007199254740993", "nan", "0"]));
    assert_eq!((&result["type"], &result["names"][4]), (&json!("mixed"), &json!("s[1].odd")));
}

#[test]
fn what_a_job_cannot_do_is_an_error_with_its_cause() {
    let explorer = Explorer::start(&Folder::new(), "");
    let fill = program("a.metal", "kernel void k(device int *x) { *x = 1; }");
    let run = |launch: Value| json!({ "job": "run", "program": fill, "launch": launch });
    let twice = json!({ "tabs": [{ "name": "a" }, { "name": "a" }] });
    for (job, words) in [
        (json!({ "job": "dance" }), "this is no job"),
        (json!({ "job": "compile", "program": {}, "wanted": {} }), "there is no file to compile"),
        (json!({ "job": "compile", "program": twice, "wanted": {} }), "two files have the name `a`"),
        (json!({ "job": "layout", "nodes": [[9, 9]], "edges": [[0, 1]], "sideways": false }), "leads to no node"),
        (json!({ "job": "layout", "nodes": vec![[9, 9]; 1001], "edges": [], "sideways": false }), "1001 nodes"),
        (run(json!({ "runner": "vulkan" })), "not on `vulkan`"),
        (run(json!({ "data": { "x": "i32:one" } })), "the data of `x`"),
        (run(json!({ "data": { "x": "random:f64:100000000" } })), "256 MiB of data"),
        (run(json!({ "data": { "x": "zeros:200000000", "y": "zeros:200000000" } })), "256 MiB of data"),
    ] {
        let answer = explorer.job(&job);
        assert!(text(&answer["error"]).contains(words), "{answer}");
    }
}

#[test]
fn a_link_holds_the_files_that_were_included() {
    let folder = Folder::new();
    folder.write("examples/value.h", "#define VALUE 41");
    let source = "#include <value.h>\nkernel void k(device int *x) { *x = VALUE + 1; }";
    let state =
        json!({ "program": { "tabs": [{ "name": "a.metal", "text": source }], "flags": { "include": ["examples"] } } });
    let shared = Explorer::start(&folder, "-I examples").job(&json!({ "job": "share", "state": state }));
    assert_eq!(shared["added"], json!(["examples/value.h"]));
    let reader = Explorer::start(&Folder::new(), "");
    let opened = reader.job(&json!({ "job": "follow", "link": shared["fragment"] }));
    assert_eq!(reader.run(&opened["state"]["program"], &json!({}))["results"][0]["values"][0], "42");
}

#[test]
fn a_file_opens_the_same_however_it_was_saved() {
    let folder = Folder::new();
    let clean = "#version 450\n// größer\nvoid main() {}\n";
    let windows = clean.replace('\n', "\r\n");
    let utf16: Vec<_> = format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let explorer = Explorer::start(&folder, "-I .");
    for bytes in [format!("\u{feff}{windows}").into_bytes(), clean.replace('\n', "\r").into_bytes(), utf16] {
        folder.write("a.comp", bytes);
        let tab = &explorer.job(&json!({ "job": "read", "name": "a.comp" }))["tab"];
        assert_eq!(*tab, json!({ "name": "a.comp", "text": clean, "binary": false }));
    }
}

#[test]
fn every_kind_of_image_gets_data_and_comes_back_as_a_picture() {
    let explorer = Explorer::start(&Folder::new(), "");
    let source = "#version 450
        layout(local_size_x = 4, local_size_y = 4) in;
        layout(binding = 0) uniform samplerCubeArray sky;
        layout(binding = 1) uniform utexture3D volumes[2];
        layout(binding = 2) uniform sampler how;
        layout(binding = 3) uniform samplerBuffer table;
        layout(binding = 5) uniform sampler2DMS samples;
        layout(binding = 4, rg16f) uniform image2D result;
        void main() {
            ivec2 at = ivec2(gl_GlobalInvocationID.xy);
            vec4 sum = textureLod(sky, vec4(at, 1, 0), 0) + textureLod(usampler3D(volumes[1], how), vec3(0), 0);
            imageStore(result, at, vec4(1.5, sum.x + texelFetch(table, at.x).x, texelFetch(samples, at, 3).xy));
        }";
    let ran = explorer.run(&program("a.comp", source), &json!({ "checks": ["check"] }));
    assert_eq!(ran["findings"], json!([]), "{}", ran["error"]);
    let picture = |slot: &str| &list(&ran["results"]).iter().find(|result| result["slot"] == slot).unwrap()["picture"];
    let (sky, result) = (picture("sky"), picture("result"));
    assert_eq!(json!([sky["levels"], sky["one"], sky["before"]]), json!([[[64, 64, 6]], 255, null]));
    assert_eq!(json!([result["type"], result["channels"], &text(&result["after"])[..5]]), json!(["f32", 2, "AADAP"]));
}

#[test]
fn the_file_of_an_image_comes_from_the_launch_or_a_permitted_folder() {
    let (folder, outside) = (Folder::new(), Folder::new());
    let binds = "--bind source=image:r8:1x1:u8:7 --bind target=image:rgba8:8x8";
    folder.run(&format!("run examples/blur.comp {binds} --save source=examples/grey.png")).with_status(0);
    outside.write("grey.png", folder.read("examples/grey.png"));
    let explorer = Explorer::start(&folder, "examples/blur.comp");
    let blur = program("examples/blur.comp", str::from_utf8(&folder.read("examples/blur.comp")).unwrap());
    let run = |name: &str| {
        let data = json!({ "source": format!("image:r8:{name}"), "target": "image:rgba8:8x8" });
        let files =
            json!({ "given.png": BASE64_STANDARD.encode(folder.read("examples/grey.png")), "broken.png": "AAAA" });
        explorer.job(&json!({ "job": "run", "program": blur, "launch": { "data": data, "files": files } }))
    };
    for name in ["given.png", "examples/grey.png"] {
        assert_eq!(run(name)["results"][0]["values"], json!(["7"]), "{name}");
    }
    assert!(text(&run("broken.png")["error"]).contains("not a PNG file"));
    assert!(text(&run(outside.path("grey.png").to_str().unwrap())["error"]).contains("cannot read"));
}
