//! PNG files: what is read must be written and read again without change.

#![no_main]

use lanescope_launch::image::png;
use lanescope_launch::{Contents, Data, Form};

libfuzzer_sys::fuzz_target!(|chunks: &[u8]| {
    let data = Data::read(&[b"\x89PNG\r\n\x1a\n", chunks].concat()[..], 0);
    if let Ok(Data { contents: Contents::Bytes(bytes), form: Form::Png(picture) }) = &data {
        let mut written = Vec::new();
        png::write(&mut written, *picture, bytes).unwrap();
        assert_eq!(Data::read(&written[..], 0), data);
    }
});
