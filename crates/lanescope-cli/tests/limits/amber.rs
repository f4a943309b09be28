//! The limits of AmberScript.

use std::fmt::Write;

use crate::{Attempt, Limit};

pub(crate) const LIMITS: &[Limit] = &[
    Limit {
        what: "A script, or a text or PNG file that it names",
        value: "64 MiB",
        attempts: || {
            let naming = |buffer: &str| refused(&format!("BUFFER c {buffer} long"), "has more than 64 MiB");
            vec![
                Attempt::refused("test a.amber", "a script has at most 64 MiB").long_file("a.amber", START, TOO_LONG),
                naming("DATA_TYPE int32 SIZE 1 FILE TEXT").long_file("long", "", TOO_LONG),
                naming("FORMAT R8G8B8A8_UNORM FILE PNG").long_file("long", "", TOO_LONG),
            ]
        },
    },
    Limit {
        what: "Its buffers together",
        value: "4 GiB",
        attempts: || {
            let halves =
                "BUFFER c DATA_TYPE int32 SIZE 536870912 FILL 1\nBUFFER d DATA_TYPE int32 SIZE 536870912 FILL 1";
            vec![refused(halves, "at most 4 GiB in all")]
        },
    },
    Limit {
        what: "Commands, with every repeat counted",
        value: "2^20",
        attempts: || vec![refused("REPEAT 1048576\nCOPY b TO b\nEND", "runs at most 1048576 commands")],
    },
    Limit {
        what: "Bindings that derived pipelines inherit, in all",
        value: "2^20",
        attempts: || {
            let mut script = format!("{PRINTER}PIPELINE compute p\nATTACH s\n");
            (0..1025).for_each(|n| writeln!(script, "BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING {n}").unwrap());
            script.push_str("END\n");
            (0..1024).for_each(|n| writeln!(script, "DERIVE_PIPELINE p{n} FROM p\nEND").unwrap());
            vec![refused(&script, "inherit at most 1048576 bindings")]
        },
    },
    Limit {
        what: "Numbers in a struct",
        value: "1,024",
        attempts: || vec![refused(&format!("STRUCT s\n{}END", "float x\n".repeat(1025)), "at most 1024 numbers")],
    },
    Limit {
        what: "What all its runs print",
        value: "64 MiB; the earliest is kept",
        attempts: || {
            let script = format!("{START}{PRINTER}PIPELINE compute p\nATTACH s\nEND\nREPEAT 18\nRUN p 1000 1 1\nEND");
            vec![Attempt::ending(0, "test a.amber", "has printed more than 64 MiB").file("a.amber", script)]
        },
    },
];

const TOO_LONG: u64 = (64 << 20) + 1;
const START: &str = "#!amber\nBUFFER b DATA_TYPE int32 DATA 1 END\nEXPECT b IDX 0 EQ 1\n";
const PRINTER: &str = r#"SHADER compute s GLSL
#version 450
#extension GL_EXT_debug_printf : require
void main() { debugPrintfEXT("%4000d", 1); }
END
"#;

fn refused(statements: &str, words: &str) -> Attempt {
    Attempt::refused("test a.amber", words).file("a.amber", format!("{START}{statements}"))
}
