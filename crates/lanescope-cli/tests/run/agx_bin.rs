//! `compile --emit agx`, `--emit agx-bin` and `--stats`. No test here may depend on the instructions that are chosen.

use serde_json::json;

use crate::Folder;

pub(crate) const GLSL_DATA: &str = "--groups 2 --bind results=zeros:128 --bind tiles[0]=u32:10,30 --bind 1.2[1]=u32:20,40 \
    --bind words=u32:1,2,3,4 --push u64:0,u32:3 --bind offset=u32:5 --print results --check --json";
const ROTATE: &str = "--entry rotate_left --local 3 --bind 0=f32:1,2,3 --bind step=f16:0.5 --bind scratch=local:12 --print 0 --check --json";

/// It has the sources `a.comp` and `a.metal`, and what version 1 stored for them.
pub(crate) fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("a.comp", include_bytes!("stored/version-1.comp"));
    folder.write("a.metal", include_bytes!("stored/version-1.metal"));
    folder.write("glsl-1.bin", include_bytes!("stored/version-1-glsl.bin"));
    folder.write("metal-1.bin", include_bytes!("stored/version-1-metal.bin"));
    folder
}

#[track_caller]
fn assert_glsl_runs(folder: &Folder, input: &str) {
    let primes = [2, 3, 5, 7, 11, 13, 17, 19].into_iter().zip(0..);
    let row = |(prime, index): (u32, u32)| [60 - index % 4 * 10, 3 * (index % 4) + 8, prime * 100_003 + 1000, 34];
    let report = folder.run(&format!("run {input} --spec 7=1000 {GLSL_DATA}")).with_status(0).json();
    assert_eq!(report["values"]["results"], json!(primes.flat_map(row).collect::<Vec<_>>()), "{input}");
}

#[track_caller]
fn assert_metal_runs(folder: &Folder, input: &str) {
    let report = folder.run(&format!("run {input} --spec doubles=true {ROTATE}")).with_status(0).json();
    assert_eq!(report["values"]["0"], json!([4.5, 6.5, 2.5]), "{input}");
    let climb =
        folder.run(&format!("run {input} --entry climb --local 2 --groups 2 --bind counts=zeros:16 --print 0 --json"));
    assert_eq!(climb.with_status(0).saying("(`extra`) is not set").json()["values"]["0"], json!([5, 8, 13, 21]));
}

#[test]
fn files_of_version_1_still_list_and_run() {
    let folder = folder();
    assert_glsl_runs(&folder, "glsl-1.bin");
    assert_metal_runs(&folder, "metal-1.bin");
    let listing = folder.run("dis glsl-1.bin").with_status(0);
    for words in
        ["# kernel `main`, for threadgroups of 4,1,1", "the address of `Results`", "# version-1.comp:23: return tiles["]
    {
        assert!(listing.text().contains(words), "{words:?} is not in:\n{}", listing.text());
    }
    let listing = folder.run("dis metal-1.bin --function rotate_left").with_status(0);
    assert!(listing.text().contains("the offset of `scratch`") && !listing.text().contains("climb"));
    let short = GLSL_DATA.replace("u32:10,30", "u32:10");
    let finding = &folder.run(&format!("run glsl-1.bin {short}")).with_status(3).json()["findings"][0];
    assert_eq!(json!([finding["file"], finding["line"], finding["variable"]]), json!(["version-1.comp", 23, "tiles"]));
}

#[test]
fn a_source_gives_the_same_on_the_engine_on_the_emulator_and_from_a_file() {
    let folder = folder();
    folder.run("compile a.comp --spec bias=1000 --emit agx-bin -o glsl.bin").with_status(0);
    folder.run("compile a.metal --spec 0=1 --emit agx-bin -o metal.bin").with_status(0);
    for (glsl, metal) in [("a.comp", "a.metal"), ("a.comp --on agx", "a.metal --on agx"), ("glsl.bin", "metal.bin")] {
        assert_glsl_runs(&folder, glsl);
        assert_metal_runs(&folder, metal);
    }
}

