//! `dis`, `asm`, `val` and `link` beside SPIRV-Tools.

use std::fmt::Write as _;

use super::{Bench, SPIRV_CREDIT, numbered};
use crate::Result;
use crate::process::Job;
use crate::table::{self, figure, megabytes, time};

const RUNS: usize = 5;

/// Our command and the peer, the arguments of both, and the flags that make the peer do what we do.
const JOBS: [(&str, &str, &str, &str); 4] = [
    ("dis", "spirv-dis", "a.spv -o OUT", ""),
    ("asm", "spirv-as", "a.spvasm -o OUT", "--preserve-numeric-ids"),
    ("val", "spirv-val", "a.spv", ""),
    ("link", "spirv-link", "a.spv b.spv --create-library -o OUT", ""),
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

pub(super) fn run(bench: &Bench) -> Result {
    table::head(
        "Processor time beside SPIRV-Tools, with the same output. `link` joins two modules of the size:",
        &["Command", "Module", "Ours", "SPIRV-Tools", "Times as fast"],
    );
    for functions in [1_000, 10_000] {
        for (name, other) in [("b", "a"), ("a", "b")] {
            bench.write("a.spvasm", library(functions, name, other))?;
            bench.run(&Job::new("spirv-as", &format!("a.spvasm -o {name}.spv")))?;
        }
        bench.run(&Job::new("spirv-dis", "a.spv -o a.spvasm"))?;
        let size = megabytes(bench.read("a.spv")?.len());
        for (command, peer, arguments, flags) in JOBS {
            let ours = bench.lanescope(&format!("{command} {}", arguments.replace("OUT", "ours")));
            let theirs = Job::new(peer, &format!("{flags} {}", arguments.replace("OUT", "theirs")));
            let [ours, theirs] = bench.least(RUNS, [&ours, &theirs])?.map(|usage| usage.processor);
            if arguments.contains("OUT") {
                bench.require_same("ours", "theirs", SPIRV_CREDIT)?;
            }
            table::row(&[&format!("`{command}`"), &size, &time(ours), &time(theirs), &figure(theirs / ours)]);
        }
    }
    Ok(())
}

/// A library of small loops that exports one of them and imports one function.
pub(super) fn library(functions: usize, export: &str, import: &str) -> String {
    let each = |text: &str| numbered(text, functions);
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
