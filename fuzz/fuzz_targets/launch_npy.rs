//! NumPy files: what is read must be written and read again without change.

#![no_main]

use lanescope_launch::{Contents, Data, Form, npy};

libfuzzer_sys::fuzz_target!(|input: (&str, &[u8])| {
    let (header, body) = input;
    let file = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), body].concat();
    let data = Data::read(&file[..], 0);
    if let Ok(Data { contents: Contents::Bytes(bytes), form: Form::Array(layout) }) = &data {
        let mut written = Vec::new();
        npy::write(&mut written, layout, bytes).unwrap();
        assert_eq!(Data::read(&written[..], 0), data);
    }
});
