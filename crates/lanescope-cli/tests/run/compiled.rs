//! `run --on agx`, held against the CPU engine.

use serde_json::{Value, json};

use crate::agx_bin::{GLSL_DATA, folder};
use crate::{FACTORIAL, Folder, REVERSE, SAXPY};

#[test]
fn results_and_saved_files_are_those_of_the_engine() {
    let folder = Folder::new();
    for line in [
        format!("{SAXPY} --bind x=f32:1,2,3 --bind 1=f32:10,20,30 --repeat 3 --save y=-"),
        format!("{FACTORIAL} --bind first=u64:10 --print out --check"),
        "run examples/tree.metal --local 4 --bind 0=u32:9,0,0,0,1,2,3,4 --bind sums=zeros:16 --print sums".to_owned(),
        "run examples/histogram.wgsl --spec bins=3 --bind values=u32:1,2,5 --bind counts=zeros:12 --print counts"
            .to_owned(),
    ] {
        let [cpu, agx] = ["cpu", "agx"].map(|on| folder.run(&format!("{line} --on {on}")).with_status(0).stdout);
        assert!(!cpu.is_empty() && cpu == agx, "{line}");
    }
}

#[test]
fn launches_are_refused_in_the_words_of_the_engine() {
    let folder = folder();
    folder.run("compile a.comp -g --emit agx-bin -o a.comp.bin").with_status(0);
    folder.run("compile a.metal -g --emit agx-bin -o a.metal.bin").with_status(0);
    let rotate = "--entry rotate_left --local 2";
    for (source, flags, words) in [
        ("a.comp", "--local 8".to_owned(), "--local cannot be"),
        ("a.comp", "--bind result=zeros:4".to_owned(), "no slot `result`"),
        ("a.comp", GLSL_DATA.replace("--bind offset=u32:5", ""), "nothing is bound to binding 3"),
        ("a.comp", GLSL_DATA.replace("--bind 1.2[1]=u32:20,40", ""), "uses 1.2[1]"),
        ("a.comp", GLSL_DATA.replace("u64:0,u32:3", "u64:0"), "bytes of push constants"),
        ("a.metal", "--entry climb".to_owned(), "give one with --local"),
        ("a.metal", "--entry climb --local 2".to_owned(), "a.metal:16:5: error: nothing is bound to buffer 0"),
        ("a.metal", format!("{rotate} --bind 0=zeros:8 --bind 2=f16:1"), "the threadgroup argument `scratch`"),
    ] {
        let messages = [source.to_owned(), format!("{source} --on agx"), format!("{source}.bin")].map(|input| {
            let outcome = folder.run(&format!("run {input} {flags}")).with_status(1).saying(words);
            outcome.stderr.split_once("error: ").unwrap().1.lines().next().unwrap().to_owned()
        });
        assert!(messages.iter().all(|message| *message == messages[0]), "{messages:#?}");
    }
    folder.run("run a.comp --on agx --subgroup 16").with_status(1).saying("always have 32 lanes");
    folder.run(&format!("run a.metal --on agx {rotate} --bind scratch=local:32769")).with_status(1).saying("32768");
}

#[test]
fn findings_have_the_names_and_places_of_the_source() {
    let folder = folder();
    let short_tile = format!("run a.comp {}", GLSL_DATA.replace("u32:10,30", "u32:10"));
    let short_scratch =
        "run a.metal --entry rotate_left --local 2 --bind 0=zeros:8 --bind 2=f16:1 --bind scratch=local:4 --json";
    for line in [&short_tile, short_scratch, &format!("{REVERSE} --subgroup 32 --check --json")] {
        let first = |on: &str| folder.run(&format!("{line} --on {on}")).with_status(3).json()["findings"][0].take();
        let (cpu, agx) = (first("cpu"), first("agx"));
        let fields =
            |finding: &Value| json!(["kind", "variable", "file", "line", "spirv_offset"].map(|field| &finding[field]));
        assert_eq!(fields(&agx), fields(&cpu), "{line}");
        assert!(agx["agx_offset"].is_u64() && cpu["agx_offset"].is_null());
    }
    let outcome = folder.run(&short_tile.replace("--json", "--on agx")).with_status(3);
    outcome
        .saying("is outside `tiles[0]`")
        .saying("a.comp:28:26: note: in `pick`, called from here")
        .saying(": device_load");
}

#[test]
fn without_g_a_finding_quotes_the_instruction_where_the_listing_has_it() {
    let folder = Folder::new();
    folder.run("compile examples/scale.comp --emit agx-bin -o file").with_status(0);
    let finding = &folder.run("run file --bind x=f32:1 --json").with_status(3).json()["findings"][0];
    assert_eq!(json!([finding["variable"], finding["line"], finding["spirv_offset"]]), json!(["x", null, null]));
    let rows = &folder.run("dis file --json").json()["functions"][0]["rows"];
    let row = rows.as_array().unwrap().iter().find(|row| row["offset"] == finding["agx_offset"]).unwrap();
    folder.run("run file --bind x=f32:1").with_status(3).saying(row["text"].as_str().unwrap());
}

#[test]
fn an_endless_loop_meets_the_limit_on_steps() {
    let folder = Folder::new();
    folder.write(
        "a.comp",
        "#version 450\nlayout(binding = 0) buffer B { uint x; };\nvoid main() { while (x != 1) x += 2; }\n",
    );
    folder.run("run a.comp --on agx --bind x=u32:0 --max-steps 5000").with_status(3).saying("after 5000 steps");
}
