//! Registers. A varying one is an array with an element for each lane, or a [`Mask`] if it holds booleans. A uniform
//! one is eight bytes.
//!
//! Accesses are not checked. They are sound because the compiler gives an instruction only registers inside its
//! function's frame, a machine runs it only with such a frame, and the stack keeps room for the widest register after
//! the last frame. Debug builds check the offsets.

use lanescope_ir::Type;
use lanescope_ir::scalar::Lane;

use super::{chunk, each_chunk, pack};
use crate::mask::{Bits, CHUNK, CHUNKS, LANES, Mask};

const WIDEST_REGISTER: usize = LANES * size_of::<u64>();

/// A byte offset in a frame. The lowest bit says that the register is uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reg(u32);

impl Reg {
    /// Every frame starts with a uniform zero, which also stands for an operand that is absent.
    pub(crate) const ZERO: Self = Self(1);

    pub(crate) fn uniform(offset: u32) -> Self {
        Self(offset | 1)
    }

    pub(crate) fn varying(offset: u32) -> Self {
        Self(offset & !1)
    }

    #[inline(always)]
    pub(crate) fn is_uniform(self) -> bool {
        self.0 & 1 != 0
    }

    /// Tells the optimizer what the caller knows.
    #[inline(always)]
    pub(crate) fn assume_varying(self) -> Self {
        Self(self.0 & !1)
    }

