//! Spellings as small numbers.

use super::{Spellings, Symbol};

/// Gives each distinct spelling one [`Symbol`].
#[derive(Clone, Debug)]
pub struct Interner {
    spellings: Spellings,
    /// Open addressing, at most half full, with a power of two as its length.
    slots: Vec<Slot>,
}

/// Most spellings fit `head`, so that finding them compares no text. A slot of length 0 is free.
#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    head: u64,
    length: u32,
    symbol: Symbol,
}

const HEAD_BYTES: usize = size_of::<u64>();
const FIRST_SLOTS: usize = 256;

impl Default for Interner {
    fn default() -> Self {
        let mut spellings = Spellings::default();
        spellings.push("");
        Self { spellings, slots: vec![Slot::default(); FIRST_SLOTS] }
    }
}

impl Interner {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        if text.is_empty() { Symbol::default() } else { self.intern_range(text, 0, text.len()) }
    }

    pub fn get(&self, text: &str) -> Option<Symbol> {
        if text.is_empty() {
            return Some(Symbol::default());
        }
        self.find(head(text.as_bytes(), text.len()), text.as_bytes()).ok()
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        self.spellings.text(symbol)
    }

    /// In the order of interning.
    pub fn spellings(&self) -> &Spellings {
        &self.spellings
    }

    /// The number of symbols, the empty one included.
    #[expect(clippy::len_without_is_empty, reason = "it is never empty")]
    pub fn len(&self) -> usize {
        self.spellings.count()
    }

    /// Interns a range that is not empty. With the text behind it at hand, its head is one load.
    #[expect(clippy::inline_always, reason = "half of all tokens pass through here")]
    #[inline(always)]
    pub(super) fn intern_range(&mut self, text: &str, start: usize, end: usize) -> Symbol {
        let head = head(&text.as_bytes()[start..], end - start);
        match self.find(head, &text.as_bytes()[start..end]) {
            Ok(symbol) => symbol,
            Err(free) => self.insert(free, head, &text[start..end]),
        }
    }

    /// The symbol, or the free slot where it belongs.
    #[expect(clippy::inline_always, reason = "as for `intern_range`")]
    #[inline(always)]
    fn find(&self, head: u64, bytes: &[u8]) -> Result<Symbol, usize> {
        let mask = self.slots.len() - 1;
        let mut index = hash(head, bytes) & mask;
        loop {
            let slot = self.slots[index];
            let is_alike = slot.head == head && slot.length as usize == bytes.len();
            if is_alike && (bytes.len() <= HEAD_BYTES || self.text(slot.symbol).as_bytes() == bytes) {
                return Ok(slot.symbol);
            }
            if slot.length == 0 {
                return Err(index);
            }
            index = (index + 1) & mask;
        }
    }

    #[inline(never)]
    fn insert(&mut self, free: usize, head: u64, text: &str) -> Symbol {
        let symbol = self.spellings.push(text);
        self.slots[free] = Slot { head, length: text.len() as u32, symbol };
        if self.len() * 2 > self.slots.len() {
            let larger = vec![Slot::default(); self.slots.len() * 4];
            for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.length > 0) {
                if let Err(free) = self.find(slot.head, self.text(slot.symbol).as_bytes()) {
                    self.slots[free] = slot;
                }
            }
        }
        symbol
    }
}

/// The first `length` bytes, which are at least one, as far as they fit a word.
#[inline]
fn head(bytes: &[u8], length: usize) -> u64 {
    let word = match bytes.first_chunk() {
        Some(&chunk) => u64::from_le_bytes(chunk),
        None => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    word & (u64::MAX >> (8 * HEAD_BYTES.saturating_sub(length)))
}

#[inline]
fn hash(head: u64, bytes: &[u8]) -> usize {
    let mix = |word: u64| {
        let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    };
    let mut hash = mix(head);
    if let (Some(rest @ [_, ..]), Some(&last)) = (bytes.get(HEAD_BYTES..), bytes.last_chunk()) {
        for &chunk in rest.as_chunks().0 {
            hash = mix(hash ^ u64::from_le_bytes(chunk));
        }
        hash = mix(hash.rotate_left(1) ^ u64::from_le_bytes(last));
    }
    (hash ^ hash >> 32) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_keeps_its_symbol_as_the_table_grows() {
        let spellings: Vec<String> = (0..3000)
            .flat_map(|n| [format!("v{n}"), format!("a_long_common_start_{n}"), "\0".repeat(n % 20)])
            .collect();
        let mut names = Interner::new();
        let symbols: Vec<Symbol> = spellings.iter().map(|text| names.intern(text)).collect();
        for (text, &symbol) in spellings.iter().zip(&symbols) {
            assert_eq!((names.text(symbol), names.get(text),), (text.as_str(), Some(symbol)));
        }
        assert_eq!(names.len(), 6020);
        assert_eq!(names.get("v3000"), None);
    }
}
