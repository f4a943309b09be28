//! The limits on files and on the data of a launch.

use crate::{Attempt, Limit};

pub(crate) const LIMITS: &[Limit] = &[
    Limit {
        what: "A source, module or listing",
        value: "1 GiB",
        attempts: || vec![Attempt::refused("dis a.spv", "larger than 1 GiB").long_file("a.spv", "", (1 << 30) + 1)],
    },
    Limit {
        what: "Findings that `run` shows without `--json`",
        value: "20; the rest is counted",
        attempts: || {
            let source = format!("{HEAD}void main() {{\n{}}}", "x[x[0] + 9] = 1;\n".repeat(22));
            vec![
                Attempt::ending(3, "run a.comp --bind 0=zeros:4", "22 findings, of which the first 20")
                    .file("a.comp", source),
            ]
        },
    },
];

const HEAD: &str = "#version 450\nlayout(binding = 0) buffer Data { int x[]; };\n";
