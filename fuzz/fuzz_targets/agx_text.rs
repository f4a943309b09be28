//! Listings and hex dumps of Apple GPU code, also as pasted.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = lanescope_agx::assemble("input", bytes);
    lanescope_fuzz::list(lanescope_agx::read("input", bytes));
    lanescope_agx::read_if_recognized("input", bytes).and_then(lanescope_fuzz::list);
});
