//! Any text as Metal source, all the way to the words or to the tree's text.

#![no_main]

use lanescope_metal::{Options, compile};
use lanescope_source::Severity;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options { wants_tree: bytes.len().is_multiple_of(4), ..Options::default() };
    let compilation = compile("a.metal".as_ref(), bytes, &options);
    let has_error = compilation.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    assert_eq!(compilation.words.is_none(), has_error || options.wants_tree);
    if let Some(words) = compilation.words {
        let module = lanescope_spirv::Module::from_words("a.spv", words).expect("the words follow the grammar");
        lanescope_spirv::validate(&module, None).expect("the module is valid");
    }
});
