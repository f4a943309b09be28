//! `lanescope test`

use serde_json::json;

use crate::Folder;

#[test]
fn each_script_gets_a_line_and_the_worst_gives_the_status() {
    let folder = Folder::new();
    let expecting = |value| format!("#!amber\nBUFFER b DATA_TYPE int32 DATA 1 END\nEXPECT b IDX 0 EQ {value}\n");
    std::fs::create_dir_all(folder.path("all/deeper")).unwrap();
    folder.write("all/deeper/good.amber", expecting("1"));
    folder.write("all/bad.amber", expecting("2"));
    folder.write("broken.amber", expecting("x"));
    let outcome =
        folder.run("test all").with_status(3).saying("all/bad.amber:3:19: error: `b` has 1 at offset 0, where 2");
    let lines = "FAILED  all/bad.amber: 1 of 1 expectation not met\nok      all/deeper/good.amber: 1 expectation\n";
    assert_eq!(outcome.text(), format!("{lines}2 scripts: 1 passed, 1 failed, 0 refused\n"));
    let report = folder.run("test broken.amber absent.amber all --json").with_status(1).json();
    assert_eq!(json!([report["passed"], report["failed"], report["refused"]]), json!([1, 1, 2]));
    assert_eq!(report["scripts"][0]["errors"][0]["line"], 3);
    folder.run_with_input("test -", expecting("1").as_bytes()).with_status(0);
    std::fs::create_dir(folder.path("empty")).unwrap();
    folder.run("test empty").with_status(1).saying("has no `.amber` file");
}

#[test]
fn a_script_runs_on_each_runner_and_at_each_size() {
    let folder = Folder::new();
    folder.run("test examples/sums.amber --on cpu,agx --check --nan").with_status(0);
    let outcome = folder.run("test examples/sums.amber --subgroup 64,16").with_status(3);
    assert!(outcome.text().contains("not met, on cpu at subgroup size 16"));
}

#[test]
fn a_png_file_takes_the_format_of_its_buffer() {
    let folder = Folder::new();
    let binds = "--bind source=image:rgba8:2x1:u8:1,2,3,4,5,6,7,8 --bind target=image:rgba8:8x8";
    folder.run(&format!("run examples/blur.comp {binds} --save source=two.png")).with_status(0);
    let script = |file: &str| {
        let expectations = "EXPECT b IDX 1 0 SIZE 1 1 EQ_RGBA 5 6 7 8\nEXPECT b IDX 0 EQ 3 2 1 4";
        format!("#!amber\nBUFFER b FORMAT B8G8R8A8_UNORM MIP_LEVELS 2 FILE PNG {file}\n{expectations}")
    };
    folder.write("a.amber", script("two.png"));
    folder.run("test a.amber").with_status(0);
    folder.write("a.amber", script("a.amber"));
    folder.run("test a.amber").with_status(1).saying("is not a PNG file");
}
