//! The names of values and blocks in printed text.

use std::fmt::Write;

use cranelift_entity::SecondaryMap;

use crate::names::{Unique, identifier};
use crate::tree::{BlockId, Tree, Value};

#[derive(Default)]
pub(super) struct Labels {
    values: SecondaryMap<Value, Option<Label>>,
    blocks: SecondaryMap<BlockId, u32>,
    /// These three start anew in each function.
    taken: Unique,
    value_count: u32,
    block_count: u32,
}

#[derive(Clone)]
enum Label {
    Number(u32),
    Name(Box<str>),
}

impl Labels {
    pub(super) fn start_function(&mut self) {
        (self.taken, self.value_count, self.block_count) = Default::default();
    }

    pub(super) fn value(&mut self, tree: &Tree, value: Value, out: &mut String) {
        let label = self.values[value].get_or_insert_with(|| {
            if let Some(name) = tree.values[value].name.and_then(|name| identifier(&tree.names[name])) {
                return Label::Name(self.taken.claim(&name).into());
            }
            self.value_count += 1;
            Label::Number(self.value_count - 1)
        });
        let _ = match label {
            Label::Number(number) => write!(out, "%{number}"),
            Label::Name(name) => write!(out, "%{name}"),
        };
    }

    pub(super) fn number_block(&mut self, block: BlockId) {
        self.block_count += 1;
        self.blocks[block] = self.block_count;
    }

    pub(super) fn block(&self, block: BlockId, out: &mut String) {
        let _ = write!(out, "^bb{}", self.blocks[block]);
    }
}
