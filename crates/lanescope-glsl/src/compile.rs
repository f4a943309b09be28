//! The pipeline.

use lanescope_source::Diagnostic;

use crate::preprocess::{Includes, preprocess};
use crate::tree::{Tree, Unit};
use crate::{Compilation, Files, Options, Source, Step, Target, dump, emit, link, parse};

/// Parsing and emitting recurse as deep as `limits` lets them. Pages that are never touched cost nothing.
const STACK_BYTES: usize = 256 << 20;

/// Compiles the units of one program. It runs on a stack of its own, so any thread may call it.
pub fn compile(sources: &[Source], options: &Options, files: &dyn Files) -> Compilation {
    let (mut compilation, mut includes) = (Compilation::default(), Includes::new(files));
    stacker::grow(STACK_BYTES, || run_steps(sources, options, &mut includes, &mut compilation));
    Compilation { included: includes.into_paths(), ..compilation }
}

fn run_steps(sources: &[Source], options: &Options, includes: &mut Includes<'_>, compilation: &mut Compilation) {
    let (mut tree, mut units) = (Tree::default(), Vec::new());
    for source in sources {
        let preprocessed = preprocess(source, options, &mut tree.names, &mut tree.sources, includes);
        let (unit, diagnostics) = parse::parse_unit(&mut tree, &preprocessed, options);
        compilation.units.push(step(source.name(), diagnostics, &tree, &unit, options));
        units.push(unit);
    }
    if compilation.units.iter().any(Step::has_error) {
        return;
    }
    let Some(needed) = units.iter().map(|unit| unit.needs_spirv).max() else {
        let diagnostics = vec![Diagnostic::error("the program has no units")];
        compilation.link = Some(Step { diagnostics, ..Step::default() });
        return;
    };
    let (program, diagnostics) = link::link(&mut tree, units, options);
    let title = "\nLinked compute stage:\n\n".to_owned();
    let last = compilation.link.insert(step(title, diagnostics, &tree, &program, options));
    if last.has_error() {
        return;
    }
    let target = options.target.unwrap_or(Target::lowest_for(needed));
    match link::map_bindings(&mut tree, &program, options).and_then(|()| emit::emit(&tree, &program, options, target)) {
        Ok(words) => compilation.words = Some(words),
        Err(error) => last.diagnostics.push(error),
    }
}

/// Adds the text of the tree, if it is wanted and the tree is sound.
fn step(title: String, diagnostics: Vec<Diagnostic>, tree: &Tree, unit: &Unit, options: &Options) -> Step {
    let mut step = Step { title, diagnostics, ast: String::new() };
    if options.wants_ast && !step.has_error() {
        match dump::dump_unit(tree, unit) {
            Ok(text) => step.ast = text,
            Err(error) => step.diagnostics.push(error),
        }
    }
    step
}
