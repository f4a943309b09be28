//! What the targets share.

#![forbid(unsafe_code)]

#[cfg(feature = "engine")]
pub mod launch;

use lanescope_agx::{Code, ListingStyle, Stats};
use lanescope_source::{Colour, Diagnostic};
use lanescope_spirv::{KhronosStyle, Module, Selection};

/// The bytes as the instructions of a binary, behind a header that passes.
pub fn binary(bytes: &[u8]) -> Result<Module, Diagnostic> {
    let header = lanescope_spirv::to_bytes(&[0x0723_0203, 0x0001_0600, 0, 0x1_0000, 0]);
    let bytes = if bytes.starts_with(&header[..4]) { bytes } else { &[&header, bytes].concat() };
    lanescope_spirv::read_binary("input", bytes)
}

/// A refusal has to name its place, and a module has to get through every printer and the validator.
pub fn exercise(outcome: Result<Module, Diagnostic>) {
    let checked = outcome.and_then(|module| {
        let (all, mut text) = (Selection::everything(), Vec::new());
        let plain = KhronosStyle::default();
        let style = KhronosStyle { comments: true, demangle: true, nest_blocks: true, reorder_blocks: true, ..plain };
        lanescope_spirv::print_khronos(&module, &all, style, &mut text).unwrap();
        lanescope_spirv::print_glslang(&module, &all, &mut text).unwrap();
        lanescope_spirv::validate(&module, None)
    });
    if let Err(diagnostic) = checked {
        assert!(diagnostic.render(Colour::Off).starts_with("input:"));
    }
}

/// A refusal has to name its place. Code has to be measured and listed, and this gives its listing.
pub fn list(outcome: Result<Code, Diagnostic>) -> Option<Vec<u8>> {
    let code = outcome.inspect_err(|error| assert!(error.render(Colour::Off).starts_with("input:"))).ok()?;
    for shader in &code.shaders {
        assert!(shader.listed().all(|function| Stats::of(shader, function).registers <= 128));
    }
    let mut listing = Vec::new();
    lanescope_agx::print_listing(&code, ListingStyle { comments: true, colour: Colour::On }, &mut listing).unwrap();
    Some(listing)
}
