//! The limits of the explorer.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::{Attempt, Limit};

pub(crate) const LIMITS: &[Limit] = &[
    Limit {
        what: "Input, also for `--emit html`",
        value: "16 MiB in 256 tabs",
        attempts: || {
            let tabs: Value = (0..257).map(|number| json!({ "name": format!("{number}.h") })).collect();
            let refused =
                |line| Attempt::refused(line, "at most 16 MiB").long_file("a.comp", "#version 450\n", (16 << 20) + 1);
            vec![
                refused("explore a.comp --no-open"),
                refused("compile a.comp --emit html"),
                Attempt::job(
                    &json!({ "job": "compile", "program": { "tabs": tabs }, "wanted": {} }),
                    "more than 256 files",
                ),
            ]
        },
    },
    Limit {
        what: "A request",
        value: "48 MiB",
        attempts: || vec![Attempt::request(String::new(), (48 << 20) + 1, "a request may have 48 MiB")],
    },
    Limit {
        what: "A job: its time, its answer and, on Linux, its memory",
        value: "30 seconds, 256 MiB and 4 GiB. Eight run at once, and others wait",
        attempts: || {
            vec![
                Attempt::tested_in("lanescope-explorer/src/worker.rs", "a_job_is_stopped_when_its_time_is_up"),
                Attempt::tested_in("lanescope-explorer/src/worker.rs", "an_endless_answer_is_refused"),
                Attempt::tested_in("lanescope-cli/tests/run/explore/safety.rs", "a_job_has_a_limit_on_memory"),
            ]
        },
    },
    Limit {
        what: "A run: its data; the steps of one batch",
        value: "256 MiB; 20 million, then a finding",
        attempts: || {
            vec![
                Attempt::job(&job("run", "x[0] = 1;", "zeros:268435457"), "may have 256 MiB of data"),
                Attempt::job(&job("run", "while (x[0] == 0) {}", "zeros:4"), "step-limit"),
            ]
        },
    },
    Limit {
        what: "Shown of a run: values of a slot; findings; printed lines",
        value: "262,144; 100; 2,000. The rest are counted",
        attempts: || {
            let prints = r#"if (i == 0) for (int n = 0; n <= 2000; n++) debugPrintfEXT("%d", n);"#;
            vec![
                Attempt::job(&job("run", "x[0] = 1;", "iota:i32:262145"), r#""262143"]"#),
                Attempt::job(&job("run", &"x[x[0] + 9] = 1;\n".repeat(101), "zeros:4"), r#""findingCount":101"#),
                Attempt::job(&job("run", prints, "zeros:4"), r#""1999"]"#),
            ]
        },
    },
    Limit {
        what: "The pictures of a run",
        value: "64 MiB; others are not drawn",
        attempts: || vec![Attempt::job(&job("run", "x[0] = 1;", "image:rgba32f:2048x2049"), r#""picture":null"#)],
    },
    Limit {
        what: "A recording: steps; values; instructions of one batch; checked accesses",
        value: "20,000; a million; 10 million; 2 million. It is cut short",
        attempts: || {
            let cut_short = |job: &Value| Attempt::job(job, r#""isCutShort":true"#);
            let mut checked = job(
                "lanes",
                &format!("for (int n = 0; n < 1000; n++)\nx[i] = {}n;", "x[i] + ".repeat(64)),
                "zeros:256",
            );
            checked["launch"]["checks"] = json!(["check"]);
            vec![
                cut_short(&job("lanes", "if (i == 0) for (int n = 0; n < 20000; n++)\nx[0] += n;", "zeros:4")),
                cut_short(&job("lanes", "for (int n = 0; n < 2000; n++) {\nmat4 m = mat4(n);\n}", "zeros:4")),
                cut_short(&job("lanes", "if (i == 32) for (int n = 0; n < 1500000; n++) x[0] ^= n;", "zeros:4")),
                cut_short(&checked),
            ]
        },
    },
    Limit {
        what: "Faults of a recorded workgroup",
        value: "100,000; later ones have no step",
        attempts: || {
            let mut job =
                job("lanes", &format!("{}barrier();\nx[99] = 1;", "x[x[0] + 9] = 1;\n".repeat(98)), "zeros:4");
            let text = &mut job["program"]["tabs"][0]["text"];
            *text = text.as_str().unwrap().replace("= 64", "= 1024").into();
            vec![Attempt::job(&job, r#""steps":[null,null]"#)]
        },
    },
    Limit {
        what: "Scalars of a recorded variable",
        value: "64; the rest of an array shares one row",
        attempts: || vec![Attempt::tested_in("lanescope/tests/recording/variables.rs", "a_large_array_has_rows")],
    },
    Limit {
        what: "Lines of a listing",
        value: "1.5 million",
        attempts: || {
            let words =
                [0x0723_0203_u32, 0x1_0000, 0, 1, 0].into_iter().chain(std::iter::repeat_n(0x1_0000, 1_500_001));
            let text = STANDARD.encode(words.flat_map(u32::to_le_bytes).collect::<Vec<_>>());
            let program = json!({ "tabs": [{ "name": "a.spv", "text": text, "binary": true }] });
            let job = json!({ "job": "compile", "program": program, "wanted": { "stages": ["spirv"] } });
            vec![Attempt::job(&job, "more than 1500000 lines")]
        },
    },
    Limit {
        what: "A graph: nodes; edges",
        value: "1,000; 3,000",
        attempts: || {
            let graph = |nodes, edges| {
                let job = json!({ "job": "layout", "nodes": vec![[9, 9]; nodes], "edges": vec![[0, 1]; edges], "sideways": false });
                Attempt::job(&job, "at most 1000 and 3000 are drawn")
            };
            vec![graph(1001, 1), graph(2, 3001)]
        },
    },
    Limit {
        what: "A share link",
        value: "2 million characters",
        attempts: || {
            let noise = std::iter::successors(Some(1_u64), |state| {
                Some(state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1))
            });
            let text = STANDARD.encode(noise.map(|state| (state >> 56) as u8).take(1_600_000).collect::<Vec<_>>());
            let state = json!({ "program": { "tabs": [{ "name": "a.bin", "text": text, "binary": true }] } });
            vec![Attempt::job(&json!({ "job": "share", "state": state }), "more than a browser takes in a link")]
        },
    },
];

/// It has two subgroups, of which a recording follows the first.
fn job(kind: &str, statements: &str, data: &str) -> Value {
    let text = format!(
        "#version 450
        #extension GL_EXT_debug_printf : require
        layout(local_size_x = 64) in;
        layout(binding = 0) volatile buffer Data {{ int x[]; }};
        void main() {{
            uint i = gl_LocalInvocationIndex;
            {statements}
        }}"
    );
    let program = json!({ "tabs": [{ "name": "a.comp", "text": text }] });
    json!({ "job": kind, "program": program, "launch": { "data": { "0": data } }, "workgroup": [0, 0, 0], "subgroup": 0 })
}
