//! Times `dis`, `asm`, `val` and `link` beside SPIRV-Tools, which has to be on the PATH.

mod timing;

use std::fmt::Write as _;
use std::fs;
use std::io::{self, Write as _};
use std::path::Path;
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_lanescope");
const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");
const RUNS: usize = 3;

/// Our command line and the peer's. Each writes its result, if it has one, to `out`.
const JOBS: [(&str, &str); 4] = [
    ("dis a.spv -o out", "spirv-dis a.spv -o out"),
    ("asm a.spvasm -o out", "spirv-as --preserve-numeric-ids a.spvasm -o out"),
    ("val a.spv", "spirv-val a.spv"),
    ("link a.spv b.spv --create-library -o out", "spirv-link a.spv b.spv --create-library -o out"),
];

const FUNCTION: &str = "
%hash# = OpFunction %u32 None %signature
%seed# = OpFunctionParameter %u32
%start# = OpLabel
%state# = OpVariable %pointer Function
OpStore %state# %salt#
OpBranch %loop#
%loop# = OpLabel
%round# = OpPhi %u32 %seed# %start# %fewer# %mix#
%busy# = OpINotEqual %bool %round# %one
OpLoopMerge %end# %mix# None
OpBranchConditional %busy# %mix# %end#
%mix# = OpLabel
%old# = OpLoad %u32 %state#
%shifted# = OpShiftLeftLogical %u32 %old# %round#
%mixed# = OpBitwiseXor %u32 %shifted# %salt#
%new# = OpExtInst %u32 %glsl UMax %mixed# %seed#
OpStore %state# %new#
%fewer# = OpISub %u32 %round# %one
OpBranch %loop#
%end# = OpLabel
%last# = OpLoad %u32 %state#
%result# = OpFunctionCall %u32 %imported %last#
OpReturnValue %result#
OpFunctionEnd
";

/// A library of small loops that exports one of them and imports one function.
fn library(functions: usize, export: &str, import: &str) -> String {
    let each = |text: &str| (0..functions).map(|number| text.replace('#', &number.to_string())).collect::<String>();
    let mut text = String::from("; Version: 1.0\nOpCapability Shader OpCapability Linkage\n");
    text += "%glsl = OpExtInstImport \"GLSL.std.450\" OpMemoryModel Logical GLSL450\n";
    text += &each("OpName %hash# \"hash#\" OpName %state# \"state#\"\n");
    let _ = writeln!(text, "OpDecorate %hash0 LinkageAttributes \"{export}\" Export");
    let _ = writeln!(text, "OpDecorate %imported LinkageAttributes \"{import}\" Import");
    text += "%bool = OpTypeBool %u32 = OpTypeInt 32 0 %pointer = OpTypePointer Function %u32\n";
    text += "%signature = OpTypeFunction %u32 %u32 %one = OpConstant %u32 1\n";
    text += &each("%salt# = OpConstant %u32 7#\n");
    text += "%imported = OpFunction %u32 None %signature %argument = OpFunctionParameter %u32 OpFunctionEnd\n";
    text + &each(FUNCTION)
}

fn run(program: &str, arguments: &str) -> i64 {
    timing::microseconds(Command::new(program).args(arguments.split(' ')).current_dir(FOLDER))
}

/// The least milliseconds of some runs, and the output but for the generator's number.
fn measure(program: &str, arguments: &str) -> io::Result<(f64, Vec<u8>)> {
    let out = Path::new(FOLDER).join("out");
    fs::write(&out, "")?;
    let least = (0..RUNS).map(|_| run(program, arguments)).min().unwrap_or_default();
    Ok((least as f64 / 1e3, fs::read(out)?.into_iter().skip(12).collect()))
}

fn main() -> io::Result<()> {
    let mut report = io::stdout();
    for functions in [1_000, 10_000] {
        for (name, other) in [("b", "a"), ("a", "b")] {
            fs::write(Path::new(FOLDER).join("a.spvasm"), library(functions, name, other))?;
            run("spirv-as", &format!("a.spvasm -o {name}.spv"));
        }
        run("spirv-dis", "a.spv -o a.spvasm");
        let size = fs::metadata(Path::new(FOLDER).join("a.spv"))?.len();
        writeln!(report, "{functions} functions, {:.1} MB", size as f64 / 1e6)?;
        for (ours, theirs) in JOBS {
            let (peer, arguments) = theirs.split_once(' ').unwrap_or_default();
            let ((time, output), (peer_time, peer_output)) = (measure(PROGRAM, ours)?, measure(peer, arguments)?);
            assert!(output == peer_output, "the output differs from that of {peer}");
            writeln!(report, "  {peer:10} {peer_time:7.1} ms, lanescope {time:6.1} ms, ratio {:.2}", time / peer_time)?;
        }
    }
    Ok(())
}
