//! Any input, which mostly means the clean-up of pasted listings.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lanescope_fuzz::exercise(lanescope_spirv::read("input", bytes)));
