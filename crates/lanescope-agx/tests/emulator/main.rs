//! The emulator, on small programs whose results are worked out plainly.

mod arithmetic;
mod findings;
mod lanes;
mod launches;
mod memory;
mod random_programs;

use std::sync::atomic::AtomicU64;

use lanescope_agx::emulator::{Emulator, Request};
use lanescope_launch::{Data, Finding};
use lanescope_source::Diagnostic;
use proptest::test_runner::{Config, RngSeed};

const FIBONACCI: &str = include_str!("../../../../examples/fibonacci.agx");

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Config::default() }
}

#[derive(Clone)]
struct Run {
    text: String,
    request: Request,
    is_portable: bool,
}

/// One SIMD group. A `stop` follows the text.
fn program(text: &str) -> Run {
    Run { text: format!("{text}\nstop\n"), request: Request::default(), is_portable: false }
}

impl Run {
    fn data(mut self, slot: &str, data: &str) -> Self {
        self.request.slots.push((slot.to_owned(), Data::load(data).unwrap()));
        self
    }

    fn words(mut self, slot: &str, words: impl IntoIterator<Item = u32>) -> Self {
        self.request.slots.push((slot.to_owned(), Data::raw(words.into_iter().flat_map(u32::to_le_bytes).collect())));
        self
    }

    fn grid(mut self, threads: u32, groups: u32) -> Self {
        (self.request.group_size, self.request.groups) = (Some([threads, 1, 1]), [groups, 1, 1]);
        self
    }

    fn with(mut self, change: impl FnOnce(&mut Request)) -> Self {
        change(&mut self.request);
        self
    }

    fn checked(self) -> Self {
        self.with(|request| request.check = true)
    }

    /// The findings, and what a slot holds afterwards. A half is widened to a word.
    fn outcome(mut self, slot: &str) -> Result<(Vec<Finding>, Vec<u32>), Diagnostic> {
        self.request.observed.push(slot.to_owned());
        let code = lanescope_agx::read("input", self.text.as_bytes())?;
        let mut emulator = Emulator::new(&code, self.request)?;
        if self.is_portable {
            emulator.use_portable_vectors();
        }
        let findings = emulator.dispatch(&AtomicU64::new(0))?;
        let size = if slot.ends_with(['l', 'h']) { 2 } else { 4 };
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
        Ok((findings, emulator.contents(slot)?.0.chunks(size).map(word).collect()))
    }

    /// The program must have no finding, and must give the same with checking as without, and on the portable path.
    #[track_caller]
    fn values(self, slot: &str) -> Vec<u32> {
        let (findings, values) = self.clone().checked().outcome(slot).unwrap();
        assert_eq!(findings, [], "{}", self.text);
        for is_portable in [false, true] {
            assert_eq!(Self { is_portable, ..self.clone() }.outcome(slot).unwrap(), (Vec::new(), values.clone()));
        }
        values
    }

    #[track_caller]
    fn findings(self) -> Vec<Finding> {
        self.outcome("u0").unwrap().0
    }

    /// Its only finding, which must be of this kind and have these words.
    #[track_caller]
    fn finding(self, kind: &str, words: &str) -> Finding {
        let mut findings = self.findings();
        assert!(
            findings.len() == 1 && findings[0].kind.name() == kind && findings[0].message.contains(words),
            "{findings:#?}"
        );
        findings.remove(0)
    }

    #[track_caller]
    fn refusal(self) -> String {
        self.outcome("u0").expect_err("it should be refused").to_string()
    }
}

fn each(count: u32, value: impl Fn(u32) -> u32) -> Vec<u32> {
    (0..count).map(value).collect()
}
