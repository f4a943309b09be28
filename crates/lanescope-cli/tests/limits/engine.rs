//! The limits of lowering and the CPU engine.

use crate::{Attempt, Limit};

pub(crate) const LIMITS: &[Limit] = &[
    Limit {
        what: "Invocations in a workgroup, and in a subgroup",
        value: "16,384 and 128",
        attempts: || {
            vec![
                Attempt::refused("run a.spvasm --local 16385", "1 to 16384 invocations")
                    .file("a.spvasm", kernel("", "")),
                refused(kernel("OpExecutionMode %main SubgroupSize 256", ""), "up to 128"),
            ]
        },
    },
    Limit {
        what: "Invocations along one side of the grid, and in all under `--check`",
        value: "2^32 - 1",
        attempts: || {
            [
                ("2147483648", "4294967295 invocations along a side"),
                ("32768,65536 --check", "tracks at most 4294967295"),
            ]
            .map(|(groups, words)| {
                Attempt::refused(format!("run a.spvasm --local 2 --groups {groups}"), words)
                    .file("a.spvasm", kernel("", ""))
            })
            .into()
        },
    },
    Limit {
        what: "Steps of one batch",
        value: "100 million, or `--max-steps`; then a finding",
        attempts: || {
            let endless = kernel("", "OpBranch %again\n%again = OpLabel\nOpBranch %again\n%never = OpLabel");
            vec![Attempt::ending(3, RUN, "after 100000000 steps").file("a.spvasm", endless)]
        },
    },
    Limit {
        what: "Nested calls",
        value: "1,024; then a finding",
        attempts: || {
            let source = kernel("", "%again = OpFunctionCall %void %main");
            vec![Attempt::ending(3, RUN, "more than 1024 deep").file("a.spvasm", source)]
        },
    },
    Limit {
        what: "Nested loops in a function, and nested types",
        value: "255",
        attempts: || {
            let headers = repeated(256, "OpBranch %in#\n%in# = OpLabel\n");
            let latches =
                (0..256).rev().map(|at| format!("OpBranchConditional %no %in{at} %out{at}\n%out{at} = OpLabel\n"));
            let loops = kernel("%no = OpConstantFalse %bool", &(headers + &latches.collect::<Vec<_>>().concat()));
            let types = format!("%t0 = OpTypeStruct %uint\n{}", repeated(255, "%t@ = OpTypeStruct %t#\n"));
            vec![
                refused(loops, "loops nest more than 255"),
                refused(kernel(&types, "%deep = OpUndef %t255"), "more than 255 deep"),
            ]
        },
    },
    Limit {
        what: "Scalars in one value, and in all values of a kernel",
        value: "2^20 and 2^23",
        attempts: || {
            let copies = format!("%v0 = OpUndef %array\n{}", repeated(8, "%v@ = OpCopyObject %array %v#\n"));
            vec![
                refused(kernel(&array((1 << 20) + 1), &copies), "more than 1048576 scalars"),
                refused(kernel(&array(1 << 20), &copies), "more than 8388608 scalar values"),
            ]
        },
    },
    Limit {
        what: "Steps from the address of a variable to a constant of the module",
        value: "64",
        attempts: || {
            let steps = repeated(65, "%a@ = OpSpecConstantOp %pointer PtrAccessChain %a# %one\n");
            let declarations = format!(
                "%pointer = OpTypePointer CrossWorkgroup %uint\n%a0 = OpVariable %pointer CrossWorkgroup\n{steps}"
            );
            vec![refused(kernel(&declarations, "OpStore %a65 %one"), "in more than 64 steps")]
        },
    },
    Limit {
        what: "Elements of a cooperative matrix",
        value: "2^20",
        attempts: || {
            let declarations = "%side = OpConstant %uint 1025\n%scope = OpConstant %uint 3
                %matrix = OpTypeCooperativeMatrixKHR %uint %scope %side %side %one";
            vec![refused(kernel(declarations, "%large = OpUndef %matrix"), "1 to 1048576 elements")]
        },
    },
    Limit {
        what: "One variable, and the shared memory of a workgroup",
        value: "64 MiB and 16 MiB",
        attempts: || {
            vec![
                refused(variables("Private", 1, (16 << 20) + 1), "larger than 67108864 bytes"),
                refused(variables("Workgroup", 1, (4 << 20) + 1), "shared memory, and the limit is 16777216"),
            ]
        },
    },
    Limit {
        what: "The variables of a module that last for the whole dispatch",
        value: "1 GiB",
        attempts: || vec![refused(variables("CrossWorkgroup", 17, 16 << 20), "the limit is 1073741824")],
    },
    Limit {
        what: "Variables and registers of a workgroup, with all its calls",
        value: "1 GiB; at a call, a finding",
        attempts: || {
            let callee = "#include <metal_stdlib>
                [[clang::noinline]] int pick(device int *x) { int own[8000000]; own[x[0]] = 1; return own[x[1]]; }
                kernel void k(device int *x) { x[0] = pick(x); }";
            vec![
                refused(variables("Private", 2, 16 << 20), "the limit is 1024 MiB"),
                Attempt::ending(3, "run a.metal --local 64 --bind 0=zeros:8", "1024 MiB").file("a.metal", callee),
            ]
        },
    },
    Limit {
        what: "Buffers in one array of buffers, and in all arrays, up to the last that is bound",
        value: "65,536 and 2^20",
        attempts: || arrays_of_buffers("cpu"),
    },
    Limit {
        what: "Writable buffers under `--check`",
        value: "1 GiB",
        attempts: || {
            let arguments = "run a.comp --check --bind 0=zeros:1073741828";
            vec![Attempt::refused(arguments, "at most 1073741824").file("a.comp", shader("", "x[0] = 1;"))]
        },
    },
    Limit {
        what: "Releases and acquires that `--check` follows",
        value: "2^22; an invocation that acquires a later one is no longer checked, and a warning says so",
        attempts: || {
            // Nothing orders the last two stores, but each follows an acquire beyond the limit.
            let source = shader(
                "#extension GL_KHR_memory_scope_semantics : require\nlayout(local_size_x = 256) in;",
                "for (int i = 0; i < 16400; i++)
                    atomicAdd(x[0], 1, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
                if (gl_LocalInvocationIndex < 2) x[1] = 1;",
            );
            let attempt = |runner| {
                let arguments = format!("run a.comp --check --bind 0=zeros:8 --on {runner}");
                Attempt::ending(0, arguments, "races may have been missed").file("a.comp", source.clone())
            };
            ["cpu", "agx"].map(attempt).into()
        },
    },
    Limit {
        what: "Numbers in one `printf`, and its widths and precisions",
        value: "256 and 4,096",
        attempts: || {
            [
                (format!("\"\"{}", ", 1".repeat(257)), "at most 256 numbers"),
                ("\"%4097d\", 1".to_owned(), "limit of 4096"),
            ]
            .map(|(arguments, words)| {
                let source = shader(PRINTF, &format!("debugPrintfEXT({arguments});"));
                Attempt::refused("run a.comp", words).file("a.comp", source)
            })
            .into()
        },
    },
    Limit {
        what: "What a run prints and traces",
        value: "2^22 words, at four for each record and one for each number, and 64 MiB of text; the rest is counted",
        attempts: || {
            // The first fills the words with 16,132 records, and the second the bytes with 16,384.
            [(format!("\"\"{}", ", 1".repeat(256)), "3868"), ("\"%4096d\", 1".to_owned(), "3616")]
                .map(|(arguments, left_out)| {
                    let source = shader(PRINTF, &format!("debugPrintfEXT({arguments});"));
                    Attempt::ending(0, "run a.comp --groups 20000", left_out).file("a.comp", source)
                })
                .into()
        },
    },
    Limit {
        what: "Members of the blocks that `reflect` describes, nested ones included",
        value: "2^17",
        attempts: || {
            let structs = format!("%t0 = OpTypeStruct %uint\n{}", repeated(17, "%t@ = OpTypeStruct %t# %t#\n"));
            let buffer = "%pointer = OpTypePointer StorageBuffer %t17\n%buffer = OpVariable %pointer StorageBuffer";
            let source = kernel(&format!("OpDecorate %buffer Binding 0\n{structs}{buffer}"), "");
            vec![Attempt::refused("reflect a.spvasm", "more than 131072 members").file("a.spvasm", source)]
        },
    },
];

const RUN: &str = "run a.spvasm --local 1";
const PRINTF: &str = "#extension GL_EXT_debug_printf : require";

fn refused(listing: String, words: &str) -> Attempt {
    Attempt::refused(RUN, words).file("a.spvasm", listing)
}

/// The text so many times, with its number in place of `#` and the next in place of `@`.
pub(crate) fn repeated(count: u32, text: &str) -> String {
    (0..count).map(|at| text.replace('#', &at.to_string()).replace('@', &(at + 1).to_string())).collect()
}

pub(crate) fn kernel(declarations: &str, body: &str) -> String {
    format!(
        "OpCapability Kernel\nOpMemoryModel Physical64 OpenCL\nOpEntryPoint Kernel %main \"main\"
        %void = OpTypeVoid\n%bool = OpTypeBool\n%uint = OpTypeInt 32 0\n%action = OpTypeFunction %void
        %one = OpConstant %uint 1\n{declarations}
        %main = OpFunction %void None %action\n%start = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n"
    )
}

fn array(length: u32) -> String {
    format!("%length = OpConstant %uint {length}\n%array = OpTypeArray %uint %length\n")
}

/// A kernel that has so many arrays, and counts in each.
pub(crate) fn variables(class: &str, count: u32, words: u32) -> String {
    let pointers = format!("%whole = OpTypePointer {class} %array\n%part = OpTypePointer {class} %uint\n");
    let declarations = array(words) + &pointers + &repeated(count, &format!("%v# = OpVariable %whole {class}\n"));
    let uses =
        repeated(count, "%at# = OpAccessChain %part %v# %one\n%old# = OpAtomicIIncrement %uint %at# %one %one\n");
    kernel(&declarations, &uses)
}

pub(crate) fn shader(head: &str, body: &str) -> String {
    format!("#version 450\n{head}\nlayout(binding = 0) buffer Data {{ int x[]; }};\nvoid main() {{ {body} }}\n")
}

pub(crate) fn arrays_of_buffers(runner: &str) -> Vec<Attempt> {
    let attempt = |arrays: u32, last: u32, words| {
        let declarations = repeated(arrays, "layout(binding = @) buffer Array# { int y; } a#[];\n");
        let head = format!("#extension GL_EXT_nonuniform_qualifier : require\n{declarations}");
        let bindings = repeated(arrays, &format!(" --bind @[{last}]=zeros:4"));
        Attempt::refused(format!("run a.comp --on {runner} --bind 0=zeros:4{bindings}"), words)
            .file("a.comp", shader(&head, &repeated(arrays, "a#[x[0]].y = 1;")))
    };
    vec![attempt(1, 65_536, "at most 65536 elements"), attempt(17, 65_535, "at most 1048576 elements")]
}
