//! Listings are those of the command line, and their rows lead to the right lines.

use serde_json::{Value, json};

use super::{Explorer, list, program, text};
use crate::Folder;

const GLSL: &str = "#version 450
layout(binding = 0) buffer Data { float x[]; };
float twice(float a) {
    switch (int(a)) { case 1: return 0.0; case 2: return 3.0; }
    return a * 7.0;
}
void main() {
    x[0] = sqrt(x[1]);
    x[2] = twice(x[3]);
}
";

const METAL: &str = "#include <metal_stdlib>
[[clang::noinline]] float twice(float a) {
    if (a == 1) return 0;

    return a * 7.0f;
}
kernel void k(device float *x) {
    x[0] = metal::floor(x[1]);
    x[2] = twice(x[3]);
}
";

const WGSL: &str = "@group(0) @binding(0) var<storage, read_write> x: array<f32>;
var<workgroup> tile: array<f32, 4>;
fn twice(a: f32) -> f32 {
    if a == 1 { return tile[1]; }
    return a * 7.0;
}
@compute @workgroup_size(4) fn k() {
    x[0] = floor(x[1]);
    x[2] = twice(x[3]);
}
";

fn rows<'a>(answer: &'a Value, stage: &str) -> Vec<&'a str> {
    text(&answer["listings"][stage]["text"]).lines().collect()
}

/// The file and line of the last row that has these words.
#[track_caller]
fn place(answer: &Value, stage: &str, words: &str) -> String {
    let row = rows(answer, stage).iter().rposition(|row| row.contains(words));
    let row = row.unwrap_or_else(|| panic!("no `{words}` in {}", answer["listings"][stage]["text"]));
    let Some(spot) = answer["listings"][stage]["spots"][row].as_u64() else { return "nowhere".to_owned() };
    let line = &answer["spots"]["lines"][spot as usize];
    format!("{}:{}", text(&answer["spots"]["files"][line[0].as_u64().unwrap() as usize]), line[1])
}

#[test]
fn each_stage_has_the_text_that_compile_prints() {
    let folder = Folder::new();
    let explorer = Explorer::start(&folder, "");
    for (name, source) in [("a.comp", GLSL), ("a.metal", METAL), ("a.wgsl", WGSL)] {
        folder.write(name, source);
        for (flag, debug) in [("", false), ("-g", true)] {
            let answer =
                explorer.compile(&json!({ "tabs": [{ "name": name, "text": source }], "flags": { "debug": debug } }));
            let kinds = [("spirv", "spvasm"), ("glslang", "spv-glslang"), ("mlir", "mlir"), ("ast", "ast")];
            for (stage, kind) in kinds.into_iter().filter(|&(stage, _)| (name, stage) != ("a.wgsl", "ast")) {
                let printed = folder.run(&format!("compile {name} --emit {kind} {flag}")).with_status(0);
                assert_eq!(text(&answer["listings"][stage]["text"]), printed.text(), "{name} {kind} {flag}");
            }
            assert_eq!(place(&answer, "spirv", "OpFMul"), format!("{name}:5"), "{flag}");
            let code = folder.run(&format!("compile {name} --emit agx --json")).json();
            let instructions = list(&code["functions"]).iter().flat_map(|function| list(&function["rows"]));
            let listed = rows(&answer, "agx").into_iter().filter(|row| row.starts_with(' '));
            let listed: Vec<_> = listed.map(|row| row[6..].split("  #").next().unwrap()).collect();
            assert_eq!(listed, instructions.map(|row| text(&row["text"])).collect::<Vec<_>>());
        }
    }
}

#[test]
fn rows_lead_to_their_lines_and_calls_to_their_functions() {
    let explorer = Explorer::start(&Folder::new(), "");
    for (name, source, node) in [("a.comp", GLSL, "component-wise"), ("a.metal", METAL, "   *"), ("a.wgsl", WGSL, "")] {
        let answer =
            explorer.compile(&json!({ "tabs": [{ "name": name, "text": source }], "flags": { "optnone": true } }));
        let products =
            [("spirv", "OpFMul"), ("glslang", "FMul"), ("mlir", "spirv.FMul"), ("ir", "fmul"), ("agx", "7.0")];
        for (stage, words) in products.into_iter().chain([("ast", node)]).filter(|it| !it.1.is_empty()) {
            assert_eq!(place(&answer, stage, words), format!("{name}:5"), "{stage}");
            let (rows, calls) = (rows(&answer, stage), list(&answer["listings"][stage]["calls"]));
            let mut targets = calls.iter().map(|call| rows[call[1].as_u64().unwrap() as usize]);
            assert!(targets.any(|row| row.contains("twice")), "{name} {stage}: {calls:?}");
            let mut names = list(&answer["listings"][stage]["functions"]).iter().map(|it| text(&it["name"]));
            assert!(names.any(|name| ["twice", "twice(float)"].contains(&name)), "{name} {stage}");
        }
    }
}

