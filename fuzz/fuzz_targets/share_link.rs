//! Share links: what opens must give a link that opens the same.

#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use lanescope_explorer::link::{decode, encode};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Next to no mutation keeps the checksum right, so the text is also tried as the JSON inside.
    let packed = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 0));
    for state in [decode(text), decode(&format!("v1.{packed}"))].into_iter().flatten() {
        assert_eq!(decode(&encode(&state).unwrap()), Ok(state));
    }
});
