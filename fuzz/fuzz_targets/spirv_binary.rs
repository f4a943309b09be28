//! Binaries, through the printers and the validator.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lanescope_fuzz::exercise(lanescope_fuzz::binary(bytes)));
