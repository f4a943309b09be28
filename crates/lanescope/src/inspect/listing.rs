//! Text whose rows know where they came from and where they lead.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// A line of a file, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: Arc<str>,
    pub line: u32,
}

#[derive(Debug, Default)]
pub struct Listing {
    /// Each row ends in a line break.
    pub text: String,
    /// One for each row.
    pub places: Vec<Option<Place>>,
    pub functions: Vec<Function>,
    /// The rows that call, each with the row at which its callee starts.
    pub calls: Vec<(usize, usize)>,
    /// The rows that jump to an address, each with the row there.
    pub jumps: Vec<(usize, usize)>,
    /// For each row of machine code, the 16-bit registers in use.
    pub live: Vec<u16>,
    /// For each row in glslang's style, the numbers that are ids. Its text does not tell.
    pub ids: Vec<Vec<u32>>,
    /// The rows that the last pass has made or changed.
    pub changed: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Function {
    /// As in the source, which is the same in every listing.
    pub name: String,
    pub rows: Range<usize>,
    /// The first is the entry.
    pub blocks: Vec<Block>,
    pub instructions: usize,
    pub is_kernel: bool,
    pub calls_indirectly: bool,
    pub is_address_taken: bool,
    /// Only machine code has one.
    pub cost: Option<Cost>,
}

#[derive(Debug)]
pub struct Block {
    pub rows: Range<usize>,
    /// Indices of its function's blocks.
    pub successors: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub bytes: usize,
    pub registers: usize,
    pub stack_bytes: u64,
    pub threads_per_core: u32,
}

impl Listing {
    pub(super) fn rows(&self) -> usize {
        self.places.len()
    }

    /// The text must have no line break.
    pub(super) fn push(&mut self, text: &str, place: Option<Place>) {
        self.text.extend([text, "\n"]);
        self.places.push(place);
    }

    /// Starts a function at the next row.
    pub(super) fn open(&mut self, name: String) -> &mut Function {
        self.functions.push_mut(Function { name, rows: self.rows()..self.rows(), ..Function::default() })
    }

    /// Ends the last function after the last row.
    pub(super) fn close(&mut self) {
        if let Some(function) = self.functions.last_mut() {
            function.rows.end = self.places.len();
        }
    }

    /// Adds the calls whose callee has a function, which is known by its name.
    pub(super) fn resolve(&mut self, calls: Vec<(usize, &str)>, starts: &HashMap<&str, usize>) {
        self.calls.extend(calls.into_iter().filter_map(|(row, callee)| Some((row, *starts.get(callee)?))));
    }
}
