//! Any module through the optimizer, which must not panic even if the module is invalid.

#![no_main]

use lanescope_spirv::{Module, OptimizeOptions, optimize, validate};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(module) = lanescope_spirv::read("input", bytes) else { return };
    let words = optimize(&module, OptimizeOptions { keep_debug_info: bytes.len().is_multiple_of(8) });
    if validate(&module, None).is_ok() {
        Module::from_words("optimized", words).expect("the words follow the grammar");
    }
});
