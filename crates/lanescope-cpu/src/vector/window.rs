//! Access to many elements of a region under one check of their indices.
//!
//! A window holds only elements that lie wholly inside its region, and is made only for numbers.

use std::hint::black_box;
use std::marker::PhantomData;

use lanescope_ir::scalar::Lane;
use lanescope_launch::memory::MAX_BUFFER_BYTES;

use super::region::{Region, assert_is_number};
use super::{Frame, Reg, chunk, pack};
use crate::mask::CHUNK;
use crate::native::VECTOR_LANES;

/// Which elements a window may hold: their size, their distance, and the range of their indices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub bytes: u32,
    pub scale: u32,
    pub least: i32,
    pub most: i32,
}

/// A window as native code reads it.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct RawWindow {
    pub first: *mut u8,
    pub low: u32,
    pub count: u32,
    /// How many of the elements start a vector of neighbours.
    pub runs: u32,
}

impl RawWindow {
    /// For indices to which `bias` is yet to be added. Native code needs a first element, and offsets that fit in 32 bits.
    #[inline(always)]
    pub(crate) fn biased(self, bias: u32) -> Option<Self> {
        const { assert!(MAX_BUFFER_BYTES <= 1 << 32) }
        (self.count > 0).then_some(Self { low: self.low.wrapping_sub(bias), ..self })
    }
}

impl<'a> Region<'a> {
    /// The elements at `offset + index * scale` that lie inside.
    #[inline(always)]
    pub(crate) fn raw_window(self, offset: i64, Bounds { bytes, scale, least, most }: Bounds) -> RawWindow {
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
        let high = floor(self.size as i64 - i64::from(bytes) - offset).min(most.into());
        let count = (high - low + 1).max(0) as u32;
        RawWindow {
            first: self.start.wrapping_offset(offset.wrapping_add(low.wrapping_mul(scale.max(1).into())) as isize),
            low: low as u32,
            count,
            runs: count.saturating_sub(VECTOR_LANES as u32 - 1),
        }
    }

    /// The same for numbers, with indices from `least` up that fit in 32 bits.
    #[inline(always)]
    pub(crate) fn window<T: Lane>(self, offset: i64, scale: u32, least: i32) -> Window<'a, T> {
        const { assert_is_number::<T>() }
        let bytes = size_of::<T>() as u32;
        let RawWindow { first, low, count, .. } =
            self.raw_window(offset, Bounds { bytes, scale, least, most: i32::MAX - 1 });
        Window {
            first,
            scale: scale.max(1) as usize,
            low,
            consecutive: black_box(&CONSECUTIVE),
            count,
            runs: if scale == bytes { count.saturating_sub(CHUNK as u32 - 1) } else { 0 },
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
    #[inline(always)]
    pub(crate) fn are_equal(&self) -> bool {
        self.follow(&[0; CHUNK])
    }

    /// Whether each is that far from the first.
    #[inline(always)]
    fn follow(&self, distances: &[u32; CHUNK]) -> bool {
        pack(chunk!(|lane| self.lanes[lane].wrapping_sub(distances[lane]) == self.first)) == u16::MAX
    }
}

static CONSECUTIVE: [u32; CHUNK] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

impl<'a, T: Lane> Window<'a, T> {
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

    /// The bytes of one element, or none if it is not inside.
    #[inline(always)]
    pub(crate) fn element(self, index: u32) -> Region<'a> {
        let region = |place: *mut T| Region { start: place.cast(), size: size_of::<T>(), borrow: PhantomData };
        self.checked(index).map_or_else(Region::empty, region)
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
        (self.holds(&indices.lanes) == u16::MAX).then_some(chunk!(|lane| indices.lanes[lane].wrapping_sub(self.low)))
    }

    /// The lanes whose elements are inside.
    #[inline(always)]
    pub(crate) fn holds(self, indices: &[u32; CHUNK]) -> u16 {
        pack(chunk!(|lane| indices[lane].wrapping_sub(self.low) < self.count))
    }

    /// Replaces each lane's element in turn with what `change` makes of it, plainly, if every index is inside.
    #[inline(always)]
    pub(crate) fn update_chunk(self, indices: &[u32; CHUNK], mut change: impl FnMut(T, usize) -> T) -> bool {
        let Some(positions) = self.positions(&Indices { lanes: *indices, first: 0 }) else { return false };
        for (lane, &position) in black_box(&positions).iter().enumerate() {
            let place = self.place(position);
            // SAFETY: Each position was just checked.
            unsafe { place.write_unaligned(change(place.read_unaligned(), lane)) };
        }
        true
    }

    /// Reads a chunk into a register, if every index is inside.
    #[inline(always)]
    pub(crate) fn read_chunk(self, indices: &Indices, frame: Frame, result: Reg, at: usize) -> bool {
        if let Some(run) = self.run(indices) {
            // SAFETY: All the elements are the window's.
            frame.set_chunk(result, at, unsafe { run.read_unaligned() });
        } else if indices.are_equal() {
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
