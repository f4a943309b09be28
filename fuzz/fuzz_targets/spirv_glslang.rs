//! glslang's listings.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    lanescope_fuzz::exercise(lanescope_spirv::read("input", &[b"// Module Version 10000\n", text].concat()));
});
