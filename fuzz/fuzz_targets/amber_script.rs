//! AmberScript, and the small scripts all the way through their runs.

#![no_main]

use lanescope::amber::Script;
use lanescope::run::{Launch, Runner};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(script) = Script::read("absent/input.amber", bytes) else { return };
    // A script may ask for any file, and for more memory and time than the fuzzer allows.
    let text = lanescope_source::encoding::decode(bytes);
    let counts_high = |line: &str| {
        line.split_whitespace().any(|word| word.starts_with("0x") || word.parse().is_ok_and(|count: u64| count > 64))
    };
    let mut sizing = text
        .split("END")
        .filter(|part| ["RUN", "SIZE", "WIDTH", "REPEAT", "STRIDE", "OFFSET"].iter().any(|word| part.contains(word)));
    if text.contains("FILE") || text.contains("include") || text.contains('\x1b') || sizing.any(counts_high) {
        return;
    }
    let mut options = Launch::default();
    options.max_steps = Some(1000);
    (options.find_not_finite, options.find_undefined) = (true, true);
    drop(script.compile().map(|test| test.run(Runner::Cpu, &options)));
});
