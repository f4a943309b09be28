//! What the linker and the emitter make of small programs.

mod instructions;
mod layouts;
mod limits;
mod linking;
#[path = "../common/programs.rs"]
mod programs;
mod vendors;

use lanescope_glsl::{Compilation, DebugInfo, Options, Source, compile};
use lanescope_spirv::{KhronosStyle, Module, Selection, print_khronos, validate};

use crate::programs::{TARGETS, compile_files, programs, words};

fn options(target: &str) -> Options {
    Options { target: Some(target.parse().unwrap()), ..Options::default() }
}

/// The units are called `0.comp`, `1.comp` and so on. One without a `#version` gets 460 on a line of its own.
fn compile_units(units: &[&str], options: &Options) -> Compilation {
    let source = |(index, text): (usize, &&str)| {
        let version = if text.starts_with("#version") { "" } else { "#version 460\n" };
        Source::new(format!("{index}.comp"), format!("{version}{text}\n"))
    };
    compile(&units.iter().enumerate().map(source).collect::<Vec<_>>(), options, &Vec::new())
}

/// A module that has passed the validator, with one instruction on each line.
struct Listing(String);

impl Listing {
    #[track_caller]
    fn of(units: &[&str], options: &Options) -> Self {
        let module = Module::from_words("module", words(compile_units(units, options))).unwrap();
        validate(&module, None).unwrap();
        let mut text = Vec::new();
        let style = KhronosStyle { header: false, indent: false, ..KhronosStyle::default() };
        print_khronos(&module, &Selection::default(), style, &mut text).unwrap();
        Self(String::from_utf8(text).unwrap())
    }

    /// Each piece is part of a later line than the one before.
    #[track_caller]
    fn has(&self, pieces: &[&str]) -> &Self {
        let mut lines = self.0.lines();
        for piece in pieces {
            assert!(lines.any(|line| format!("{line}\n").contains(piece)), "no `{piece}` in its place in\n{}", self.0);
        }
        self
    }

    #[track_caller]
    fn counts(&self, piece: &str, count: usize) -> &Self {
        assert_eq!(self.0.matches(piece).count(), count, "`{piece}` in\n{}", self.0);
        self
    }
}

#[test]
fn every_shader_gives_a_valid_module_at_every_target() {
    for (units, first_target) in programs() {
        for target in &TARGETS[first_target..] {
            for debug in [DebugInfo::Names, DebugInfo::None, DebugInfo::Lines, DebugInfo::Full] {
                let name = format!("{units:?} for {target} with {debug:?}");
                let module =
                    Module::from_words(&name, words(compile_files(&units, &Options { debug, ..options(target) })));
                let verdict = module.and_then(|module| validate(&module, Some(target.parse().unwrap())));
                verdict.unwrap_or_else(|error| panic!("{error}"));
            }
        }
    }
}
