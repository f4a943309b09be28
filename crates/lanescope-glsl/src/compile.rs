//! The pipeline.

use std::panic;

use lanescope_source::{Diagnostic, on_own_stack};

use crate::preprocess::{Includes, Preprocessed, preprocess};
use crate::tree::{Tree, Unit};
use crate::{Compilation, Files, Options, Source, Step, Target, dump, emit, link, parse};

/// Walks recurse at most once for each token, and as deep as `limits` lets them. These bounds hold for an unoptimized
/// build too, and pages that are never touched cost nothing.
const STACK_BYTES_PER_TOKEN: usize = 16 << 10;
const MIN_STACK_BYTES: usize = 1 << 20;
const MAX_STACK_BYTES: usize = 256 << 20;

/// Compiles the units of one program. It runs on a stack of its own, so any thread may call it.
pub fn compile(sources: &[Source], options: &Options, files: &dyn Files) -> Compilation {
    let (mut tree, mut includes) = (Tree::default(), Includes::new(files));
    let read = |source| preprocess(source, options, &mut tree.names, &mut tree.sources, &mut includes);
    let units: Vec<_> = sources.iter().map(read).collect();
    let tokens: usize = units.iter().map(|unit| unit.tokens.len()).sum();
    let stack = tokens.saturating_mul(STACK_BYTES_PER_TOKEN).clamp(MIN_STACK_BYTES, MAX_STACK_BYTES);

    let mut compilation = Compilation { included: includes.into_paths(), ..Compilation::default() };
    match on_own_stack(stack, || run_steps(tree, units, options, &mut compilation)) {
        Ok(finished) => finished.unwrap_or_else(|cause| panic::resume_unwind(cause)),
        Err(message) => fail(&mut compilation, message),
    }
    compilation
}

fn run_steps(mut tree: Tree, sources: Vec<Preprocessed>, options: &Options, compilation: &mut Compilation) {
    let mut units = Vec::new();
    for preprocessed in sources {
        let (unit, diagnostics) = parse::parse_unit(&mut tree, &preprocessed, options);
        compilation.units.push(step(preprocessed.name, diagnostics, &tree, &unit, options));
        units.push(unit);
    }
    if compilation.units.iter().any(Step::has_error) {
        return;
    }
    let Some(needed) = units.iter().map(|unit| unit.needs_spirv).max() else {
        return fail(compilation, "the program has no units".to_owned());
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

fn fail(compilation: &mut Compilation, message: String) {
    compilation.link = Some(Step { diagnostics: vec![Diagnostic::error(message)], ..Step::default() });
}

/// Adds the text of the tree, if it is wanted and the tree is sound.
fn step(title: String, diagnostics: Vec<Diagnostic>, tree: &Tree, unit: &Unit, options: &Options) -> Step {
    let mut step = Step { title, diagnostics, ..Step::default() };
    if options.wants_ast && !step.has_error() {
        match dump::dump_unit(tree, unit) {
            Ok(dumped) => (step.ast, step.ast_files) = dumped,
            Err(error) => step.diagnostics.push(error),
        }
    }
    step
}
