//! Khronos listings as `spirv-as` reads them.

#![no_main]

use lanescope_spirv::{Module, Numbering};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    for numbering in [Numbering::KeepNumbers, Numbering::ByFirstMention] {
        let words = lanescope_spirv::assemble_clean("input", text, numbering, None);
        lanescope_fuzz::exercise(words.and_then(|words| Module::from_words("input", words)));
    }
});
