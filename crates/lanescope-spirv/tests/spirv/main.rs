//! The crate through its public functions, on the inputs in `tests/data`.

mod binaries;
mod glslang;
mod khronos;
mod link;
mod numbers;
mod optimize;
mod pasted;
#[cfg(feature = "peer-tests")]
mod peers;
mod properties;
mod validate;

use std::fmt::Debug;

use lanescope_source::Diagnostic;
use lanescope_spirv::{KhronosStyle, Module, Selection};
use proptest::test_runner::{Config, RngSeed};

const COLLATZ: &str = include_str!("../data/collatz.spvasm");
const CALLER: &str = include_str!("../data/caller.spvasm");
const CALLEE: &str = include_str!("../data/callee.spvasm");

#[track_caller]
fn module(text: impl AsRef<[u8]>) -> Module {
    lanescope_spirv::read("input", text.as_ref()).unwrap_or_else(|refusal| panic!("{refusal}"))
}

fn khronos(module: &Module, style: KhronosStyle) -> String {
    let mut text = Vec::new();
    lanescope_spirv::print_khronos(module, &Selection::everything(), style, &mut text).unwrap();
    String::from_utf8_lossy(&text).into_owned()
}

/// Without header or indentation.
fn bare(module: &Module) -> String {
    khronos(module, KhronosStyle { header: false, indent: false, ..KhronosStyle::default() })
}

fn raw(module: &Module) -> String {
    khronos(module, KhronosStyle { raw_ids: true, ..KhronosStyle::default() })
}

fn glslang(module: &Module) -> String {
    let mut text = Vec::new();
    lanescope_spirv::print_glslang(module, &Selection::everything(), &mut text).unwrap();
    String::from_utf8_lossy(&text).into_owned()
}

#[track_caller]
fn assert_refused<T: Debug>(outcome: Result<T, Diagnostic>, part: &str) {
    let message = outcome.expect_err(part).to_string();
    assert!(message.contains(part), "wanted `{part}` in: {message}");
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Each broken listing, and a part of the message about it.
fn faults() -> impl Iterator<Item = (String, &'static str)> {
    include_str!("../data/faults.txt").lines().filter(|row| row.contains("=>") && !row.starts_with('#')).map(|row| {
        let [old, new, message] = row.split(" => ").collect::<Vec<_>>()[..] else { panic!("a bad row: {row}") };
        let (old, new) = (old.replace('/', "\n"), new.replace('/', "\n"));
        assert_eq!(COLLATZ.matches(&old).count(), 1, "{row}");
        (COLLATZ.replace(&old, &new), message)
    })
}