    #[inline(always)]
    pub(crate) fn offset(self) -> usize {
        (self.0 & !1) as usize
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

#[repr(C, packed)]
struct Unaligned<T>(T);

#[derive(Default)]
pub(crate) struct RegisterStack(Vec<CacheLine>);

impl RegisterStack {
    /// The frame of `size` bytes at `start`, a multiple of 64. Growing the stack invalidates earlier [`Frame`]s.
    pub(crate) fn frame(&mut self, start: usize, size: usize) -> Frame {
        let lines = (start + size + WIDEST_REGISTER).div_ceil(size_of::<CacheLine>());
        if self.0.len() < lines {
            self.0.resize(lines, CacheLine([0; 64]));
        }
        Frame {
            start: self.0.as_mut_ptr().cast::<u8>().wrapping_add(start),
            #[cfg(debug_assertions)]
            size,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    start: *mut u8,
    #[cfg(debug_assertions)]
    size: usize,
}

impl Frame {
    /// Booleans and `()` never get here, so any bytes are a valid `T`.
    #[inline(always)]
    fn read<T: Copy>(self, reg: Reg, index: usize) -> T {
        // SAFETY: See the module's comment. Callers keep the index within the widest register. The stack grows only when
        // a call starts, which replaces the machine's frame before any step uses it again.
        unsafe { (*self.address(reg).cast::<Unaligned<T>>().add(index)).0 }
    }

    #[inline(always)]
    fn write<T: Copy>(self, reg: Reg, index: usize, value: T) {
        // SAFETY: As for `read`.
        unsafe { (*self.address(reg).cast::<Unaligned<T>>().add(index)).0 = value }
    }

    #[inline(always)]
    fn address(self, reg: Reg) -> *mut u8 {
        #[cfg(debug_assertions)]
        assert!((reg.0 as usize) < self.size, "a register must lie in its frame");
        self.start.wrapping_add(reg.offset())
    }

    #[inline(always)]
    pub(super) fn start(self) -> *mut u8 {
        self.start
    }

    #[inline(always)]
    pub(crate) fn uniform<T: Lane>(self, reg: Reg) -> T {
        T::from_bits(self.read(reg, 0))
    }

    #[inline(always)]
    pub(crate) fn set_uniform<T: Lane>(self, reg: Reg, value: T) {
        self.write(reg, 0, value.to_bits());
    }

    /// A register of booleans, uniform or not.
    #[inline(always)]
    pub(crate) fn mask(self, reg: Reg) -> Mask {
        match reg.is_uniform() {
            true if self.uniform(reg) => Mask::ALL,
            true => Mask::NONE,
            false => self.read(reg, 0),
        }
    }

    #[inline(always)]
    pub(crate) fn set_mask(self, reg: Reg, mask: Mask) {
        self.write(reg, 0, mask);
    }

    /// One chunk of a varying register.
    #[inline(always)]
    pub(crate) fn chunk<T: Lane>(self, reg: Reg, chunk: usize) -> [T; CHUNK] {
        if const { T::BITS == 0 } {
            [T::default(); CHUNK]
        } else if const { T::BITS == 1 } {
            let bits = u32::from(self.read::<u16>(reg, chunk % CHUNKS));
            chunk!(|lane| T::from_bits((bits & 1 << lane != 0).into()))
        } else {
            self.read(reg, chunk % CHUNKS)
        }
    }

    /// A chunk's worth of lanes of a varying register of numbers, from any lane that has so many after it.
    #[inline(always)]
    pub(crate) fn run<T: Lane>(self, reg: Reg, first: usize) -> [T; CHUNK] {
        const { assert!(T::BITS >= 8) }
        // SAFETY: As for `read`.
        unsafe { self.address(reg).cast::<T>().add(first.min(LANES - CHUNK)).cast::<[T; CHUNK]>().read_unaligned() }
    }

    /// The first lane of a chunk. The optimizer must not see that it is part of the chunk, or it takes that apart.
    #[inline(always)]
    pub(crate) fn leader<T: Lane>(self, reg: Reg, chunk: usize) -> T {
        const { assert!(T::BITS >= 8) }
        // SAFETY: As for `read`. A varying register is aligned to a cache line.
        unsafe { self.address(reg).cast::<T>().add(chunk % CHUNKS * CHUNK).read_volatile() }
    }

    /// One chunk of a register, uniform or not.
    #[inline(always)]
    pub(crate) fn any_chunk<T: Lane>(self, reg: Reg, chunk: usize) -> [T; CHUNK] {
        if reg.is_uniform() { [self.uniform(reg); CHUNK] } else { self.chunk(reg, chunk) }
    }

    #[inline(always)]
    pub(crate) fn set_chunk<T: Lane>(self, reg: Reg, chunk: usize, values: [T; CHUNK]) {
        if const { T::BITS == 1 } {
            self.write(reg, chunk % CHUNKS, pack(chunk!(|lane| values[lane].to_bits() != 0)));
        } else {
            self.write(reg, chunk % CHUNKS, values);
        }
    }

    /// One lane of a register of numbers, uniform or not.
    #[inline(always)]
    pub(crate) fn lane<T: Lane>(self, reg: Reg, lane: usize) -> T {
        const { assert!(T::BITS >= 8) }
        // A uniform register holds its number in its first bytes, so it needs no branch.
        const { assert!(cfg!(target_endian = "little")) }
        self.read(reg, (lane % LANES) & (reg.0 as usize & 1).wrapping_sub(1))
    }

    /// Sets one lane of a varying register of numbers.
    #[inline(always)]
    pub(crate) fn set_lane<T: Lane>(self, reg: Reg, lane: usize, value: T) {
        const { assert!(T::BITS >= 8) }
        self.write(reg, lane % LANES, value);
    }

    /// Sets one lane of a varying register, or the whole of a uniform one.
    #[inline(always)]
    pub(crate) fn set_any<T: Lane>(self, reg: Reg, lane: usize, value: T) {
        if reg.is_uniform() { self.set_uniform(reg, value) } else { self.set_lane(reg, lane, value) }
    }

    /// Copies the lanes of `mask` into a varying register, from a register of this frame or another.
    #[inline(always)]
    pub(crate) fn blend<T: Lane>(self, to: Reg, source: Self, from: Reg, mask: &Mask) {
        if const { T::BITS == 1 } {
            return self.set_mask(to, self.mask(to) & !*mask | source.mask(from) & *mask);
        }
        if *mask == Mask::ALL {
            return each_chunk!(Bits(u16::MAX), T::BITS == 32, |at| {
                self.set_chunk(to, at, source.any_chunk::<T>(from, at));
            });
        }
        each_chunk!(mask.chunks(), T::BITS == 32, |at| {
            let (bits, old, new) = (u32::from(mask.0[at]), self.chunk::<T>(to, at), source.any_chunk::<T>(from, at));
            self.set_chunk(to, at, chunk!(|lane| if bits & 1 << lane == 0 { old[lane] } else { new[lane] }));
        });
    }

    #[inline(never)]
    pub(crate) fn blend_typed(self, ty: Type, to: Reg, source: Self, from: Reg, mask: &Mask) {
        match ty.bits() {
            1 => self.blend::<bool>(to, source, from, mask),
            8 => self.blend::<u8>(to, source, from, mask),
            16 => self.blend::<u16>(to, source, from, mask),
            32 => self.blend::<u32>(to, source, from, mask),
            _ => self.blend::<u64>(to, source, from, mask),
        }
    }
}
