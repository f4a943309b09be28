use serde_json::json;

use crate::{FACTORIAL, Folder, REVERSE, SAXPY};

const OVERRUN: &str = "--bind x=f32:1,2 --bind y=f32:10,20,30,40,50";

/// Takes the embedded source from the saxpy example, and returns it.
fn strip_source(folder: &Folder) -> String {
    let listing = String::from_utf8(folder.read("examples/saxpy.spvasm")).unwrap();
    let source = listing.split('"').find(|part| part.starts_with("#version")).unwrap();
    folder.write("examples/saxpy.spvasm", listing.replace(&format!("\"{source}\""), ""));
    source.to_owned()
}

#[test]
fn an_overrun_is_one_finding_and_the_results_are_still_given() {
    let report = Folder::new().run(&format!("{SAXPY} {OVERRUN} --print y --json")).with_status(3).json();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    let got = ["kind", "file", "line", "variable", "offset", "invocation", "count"].map(|key| &finding[key]);
    assert_eq!(json!(got), json!(["out-of-bounds", "saxpy.comp", 10, "x", 8, [2, 0, 0], 3]));
    assert_eq!(report["values"]["y"][1], 24.0);
}

#[test]
fn a_race_has_two_sides_and_a_barrier_mends_it() {
    let folder = Folder::new();
    let report = folder.run(&format!("{REVERSE} --check --json")).with_status(3).json();
    let [race] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        json!([race["kind"], race["variable"], race["line"], race["other"]["line"]]),
        json!(["data-race", "tile", 10, 8])
    );
    let lanes = [&race["lane"], &race["other"]["lane"]].map(|lane| lane.as_u64().unwrap());
    assert_eq!(lanes[0] + lanes[1], 7);

    folder.edit("examples/reverse.spvasm", |text| text.replace("; OpControlBarrier", "OpControlBarrier"));
    let outcome = folder.run(&format!("{REVERSE} --check --print data")).with_status(0).saying("no findings");
    assert_eq!(outcome.text(), "data: u32[8]\n  [0]  8  7  6  5  4  3  2  1\n");
}

#[test]
fn the_quoted_line_comes_from_the_best_place_there_is() {
    let folder = Folder::new();
    let overrun = || folder.run(&format!("{SAXPY} {OVERRUN}")).with_status(3);
    assert!(overrun().saying("y[i] += a * x[i];").stderr.starts_with("saxpy.comp:10:21: error: "));

    let source = strip_source(&folder);
    overrun().saying("saxpy.comp:10: error: ").saying("OpLoad");
    folder.write("saxpy.comp", source.replace("x[i];", "x[i]; // current folder"));
    overrun().saying("// current folder");
    folder.write("examples/saxpy.comp", source.replace("x[i];", "x[i]; // beside the module"));
    overrun().saying("// beside the module");

    folder.edit("examples/saxpy.spvasm", |text| text.replace("OpLine", "; OpLine"));
    assert!(overrun().saying("OpLoad").stderr.starts_with("examples/saxpy.spvasm:"));
    folder.run("compile examples/saxpy.spvasm -o saxpy.spv").with_status(0);
    folder
        .run(&format!("run saxpy.spv --push f32:2 {OVERRUN}"))
        .with_status(3)
        .saying("saxpy.spv: byte 0x")
        .saying("OpLoad");
}

#[test]
fn a_deep_recursion_shows_a_short_call_stack() {
    let outcome = Folder::new().run(&format!("{FACTORIAL} --bind first=u64:1000000000")).with_status(3);
    let outcome = outcome.saying("[stack-overflow]").saying("in `factorial`, called from here, recursively");
    assert!(outcome.stderr.lines().count() < 20, "{}", outcome.stderr);
}

#[test]
fn a_finding_in_a_callee_shows_the_way_from_the_kernel() {
    let folder = Folder::new();
    folder.edit("examples/factorial.spvasm", |text| {
        text.replace("OpReturnValue %one", "%loaded = OpLoad %ulong %null\nOpReturnValue %loaded")
            .replace("%one = ", "%null = OpConstantNull %ulong_ptr\n%one = ")
    });
    let outcome = folder.run(&format!("{FACTORIAL} --bind first=u64:3")).with_status(3);
    let places: Vec<_> =
        outcome.stderr.lines().filter_map(|line| line.strip_prefix("factorial.cl:")?.get(..1)).collect();
    assert_eq!(places, ["2", "3", "8"], "{}", outcome.stderr);
}

#[test]
fn a_flood_of_findings_is_cut_short_but_for_json() {
    let folder = Folder::new();
    let loads = (100..130).map(|line| format!("OpLine %file {line} 0\n%again{line} = OpLoad %float %x_at\n"));
    let loads = loads.collect::<Vec<_>>().concat();
    folder.edit("examples/saxpy.spvasm", |text| text.replace("%y_at = ", &format!("{loads}%y_at = ")));
    let outcome = folder.run(&format!("{SAXPY} {OVERRUN}")).with_status(3).saying("31 findings");
    assert_eq!(outcome.stderr.matches("error:").count(), 20);
    let report = folder.run(&format!("{SAXPY} {OVERRUN} --json")).with_status(3).json();
    assert_eq!(report["findings"].as_array().unwrap().len(), 31);
}

#[test]
fn the_step_limit_can_be_lowered() {
    Folder::new()
        .run(&format!("{FACTORIAL} --bind first=u64:100 --max-steps 20"))
        .with_status(3)
        .saying("[step-limit]");
}
