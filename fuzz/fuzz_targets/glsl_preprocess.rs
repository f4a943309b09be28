//! Any text through GLSL's directives and the printer of `-E`.

#![no_main]

use lanescope_glsl::{Options, Source, preprocess_to_text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = vec![Source::new("b", "#ifndef B\n#define B __FILE__\n#endif\nB")];
    let options =
        Options { implicit_include: true, version: bytes.len().is_multiple_of(2).then_some(450), ..Options::default() };
    if let Err(error) = preprocess_to_text(&Source::new("a", bytes), &options, &files).text {
        assert!(!error.labels.is_empty());
    }
});
