//! Findings name the line and the variable of the source.

use lanescope::run::Finding;
use lanescope::wgsl::Program;

use crate::{checked, module};

/// `body` starts on line 6, and `helper` is line 3.
fn finding(helper: &str, body: &str) -> Finding {
    let text = format!(
        "@group(0) @binding(0) var<storage, read_write> data: array<u32>;
        var<workgroup> tile: array<u32, 4>; const table = array(5u, 6u);
        {helper}
        @compute @workgroup_size(4)
        fn main(@builtin(local_invocation_index) i: u32) {{
            {body}
        }}"
    );
    let module = module(&Program::new("a.wgsl", text).with_lines());
    let mut findings = checked(&module, [("data", "zeros:16")]).run().unwrap().findings;
    assert_eq!(findings.len(), 1, "{findings:#?}");
    findings.remove(0)
}

fn summary(finding: &Finding) -> (&str, Option<u32>, Option<&str>) {
    (finding.kind, finding.site.line, finding.variable.as_deref())
}

#[test]
fn an_overrun_is_on_the_line_of_its_read() {
    let found = finding("", "data[i] = i +\n tile[0] +\n tile[i + 1];");
    assert_eq!(summary(&found), ("out-of-bounds", Some(8), Some("tile")));
    assert_eq!(summary(&finding("", "data[i] = table[i];")), ("out-of-bounds", Some(6), Some("table")));
    assert_eq!(
        summary(&finding("", "var own: array<u32, 2>;\n own[i] = 1; data[i] = own[0];")),
        ("out-of-bounds", Some(7), Some("own"))
    );
}

#[test]
fn an_overrun_in_a_function_shows_its_call() {
    let found = finding("fn put(at: u32) { data[at] = 1; }", "let at = i + 1;\n put(at);");
    assert_eq!(summary(&found), ("out-of-bounds", Some(3), Some("data")));
    let call = &found.diagnostic.labels[1];
    assert_eq!((call.place.line(), call.text.as_str()), (Some(7), "in `put`, called from here"));
}

#[test]
fn a_race_has_both_its_lines() {
    let found = finding("fn peek(at: u32) -> u32 { return tile[at]; }", "tile[i] = i;\n data[i] = peek(3 - i);");
    assert_eq!(summary(&found), ("data-race", Some(3), Some("tile")));
    assert_eq!(found.other.unwrap().line, Some(6));
}

#[test]
fn a_barrier_that_some_skip_is_found() {
    let found = finding("fn wait() { workgroupBarrier(); }", "if i < 2 { wait(); }");
    assert_eq!(summary(&found), ("barrier-divergence", Some(3), None));
}

#[test]
fn lines_are_right_far_into_a_long_file() {
    let found = finding("", &format!("{}data[i + 1] = 0;", "_ = i + 1 + 2;\n".repeat(10_000)));
    assert_eq!(found.site.line, Some(10_006));
    assert_eq!(found.diagnostic.labels[0].excerpt.as_deref(), Some("data[i + 1] = 0;"));
}
