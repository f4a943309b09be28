//! Any text as a shader, or as two units where it has a form feed, all the way to the tree's text and the words.
//! Seed it with the shaders of `lanescope-glsl`'s tests, which turn the extensions on.

#![no_main]

use lanescope_glsl::{DebugInfo, Options, Source, compile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let units: Vec<Source> = bytes.splitn(2, |&byte| byte == b'\x0c').map(|text| Source::new("a.comp", text)).collect();
    let debug = if bytes.len().is_multiple_of(2) { DebugInfo::Full } else { DebugInfo::Names };
    let options = Options { wants_ast: true, auto_map_bindings: true, debug, ..Options::default() };
    let compilation = compile(&units, &options, &Vec::new());
    assert_eq!(compilation.words.is_none(), compilation.steps().any(lanescope_glsl::Step::has_error));
    // With `GL_EXT_spirv_intrinsics`, the source chooses the words.
    if let Some(words) = compilation.words.filter(|_| !bytes.windows(6).any(|word| word == b"spirv_")) {
        lanescope_spirv::Module::from_words("a.spv", words).expect("the words follow the grammar");
    }
});
