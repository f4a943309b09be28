//! `dis`, `asm`, `link`, `val` and the stand-ins for SPIR-V.

use std::fs;
use std::io::Read;

use crate::Folder;

const LISTING: &str = r#"; SPIR-V
; Version: 1.3
; Generator: Google Clspv; 1
; Bound: 9
; Schema: 0
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %main "main"
%void = OpTypeVoid
%3 = OpTypeFunction %void
%main = OpFunction %void None %3
%7 = OpLabel
OpReturn
OpFunctionEnd
"#;

/// It holds the listing as `a.spvasm` and its binary as `a.spv`.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("a.spvasm", LISTING);
    folder.prints("asm a.spvasm -o a.spv");
    folder
}

impl Folder {
    #[track_caller]
    fn prints(&self, line: &str) -> String {
        let outcome = self.run(line).with_status(0);
        assert_eq!(outcome.stderr, "");
        outcome.text().to_owned()
    }

    #[track_caller]
    fn fails(&self, line: &str, status: i32, words: &str) {
        assert_eq!(self.run(line).with_status(status).saying(words).text(), "");
    }
}

#[test]
fn dis_gives_back_what_asm_was_given() {
    let folder = folder();
    assert_eq!(folder.prints("dis a.spv --no-indent"), LISTING);
    let piped = folder.command("dis - --no-indent").stdin(fs::File::open(folder.path("a.spv")).unwrap()).output();
    assert_eq!(piped.unwrap().stdout, LISTING.as_bytes());
    folder.prints("dis a.spv --style glslang -o a.txt");
    folder.prints("asm a.txt -o b.spv");
    assert_eq!(folder.read("b.spv"), folder.read("a.spv"));
}

#[test]
fn dis_shows_one_function_colour_and_json() {
    let folder = folder();
    assert_eq!(folder.prints("dis a.spv --function main --no-indent"), LISTING[LISTING.find("%main =").unwrap()..]);
    assert!(folder.prints("dis a.spv --color always").contains("\x1b[33m%main\x1b[0m"));
    let json: serde_json::Value = serde_json::from_str(&folder.prints("dis a.spv --json")).unwrap();
    let header = serde_json::json!(["1.3", { "tool": 21, "name": "Google Clspv", "version": 1 }, 9]);
    assert_eq!(serde_json::json!([json["version"], json["generator"], json["bound"]]), header);
    let function = serde_json::json!({
        "offset": 120, "opcode": 54, "name": "OpFunction", "result_type": 2, "result": 1, "operands": [0, 3],
        "text": "%main = OpFunction %void None %3",
    });
    assert_eq!(json["instructions"][7], function);
}

#[test]
fn statuses_tell_bad_input_from_wrong_usage() {
    let folder = folder();
    assert_eq!(folder.prints("val a.spv --target-env vulkan1.1"), "");
    folder.fails("val a.spv --target-env vulkan1.0", 1, "a.spv: error: this is SPIR-V 1.3");
    folder.fails("dis absent.spv", 1, "absent.spv: error: cannot read");
    folder.fails("dis a.spv --function other", 1, "no function `other`");
    folder.fails("val a.spv --target-env metal", 2, "unknown environment");
    folder.fails("dis a.spv --style glslang --offsets", 2, "--offsets");
    folder.fails("asm a.spvasm", 2, "--output");
}

#[test]
fn a_refusal_leaves_the_output_file_alone() {
    let folder = folder();
    folder.write("bad.spvasm", LISTING.replace("OpReturn", "OpRetrun"));
    folder.write("out.spv", "earlier");
    folder.fails("asm bad.spvasm -o out.spv", 1, "bad.spvasm:15:1: error: unknown instruction");
    folder.fails("link a.spv a.spv -o out.spv", 1, "entry point \"main\"");
    assert_eq!(folder.read("out.spv"), b"earlier");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 5);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = folder();
    folder.write("long.spvasm", "OpNop\n".repeat(100_000));
    let mut child = folder.command("dis long.spvasm").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 8]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn stand_ins_have_the_defaults_of_their_tools() {
    let folder = folder();
    folder.prints("spirv-as --target-env=vulkan1.2 a.spvasm");
    let listing = folder.prints("spirv-dis --no-indent --color --no-color out.spv");
    assert!(
        listing.contains("1.5\n; Generator: Khronos; 0\n; Bound: 5\n") && listing.contains("%4 = OpLabel"),
        "{listing}"
    );
    folder.prints("spirv-link a.spv");
    assert!(folder.prints("spirv-dis out.spv").contains("1.3\n; Generator: Khronos; 0\n; Bound: 5\n"));
    folder.fails("spirv-link --target-env vulkan1.0 a.spv", 1, "takes at most 1.0");
    folder.fails("spirv-link --allow-pointer-mismatch a.spv", 1, "does not support --allow-pointer-mismatch");
    folder.fails("spirv-dis a.spvasm", 1, "not a SPIR-V binary");
}

#[test]
fn only_the_stand_in_drops_a_long_name() {
    let folder = folder();
    let name = "n".repeat(257);
    folder.write("long.spvasm", format!("OpName %1 \"{name}\""));
    folder.prints("asm long.spvasm -o long.spv");
    assert!(folder.prints("dis long.spv").contains(&format!("OpName %{name} ")));
    assert!(folder.prints("spirv-dis long.spv").contains("OpName %1 "));
}

#[cfg(unix)]
#[test]
fn links_are_followed() {
    let folder = folder();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_lanescope"), folder.path("spirv-dis")).unwrap();
    let output = std::process::Command::new(folder.path("spirv-dis"))
        .args(["--no-indent", "a.spv"])
        .current_dir(&folder.0)
        .output();
    assert_eq!(output.unwrap().stdout, LISTING.as_bytes());

    folder.write("target.txt", "earlier");
    std::os::unix::fs::symlink("target.txt", folder.path("link.txt")).unwrap();
    folder.prints("dis a.spv --no-indent -o link.txt");
    assert_eq!(folder.read("target.txt"), LISTING.as_bytes());
}
