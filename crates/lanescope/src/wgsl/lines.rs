//! Carries the places of statements through naga's writer.
//!
//! The writer counts a statement's line from the top of the text, which takes time by the square of its length. So it
//! gets a short *ruler* for a text, and each statement gets its token's index as two columns on that: a page on the first line,
//! through an empty statement in front, and the rest on the second. The real lines are put in afterwards.

use lanescope_source::Span;
use lanescope_spirv::spec::{Op, SourceLanguage};
use lanescope_spirv::{Instruction, Module};
use naga::{Arena, Block, Expression, Range, Statement};

use super::mend::Words;
use super::source::Source;
use super::walk::inner_blocks;

/// Its square is more than the most tokens, which leaves a number to mean no place.
const PAGE: usize = 1025;
const NOWHERE: usize = PAGE * PAGE - 1;

pub(super) fn ruler() -> String {
    format!("{0}\n{0}", " ".repeat(PAGE))
}

/// Moves the spans of all statements onto the ruler.
pub(super) fn mark(source: &Source, module: &mut naga::Module) {
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    for function in functions.chain(module.entry_points.iter_mut().map(|entry| &mut entry.function)) {
        mark_block(source, &function.expressions, &mut function.body);
    }
}

fn mark_block(source: &Source, expressions: &Arena<Expression>, block: &mut Block) {
    let emit = |indices| Statement::Emit(Range::from_index_range(indices, expressions));
    let statements: Vec<_> = std::mem::take(block).span_into_iter().collect();
    // For each statement, the span of the one that takes its values.
    let mut takers: Vec<_> = statements.iter().map(|&(_, span)| span).collect();
    for at in (1..takers.len()).rev().filter(|&at| matches!(statements[at - 1].0, Statement::Emit(_))) {
        takers[at - 1] = takers[at];
    }
    // A load has the span of its pointer, which for a variable is none, and for a parameter its declaration.
    let own_span = |handle| match expressions[handle] {
        Expression::Load { pointer } if matches!(expressions[pointer], Expression::FunctionArgument(_)) => None,
        _ => Some(expressions.get_span(handle)).filter(naga::Span::is_defined),
    };
    let mut push = |statement, span| {
        let token = source.own(span).map_or(NOWHERE, |span| source.token_from(span.start));
        let on_ruler = |offset: usize| naga::Span::new(offset as u32, offset as u32);
        block.push(emit(0..0), on_ruler(token / PAGE));
        // The writer gives these no line of their own.
        if matches!(statement, Statement::Return { .. } | Statement::Break | Statement::Continue) {
            block.push(emit(0..0), on_ruler(PAGE + 1 + token % PAGE));
        }
        block.push(statement, on_ruler(PAGE + 1 + token % PAGE));
    };
    for ((mut statement, span), taker) in statements.into_iter().zip(takers) {
        let Statement::Emit(range) = statement else {
            for inner in inner_blocks(&mut statement) {
                mark_block(source, expressions, inner);
            }
            push(statement, span);
            continue;
        };
        // An expression may span lines, and a finding should point at the very read.
        let is_whole = range.clone().all(|handle| own_span(handle).is_some());
        let (mut rest, mut span) = (range.index_range(), if is_whole { span } else { taker });
        for load in range.filter(|&handle| matches!(expressions[handle], Expression::Load { .. })) {
            push(emit(rest.start..load.index() as u32), span);
            (rest.start, span) = (load.index() as u32, own_span(load).unwrap_or(taker));
        }
        push(emit(rest), span);
    }
}

/// The instructions but for the writer's `OpLine`s, each with the token at which its statement starts.
pub(super) fn placed<'m>(source: &Source, module: &'m Module) -> impl Iterator<Item = (Instruction<'m>, Option<Span>)> {
    let (mut page, mut token) = (0, NOWHERE);
    module.instructions().filter_map(move |instruction| {
        match (instruction.op(), instruction.operands()) {
            (Some(Op::Line), &[_, 1, column]) => page = column as usize - 1,
            (Some(Op::Line), &[_, _, column]) => token = page * PAGE + column as usize - 1,
            (op, _) => {
                if op == Some(Op::FunctionEnd) {
                    token = NOWHERE;
                }
                return Some((instruction, source.tokens.get(token).copied()));
            }
        }
        None
    })
}

/// Replaces the ruler with the source and its lines, or with nothing.
pub(super) fn resolve(source: &Source, module: &Module, has_lines: bool) -> Words {
    let ruler_file = module.instructions().find(|instruction| instruction.op() == Some(Op::Source));
    let file = ruler_file.and_then(|instruction| instruction.operands().get(2).copied()).unwrap_or_default();
    let positions = if has_lines { positions(source) } else { Vec::new() };
    let (mut out, mut stated, mut previous) = (Words::like(module), None, None);
    for (instruction, place) in placed(source, module) {
        // Nothing may come between a merge instruction and its branch, or in front of a block's phis.
        let takes_line = !matches!(previous, Some(Op::SelectionMerge | Op::LoopMerge))
            && !matches!(instruction.op(), Some(Op::Label | Op::Phi));
        if let Some(span) = place.filter(|_| has_lines && takes_line && place != stated) {
            let (line, column) = positions[source.token_from(span.start)];
            out.push(Op::Line, &[file, line, column]);
            stated = place;
        }
        previous = instruction.op();
        match previous {
            Some(Op::String) if !has_lines && instruction.result() == Some(file) => {}
            Some(Op::Source) if !has_lines => out.push(Op::Source, &[SourceLanguage::WGSL as u32, 0]),
            Some(Op::Source) => out.embed(&source.text, file),
            _ => out.keep(instruction),
        }
        // A line holds to the end of its block.
        stated = stated.filter(|_| previous != Some(Op::Label));
    }
    out
}

/// The line and column of each token.
fn positions(source: &Source) -> Vec<(u32, u32)> {
    let (mut at, mut position) = (0, (1, 1));
    let advance = |token: &Span| {
        for character in source.text[at..token.start].chars() {
            position = if character == '\n' { (position.0 + 1, 1) } else { (position.0, position.1 + 1) };
        }
        at = token.start;
        position
    };
    source.tokens.iter().map(advance).collect()
}
