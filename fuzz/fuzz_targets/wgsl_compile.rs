//! Any text as WGSL, all the way to a module that must be valid.

#![no_main]

use lanescope::wgsl::Program;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let program = Program::new("a.wgsl", bytes);
    let compiled =
        if bytes.len().is_multiple_of(2) { program.with_lines().target("vulkan1.3") } else { program }.compile();
    match compiled.module {
        Some(module) => module.validate().expect("the module is valid"),
        None => assert!(!compiled.diagnostics[0].labels.is_empty()),
    }
});
