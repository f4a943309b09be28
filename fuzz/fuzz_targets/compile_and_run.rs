//! A source in any language, through its compiler and then as in `run_module`.

#![no_main]

use lanescope::{glsl, metal, mlir, wgsl};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let has = |word: &str| bytes.windows(word.len()).any(|window| window == word.as_bytes());
    let module = if has("#version") {
        glsl::Program::new().unit("absent/a.comp", bytes).with_lines().compile().module
    } else if has("@compute") {
        wgsl::Program::new("absent/a.wgsl", bytes).with_variables().compile().module
    } else if has("spirv.module") {
        mlir::Program::new("absent/a.mlir", bytes).with_lines().compile().module
    } else {
        metal::Program::new("absent/a.metal", bytes).with_lines().compile().module
    };
    if let Some(module) = module {
        lanescope_fuzz::launch::run_everywhere(&module, bytes.len());
    }
});
