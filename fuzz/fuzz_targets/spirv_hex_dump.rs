//! Hex dumps, behind the start of each layout.

#![no_main]

const STARTS: [&str; 5] = ["{ 0x07230203, ", "03 02 23 07 ", "00000000: 0302 2307 ", "0000000 0203 0723 ", ""];

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let start = STARTS[usize::from(input.0) % STARTS.len()];
    lanescope_fuzz::exercise(lanescope_spirv::read_binary("input", &[start.as_bytes(), input.1].concat()));
});
