//! Bounds-checked access to memory that several threads, or several machines, share.
//!
//! A kernel's plain loads and stores are plain ones here. If its workgroups race they race on the host too, where each
//! load sees some mix of the stored bytes; no address or length ever depends on such a load without being checked.

use std::hint::black_box;
use std::marker::PhantomData;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::SeqCst};

use lanescope_ir::scalar::Lane;

use super::{Frame, Reg, chunk, pack};
use crate::mask::CHUNK;

/// Serves the atomics that the host cannot, because they are not aligned.
static UNALIGNED: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy)]
pub(crate) struct Region<'a> {
    start: *mut u8,
    size: usize,
    borrow: PhantomData<&'a mut [u8]>,
}

// SAFETY: The bytes are borrowed for `'a`, and no reference to them is ever made. See also the module's comment.
unsafe impl Sync for Region<'_> {}
// SAFETY: As for `Sync`.
unsafe impl Send for Region<'_> {}

/// Memory holds numbers, for which any bytes are valid.
const fn assert_is_number<T: Lane>() {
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

    /// Atomically replaces a value with what `change` makes of it, if anything, and returns the old one.
    #[inline(always)]
    pub(crate) fn update<T: Lane>(self, offset: i64, change: impl Fn(T) -> Option<T>) -> Option<T> {
        let place = self.place::<T>(offset)?;
        macro_rules! on_host {
            ($atomic:ty) => {{
                // SAFETY: The place is in bounds and aligned to its size.
                let cell = unsafe { <$atomic>::from_ptr(place.cast()) };
                let (Ok(old) | Err(old)) = cell
                    .fetch_update(SeqCst, SeqCst, |old| change(T::from_bits(old.into())).map(|new| new.to_bits() as _));
                Some(T::from_bits(old.into()))
            }};
        }
        match size_of::<T>() {
            size if !place.addr().is_multiple_of(size) => {
                let _alone = UNALIGNED.lock();
                let old = self.read(offset)?;
                change(old).map_or(Some(()), |new| self.write(offset, new)).map(|()| old)
            }
            1 => on_host!(AtomicU8),
            2 => on_host!(AtomicU16),
            4 => on_host!(AtomicU32),
            _ => on_host!(AtomicU64),
        }
    }

    /// The elements at `offset + index * scale` that lie inside, for indices from `least` up that fit in 32 bits.
    #[inline(always)]
    pub(crate) fn window<T: Lane>(self, offset: i64, scale: u32, least: i32) -> Window<'a, T> {
        const { assert_is_number::<T>() }
        let floor = |bytes: i64| {
            if scale.is_power_of_two() {
                bytes >> scale.trailing_zeros()
            } else {
                bytes.div_euclid(scale.max(1).into())
            }
        };
        // No real offset is this large, and bounding it keeps the arithmetic exact.
        let offset = offset.clamp(-1 << 60, 1 << 60);
        let low = (-floor(offset)).max(least.into());
        let high = floor(self.size as i64 - size_of::<T>() as i64 - offset).min(i64::from(i32::MAX) - 1);
        let count = (high - low + 1).max(0) as u32;
        Window {
            first: self.start.wrapping_offset(offset.wrapping_add(low.wrapping_mul(scale.max(1).into())) as isize),
            scale: scale.max(1) as usize,
            low: low as u32,
            consecutive: black_box(&CONSECUTIVE),
            count,
            runs: if scale as usize == size_of::<T>() { count.saturating_sub(CHUNK as u32 - 1) } else { 0 },
            borrow: PhantomData,
        }
    }
}

/// A run of equally spaced elements that are all in bounds, so that one comparison checks an index.
#[derive(Clone, Copy)]
pub(crate) struct Window<'a, T> {
    first: *mut u8,
    scale: usize,
    /// The index of the first element.
    low: u32,
    count: u32,
    /// How many of the elements start a chunk of neighbours.
    runs: u32,
    /// Hidden from the optimizer, which would treat lane 0 apart from the others.
    consecutive: &'static [u32; CHUNK],
    borrow: PhantomData<&'a mut [T]>,
}

/// The indices of one chunk.
#[derive(Clone, Copy)]
pub(crate) struct Indices {
    pub lanes: [u32; CHUNK],
    /// A copy of the first, read separately.
    pub first: u32,
}

impl Indices {
    /// Whether each is that far from the first.
    #[inline(always)]
    fn follow(&self, distances: &[u32; CHUNK]) -> bool {
        pack(chunk!(|lane| self.lanes[lane].wrapping_sub(distances[lane]) == self.first)) == u16::MAX
    }
}

static CONSECUTIVE: [u32; CHUNK] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

