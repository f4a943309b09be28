//! The accesses to one allocation that later ones may race with.

mod backlog;
mod page;
#[cfg(test)]
mod tests;

use self::backlog::Backlog;
use self::page::Page;
use crate::{Action, Order, Record};

/// Pages are made when first touched.
const PAGE_BYTES: usize = 4096;
const LARGEST_CELL_SHIFT: u32 = 3;

pub struct Shadow {
    pages: Vec<Option<Box<Page>>>,
    size: usize,
    /// Records from before the current workgroup are of other memory.
    is_shared: bool,
    starts_unwritten: bool,
    /// The time of the latest write, and how many bytes the workgroup that made it has written.
    written_at: u64,
    written_bytes: usize,
    backlog: Backlog,
}

#[derive(Clone, Copy, Default)]
pub struct Verdict {
    /// An earlier access that this one races with.
    pub race: Option<(Record, Action)>,
    /// Some of the bytes had never been written.
    pub unwritten: bool,
}

/// The accesses of one instruction. They are in bounds, and their size is a power of two up to 8.
#[derive(Clone, Copy)]
pub struct Accesses<'a> {
    /// The record of lane 0. The lanes are neighbouring invocations.
    pub first: Record,
    pub bytes: usize,
    /// These two have one entry for each access.
    pub lanes: &'a [u8],
    pub offsets: &'a [u32],
}

impl Accesses<'_> {
    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = (Record, usize)> {
        let first = self.first;
        self.lanes.iter().zip(self.offsets).map(move |(&lane, &offset)| (first.of_lane(lane), offset as usize))
    }
}

impl Shadow {
    pub fn new(size: u64, is_shared: bool, starts_unwritten: bool) -> Self {
        let (pages, backlog) = Default::default();
        Self { pages, size: size as usize, is_shared, starts_unwritten, written_at: 0, written_bytes: 0, backlog }
    }

    /// Records an access, which must be in bounds and have a size that is a power of two up to 8.
    #[inline(always)]
    pub fn access(&mut self, order: &mut Order, new: Record, action: Action, offset: usize, bytes: usize) -> Verdict {
        self.prepare(order, new, action);
        self.visit_cells(order, new, action, offset, bytes)
    }

    /// Records accesses in turn. Those that have something to report go to `notable`, with their position.
    pub fn access_all(
        &mut self,
        order: &mut Order,
        action: Action,
        all: Accesses,
        notable: &mut Vec<(usize, Verdict)>,
    ) {
        if action == Action::Read && self.is_settled(order, all) && self.backlog.push(order, all) {
            return;
        }
        self.prepare(order, all.first, action);
        match action {
            Action::Read => self.visit_all(order, Action::Read, all, notable),
            Action::Write => self.visit_all(order, Action::Write, all, notable),
            Action::AtomicRead => self.visit_all(order, Action::AtomicRead, all, notable),
            Action::AtomicWrite => self.visit_all(order, Action::AtomicWrite, all, notable),
        }
    }

    /// Whether these bytes are shared memory that was written before the latest barrier, with no write since. Reads of them
    /// have nothing to report, and matter only if a write comes before the next barrier.
    fn is_settled(&self, order: &Order, all: Accesses) -> bool {
        let is_written = |offset: usize| match self.pages.get(offset / PAGE_BYTES) {
            Some(Some(page)) if all.bytes == 1 << page.shift && offset.is_multiple_of(all.bytes) => {
                page.written_at((offset % PAGE_BYTES) >> page.shift) >= order.group_start
            }
            _ => false,
        };
        let is_all_written = self.written_at >= order.group_start && self.written_bytes >= self.size;
        self.is_shared
            && self.written_at < order.workgroup_barrier
            && (!self.starts_unwritten
                || is_all_written
                || all.offsets.iter().all(|&offset| is_written(offset as usize)))
    }

    #[inline(always)]
    fn prepare(&mut self, order: &mut Order, new: Record, action: Action) {
        if !self.backlog.is_empty() {
            self.work_off_backlog(order);
        }
        if matches!(action, Action::Write | Action::AtomicWrite) {
            if self.written_at < order.group_start {
                self.written_bytes = 0;
            }
            self.written_at = new.time();
        }
    }

