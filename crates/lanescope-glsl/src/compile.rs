//! The pipeline.

use std::{panic, slice, thread};

use lanescope_source::preprocess::{Interner, SourceMap};
use lanescope_source::{Diagnostic, on_own_stack, start_on_own_stack};

use crate::preprocess::{Includes, Output, PartSender, Preprocessed, preprocess};
use crate::tree::{Names, Tree, Unit};
use crate::{Compilation, Files, Options, Source, Step, Target, dump, emit, link, parse};

/// Walks recurse at most once for each token, and as deep as `limits` lets them. These bounds hold for an unoptimized
/// build too, and pages that are never touched cost nothing.
const STACK_BYTES_PER_TOKEN: usize = 16 << 10;
const MIN_STACK_BYTES: usize = 1 << 20;
const MAX_STACK_BYTES: usize = 256 << 20;

/// A guess that errs on the side of more tokens.
const BYTES_PER_TOKEN: usize = 2;

/// Compiles the units of one program. It runs on a stack of its own, so any thread may call it.
pub fn compile(sources: &[Source], options: &Options, files: &dyn Files) -> Compilation {
    let overlapped = if let [source] = sources { compile_overlapped(source, options, files) } else { None };
    overlapped.unwrap_or_else(|| compile_in_turn(sources, options, files))
}

fn compile_in_turn(sources: &[Source], options: &Options, files: &dyn Files) -> Compilation {
    let (mut names, mut map, mut includes) = (Names::interner(&options.entry), SourceMap::new(), Includes::new(files));
    let read = |source| preprocess(source, options, &mut names, &mut map, &mut includes, Output::Whole);
    let units = sources.iter().map(read).collect();
    Compilation { included: includes.into_paths(), ..compile_whole(&names, map, sources, units, options) }
}

/// Starts to parse a long unit while it is being preprocessed. None if the unit has to be read again for its faults.
fn compile_overlapped(source: &Source, options: &Options, files: &dyn Files) -> Option<Compilation> {
    let run_steps = |parts| {
        let mut tree = Tree::default();
        tree.reserve(source.bytes.len() / BYTES_PER_TOKEN);
        let (unit, diagnostics) = parse::parse_parts(&mut tree, parts, options)?;
        let first = step(source.name(), diagnostics, &tree, &unit, options);
        Some(link_and_emit(tree, vec![unit], vec![first], options))
    };
    let (mut names, mut map, mut includes) = (Names::interner(&options.entry), SourceMap::new(), Includes::new(files));
    let compilation = thread::scope(|scope| {
        let mut parser = None;
        let mut start = |parts| parser = start_on_own_stack(scope, MAX_STACK_BYTES, move || run_steps(parts)).ok();
        let mut parts = PartSender::new(&mut start);
        let output = Output::Parts(&mut parts);
        let rest = preprocess(source, options, &mut names, &mut map, &mut includes, output);
        if !parts.has_sent() {
            return Some(compile_whole(&names, map, slice::from_ref(source), vec![rest], options));
        }
        parts.send_rest(rest, &names, map);
        parser?.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    });
    Some(Compilation { included: includes.into_paths(), ..compilation? })
}

fn compile_whole(
    names: &Interner,
    map: SourceMap,
    sources: &[Source],
    units: Vec<Preprocessed>,
    options: &Options,
) -> Compilation {
    let tokens: usize = units.iter().map(|unit| unit.tokens.len()).sum();
    let stack = tokens.saturating_mul(STACK_BYTES_PER_TOKEN).clamp(MIN_STACK_BYTES, MAX_STACK_BYTES);
    let run_steps = move || {
        let mut tree = Tree { sources: map, ..Tree::default() };
        tree.names.spelt.append(names.spellings());
        let parse = |(source, preprocessed): (&Source, _)| {
            let (unit, diagnostics) = parse::parse_unit(&mut tree, preprocessed, options);
            let step = step(source.name(), diagnostics, &tree, &unit, options);
            (unit, step)
        };
        let (units, steps) = sources.iter().zip(units).map(parse).unzip();
        link_and_emit(tree, units, steps, options)
    };
    on_own_stack(stack, run_steps)
        .map_or_else(failure, |ended| ended.unwrap_or_else(|cause| panic::resume_unwind(cause)))
}

fn link_and_emit(mut tree: Tree, units: Vec<Unit>, steps: Vec<Step>, options: &Options) -> Compilation {
    let mut compilation = Compilation { units: steps, ..Compilation::default() };
    if compilation.units.iter().any(Step::has_error) {
        return compilation;
    }
    let Some(needed) = units.iter().map(|unit| unit.needs_spirv).max() else {
        return failure("the program has no units".to_owned());
    };
    let (program, diagnostics) = link::link(&mut tree, units, options);
    let title = "\nLinked compute stage:\n\n".to_owned();
    let last = compilation.link.insert(step(title, diagnostics, &tree, &program, options));
    if last.has_error() {
        return compilation;
    }
    let target = options.target.unwrap_or(Target::lowest_for(needed));
    match link::map_bindings(&mut tree, &program, options)
        .and_then(|()| emit::emit(&mut tree, &program, options, target))
    {
        Ok(words) => compilation.words = Some(words),
        Err(error) => last.diagnostics.push(error),
    }
    compilation
}

fn failure(message: String) -> Compilation {
    let link = Step { diagnostics: vec![Diagnostic::error(message)], ..Step::default() };
    Compilation { link: Some(link), ..Compilation::default() }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::DebugInfo;

    /// It has several parts, with directives on both sides of every `;`, and a stretch that has none.
    fn long_shader(middle: &str, end: &str) -> String {
        let function = "float f#(float x) { return TWICE(x) + #.5\n#pragma optimize(on)\n;\n\
                        #extension GL_EXT_control_flow_attributes : enable\n}\n";
        let numbered = |numbers: std::ops::Range<u32>| -> String {
            numbers
                .map(|number| function.replace("f#", &format!("f{number}")).replace("#.", &format!("{number}.")))
                .collect()
        };
        format!(
            "#version 450\n#include \"twice.h\"\n{}{middle}\nconst int table[] = {{{}}};\n{}\
             void main() {{ [[unroll]] for (;;) f0(f1999(table[7])); }}\n{end}",
            numbered(0..1000),
            "1, ".repeat(20_000),
            numbered(1000..2000)
        )
    }

    #[test]
    fn overlapping_changes_nothing() {
        let files = vec![Source::new("twice.h", "#define TWICE(x) ((x) + (x))")];
        let options =
            Options { wants_ast: true, debug: DebugInfo::Lines, implicit_include: true, ..Options::default() };
        for (middle, end, is_read_once, has_module) in [
            ("", "", true, true),
            ("#pragma once", "#pragma use_storage_buffer", true, true),
            ("void g();", "#extension GL_KHR_compute_shader_derivatives : enable", true, false),
            ("int two__underscores;", "", false, true),
            ("void g() { unknown = 1; }", "", false, false),
            ("#error stop", "", true, false),
            ("", "void g() {", false, false),
        ] {
            let sources = [Source::new("long.comp", long_shader(middle, end))];
            assert_eq!(compile_overlapped(&sources[0], &options, &files).is_some(), is_read_once, "{middle}{end}");
            let [overlapped, in_turn] = [compile, compile_in_turn].map(|compile| compile(&sources, &options, &files));
            assert_eq!(overlapped.words.is_some(), has_module, "{middle}{end}");
            assert!(format!("{overlapped:?}") == format!("{in_turn:?}"), "{middle}{end}");
        }
    }
}
