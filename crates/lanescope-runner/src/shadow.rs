//! The accesses to one allocation that later ones may race with.
//!
//! Each cell of memory keeps its last plain write and two of each other kind of access since. An access takes the
//! place of one that is ordered before it, which loses nothing. Of three that are not ordered, the two furthest apart
//! stay, so that no barrier can order both before a later access without ordering the third too.

use crate::{Action, Order, Record};

/// Pages are made when first touched. Each has cells as small as the smallest access that it has seen.
const PAGE_BYTES: usize = 4096;
const LARGEST_CELL_SHIFT: u32 = 3;

pub struct Shadow {
    pages: Vec<Option<Page>>,
    size: usize,
    /// Records from before the current workgroup are of other memory.
    is_shared: bool,
    starts_unwritten: bool,
}

struct Page {
    shift: u32,
    cells: Vec<Cell>,
    /// Empty until an atomic touches the page.
    atomics: Vec<Atomics>,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    write: Record,
    reads: [Record; 2],
}

#[derive(Clone, Copy, Default)]
struct Atomics {
    writes: [Record; 2],
    reads: [Record; 2],
}

#[derive(Default)]
pub struct Verdict {
    /// An earlier access that this one races with.
    pub race: Option<(Record, Action)>,
    /// Some of the bytes had never been written.
    pub unwritten: bool,
}

impl Shadow {
    pub fn new(size: u64, is_shared: bool, starts_unwritten: bool) -> Self {
        Self { pages: Vec::new(), size: size as usize, is_shared, starts_unwritten }
    }

    /// Records an access, which must be in bounds and have a size that is a power of two up to 8.
    #[inline(always)]
    pub fn access(&mut self, order: &mut Order, new: Record, action: Action, offset: usize, bytes: usize) -> Verdict {
        let mut verdict = Verdict::default();
        let shift = (offset | bytes).trailing_zeros().min(LARGEST_CELL_SHIFT);
        let mut at = offset;
        while at < offset + bytes {
            let number = at / PAGE_BYTES;
            if !matches!(self.pages.get(number), Some(Some(page)) if page.shift <= shift) {
                self.fit_page(number, shift);
            }
            let Some(page) = &mut self.pages[number] else { unreachable!("the page was just made") };
            let index = (at % PAGE_BYTES) >> page.shift;
            if page.atomics.is_empty() && matches!(action, Action::AtomicRead | Action::AtomicWrite) {
                page.atomics = vec![Atomics::default(); page.cells.len()];
            }
            let mut visit = Visit { order, new, is_shared: self.is_shared, race: &mut verdict.race };
            let last_write = visit.cell(&mut page.cells[index], page.atomics.get_mut(index), action);
            verdict.unwritten |= self.starts_unwritten && last_write < order.group_start;
            at += 1 << page.shift;
        }
        verdict
    }

    #[cold]
    fn fit_page(&mut self, number: usize, shift: u32) {
        if self.pages.is_empty() {
            self.pages.resize_with(self.size.div_ceil(PAGE_BYTES), || None);
        }
        let count = PAGE_BYTES.min(self.size - number * PAGE_BYTES).div_ceil(1 << shift);
        let page = self.pages[number].get_or_insert_with(|| Page {
            shift,
            cells: vec![Cell::default(); count],
            atomics: Vec::new(),
        });
        if page.shift > shift {
            let split = std::mem::replace(&mut page.shift, shift) - shift;
            page.cells = (0..count).map(|index| page.cells[index >> split]).collect();
            page.atomics = (0..count).filter_map(|index| page.atomics.get(index >> split).copied()).collect();
        }
    }
}

/// One access meeting one cell.
struct Visit<'a> {
    order: &'a mut Order,
    new: Record,
    is_shared: bool,
    race: &'a mut Option<(Record, Action)>,
}

impl Visit<'_> {
    /// Returns the time of the latest write before this access.
    #[inline(always)]
    fn cell(&mut self, cell: &mut Cell, mut atomics: Option<&mut Atomics>, action: Action) -> u64 {
        let mut last_write = cell.write.time();
        self.against(&[cell.write], Action::Write);
        if matches!(action, Action::Write | Action::AtomicWrite) {
            self.against(&cell.reads, Action::Read);
        }
        if let Some(atomics) = &mut atomics {
            last_write = last_write.max(atomics.writes[0].time()).max(atomics.writes[1].time());
            match action {
                Action::Read => self.against(&atomics.writes, Action::AtomicWrite),
                Action::Write => {
                    self.against(&atomics.writes, Action::AtomicWrite);
                    self.against(&atomics.reads, Action::AtomicRead);
                    **atomics = Atomics::default();
                }
                Action::AtomicRead => self.keep(&mut atomics.reads),
                Action::AtomicWrite => self.keep(&mut atomics.writes),
            }
        }
        match action {
            Action::Read => self.keep(&mut cell.reads),
            Action::Write => *cell = Cell { write: self.new, ..Cell::default() },
            Action::AtomicRead | Action::AtomicWrite => {}
        }
        last_write
    }

    #[inline(always)]
    fn against(&mut self, earlier: &[Record], action: Action) {
        for &record in earlier {
            if !self.order.by_barriers(record, self.new, self.is_shared) && !self.order.by_atomics(record, self.new) {
                self.race.get_or_insert((record, action));
            }
        }
    }

    #[inline(always)]
    fn keep(&mut self, [first, second]: &mut [Record; 2]) {
        if self.order.by_barriers(*first, self.new, self.is_shared) {
            *first = self.new;
        } else if self.order.by_barriers(*second, self.new, self.is_shared)
            || self.order.distance(*first, self.new) >= self.order.distance(*first, *second)
        {
            *second = self.new;
        }
    }
}
