//! WGSL through the public library.

mod files;
mod findings;
mod limits;
mod modules;
mod properties;
mod samples;

use lanescope::run::{Data, Dispatch, Launch};
use lanescope::wgsl::Program;
use lanescope::{Diagnostic, Module};

use samples::{module, pairs, program, samples};

#[track_caller]
fn error(program: &Program) -> Diagnostic {
    let mut compiled = program.compile();
    assert!(compiled.module.is_none(), "{program:?} compiles");
    compiled.diagnostics.remove(0)
}

fn checked<'m, 't>(module: &'m Module, bindings: impl IntoIterator<Item = (&'t str, &'t str)>) -> Dispatch<'m> {
    Dispatch::new(module, checked_launch(bindings)).unwrap()
}

fn checked_launch<'t>(bindings: impl IntoIterator<Item = (&'t str, &'t str)>) -> Launch {
    let mut launch = Launch::default();
    launch.check = true;
    launch.bindings = bindings.into_iter().map(|(slot, data)| (slot.to_owned(), Data::load(data).unwrap())).collect();
    launch
}