impl<T: Lane> Window<'_, T> {
    #[inline(always)]
    fn place(self, position: u32) -> *mut T {
        self.first.wrapping_add(position as usize * self.scale).cast()
    }

    #[inline(always)]
    fn checked(self, index: u32) -> Option<*mut T> {
        let position = index.wrapping_sub(self.low);
        (position < self.count).then(|| self.place(position))
    }

    #[inline(always)]
    pub(crate) fn read(self, index: u32) -> Option<T> {
        // SAFETY: The element is one of the window's.
        self.checked(index).map(|place| unsafe { place.read_unaligned() })
    }

    #[inline(always)]
    pub(crate) fn write(self, index: u32, value: T) -> Option<()> {
        // SAFETY: The element is one of the window's.
        self.checked(index).map(|place| unsafe { place.write_unaligned(value) })
    }

    /// The place of a whole chunk, if its indices name neighbouring elements of the window.
    #[inline(always)]
    fn run(self, indices: &Indices) -> Option<*mut [T; CHUNK]> {
        let position = indices.first.wrapping_sub(self.low);
        if position < self.runs && indices.follow(self.consecutive) { Some(self.place(position).cast()) } else { None }
    }

    /// Where each lane's element is, if all are inside. Users hide the result from the optimizer, since scalar loads from
    /// memory are cheaper than taking a vector apart.
    #[inline(always)]
    fn positions(self, indices: &Indices) -> Option<[u32; CHUNK]> {
        let positions = chunk!(|lane| indices.lanes[lane].wrapping_sub(self.low));
        (pack(chunk!(|lane| positions[lane] < self.count)) == u16::MAX).then_some(positions)
    }

    /// Reads a chunk into a register, if every index is inside.
    #[inline(always)]
    pub(crate) fn read_chunk(self, indices: &Indices, frame: Frame, result: Reg, at: usize) -> bool {
        if let Some(run) = self.run(indices) {
            // SAFETY: All the elements are the window's.
            frame.set_chunk(result, at, unsafe { run.read_unaligned() });
        } else if indices.follow(&[0; CHUNK]) {
            let Some(value) = self.read(indices.first) else { return false };
            frame.set_chunk(result, at, [value; CHUNK]);
        } else {
            let Some(positions) = self.positions(indices) else { return false };
            for (lane, &position) in black_box(&positions).iter().enumerate() {
                // SAFETY: Each position was just checked.
                frame.set_lane(result, at * CHUNK + lane, unsafe { self.place(position).read_unaligned() });
            }
        }
        true
    }

    /// Writes a chunk, if every index is inside. Of lanes with one index, the highest wins.
    #[inline(always)]
    pub(crate) fn write_chunk(self, indices: &Indices, values: [T; CHUNK]) -> bool {
        if let Some(run) = self.run(indices) {
            // SAFETY: All the elements are the window's.
            unsafe { run.write_unaligned(values) };
        } else {
            let Some(positions) = self.positions(indices) else { return false };
            let scattered = (positions, values);
            let (positions, values) = black_box(&scattered);
            for (&position, &value) in positions.iter().zip(values) {
                // SAFETY: Each position was just checked.
                unsafe { self.place(position).write_unaligned(value) };
            }
        }
        true
    }

    /// Writes some lanes of a chunk whose indices are consecutive and inside. It writes the other lanes' elements back,
    /// so no other thread may share the memory.
    #[inline(always)]
    pub(crate) fn blend_run(self, indices: &Indices, values: [T; CHUNK], lanes: u16) -> bool {
        let Some(run) = self.run(indices) else { return false };
        // SAFETY: All the elements are the window's.
        unsafe {
            let old = run.read_unaligned();
            run.write_unaligned(chunk!(|lane| if u32::from(lanes) & 1 << lane == 0 {
                old[lane]
            } else {
                values[lane]
            }));
        }
        true
    }
}

impl Window<'_, u32> {
    /// Atomically adds to an element that is inside and aligned, and returns the old value.
    #[inline(always)]
    pub(crate) fn fetch_add(self, index: u32, value: u32) -> Option<u32> {
        let place = self.checked(index).filter(|place| place.is_aligned())?;
        // SAFETY: The element is one of the window's, and aligned.
        Some(unsafe { AtomicU32::from_ptr(place) }.fetch_add(value, SeqCst))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_holds_exactly_the_elements_that_are_in_bounds() {
        let mut bytes: Vec<u8> = (0..50).collect();
        let region = Region::new(&mut bytes);
        for (offset, scale) in (-70..70).flat_map(|offset| [1, 3, 4, 12, 16, 64].map(|scale| (offset, scale))) {
            let window = region.window::<u32>(offset, scale, i32::MIN + 1);
            for index in (-130..130).chain([i32::MIN, i32::MAX, 1 << 30]) {
                assert_eq!(window.read(index as u32), region.read(offset + i64::from(index) * i64::from(scale)));
            }
        }
    }
}
