//! Modules, through lowering, the passes and the engine, and through the back end and the emulator.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(module) = lanescope::Module::read("input", bytes) {
        lanescope_fuzz::launch::run_everywhere(&module, bytes.len() / 4);
    }
});
