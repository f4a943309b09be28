//! The crate through its public functions, on the inputs in `tests/data`.

mod binaries;
#[path = "../common/mod.rs"]
mod common;
mod glslang;
mod khronos;
mod link;
mod numbers;
mod optimize;
mod pasted;
mod properties;
mod validate;

use std::fmt::Debug;

use lanescope_source::Diagnostic;
use lanescope_spirv::{KhronosStyle, Module};
use proptest::test_runner::{Config, RngSeed};

use crate::common::{CALLEE, CALLER, COLLATZ, faults, glslang, khronos, module};

/// Without header or indentation.
fn bare(module: &Module) -> String {
    khronos(module, KhronosStyle { header: false, indent: false, ..KhronosStyle::default() })
}

fn raw(module: &Module) -> String {
    khronos(module, KhronosStyle { raw_ids: true, ..KhronosStyle::default() })
}

#[track_caller]
fn assert_refused<T: Debug>(outcome: Result<T, Diagnostic>, part: &str) {
    let message = outcome.expect_err(part).to_string();
    assert!(message.contains(part), "wanted `{part}` in: {message}");
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