#[test]
fn the_listing_is_that_of_the_file_and_assembles_to_its_code() {
    let folder = folder();
    for input in [
        "a.comp -g",
        "a.metal",
        "a.metal -g --entry climb --local 8",
        "examples/histogram.wgsl -g",
        "examples/factorial.spvasm -g",
    ] {
        folder.run(&format!("compile {input} --emit agx-bin -o file")).with_status(0);
        assert_eq!(folder.run(&format!("compile {input} --emit agx-bin")).stdout, folder.read("file"));
        for flags in ["--json", "--stats", "--stats --json", ""] {
            let compiled = folder.run(&format!("compile {input} --emit agx {flags}")).with_status(0);
            assert_eq!(compiled.text(), folder.run(&format!("dis file {flags}")).with_status(0).text());
            folder.write("listing", compiled.stdout);
        }
        let raw = folder.run("asm listing -o -").with_status(0).stdout;
        let code = lanescope_agx::read("file", &folder.read("file")).unwrap();
        let laid_out = code.shaders.into_iter().fold(Vec::new(), |mut all, shader| {
            all.extend([8, 0].repeat(all.len().wrapping_neg() % 64 / 2));
            [all, shader.bytes].concat()
        });
        assert_eq!(raw, laid_out, "{input}");
    }
}

#[test]
fn only_g_keeps_the_source_and_it_leaves_the_code_alone() {
    let folder = folder();
    folder.run("compile a.comp -g -o a.spv").with_status(0);
    for input in ["a.comp", "a.spv"] {
        let emit = |kind: &str| folder.run(&format!("compile {input} --emit {kind}")).with_status(0);
        let quotes = |kind: &str| String::from_utf8_lossy(&emit(kind).stdout).contains("= pick(lane);");
        assert_eq!(["agx", "agx-bin", "agx -g", "agx-bin -g"].map(quotes), [false, false, true, true]);
        let rows = |kind: &str| {
            emit(kind).text().lines().filter(|line| !line.starts_with("# a.comp:")).collect::<Vec<_>>().join("\n")
        };
        assert_eq!(rows("agx -g"), rows("agx"));
    }
}

#[test]
fn several_kernels_have_plain_titles_and_statistics_that_tell_them_apart() {
    let folder = folder();
    let listing = folder.run("compile a.metal --emit agx").with_status(0);
    let titles: Vec<_> = listing.text().lines().filter(|line| line.starts_with("compute")).collect();
    assert!(titles[0].contains("_Z5pathsj") && titles[0].ends_with(':') && titles[1..] == ["compute shader:"; 2]);

    let table = folder.run("compile a.metal --stats").with_status(0);
    let names: Vec<_> = table.text().lines().skip(1).map(|line| line.rsplit("  ").next().unwrap()).collect();
    assert_eq!(names[..3], ["climb: paths(unsigned int)", "climb: shader", "rotate_left: shader"]);
    let stats = folder.run("compile a.metal --stats --json").with_status(0).json();
    assert!(names[3].ends_with("not of Apple's.") && stats["note"] == names[3] && stats["compiler"] == "lanescope");
    assert_eq!(
        json!([stats["functions"][2]["kernel"], stats["functions"][2]["name"]]),
        json!(["rotate_left", "shader"])
    );
}

#[test]
fn what_cannot_be_compiled_or_launched_is_refused_and_writes_nothing() {
    let folder = folder();
    folder
        .write("double.comp", "#version 450\nlayout(binding = 0) buffer B { double x; };\nvoid main() {\nx *= x;\n}\n");
    let mut newer = folder.read("glsl-1.bin");
    let version = newer.windows(8).position(|bytes| bytes == b"LSKERNEL").unwrap() + 8;
    newer[version] = 200;
    folder.write("newer.bin", newer);
    for (line, status, words) in [
        ("compile double.comp --emit agx-bin -o out", 1, "double.comp:4"),
        ("compile a.comp --subgroup 16 --emit agx -o out", 1, "always have 32 lanes"),
        ("compile a.comp --local 8 --emit agx-bin -o out", 1, "--local cannot be 8,1,1"),
        ("compile a.comp --entry other --emit agx-bin -o out", 1, "no kernel `other`"),
        ("compile a.comp --emit agx-bin -o a.comp", 2, "inputs are never changed"),
        ("compile glsl-1.bin --emit agx -o out", 1, "Apple GPU code already"),
        ("dis newer.bin -o out", 1, "format version 200"),
        ("run newer.bin", 1, "format version 200"),
        ("run glsl-1.bin --on cpu", 2, "only with `--on agx`"),
        ("run glsl-1.bin --spec bias=1 --save 0=out", 1, "compiled with --spec bias=1000"),
        ("run glsl-1.bin --bind u0_u1=zeros:4", 1, "has no slot `u0_u1`"),
        ("run metal-1.bin --local 1", 1, "choose one with --entry: `climb`, `rotate_left`"),
        ("run metal-1.bin --entry climb --spec extra=0", 1, "compiled with no --spec for `extra`"),
    ] {
        folder.run(line).with_status(status).saying(words);
        assert!(!folder.path("out").exists(), "{line}");
    }
}
