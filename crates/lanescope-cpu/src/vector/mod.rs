//! The engine's unsafe core: registers, raw memory, and one copy of each step for each instruction set.
//!
//! Steps are plain loops over arrays of 16 lanes. They become vector code by being inlined into a wrapper that enables
//! an instruction set, so every path runs the same source and gives the same bits.

mod executable;
mod region;
mod registers;
mod window;

pub(crate) use executable::{Executable, SLOT_BYTES, SLOTS, WINDOWS, Workspace};
pub(crate) use region::Region;
pub(crate) use registers::{Frame, Reg, RegisterStack};
pub(crate) use window::{Bounds, Indices, RawWindow, Window};

use crate::code::Inst;
use crate::machine::Machine;
use crate::mask::CHUNK;

/// The instruction set that vector loops are compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorPath {
    Avx512,
    Avx2,
    Neon,
    /// Whatever every processor of the target has.
    Portable,
}

impl VectorPath {
    /// Those that this processor can run, the fastest first.
    pub fn available() -> Vec<Self> {
        [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable].into_iter().filter(|path| path.is_available()).collect()
    }

    pub fn best() -> Self {
        Self::available()[0]
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }
}

/// What one instruction does.
pub(crate) trait Step {
    /// Returns the index of the instruction to run next. Implementations are `#[inline(always)]`.
    fn run(machine: &mut Machine, inst: &Inst, next: usize) -> usize;
}

/// A step, compiled for an instruction set that this processor has.
#[derive(Clone, Copy)]
pub(crate) struct Handler(unsafe fn(&mut Machine, &Inst, usize) -> usize);

impl Handler {
    /// For a step that gains nothing from vector instructions.
    pub(crate) fn scalar<S: Step>() -> Self {
        Self(S::run)
    }

    #[inline(always)]
    pub(crate) fn call(self, machine: &mut Machine, inst: &Inst, next: usize) -> usize {
        // SAFETY: The function is unsafe only for its target features, which `Isa::new` has detected.
        unsafe { self.0(machine, inst, next) }
    }
}

/// A vector path that is known to be available.
#[derive(Clone, Copy)]
pub(crate) struct Isa(VectorPath);

impl Isa {
    pub(crate) fn has_avx2(self) -> bool {
        matches!(self.0, VectorPath::Avx2 | VectorPath::Avx512)
    }
}

macro_rules! instruction_sets {
    ($($arch:literal $detect:ident: $path:ident $wrapper:ident [$($feature:tt),*];)*) => {
        impl VectorPath {
            fn is_available(self) -> bool {
                match self {
                    $(#[cfg(target_arch = $arch)] Self::$path => $(std::arch::$detect!($feature))&&*,)*
                    other => other == Self::Portable,
                }
            }
        }

        impl Isa {
            pub(crate) fn new(path: VectorPath) -> Option<Self> {
                path.is_available().then_some(Self(path))
            }

            /// For a step that is seldom hot. It is not compiled again for the widest vectors.
            pub(crate) fn rare_handler<S: Step>(self) -> Handler {
                #[cfg(target_arch = "x86_64")]
                if self.has_avx2() {
                    return Handler(avx2::run::<S>);
                }
                Handler::scalar::<S>()
            }

            pub(crate) fn handler<S: Step>(self) -> Handler {
                match self.0 {
                    $(#[cfg(target_arch = $arch)] VectorPath::$path => Handler($wrapper::run::<S>),)*
                    _ => Handler::scalar::<S>(),
                }
            }
        }

        $(
            // A module of its own is a unit of its own for the Rust compiler, which then works on them in parallel.
            #[cfg(target_arch = $arch)]
            mod $wrapper {
                $(#[target_feature(enable = $feature)])*
                pub(super) fn run<S: super::Step>(machine: &mut super::Machine, inst: &super::Inst, next: usize) -> usize {
                    S::run(machine, inst, next)
                }
            }
        )*
    };
}

instruction_sets! {
    "x86_64" is_x86_feature_detected: Avx512 avx512 ["avx2", "fma", "f16c", "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl", "bmi1", "bmi2", "lzcnt", "popcnt"];
    "x86_64" is_x86_feature_detected: Avx2 avx2 ["avx2", "fma", "f16c", "bmi1", "bmi2", "lzcnt", "popcnt"];
    "aarch64" is_aarch64_feature_detected: Neon neon ["neon"];
}

/// One bit for each flag, the first lowest.
#[inline(always)]
pub(crate) fn pack(flags: [bool; CHUNK]) -> u16 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: Every x86-64 processor has SSE2, and the array is as large as the vector.
    unsafe {
        use std::arch::x86_64::{__m128i, _mm_movemask_epi8};
        _mm_movemask_epi8(std::mem::transmute::<[u8; CHUNK], __m128i>(chunk!(
            |lane| u8::from(flags[lane]).wrapping_neg()
        ))) as u16
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        // Each byte keeps one bit of its own, and the product sums the bytes into the highest.
        let gather = |half: u64| (half & 0x8040_2010_0804_0201).wrapping_mul(0x0101_0101_0101_0101) >> 56;
        let both = u128::from_le_bytes(chunk!(|lane| u8::from(flags[lane]).wrapping_neg()));
        (gather(both as u64) | gather((both >> 64) as u64) << 8) as u16
    }
}

/// Builds a chunk lane by lane. With a closure or an iterator, the thousand steps that use it would take the Rust
/// compiler several times as long.
macro_rules! chunk {
    (|$lane:ident| $value:expr) => {{
        let mut values = [Default::default(); crate::mask::CHUNK];
        let mut $lane = 0;
        while $lane < crate::mask::CHUNK {
            values[$lane] = $value;
            $lane += 1;
        }
        values
    }};
}
pub(crate) use chunk;

/// Runs `$body` for each chunk in the set. For a full batch of a common type (`$is_common`) the loop has a constant
/// length and gets unrolled: without its branches in their history, the host predicts the next step.
macro_rules! each_chunk {
    ($chunks:expr, $is_common:expr, |$at:ident| $body:block) => {{
        let chunks: crate::mask::Bits = $chunks;
        if const { $is_common } && chunks.0 == u16::MAX {
            let mut $at = 0;
            while $at < crate::mask::CHUNKS {
                $body
                $at += 1;
            }
        } else {
            for $at in chunks $body
        }
    }};
}
pub(crate) use each_chunk;
