//! Reads of shared memory that are not recorded yet. Most never need to be, since a barrier comes before the next write.

use super::Accesses;
use crate::{Order, Record};

/// The reads that may wait. Each takes five bytes.
const MOST_READS: usize = 1 << 21;

#[derive(Default)]
pub(super) struct Backlog {
    /// For each instruction: the record of its lane 0, its size, and where its reads end.
    instructions: Vec<(Record, usize, usize)>,
    lanes: Vec<u8>,
    offsets: Vec<u32>,
}

impl Backlog {
    /// Returns whether there was room.
    pub(super) fn push(&mut self, order: &Order, reads: Accesses) -> bool {
        if !self.is_current(order) {
            self.clear();
        }
        let has_room = self.lanes.len() < MOST_READS;
        if has_room {
            self.lanes.extend_from_slice(reads.lanes);
            self.offsets.extend_from_slice(reads.offsets);
            self.instructions.push((reads.first, reads.bytes, self.lanes.len()));
        }
        has_room
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.instructions.is_empty()
    }

    /// Whether no workgroup barrier has come since these reads.
    pub(super) fn is_current(&self, order: &Order) -> bool {
        self.instructions.first().is_some_and(|&(first, ..)| first.time() >= order.workgroup_barrier)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Accesses<'_>> {
        self.instructions.iter().scan(0, |start, &(first, bytes, end)| {
            let range = std::mem::replace(start, end)..end;
            Some(Accesses { first, bytes, lanes: &self.lanes[range.clone()], offsets: &self.offsets[range] })
        })
    }

    pub(super) fn clear(&mut self) {
        self.instructions.clear();
        self.lanes.clear();
        self.offsets.clear();
    }
}
