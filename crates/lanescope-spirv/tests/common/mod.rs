//! The inputs in `tests/data`, and their listings.

use lanescope_spirv::{KhronosStyle, Module, Selection};

pub(crate) const COLLATZ: &str = include_str!("../data/collatz.spvasm");
pub(crate) const CALLER: &str = include_str!("../data/caller.spvasm");
pub(crate) const CALLEE: &str = include_str!("../data/callee.spvasm");

#[track_caller]
pub(crate) fn module(text: impl AsRef<[u8]>) -> Module {
    lanescope_spirv::read("input", text.as_ref()).unwrap_or_else(|refusal| panic!("{refusal}"))
}

pub(crate) fn khronos(module: &Module, style: KhronosStyle) -> String {
    let mut text = Vec::new();
    lanescope_spirv::print_khronos(module, &Selection::everything(), style, &mut text).unwrap();
    String::from_utf8_lossy(&text).into_owned()
}

pub(crate) fn glslang(module: &Module) -> String {
    let mut text = Vec::new();
    lanescope_spirv::print_glslang(module, &Selection::everything(), &mut text).unwrap();
    String::from_utf8_lossy(&text).into_owned()
}

/// Each broken listing, and a part of the message about it.
pub(crate) fn faults() -> impl Iterator<Item = (String, &'static str)> {
    include_str!("../data/faults.txt").lines().filter(|row| row.contains("=>") && !row.starts_with('#')).map(|row| {
        let [old, new, message] = row.split(" => ").collect::<Vec<_>>()[..] else { panic!("a bad row: {row}") };
        let (old, new) = (old.replace('/', "\n"), new.replace('/', "\n"));
        assert_eq!(COLLATZ.matches(&old).count(), 1, "{row}");
        (COLLATZ.replace(&old, &new), message)
    })
}
