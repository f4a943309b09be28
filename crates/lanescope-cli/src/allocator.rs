//! The program's allocator: the system's until a run has proved large, and mimalloc from then on.
//!
//! mimalloc asks for huge pages. With small ones, page faults are a third of the time that a large input takes. But clearing
//! the first two huge ones is a quarter of the time of a small run.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mimalloc::MiMalloc;

/// The bytes that a small run asks for, freed ones included.
const SMALL_RUN_BYTES: usize = 3 << 20;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator { asked_for: AtomicUsize::new(0) };

/// Keeps all of a small run in one heap of glibc's, so that the pages of a freed block serve again.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn prepare() {
    use nix::libc::{M_ARENA_MAX, M_MMAP_THRESHOLD, M_TOP_PAD, mallopt};
    for (setting, value) in [(M_MMAP_THRESHOLD, SMALL_RUN_BYTES), (M_TOP_PAD, SMALL_RUN_BYTES), (M_ARENA_MAX, 1)] {
        // SAFETY: The function takes only numbers, and no other thread runs yet.
        unsafe { mallopt(setting, value as i32) };
    }
}

struct Allocator {
    /// It never falls, and stops growing at the limit.
    asked_for: AtomicUsize,
}

impl Allocator {
    #[inline]
    fn is_small_after(&self, bytes: usize) -> bool {
        self.asked_for.load(Relaxed) < SMALL_RUN_BYTES
            && self.asked_for.fetch_add(bytes.min(SMALL_RUN_BYTES), Relaxed) + bytes < SMALL_RUN_BYTES
    }

    #[inline]
    fn is_the_systems(&self, block: *mut u8) -> bool {
        // SAFETY: The function takes any address. Whoever has a block of mimalloc's has also seen the count pass the limit.
        self.asked_for.load(Relaxed) < SMALL_RUN_BYTES
            || !unsafe { libmimalloc_sys::mi_any_heap_contains(block.cast()) }
    }
}

// SAFETY: Each block comes from one of two sound allocators, and goes back to the same one.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller's promise is passed on.
        unsafe { if self.is_small_after(layout.size()) { System.alloc(layout) } else { MiMalloc.alloc(layout) } }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller's promise is passed on.
        unsafe {
            if self.is_small_after(layout.size()) { System.alloc_zeroed(layout) } else { MiMalloc.alloc_zeroed(layout) }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: The caller's promise is passed on, to the allocator that made the block.
        unsafe {
            if self.is_the_systems(block) { System.dealloc(block, layout) } else { MiMalloc.dealloc(block, layout) }
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: As for `dealloc`. The caller also promises that the new size makes a valid layout.
        unsafe {
            if !self.is_the_systems(block) {
                return MiMalloc.realloc(block, layout, new_size);
            }
            if self.is_small_after(new_size.saturating_sub(layout.size())) {
                return System.realloc(block, layout, new_size);
            }
            let moved = MiMalloc.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(new_size));
                System.dealloc(block, layout);
            }
            moved
        }
    }
}
