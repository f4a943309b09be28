//! Raw Apple GPU code, whose listing must give the same bytes back.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // These two bytes are no instruction, no text and no magic number.
    let bytes = [&[0x01, 0x00], bytes].concat();
    let listing = lanescope_fuzz::list(lanescope_agx::read("input", &bytes)).unwrap();
    let again = lanescope_agx::assemble("listing", &listing).unwrap().bytes;
    // Padding is left out of a listing, and comes back as traps.
    let is_padding = |pair: &[u8]| matches!(pair, [0 | 8, 0]);
    assert!(again.chunks(2).zip(bytes.chunks(2)).all(|(new, old)| new == old || (is_padding(new) && is_padding(old))));
    assert!(bytes[again.len()..].chunks(2).all(is_padding));
});
