//! Spellings by number.

/// A place in [`Spellings`]. The default is that of the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

#[derive(Clone, Debug)]
pub struct Spellings {
    text: String,
    /// Symbol `n` is `text[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<usize>,
}

impl Symbol {
    pub fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// Dense from 0, in the order of interning.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Default for Spellings {
    fn default() -> Self {
        Self { text: String::new(), bounds: vec![0] }
    }
}

impl Spellings {
    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.text[self.bounds[symbol.index()]..self.bounds[symbol.index() + 1]]
    }

    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.bounds.windows(2).map(|ends| &self.text[ends[0]..ends[1]])
    }

    /// A copy without the first `count`.
    pub fn after(&self, count: usize) -> Self {
        let start = self.bounds[count];
        let bounds = self.bounds[count..].iter().map(|bound| bound - start).collect();
        Self { text: self.text[start..].to_owned(), bounds }
    }

    pub fn append(&mut self, later: &Self) {
        self.bounds.extend(later.bounds[1..].iter().map(|bound| self.text.len() + bound));
        self.text.push_str(&later.text);
    }

    pub(super) fn push(&mut self, text: &str) -> Symbol {
        self.text.push_str(text);
        self.bounds.push(self.text.len());
        Symbol::from_index(self.count() - 1)
    }
}
