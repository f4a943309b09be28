//! Any text as MLIR, and each module that it gives back to text.

#![no_main]

use lanescope_mlir::Options;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options { has_lines: bytes.len().is_multiple_of(2), ..Options::default() };
    match lanescope_mlir::read_all("a.mlir", bytes, options) {
        Ok(modules) => modules.iter().for_each(|module| drop(lanescope_mlir::print(module))),
        Err(error) => assert!(error.to_string().starts_with("a.mlir")),
    }
});
