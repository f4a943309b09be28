//! The limits on files and on the data of a launch.

use crate::{Attempt, Limit};

pub(crate) const LIMITS: &[Limit] = &[
    Limit {
        what: "A source, module or listing",
        value: "1 GiB",
        attempts: || vec![Attempt::refused("dis a.spv", "larger than 1 GiB").long_file("a.spv", "", (1 << 30) + 1)],
    },
    Limit {
        what: "One buffer",
        value: "4 GiB",
        attempts: || {
            let too_long = (1 << 32) + 1;
            let spelled =
                [format!("zeros:{too_long}"), format!("iota:u8:{too_long}"), "image:rgba32f:32768x16384".into()];
            let mut attempts = Vec::from(spelled.map(|data| binding(&data, "more than the 4 GiB")));
            attempts.push(binding("a.bin", "more than the 4 GiB").long_file("a.bin", "", too_long));
            attempts.push(binding("a.npy", "more than the 4 GiB").file("a.npy", npy(&format!("{too_long},"))));
            attempts
        },
    },
    Limit {
        what: "Texels in all levels of an image",
        value: "2^30",
        attempts: || vec![binding("image:r8:32768x32769", "the limit of 1073741824 texels")],
    },
    Limit {
        what: "The header of a `.npy` file; its dimensions",
        value: "65,535 bytes; 64",
        attempts: || {
            vec![
                binding("a.npy", "the limit is 65535").file("a.npy", npy(&" ".repeat(1 << 16))),
                binding("a.npy", "65 dimensions; the limit is 64").file("a.npy", npy(&"1,".repeat(65))),
            ]
        },
    },
    Limit {
        what: "Workgroups in one dispatch",
        value: "2^32",
        attempts: || vec![binding("zeros:4 --groups 65536,65537", "more than the limit of 4294967296")],
    },
    Limit {
        what: "A source that findings quote from the disk",
        value: "16 MiB; of a longer one, they quote the instruction",
        attempts: || {
            let attempt =
                Attempt::ending(3, "run a.spvasm --bind 0=zeros:0", "OpStore").file("a.spvasm", STORE_ON_A_LINE);
            vec![attempt.long_file("a.comp", "x = 1;\n", (16 << 20) + 1)]
        },
    },
    Limit {
        what: "Findings that are shown without `--json`",
        value: "20; the rest are counted",
        attempts: || {
            let source = format!("{HEAD}void main() {{\n{}}}", "x[x[0] + 9] = 1;\n".repeat(22));
            let words = "22 findings, of which the first 20";
            vec![Attempt::ending(3, "run a.comp --bind 0=zeros:4", words).file("a.comp", source)]
        },
    },
];

const HEAD: &str = "#version 450\nlayout(binding = 0) buffer Data { int x[]; };\n";

const STORE_ON_A_LINE: &str = r#"OpCapability Kernel
OpCapability Addresses
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "main"
OpExecutionMode %main LocalSize 1 1 1
%file = OpString "a.comp"
%void = OpTypeVoid
%int = OpTypeInt 32 0
%one = OpConstant %int 1
%pointer = OpTypePointer CrossWorkgroup %int
%signature = OpTypeFunction %void %pointer
%main = OpFunction %void None %signature
%x = OpFunctionParameter %pointer
%start = OpLabel
OpLine %file 1 0
OpStore %x %one
OpReturn
OpFunctionEnd
"#;

fn binding(data: &str, words: &str) -> Attempt {
    Attempt::refused(format!("run a.comp --bind 0={data}"), words)
        .file("a.comp", format!("{HEAD}void main() {{ x[0] = 1; }}"))
}

/// A header with no elements after it.
fn npy(shape: &str) -> Vec<u8> {
    let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({shape})}}");
    [b"\x93NUMPY\x02\x00", &(header.len() as u32).to_le_bytes()[..], header.as_bytes()].concat()
}
