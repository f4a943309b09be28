//! The records of one page of memory.
//!
//! Each cell keeps its last plain write and two of each other kind of access since. An access takes the place of one that
//! is ordered before it, which loses nothing. Of three that are not ordered, the two furthest apart stay, so that no
//! barrier can order both before a later access without ordering the third too.

use crate::{Action, Order, Record};

/// One record for each cell, or none until the first is set. Most pages need only one or two planes.
#[derive(Default)]
struct Plane(Box<[Record]>);

impl Plane {
    #[inline(always)]
    fn get(&self, cell: usize) -> Option<Record> {
        self.0.get(cell).copied()
    }

    #[inline(always)]
    fn show(&self, cell: usize, kind: Action, visit: &mut impl FnMut(Record, Action)) {
        if let Some(record) = self.get(cell) {
            visit(record, kind);
        }
    }

    #[inline(always)]
    fn set(&mut self, cell: usize, cells: usize, record: Record) {
        match self.0.get_mut(cell) {
            Some(place) => *place = record,
            None => self.start(cell, cells, record),
        }
    }

    #[cold]
    fn start(&mut self, cell: usize, cells: usize, record: Record) {
        self.0 = vec![Record::default(); cells].into();
        self.0[cell] = record;
    }

    #[inline(always)]
    fn clear(&mut self, cell: usize) {
        if let Some(place) = self.0.get_mut(cell) {
            *place = Record::default();
        }
    }

    #[inline(always)]
    fn time(&self, cell: usize) -> u64 {
        self.get(cell).map_or(0, Record::time)
    }
}

#[inline(always)]
fn show_both([first, second]: &[Plane; 2], cell: usize, kind: Action, visit: &mut impl FnMut(Record, Action)) {
    first.show(cell, kind, visit);
    second.show(cell, kind, visit);
}

/// Cells are as small as the smallest access that the page has seen.
#[derive(Default)]
pub(super) struct Page {
    pub shift: u32,
    cells: usize,
    has_atomics: bool,
    /// Writes since the planes of reads were last looked through.
    recent_writes: usize,
    writes: Plane,
    reads: [Plane; 2],
    atomic_writes: [Plane; 2],
    atomic_reads: [Plane; 2],
}

impl Page {
    pub(super) fn new(bytes: usize, shift: u32) -> Self {
        Self { shift, cells: bytes.div_ceil(1 << shift), ..Self::default() }
    }

    /// Makes the cells smaller.
    pub(super) fn split(&mut self, bytes: usize, shift: u32) {
        let levels = std::mem::replace(&mut self.shift, shift) - shift;
        self.cells = bytes.div_ceil(1 << shift);
        let pairs = [&mut self.reads, &mut self.atomic_writes, &mut self.atomic_reads].into_iter().flatten();
        for plane in pairs.chain([&mut self.writes]) {
            plane.0 = (0..self.cells).filter_map(|cell| plane.get(cell >> levels)).collect();
        }
    }

    /// A page that is updated in place ends with no reads to remember, and the next page can have their memory.
    #[cold]
    fn drop_spent_reads(&mut self) {
        self.recent_writes = 0;
        for plane in self.reads.iter_mut().filter(|plane| plane.0.iter().all(|record| record.time() == 0)) {
            *plane = Plane::default();
        }
    }

    /// The time of the cell's latest write.
    #[inline(always)]
    pub(super) fn written_at(&self, cell: usize) -> u64 {
        let plain = self.writes.time(cell);
        if self.has_atomics {
            plain.max(self.atomic_writes[0].time(cell)).max(self.atomic_writes[1].time(cell))
        } else {
            plain
        }
    }

    /// Shows each earlier access that must be ordered before one of this kind.
    #[inline(always)]
    pub(super) fn conflicts(&self, cell: usize, action: Action, mut visit: impl FnMut(Record, Action)) {
        let (writes, is_plain) =
            (matches!(action, Action::Write | Action::AtomicWrite), matches!(action, Action::Read | Action::Write));
        self.writes.show(cell, Action::Write, &mut visit);
        if writes {
            show_both(&self.reads, cell, Action::Read, &mut visit);
        }
        if is_plain && self.has_atomics {
            show_both(&self.atomic_writes, cell, Action::AtomicWrite, &mut visit);
            if writes {
                show_both(&self.atomic_reads, cell, Action::AtomicRead, &mut visit);
            }
        }
    }

    #[inline(always)]
    pub(super) fn record(&mut self, cell: usize, action: Action, new: Record, order: &Order, is_shared: bool) {
        self.has_atomics |= matches!(action, Action::AtomicRead | Action::AtomicWrite);
        let [first, second] = match action {
            Action::Read => &mut self.reads,
            Action::AtomicRead => &mut self.atomic_reads,
            Action::AtomicWrite => &mut self.atomic_writes,
            Action::Write => {
                self.reads.iter_mut().for_each(|plane| plane.clear(cell));
                if self.has_atomics {
                    self.atomic_writes.iter_mut().chain(&mut self.atomic_reads).for_each(|plane| plane.clear(cell));
                }
                self.recent_writes += 1;
                if self.recent_writes == self.cells {
                    self.drop_spent_reads();
                }
                return self.writes.set(cell, self.cells, new);
            }
        };
        let Some(oldest) = first.get(cell).filter(|&oldest| !order.by_barriers(oldest, new, is_shared)) else {
            return first.set(cell, self.cells, new);
        };
        if let Some(other) = second.get(cell)
            && order.distance(oldest, new) < order.distance(oldest, other)
            && !order.by_barriers(other, new, is_shared)
        {
            return;
        }
        second.set(cell, self.cells, new);
    }
}
