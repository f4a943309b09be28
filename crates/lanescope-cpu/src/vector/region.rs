//! Bounds-checked access to memory that several threads, or several machines, share.
//!
//! A kernel's plain loads and stores are plain ones here. If its workgroups race they race on the host too, where each
//! load sees some mix of the stored bytes; no address or length ever depends on such a load without being checked.

use std::marker::PhantomData;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::SeqCst};

use lanescope_ir::scalar::Lane;

/// Serves the atomics that the host cannot, because they are not aligned.
static UNALIGNED: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy)]
pub(crate) struct Region<'a> {
    pub(super) start: *mut u8,
    pub(super) size: usize,
    pub(super) borrow: PhantomData<&'a mut [u8]>,
}

// SAFETY: The bytes are borrowed for `'a`, and no reference to them is ever made. See also the module's comment.
unsafe impl Sync for Region<'_> {}
// SAFETY: As for `Sync`.
unsafe impl Send for Region<'_> {}

/// Memory holds numbers, for which any bytes are valid.
pub(super) const fn assert_is_number<T: Lane>() {
    assert!(T::BITS >= 8);
}

impl<'a> Region<'a> {
    pub(crate) fn new(bytes: &'a mut [u8]) -> Self {
        Self { start: bytes.as_mut_ptr(), size: bytes.len(), borrow: PhantomData }
    }

    pub(crate) fn empty() -> Self {
        Self::new(&mut [])
    }

    /// The `size` bytes from `start` on, or as many of them as there are.
    #[inline(always)]
    pub(crate) fn part(self, start: usize, size: usize) -> Self {
        let start = start.min(self.size);
        Self { start: self.start.wrapping_add(start), size: size.min(self.size - start), ..self }
    }

    #[inline(always)]
    pub(crate) fn address(self) -> usize {
        self.start.addr()
    }

    #[inline(always)]
    pub(crate) fn size(self) -> usize {
        self.size
    }

    pub(crate) fn clear(self) {
        // SAFETY: These are exactly the region's bytes.
        unsafe { self.start.write_bytes(0, self.size) }
    }

    #[inline(always)]
    fn place<T>(self, offset: i64) -> Option<*mut T> {
        let last = self.size.checked_sub(size_of::<T>())?;
        (offset as u64 <= last as u64).then(|| self.start.wrapping_add(offset as usize).cast())
    }

    #[inline(always)]
    pub(crate) fn read<T: Lane>(self, offset: i64) -> Option<T> {
        const { assert_is_number::<T>() }
        // SAFETY: `place` has checked the bounds.
        self.place::<T>(offset).map(|place| unsafe { place.read_unaligned() })
    }

    #[inline(always)]
    pub(crate) fn write<T: Lane>(self, offset: i64, value: T) -> Option<()> {
        // SAFETY: `place` has checked the bounds.
        self.place::<T>(offset).map(|place| unsafe { place.write_unaligned(value) })
    }

    /// Replaces the first value with what `change` makes of it, and returns the old one.
    #[inline(always)]
    pub(crate) fn update_plainly<T: Lane>(self, change: impl FnOnce(T) -> T) -> Option<T> {
        let old = self.read(0)?;
        self.write(0, change(old)).map(|()| old)
    }

    /// Atomically adds to the first word, if that is aligned. Unlike [`Self::update`], this fetches its line only once.
    #[inline(always)]
    pub(crate) fn fetch_add(self, value: u32) -> Option<u32> {
        let place = self.place::<u32>(0).filter(|place| place.is_aligned())?;
        // SAFETY: The place is in bounds and aligned.
        Some(unsafe { AtomicU32::from_ptr(place) }.fetch_add(value, SeqCst))
    }

    /// Like [`Self::update_plainly`] at an offset, atomically. A value that stays as it is needs no write.
    #[inline(always)]
    pub(crate) fn update<T: Lane>(self, offset: i64, mut change: impl FnMut(T) -> T) -> Option<T> {
        let place = self.place::<T>(offset)?;
        macro_rules! on_host {
            ($atomic:ty) => {{
                // SAFETY: The place is in bounds and aligned to its size.
                let cell = unsafe { <$atomic>::from_ptr(place.cast()) };
                let changed = |old| Some(change(T::from_bits(u64::from(old))).to_bits() as _).filter(|&new| new != old);
                let (Ok(old) | Err(old)) = cell.fetch_update(SeqCst, SeqCst, changed);
                Some(T::from_bits(old.into()))
            }};
        }
        match size_of::<T>() {
            size if !place.addr().is_multiple_of(size) => {
                let _alone = UNALIGNED.lock();
                self.part(offset as usize, size).update_plainly(change)
            }
            1 => on_host!(AtomicU8),
            2 => on_host!(AtomicU16),
            4 => on_host!(AtomicU32),
            _ => on_host!(AtomicU64),
        }
    }
}
