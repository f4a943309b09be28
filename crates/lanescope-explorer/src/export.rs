//! One page that holds the linked listings of a program, and needs nothing else.

use lanescope::Diagnostic;
use serde_json::json;

use crate::files::Permit;
use crate::jobs::compile::{Stage, Wanted, compile};
use crate::jobs::with_includes;
use crate::state::{Program, State};
use crate::{assets, glossary, link};

/// What the page's script is made of. A module comes after those that it imports.
const MODULES: [&str; 12] = [
    "dom.js",
    "signal.js",
    "theme.js",
    "keywords.js",
    "tokens.js",
    "ids.js",
    "explain.js",
    "focus.js",
    "tooltip.js",
    "rows.js",
    "listing.js",
    "exported.js",
];

/// It comes before any text of the user's, so that the explorer finds it.
const LINK_START: &str = r#"<meta name="lanescope-link" content=""#;
const LINK_WITHIN_BYTES: usize = 1 << 10;

const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

/// What `compile --emit html` gives.
pub struct Exported {
    /// There is one unless a diagnostic is an error.
    pub page: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files that `#include` has read.
    pub included: Vec<String>,
}

/// `#include` reads any file, as in `compile`.
pub fn export(program: Program) -> Result<Exported, Diagnostic> {
    page(State { program, ..State::default() }, &Permit::unlimited())
}

pub(crate) fn page(state: State, permit: &Permit) -> Result<Exported, Diagnostic> {
    let (state, included) = with_includes(state, permit)?;
    let compiled = compile(&state.program, &Wanted { stages: Stage::ALL.to_vec(), ..Wanted::default() }, permit)?;
    if compiled.has_error() {
        return Ok(Exported { page: None, diagnostics: compiled.diagnostics, included });
    }
    let main = &state.program.tabs[state.program.main].name;
    let title = main.replace('&', "&amp;").replace('<', "&lt;");
    let data = json!({ "program": state.program, "panes": state.view.panes, "compiled": compiled, "glossary": glossary::all() });
    // Outside its strings JSON has no `<`, and only that can end a script early.
    let data = data.to_string().replace('<', "\\u003c");
    let (fragment, script) = (link::encode_any_size(&state), script());
    let style = ["theme.css", "listing.css"].map(assets::page_file).concat();
    let page = format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
{LINK_START}{fragment}">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,">
<title>{title} · Lanescope</title>
<style>
{style}</style>
</head>
<body>
<noscript>This page needs JavaScript to show its listings.</noscript>
<script type="application/json" id="data">{data}</script>
<script type="module">
{script}</script>
</body>
</html>
"#
    );
    Ok(Exported { page: Some(page), diagnostics: compiled.diagnostics, included })
}

/// The modules as one. Each has its imports on lines of their own, and no two have a name in common.
fn script() -> String {
    let lines =
        MODULES.into_iter().flat_map(|name| assets::page_file(name).lines()).filter(|it| !it.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}

/// The fragment of a link to the state that a page was made from.
pub(crate) fn link_in(page: &[u8]) -> Option<String> {
    let page = lanescope_source::encoding::decode(page);
    let (before, rest) = page.split_once(LINK_START)?;
    let is_page = before.len() < LINK_WITHIN_BYTES && before.trim_start().to_lowercase().starts_with("<!doctype html>");
    Some(rest.split_once('"').filter(|_| is_page)?.0.to_owned())
}
