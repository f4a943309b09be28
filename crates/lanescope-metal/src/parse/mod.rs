//! Tokens to a [`crate::syntax`] tree, by recursive descent.
//!
//! C++ cannot be parsed without knowing which names are types and templates, so the parser keeps a light table of its
//! own, in `scopes`. Where that leaves two readings, it attempts one and goes back.

mod ambiguity;
mod attribute;
mod class;
mod cursor;
mod declaration;
mod declarator;
mod expression;
mod initializer;
mod lambda;
mod literal;
mod namespace;
mod path;
mod primary;
mod recovery;
mod scopes;
mod specifiers;
mod statement;
mod template;
#[cfg(test)]
mod tests;
mod words;

use bumpalo::Bump;
use lanescope_source::preprocess::Symbol;
use rustc_hash::FxHashMap;

use self::cursor::Cursor;
use self::scopes::{ScopeId, Scopes};
use self::template::ReadArguments;
use self::words::Word;
use crate::fault::Fault;
use crate::syntax::Declaration;
use crate::text::Text;

/// The declarations that could be read, and the errors. Deep trees need a deep stack, here as in every later walk.
pub(crate) fn parse<'a>(text: &mut Text, arena: &'a Bump) -> (&'a [Declaration<'a>], Vec<Fault>) {
    let words = words::classify(text);
    let Some(&word) = words.first() else { return (&[], Vec::new()) };
    let closers = match words::match_brackets(&words) {
        Ok(closers) => closers,
        Err(fault) => return (&[], vec![fault]),
    };
    let mut parser = Parser {
        arena,
        words,
        closers,
        cursor: Cursor { index: 0, word },
        known: KnownNames::new(text),
        scopes: Scopes::new(&mut text.names),
        text,
        is_in_angles: false,
        wants_known_types: false,
        attempts: 0,
        steps: 0,
        depth: 0,
        deepest: 0,
        read_arguments: FxHashMap::default(),
        class_scopes: FxHashMap::default(),
        faults: Vec::new(),
    };
    let mut declarations = Vec::new();
    if let Err(fault) = parser.unit(&mut declarations) {
        parser.faults.push(fault);
    }
    (arena.alloc_slice_copy(&declarations), parser.faults)
}

struct Parser<'a, 't> {
    text: &'t mut Text,
    arena: &'a Bump,
    words: Vec<Word>,
    closers: Vec<u32>,
    cursor: Cursor,
    known: KnownNames,
    scopes: Scopes,
    /// Whether `>` ends the expression at hand.
    is_in_angles: bool,
    /// Whether an unknown name is no type, as `abs` is none in `float2 a(float(b), abs(c))`.
    wants_known_types: bool,
    /// The attempts that are under way. Errors are not recovered from within one.
    attempts: u32,
    /// Tokens read, each as often as it was.
    steps: usize,
    /// The level in the tree of what is being read, and the lowest level that the current chain has reached.
    depth: u32,
    deepest: u32,
    /// By the token `<`, so that going back does not read nested arguments again.
    read_arguments: FxHashMap<u32, ReadArguments<'a>>,
    /// By the start of the definition, so that a second reading knows the members.
    class_scopes: FxHashMap<u32, ScopeId>,
    faults: Vec<Fault>,
}

/// Names that have a meaning in some places.
struct KnownNames {
    aligned: Symbol,
    as_type: Symbol,
    coherent: Symbol,
    metal: Symbol,
    stages: [Symbol; 2],
    overriding: [Symbol; 2],
}

impl KnownNames {
    fn new(text: &mut Text) -> Self {
        let mut name = |spelling| text.names.intern(spelling);
        Self {
            aligned: name("aligned"),
            as_type: name("as_type"),
            coherent: name("coherent"),
            metal: name("metal"),
            stages: [name("vertex"), name("fragment")],
            overriding: [name("final"), name("override")],
        }
    }
}
