//! What the code needs from its launch, and where in the block of arguments each thing goes.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::mir::Shape;
use crate::isa::{File, Registers};
use crate::kernel::{Argument, Buffer, Content, UNIFORM_BYTES};

/// Its number is also that of an [`Op::Given`](lanescope_ir::Op::Given).
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct ArgumentId(u32);
entity_impl!(ArgumentId, "a");

/// The given value that is no argument, but [`STACK_WORDS`](super::convention::STACK_WORDS).
pub(super) const GIVEN_STACK_WORDS: u32 = u32::MAX;

/// Copies of constant memory leave the other uniforms to addresses and constants.
const MOST_DATA_BYTES: u32 = UNIFORM_BYTES / 2;

#[derive(Default)]
pub(super) struct Arguments {
    contents: PrimaryMap<ArgumentId, Content>,
    ids: FxHashMap<Content, ArgumentId>,
    data_bytes: u32,
    offsets: SecondaryMap<ArgumentId, Option<u32>>,
    end: u32,
}

impl Arguments {
    /// It takes no room unless it is [placed](Self::place).
    pub(super) fn id(&mut self, content: Content) -> ArgumentId {
        *self.ids.entry(content).or_insert_with(|| self.contents.push(content))
    }

    /// A copy of some bytes of a resource, while there is room for such.
    pub(super) fn data(&mut self, resource: u32, offset: u32, bytes: u8, needed: bool) -> Option<ArgumentId> {
        let key = Content::Data { resource, offset, bytes, needed: false };
        if !self.ids.contains_key(&key) {
            self.data_bytes = Some(self.data_bytes + key.bytes()).filter(|&total| total <= MOST_DATA_BYTES)?;
        }
        let id = self.id(key);
        if needed {
            self.contents[id] = Content::Data { resource, offset, bytes, needed };
        }
        Some(id)
    }

    /// Gives a place to those that the code uses. Addresses come first and in the order of their resources, as Apple's do.
    pub(super) fn place(&mut self, mut used: Vec<ArgumentId>) {
        used.sort_unstable_by_key(|&id| {
            let content = self.contents[id];
            let rank = match content {
                Content::Address(Buffer::Resource { resource, element }) => (0, resource, element),
                Content::Data { resource, offset, .. } => (2, resource, offset),
                _ => (1, 0, 0),
            };
            (std::cmp::Reverse(content.bytes()), rank, id)
        });
        used.dedup();
        if used.iter().map(|&id| self.contents[id].bytes()).sum::<u32>() > UNIFORM_BYTES {
            used.insert(0, self.id(Content::Address(Buffer::Arguments)));
        }
        for id in used {
            self.append(id);
        }
    }

    fn append(&mut self, id: ArgumentId) {
        let bytes = self.contents[id].bytes();
        let offset = self.end.next_multiple_of(bytes);
        (self.offsets[id], self.end) = (Some(offset), offset + bytes);
    }

    /// In bytes, of one that has been placed.
    pub(super) fn offset(&self, id: ArgumentId) -> u32 {
        self.offsets[id].expect("every argument in use has been placed")
    }

    /// A uniform that holds a constant, while there is room.
    pub(super) fn constant(&mut self, bits: u32, shape: Shape) -> Option<Registers> {
        let content = Content::Constant { bits, bytes: 2 * shape.halves() as u8 };
        if !self.ids.contains_key(&content) {
            if self.end.next_multiple_of(content.bytes()) >= UNIFORM_BYTES {
                return None;
            }
            let id = self.id(content);
            self.append(id);
        }
        Some(shape.at(File::Uniform, (self.offset(self.ids[&content]) / 2) as u16))
    }

    pub(super) fn finish(self) -> Vec<Argument> {
        let placed =
            self.contents.iter().filter_map(|(id, &content)| Some(Argument { offset: self.offsets[id]?, content }));
        let mut placed: Vec<_> = placed.collect();
        placed.sort_unstable_by_key(|argument| argument.offset);
        placed
    }
}
