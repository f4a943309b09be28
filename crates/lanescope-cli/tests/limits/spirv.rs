//! The limits of the SPIR-V tools.

use crate::glsl::lines;
use crate::{Attempt, Limit};

pub(crate) const LIMITS: &[Limit] = &[
    Limit {
        what: "Words of an instruction in a listing",
        value: "65,535",
        attempts: || {
            let listing = format!("%s = OpTypeStruct{}", " %t".repeat(65_534));
            vec![Attempt::refused("asm a -o b", "has 65536 words; the most is 65535").file("a", listing)]
        },
    },
    Limit {
        what: "The bound on ids, in `val`",
        value: "2^22 - 1",
        attempts: || vec![Attempt::refused("val a", "the most is 4194303").file("a", "%4194303 = OpTypeVoid")],
    },
    Limit {
        what: "Rows that a hex dump leaves out with `*`",
        value: "1 MiB",
        attempts: || {
            let dump = "000000 07230203 00010000 00000000 00000001\n*\nfffffff0\n";
            vec![Attempt::refused("dis a", "more than 1 MiB").file("a", dump)]
        },
    },
    Limit {
        what: "Calls and variables that all entry points reach, each counted apart, in `val` and `link`",
        value: "2^26",
        attempts: || {
            let entry_points = lines(3400, |n| format!("OpEntryPoint Kernel %f200 \"e{n}\""));
            let function = |n| {
                let calls = lines(n, |callee| format!("%c{n}_{callee} = OpFunctionCall %void %f{callee}"));
                format!("%f{n} = OpFunction %void None %action %b{n} = OpLabel {calls} OpReturn OpFunctionEnd")
            };
            let listing = format!("{HEAD}{entry_points}{ACTION}{}", lines(201, function));
            let attempt = |command| Attempt::refused(command, "more than 67108864 calls").file("a", listing.clone());
            ["val a", "link a -o b"].map(attempt).into()
        },
    },
    Limit {
        what: "Decorations that groups apply, in `link`",
        value: "2^22 words",
        attempts: || {
            let decorations = lines(1000, |n| format!("OpDecorate %g Alignment {n}"));
            let targets = " %void".repeat(60_000);
            let listing = format!("{HEAD}{decorations}%g = OpDecorationGroup OpGroupDecorate %g{targets}\n{ACTION}");
            vec![Attempt::refused("link a -o b", "more than 4194304 words").file("a", listing)]
        },
    },
    Limit {
        what: "Pointers that must be followed to tell two recursive types apart, in `link`",
        value: "64; beyond that no recursive types are merged",
        attempts: || {
            let ahead = lines(70, |n| format!("OpTypeForwardPointer %p{n} CrossWorkgroup"));
            let link = |n| format!("%s{n} = OpTypeStruct %p{} %p{n} = OpTypePointer CrossWorkgroup %s{n}", n + 1);
            let types = format!("{ahead}%int = OpTypeInt 32 0 %p70 = OpTypeVector %int 2\n{}", lines(70, link));
            let module = |linkage| {
                let variable = "%v = OpVariable %p0 CrossWorkgroup";
                format!("{HEAD}OpDecorate %v LinkageAttributes \"v\" {linkage}\n{types}{variable}")
            };
            let attempt = Attempt::refused("link a b -o c", "is imported with another type");
            vec![attempt.file("a", module("Import")).file("b", module("Export"))]
        },
    },
    Limit {
        what: "A name in a listing: from `OpName`; made up from a type or value",
        value: "4,096 bytes; 256 bytes. A longer one gives way to the id's number",
        attempts: || {
            let named =
                |length| format!("OpName %1 \"{}\" %1 = OpTypeVoid %2 = OpTypeRuntimeArray %1", "n".repeat(length));
            vec![
                Attempt::ending(0, "dis a", "%1 = OpTypeVoid").file("a", named(4097)),
                Attempt::ending(0, "dis a", "%2 = OpTypeRuntimeArray").file("a", named(250)),
            ]
        },
    },
    Limit {
        what: "Indentation of a listing",
        value: "1,024 levels; it then stops growing",
        attempts: || {
            let open = |n| format!("OpSelectionMerge %m{n} None OpBranchConditional %c %b{n} %m{n} %b{n} = OpLabel");
            let words = format!("\n{}Unreachable", " ".repeat(30 + 2 * 1024));
            vec![Attempt::ending(0, "dis a --style glslang", words).file("a", lines(1100, open) + "OpUnreachable")]
        },
    },
];

const HEAD: &str = "OpCapability Kernel OpCapability Addresses OpCapability Linkage OpMemoryModel Physical64 OpenCL\n";
const ACTION: &str = "%void = OpTypeVoid %action = OpTypeFunction %void\n";
