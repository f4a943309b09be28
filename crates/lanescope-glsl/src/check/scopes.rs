//! What each name means at the place that is being read.

use lanescope_source::preprocess::{Location, Symbol};
use rustc_hash::FxHashSet;

use super::{Checked, Checker, Fault, Name};
use crate::builtins::{self, Row};
use crate::features;
use crate::tree::{Storage, TypeId, VariableId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Variable(VariableId),
    /// A member of a block that has no instance name.
    Member(VariableId, u32),
    Type(TypeId),
    Function,
    /// The name of a block, which is taken but stands for nothing.
    Block(Storage),
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub meaning: Meaning,
    pub at: Location,
    depth: u32,
}

/// One table by symbol, with a trail to undo what each scope did to it.
pub(super) struct Scopes {
    visible: Vec<Option<Binding>>,
    hidden: Vec<(Symbol, Option<Binding>)>,
    /// For each open scope, the length of `hidden` at its start.
    starts: Vec<usize>,
    /// The names in text that was skipped after an error.
    excused: FxHashSet<Symbol>,
}

impl Scopes {
    pub(super) fn new(symbols: usize) -> Self {
        Self { visible: vec![None; symbols], hidden: Vec::new(), starts: Vec::new(), excused: FxHashSet::default() }
    }

    #[inline]
    pub(super) fn get(&self, symbol: Symbol) -> Option<Binding> {
        self.visible.get(symbol.index()).copied().flatten()
    }

    /// What the innermost scope itself has under this name.
    pub(super) fn get_here(&self, symbol: Symbol) -> Option<Binding> {
        self.get(symbol).filter(|binding| binding.depth == self.depth())
    }

    pub(super) fn visible(&self) -> impl Iterator<Item = (Symbol, Meaning)> {
        self.hidden.iter().filter_map(|&(symbol, _)| Some((symbol, self.get(symbol)?.meaning)))
    }

    pub(super) fn depth(&self) -> u32 {
        self.starts.len() as u32
    }

    pub(super) fn is_excused(&self, symbol: Symbol) -> bool {
        self.excused.contains(&symbol)
    }

    fn bind(&mut self, name: Name, meaning: Meaning) {
        let (binding, index) = (Binding { meaning, at: name.at, depth: self.depth() }, name.symbol.index());
        if index >= self.visible.len() {
            self.visible.resize(index + 1, None);
        }
        self.hidden.push((name.symbol, self.visible[index].replace(binding)));
    }
}

impl Checker<'_> {
    pub(crate) fn open_scope(&mut self) {
        self.scopes.starts.push(self.scopes.hidden.len());
    }

    pub(crate) fn close_scope(&mut self) {
        let scopes = &mut self.scopes;
        let start = scopes.starts.pop().expect("a scope is closed once");
        for (symbol, binding) in scopes.hidden.drain(start..).rev() {
            scopes.visible[symbol.index()] = binding;
        }
        self.precisions.return_to(scopes.depth());
    }

    pub(crate) fn is_global(&self) -> bool {
        self.scopes.depth() == 0
    }

    pub(crate) fn is_declared(&self, symbol: Symbol) -> bool {
        self.scopes.get(symbol).is_some()
    }

    #[inline]
    pub(crate) fn names_type(&self, symbol: Symbol) -> bool {
        matches!(self.scopes.get(symbol), Some(Binding { meaning: Meaning::Type(_), .. }))
    }

    pub(crate) fn excuse(&mut self, names: impl Iterator<Item = Symbol>) {
        self.scopes.excused.extend(names);
    }

    /// Gives a name its meaning in the innermost scope.
    pub(super) fn declare(&mut self, name: Name, meaning: Meaning) -> Checked<()> {
        let Some(earlier) = self.scopes.get_here(name.symbol) else {
            self.scopes.bind(name, meaning);
            return Ok(());
        };
        if (earlier.meaning, meaning) == (Meaning::Function, Meaning::Function) {
            return Ok(());
        }
        let fault = self.error(name.at, format!("`{}` is declared twice", self.text(name.symbol)));
        Err(self.pointing_at(fault, earlier.at, "first declared here"))
    }

    /// In GLSL ES the built-in functions count as globals.
    pub(super) fn check_hides_no_built_in(&self, name: Name) -> Checked<()> {
        let is_on_es = |text| builtins::function(text).is_some_and(Row::is_on_es);
        if self.unit.language.is_es && self.is_global() && is_on_es(self.text(name.symbol)) {
            return Err(self.built_in_is_taken(name.symbol, name.at));
        }
        Ok(())
    }

    #[cold]
    pub(super) fn built_in_is_taken(&self, name: Symbol, at: Location) -> Fault {
        self.error(at, format!("`{}` is a built-in function", self.text(name))).note("use that, or choose another name")
    }

    pub(super) fn check_not_reserved(&mut self, name: Name) -> Checked<()> {
        let text = self.text(name.symbol);
        if self.has(&features::SPIRV_INTRINSICS) {
            return Ok(());
        }
        if text.starts_with("gl_") {
            return Err(
                self.error(name.at, format!("`{text}` cannot be declared: names that start with `gl_` are reserved"))
            );
        }
        if text.as_bytes().windows(2).any(|pair| pair == b"__") {
            self.warn(name.at, format!("`{text}` has two underscores in a row, and such names are reserved"));
        }
        Ok(())
    }
}
