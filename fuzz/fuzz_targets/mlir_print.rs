//! Any module as MLIR, and that text back to a module.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = lanescope_spirv::read_binary("a.spv", bytes).and_then(|module| lanescope_mlir::print(&module)) {
        assert!(lanescope_mlir::recognizes(text.as_bytes()));
        drop(lanescope_mlir::read("a.mlir", text.as_bytes(), lanescope_mlir::Options::default()));
    }
});
