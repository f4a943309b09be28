//! Writes the grammar as static tables, so that a run builds nothing at start.
//!
//! The facts come from the `rspirv` crate, amended by `supplement.txt`.

mod emit;
#[path = "../src/grammar/hash.rs"]
mod hash;
mod model;
mod sdk;
mod supplement;

use std::io::Write;
use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut scopes = sdk::scopes();
    supplement::apply(&mut scopes, include_str!("supplement.txt"));
    let folder = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    writeln!(io::stdout(), "cargo::rerun-if-changed=build")?;
    fs::write(Path::new(&folder).join("tables.rs"), emit::tables(&scopes))
}
