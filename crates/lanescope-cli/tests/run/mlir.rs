//! MLIR as an input and an output of each command.

use crate::Folder;

const SCAN: &str = "--bind 0=i32:1,2,3,4,5,6,7,8 --bind 1=u32:1 --print 0:i32 --check --json";
const ROTATE: &str = "run rotate.spv --bind 0=f32:0,1,2,3,4,5,6,7 --print 0 --check --json";

#[test]
fn the_simd_example_gives_the_same_as_text_as_binary_and_as_printed() {
    let folder = Folder::new();
    folder.run("compile examples/invoke-simd.mlir -o scan.spv").with_status(0);
    folder.run("compile scan.spv --emit mlir -o printed.txt").with_status(0);
    for file in ["examples/invoke-simd.mlir", "scan.spv", "printed.txt"] {
        folder.run(&format!("val {file}")).with_status(0);
        let report = folder.run(&format!("run {file} {SCAN}")).with_status(0).json();
        assert_eq!(report["values"]["0"], serde_json::json!([36, 35, 33, 30, 26, 21, 15, 8]), "{file}");
    }
    folder.run_with_input(&format!("run - {SCAN}"), &folder.read("examples/invoke-simd.mlir")).with_status(0);
}

#[test]
fn a_simt_module_links_with_a_simd_module_in_another_file_or_the_same() {
    let folder = Folder::new();
    folder.write("both.mlir", [folder.read("examples/simd.mlir"), folder.read("examples/simt.mlir")].concat());
    folder.run("compile examples/simd.mlir -o simd.spv").with_status(0);
    for inputs in ["examples/simt.mlir examples/simd.mlir", "examples/simt.mlir simd.spv", "both.mlir"] {
        folder.run(&format!("link {inputs} -o rotate.spv")).with_status(0);
        folder.run("val rotate.spv").with_status(0);
        assert_eq!(
            folder.run(ROTATE).with_status(0).json()["values"]["0"],
            serde_json::json!([1.0, 2.0, 3.0, 0.0, 5.0, 6.0, 7.0, 4.0])
        );
    }
    folder
        .run("link examples/simt.mlir -o alone.spv")
        .with_status(1)
        .saying("\"rotate\" is imported, but no module exports it");
    folder.run("run examples/simt.mlir examples/simd.mlir").with_status(2).saying("lanescope link");
    folder.run("compile both.mlir").with_status(1).saying("--entry");
}

#[test]
fn the_stand_in_for_spirv_link_knows_no_intrinsics() {
    let folder = Folder::new();
    folder.run("compile examples/invoke-simd.mlir -o scan.spv").with_status(0);
    folder.run("link scan.spv -o ours.spv").with_status(0);
    folder.run("spirv-link scan.spv -o theirs.spv").with_status(1).saying("__builtin_invoke_simd");
}

#[test]
fn a_finding_quotes_the_source_that_a_location_names() {
    let folder = Folder::new();
    folder.edit("examples/invoke-simd.mlir", |text| text.replace("%at : i32\n", "%at : i32 loc(\"scan.py\":2:7)\n"));
    folder.write("examples/scan.py", "def scan(data):\n  x = data[i]\n");
    let short = "run examples/invoke-simd.mlir --bind data=i32:1 --bind backwards=u32:0";
    folder
        .run(short)
        .with_status(3)
        .saying("scan.py:2:7: error: a read")
        .saying("x = data[i]")
        .saying("spirv.Store \"CrossWorkgroup\"");

    // A pipeline's output often has the name of its input, which its locations name.
    folder.edit("examples/invoke-simd.mlir", |text| text.replace("scan.py\":2", "invoke-simd.mlir\":1"));
    let outcome = folder.run(short).with_status(3).saying("invoke-simd.mlir:1: error: a read");
    assert!(!outcome.stderr.contains("A SIMT kernel"), "{}", outcome.stderr);
}

#[test]
fn what_embeds_or_quotes_mlir_is_no_mlir() {
    let folder = Folder::new();
    folder.run("compile -g examples/invoke-simd.mlir -o scan.spv").with_status(0);
    folder.run("dis scan.spv -o scan.txt").with_status(0);
    for file in ["scan.spv", "scan.txt"] {
        assert!(folder.run(&format!("compile {file}")).with_status(0).text().contains("OpLine"));
    }
    folder.edit("examples/scale.comp", |text| text + "/*\nspirv.module Logical GLSL450 {\n*/\n");
    folder.run("compile examples/scale.comp").with_status(0);
}

#[test]
fn a_shader_runs_on_both_runners_after_it_has_been_mlir() {
    let folder = Folder::new();
    folder.run("compile examples/scale.comp --emit mlir -o scale.mlir").with_status(0);
    for runner in ["cpu", "agx"] {
        let report = folder
            .run(&format!("run scale.mlir --on {runner} --bind x=f32:1,2,3,4 --print x --json"))
            .with_status(0)
            .json();
        assert_eq!(report["values"]["x"], serde_json::json!([2.0, 4.0, 6.0, 8.0]));
    }
}

#[test]
fn workgroup_memory_starts_as_null_or_is_refused() {
    let folder = Folder::new();
    for (start, status, said) in [("#spirv.null : i32", 0, "no findings"), ("7 : i32", 1, "anything but null")] {
        let text = format!(
            r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {{
                 spirv.GlobalVariable @shared initializer({start}) : !spirv.ptr<i32, Workgroup>
                 spirv.func @main() "None" {{
                   %at = spirv.mlir.addressof @shared : !spirv.ptr<i32, Workgroup>
                   %0 = spirv.AtomicIIncrement <Workgroup> <None> %at : !spirv.ptr<i32, Workgroup>
                   spirv.Return
                 }}
                 spirv.EntryPoint "GLCompute" @main
               }}"#
        );
        folder.run_with_input("run - --local 1 --check", text.as_bytes()).with_status(status).saying(said);
    }
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("host.mlir", "module {\n  gpu.module @kernels {}\n}\n");
    folder.run("compile host.mlir -o out.spv").with_status(1).saying("convert-gpu-to-spirv");
    folder.edit("examples/simd.mlir", |text| text.replace("Linkage, ", ""));
    folder.run("val examples/simd.mlir").with_status(1).saying("examples/simd.mlir:7: error").saying("Linkage");
    for flag in ["-D A", "--target-env vulkan1.1", "--emit ast"] {
        folder.run(&format!("compile examples/simt.mlir {flag} -o out.spv")).with_status(2).saying("supported");
    }
    assert!(!folder.path("out.spv").exists());
}