    #[inline(never)]
    fn work_off_backlog(&mut self, order: &mut Order) {
        let mut backlog = std::mem::take(&mut self.backlog);
        if backlog.is_current(order) {
            backlog.iter().for_each(|reads| self.visit_all(order, Action::Read, reads, &mut Vec::new()));
        }
        backlog.clear();
        self.backlog = backlog;
    }

    #[inline(always)]
    fn visit_all(&mut self, order: &mut Order, action: Action, all: Accesses, notable: &mut Vec<(usize, Verdict)>) {
        let (is_shared, shift) = (self.is_shared, all.bytes.trailing_zeros());
        let earliest_write = if self.starts_unwritten { order.group_start } else { 0 };
        for (position, (new, offset)) in all.iter().enumerate() {
            // The usual access fills one cell, and barriers order it after all that was there.
            if let Some(Some(page)) = self.pages.get_mut(offset / PAGE_BYTES)
                && page.shift == shift
                && offset & (all.bytes - 1) == 0
            {
                let cell = (offset % PAGE_BYTES) >> shift;
                let is_first = earliest_write != 0 && page.written_at(cell) < earliest_write;
                let mut is_usual = !is_first || action == Action::Write;
                page.conflicts(
                    cell,
                    action,
                    #[inline(always)]
                    |earlier, _| is_usual &= order.by_barriers(earlier, new, is_shared),
                );
                if is_usual {
                    page.record(cell, action, new, order, is_shared);
                    self.written_bytes += if is_first { all.bytes } else { 0 };
                    continue;
                }
            }
            self.visit_unusual(order, action, all, position, notable);
        }
    }

    #[inline(never)]
    fn visit_unusual(
        &mut self,
        order: &mut Order,
        action: Action,
        all: Accesses,
        position: usize,
        notable: &mut Vec<(usize, Verdict)>,
    ) {
        let (new, offset) = (all.first.of_lane(all.lanes[position]), all.offsets[position] as usize);
        let verdict = self.visit_cells(order, new, action, offset, all.bytes);
        if verdict.race.is_some() || verdict.unwritten {
            notable.push((position, verdict));
        }
    }

    #[inline(always)]
    fn visit_cells(&mut self, order: &mut Order, new: Record, action: Action, offset: usize, bytes: usize) -> Verdict {
        let (mut verdict, is_shared) = (Verdict::default(), self.is_shared);
        let shift = (offset | bytes).trailing_zeros().min(LARGEST_CELL_SHIFT);
        let mut at = offset;
        while at < offset + bytes {
            let number = at / PAGE_BYTES;
            if !matches!(self.pages.get(number), Some(Some(page)) if page.shift <= shift) {
                self.fit_page(number, shift);
            }
            let Some(page) = &mut self.pages[number] else { unreachable!("the page was just made") };
            let cell = (at % PAGE_BYTES) >> page.shift;
            if self.starts_unwritten && page.written_at(cell) < order.group_start {
                verdict.unwritten = true;
                self.written_bytes += usize::from(matches!(action, Action::Write | Action::AtomicWrite)) << page.shift;
            }
            page.conflicts(
                cell,
                action,
                #[inline(always)]
                |earlier, kind| {
                    if !order.by_barriers(earlier, new, is_shared) && !order.by_atomics(earlier, new) {
                        verdict.race.get_or_insert((earlier, kind));
                    }
                },
            );
            page.record(cell, action, new, order, is_shared);
            at += 1 << page.shift;
        }
        verdict
    }

    #[cold]
    fn fit_page(&mut self, number: usize, shift: u32) {
        if self.pages.is_empty() {
            self.pages.resize_with(self.size.div_ceil(PAGE_BYTES), || None);
        }
        let bytes = PAGE_BYTES.min(self.size - number * PAGE_BYTES);
        match &mut self.pages[number] {
            Some(page) => page.split(bytes, shift),
            missing => *missing = Some(Box::new(Page::new(bytes, shift))),
        }
    }
}
