//! Metal binary archives and Mach-Os. Seed it with real ones.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for magic in [[0xcb, 0xfe, 0xba, 0xbe], [0xcf, 0xfa, 0xed, 0xfe], [0xca, 0xfe, 0xba, 0xbf]] {
        lanescope_fuzz::list(lanescope_agx::read("input", &[&magic, bytes.get(4..).unwrap_or_default()].concat()));
    }
});
