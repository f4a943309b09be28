//! The texts of symbols.

use lanescope_source::preprocess::{Interner, Spellings, Symbol};

/// The names that the checker makes are numbered from here, since the preprocessor may still be numbering its own.
const FIRST_MADE: usize = 1 << 31;

pub(crate) const WORKGROUP_SIZE: &str = "gl_WorkGroupSize";

#[derive(Default)]
pub(crate) struct Names {
    /// Those of the preprocessor's interner.
    pub spelt: Spellings,
    made: Interner,
}

impl Names {
    /// For the preprocessor. It starts with the names that the checker uses whether or not the source has them.
    pub(crate) fn interner(entry: &str) -> Interner {
        let mut interner = Interner::new();
        interner.intern(WORKGROUP_SIZE);
        interner.intern(entry);
        interner
    }

    /// One of those that [`Self::interner`] starts with.
    pub(crate) fn foreseen(&self, text: &str) -> Symbol {
        Symbol::from_index(self.spelt.iter().position(|known| known == text).expect("the interner starts with it"))
    }

    /// For a text that is never compared with a name in the source.
    pub(crate) fn make(&mut self, text: &str) -> Symbol {
        Symbol::from_index(FIRST_MADE + self.made.intern(text).index())
    }

    pub(crate) fn made(&self, text: &str) -> Option<Symbol> {
        self.made.get(text).map(|symbol| Symbol::from_index(FIRST_MADE + symbol.index()))
    }

    #[inline]
    pub(crate) fn text(&self, symbol: Symbol) -> &str {
        match symbol.index().checked_sub(FIRST_MADE) {
            Some(index) => self.made.text(Symbol::from_index(index)),
            None => self.spelt.text(symbol),
        }
    }
}
