//! Every limit, met by the binary under a cap on its memory and time.
//!
//! The rows here are the table in `docs/limits.md`, which `LANESCOPE_BLESS=1` rewrites.

mod agx;
mod amber;
mod attempt;
mod engine;
mod explorer;
mod files;
mod glsl;
mod metal;
mod mlir;
mod preprocessor;
mod spirv;
mod wgsl;

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};

use attempt::Attempt;

/// A row of the table.
struct Limit {
    what: &'static str,
    /// Followed by what happens beyond it, unless that is a refusal.
    value: &'static str,
    /// One that passes each number of the row.
    attempts: fn() -> Vec<Attempt>,
}

const AREAS: [(&str, &[Limit]); 11] = [
    ("Files", files::LIMITS),
    ("Preprocessor", preprocessor::LIMITS),
    ("GLSL", glsl::LIMITS),
    ("Metal", metal::LIMITS),
    ("WGSL", wgsl::LIMITS),
    ("MLIR", mlir::LIMITS),
    ("SPIR-V", spirv::LIMITS),
    ("Engine", engine::LIMITS),
    ("Apple GPU", agx::LIMITS),
    ("Amber", amber::LIMITS),
    ("Explorer", explorer::LIMITS),
];

const TABLE_HEAD: &str = "| Where | What | Limit |\n|---|---|---|\n";

fn main() {
    let mut trials = vec![Trial::test("the_manual_has_these_rows", the_manual_has_these_rows)];
    for (area, limits) in AREAS {
        trials.extend(limits.iter().map(|limit| Trial::test(format!("{area}: {}", limit.what), || meet(limit))));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn meet(limit: &Limit) -> Result<(), Failed> {
    let attempts = (limit.attempts)();
    assert!(!attempts.is_empty(), "the row has no attempt");
    attempts.iter().try_for_each(Attempt::make)
}

fn the_manual_has_these_rows() -> Result<(), Failed> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/limits.md");
    let page = fs::read_to_string(&path)?;
    let (prose, _) = page.split_once(TABLE_HEAD).ok_or("the page has no table")?;
    let mut wanted = format!("{prose}{TABLE_HEAD}");
    for (area, limits) in AREAS {
        limits.iter().try_for_each(|limit| writeln!(wanted, "| {area} | {} | {} |", limit.what, limit.value))?;
    }
    if env::var_os("LANESCOPE_BLESS").is_some() {
        return Ok(fs::write(path, wanted)?);
    }
    if page == wanted { Ok(()) } else { Err("the table is stale; LANESCOPE_BLESS=1 rewrites it".into()) }
}
