//! The limits of Apple GPU code, its emulator and the back end.

use crate::engine::{arrays_of_buffers, kernel, repeated, shader, variables};
use crate::{Attempt, Limit};

pub(crate) const LIMITS: &[Limit] = &[
    Limit {
        what: "Raw or assembled code, and the gaps of a listing in all",
        value: "256 MiB and 16 MiB",
        attempts: || {
            let listing = |offset: u32| format!("0: 8800 stop\n{offset:x}: 8800 stop\n");
            vec![
                Attempt::refused("dis --isa agx a.bin", "more than 256 MiB").long_file("a.bin", RAW, (256 << 20) + 2),
                Attempt::refused("dis a.agx", "beyond the 256 MiB").file("a.agx", listing(256 << 20)),
                Attempt::refused("dis a.agx", "more than 16 MiB").file("a.agx", listing((16 << 20) + 4)),
            ]
        },
    },
    Limit {
        what: "A shader that is run",
        value: "8 MiB",
        attempts: || vec![Attempt::refused("run --isa agx a.bin", "the 8 MiB").long_file("a.bin", RAW, (8 << 20) + 2)],
    },
    Limit {
        what: "Threads in a threadgroup",
        value: "1,024",
        attempts: || {
            vec![
                Attempt::refused("run a.agx --local 1025", "1 to 1024 threads").file("a.agx", "wait 0\nstop\n"),
                Attempt::refused("compile a.spvasm --emit agx --local 1025", "1024").file("a.spvasm", kernel("", "")),
            ]
        },
    },
    Limit {
        what: "Threadgroup memory, with the `local:` arguments",
        value: "32 KiB",
        attempts: || {
            let source = "kernel void k(threadgroup int *own) { *own = 1; }";
            vec![
                not_compiled(variables("Workgroup", 1, 8193), "an Apple GPU has 32768"),
                Attempt::refused("run a.metal --on agx --local 1 --bind own=local:32769", "an Apple GPU has 32768")
                    .file("a.metal", source),
            ]
        },
    },
    Limit {
        what: "Steps of one threadgroup in code that is not ours",
        value: "100 million, or `--max-steps`; then a finding",
        attempts: || {
            // A load counts for many steps, even if no lane is awake.
            let source = "mov_imm r0l, 1; pop_exec r0l, 0
                again: device_load 0, u8norm, xyzw, r4_r5_r6_r7, r2_r3, 0, signed; jmp_exec_none again";
            vec![finding("", source, "after 100000000 steps")]
        },
    },
    Limit {
        what: "Steps of one SIMD group in a compiled kernel",
        value: "200 million, or `--max-steps`, and eight times that in a threadgroup; then a finding",
        attempts: || {
            let endless = shader("shared ivec4 own;", "own = ivec4(x[0]); while (true) own = own.yzwx;");
            let long = shader("layout(local_size_x = 1024) in;", "for (int i = 0; i < x[0]; i++) barrier();");
            let arguments = "run a.comp --on agx --bind 0=i32:1000";
            vec![
                Attempt::ending(3, arguments, "after 200000000 steps").file("a.comp", endless),
                Attempt::ending(3, format!("{arguments} --max-steps 15000"), "step-limit").file("a.comp", long),
            ]
        },
    },
    Limit {
        what: "Nested calls",
        value: "1,024; then a finding",
        attempts: || vec![finding("", "again: call again", "more than 1024 deep")],
    },
    Limit {
        what: "Levels of the execution mask at a call, and within a compiled function",
        value: "32,000; at a call, a finding",
        attempts: || {
            let asleep = "get_sr r2, sr52; imadd r0l, r2, r3, 0; pop_exec r0l, 0; call end; stop; end: ret r1";
            let cases = repeated(32_001, "%case# = OpLabel\nOpControlBarrier %two %two %two\nOpBranch %case@\n");
            let switch = format!(
                "%old = OpAtomicIIncrement %uint %at %one %one\nOpSwitch %old %case32001 {}\n{cases}%case32001 = OpLabel",
                repeated(32_001, "# %case# ")
            );
            let declarations = "%two = OpConstant %uint 2
                %pointer = OpTypePointer CrossWorkgroup %uint\n%at = OpVariable %pointer CrossWorkgroup";
            vec![
                finding(" --local 2 --bind r3=u32:32001", asleep, "more than 32000 deep"),
                not_compiled(kernel(declarations, &switch), "more than 32000 deep"),
            ]
        },
    },
    Limit {
        what: "The stack of a thread, and those of a threadgroup",
        value: "1 MiB and 64 MiB; then a finding",
        attempts: || {
            let source = "again: stack_store i8, 1, 2, 0, 4096, 0; jmp_exec_any again";
            vec![finding("", source, "its 1024 KiB"), finding(" --local 1024", source, "its 64 KiB")]
        },
    },
    Limit {
        what: "The frame of a compiled function",
        value: "131,056 bytes",
        attempts: || {
            let source = shader("", "int own[32765]; own[x[0]] = 1; x[0] = own[x[1]];");
            vec![Attempt::refused("compile a.comp --emit agx", "at most 131056").file("a.comp", source)]
        },
    },
    Limit {
        what: "The push constants of a compiled kernel, one of its arguments, and its block of arguments",
        value: "16 MiB each",
        attempts: || {
            let source = shader("layout(push_constant) uniform Far { layout(offset = 16777216) int y; };", "x[0] = y;");
            vec![Attempt::refused("compile a.comp --emit agx-bin -o a.bin", "16 MiB").file("a.comp", source)]
        },
    },
    Limit {
        what: "The static variables of a compiled kernel",
        value: "1 GiB",
        attempts: || vec![not_compiled(variables("CrossWorkgroup", 17, 16 << 20), "the limit is 1073741824")],
    },
    Limit {
        what: "Buffers in one array of buffers, and in all arrays, up to the last that is bound",
        value: "65,536 and 2^20",
        attempts: || arrays_of_buffers("agx"),
    },
    Limit {
        what: "Buffers under `--check`",
        value: "1 GiB",
        attempts: || {
            let arguments = "run a.agx --check --bind u0_u1=zeros:1073741828";
            vec![Attempt::refused(arguments, "at most 1073741824").file("a.agx", "wait 0\nstop\n")]
        },
    },
];

/// `mov_imm r0l, 1` and `stop`.
const RAW: [u8; 6] = [0x62, 0x00, 0x01, 0x00, 0x88, 0x00];

fn finding(flags: &str, instructions: &str, words: &str) -> Attempt {
    Attempt::ending(3, format!("run --isa agx a.agx{flags}"), words).file("a.agx", format!("{instructions}\n"))
}

fn not_compiled(listing: String, words: &str) -> Attempt {
    Attempt::refused("compile a.spvasm --emit agx-bin -o a.bin", words).file("a.spvasm", listing)
}
