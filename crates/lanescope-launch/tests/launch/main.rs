//! Tests of everything that a user types or brings for a launch.

mod binding;
mod data;
mod images;
mod npy;
mod properties;

use std::fmt::Debug;

use lanescope_launch::{Contents, Data, Error};
use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn bytes(data: &Data) -> &[u8] {
    match &data.contents {
        Contents::Bytes(bytes) => bytes,
        Contents::Local(_) => panic!("{data:?} has no bytes"),
    }
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T, Error>, words: &str) {
    let Error { message, help, .. } = result.expect_err(words);
    let text = format!("{message}\n{}", help.unwrap_or_default());
    assert!(text.contains(words), "{text:?} lacks {words:?}");
}