#[test]
fn units_and_headers_keep_their_own_lines() {
    let explorer = Explorer::start(&Folder::new(), "");
    let main =
        "#version 450\n#include \"h.h\"\nlayout(binding = 0) buffer B { float x; };\nvoid main() { x = f(g(x)); }";
    let tabs = json!([
        { "name": "main.comp", "text": main },
        { "name": "f.comp", "text": "#version 450\n\nfloat f(float a) { return a / 3.0; }" },
        { "name": "h.h", "text": "float f(float a);\nfloat g(float a) { return a - 5.0; }" },
        { "name": "other.metal", "text": METAL },
    ]);
    let answer = explorer.compile(&json!({ "tabs": tabs }));
    assert_eq!((&answer["units"], &answer["included"]), (&json!(["main.comp", "f.comp"]), &json!(["h.h"])));
    for (stage, quotient, difference) in
        [("ast", "divide", "subtract"), ("spirv", "OpFDiv", "OpFSub"), ("ir", "fdiv", "fsub")]
    {
        assert_eq!([place(&answer, stage, quotient), place(&answer, stage, difference)], ["f.comp:3", "h.h:2"]);
    }
}

#[test]
fn compiled_input_leads_to_the_source_that_it_embeds_and_else_to_itself() {
    let folder = Folder::new();
    folder.write("a.comp", GLSL);
    for line in [
        "-o plain.spv",
        "-g -o lined.spv",
        "--emit spvasm -o plain.txt",
        "-g --emit agx-bin -o lined.bin",
        "--emit agx-bin -o plain.bin",
    ] {
        folder.run(&format!("compile a.comp {line}")).with_status(0);
    }
    let explorer = Explorer::start(&folder, "a.comp");
    let open = |name: &str| {
        explorer.compile(&json!({ "tabs": [explorer.job(&json!({ "job": "read", "name": name }))["tab"]] }))
    };
    for name in ["lined.spv", "lined.bin"] {
        let answer = open(name);
        assert_eq!(place(&answer, "agx", "7.0"), "a.comp:5");
        assert_eq!(answer["documents"][0], json!(["a.comp", GLSL]));
    }
    for (name, words) in [("plain.spv", "OpFMul"), ("plain.txt", "OpFMul"), ("plain.bin", "7.0")] {
        let answer = open(name);
        let shown = answer["documents"][0][1]
            .as_str()
            .map_or_else(|| String::from_utf8(folder.read(name)).unwrap(), str::to_owned);
        let line = shown.lines().position(|line| line.contains(words)).unwrap() + 1;
        assert_eq!(place(&answer, "agx", "7.0"), format!("{name}:{line}"));
    }
}

#[test]
fn the_ir_is_shown_after_each_pass_that_changes_it() {
    let explorer = Explorer::start(&Folder::new(), "");
    let after = |pass: &Value| {
        let wanted = json!({ "stages": ["ir"], "pass": pass });
        explorer.job(&json!({ "job": "compile", "program": program("a.comp", GLSL), "wanted": wanted }))["listings"]["ir"].take()
    };
    let end = after(&Value::Null);
    let listings: Vec<_> = list(&end["passes"]["all"]).iter().map(|pass| after(&pass["key"])).collect();
    assert!(listings.windows(2).all(|pair| pair[0]["text"] != pair[1]["text"]));
    assert_eq!(listings.last().unwrap()["text"], end["text"]);
    assert!(text(&listings[0]["text"]).contains("call") && !text(&end["text"]).contains("call"));
    assert!(listings.iter().enumerate().all(|(index, listing)| listing["passes"]["shown"] == index));
    assert!(listings.iter().any(|listing| !list(&listing["changed"]).is_empty()));
}

#[test]
fn a_switch_has_an_edge_to_each_case() {
    let answer = Explorer::start(&Folder::new(), "").compile(&program("a.comp", GLSL));
    for stage in ["spirv", "glslang"] {
        let blocks = list(&answer["listings"][stage]["functions"][1]["blocks"]);
        assert_eq!(blocks.iter().map(|block| list(&block["next"]).len()).collect::<Vec<_>>(), [3, 0, 0, 0]);
        assert!(
            blocks
                .iter()
                .all(|block| rows(&answer, stage)[block["first"].as_u64().unwrap() as usize].ends_with("Label"))
        );
    }
}
