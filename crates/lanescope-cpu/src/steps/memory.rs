//! Loads, stores and copies. A load outside its allocation gives zero, and such a store is dropped.
//!
//! With a uniform base, the bounds become a range of indices once for the whole batch. Each chunk is then tested for
//! indices that are consecutive or equal. Whatever fails goes the exact way, lane by lane.

use lanescope_ir::pointer;
use lanescope_ir::scalar::Lane;

use super::address::{Target, displacement};
use super::{private, step};
use crate::code::Inst;
use crate::log::Action;
use crate::machine::Machine;
use crate::mask::{Bits, CHUNK};
use crate::memory::Home;
use crate::vector::{Frame, Window, chunk_of};

/// How a chunk of indices is read. One that does not fit in 32 bits becomes `i32::MIN`, which no window holds.
pub(crate) trait Index {
    /// The lowest index that the bits can stand for.
    const LEAST: i32;
    fn chunk(frame: Frame, inst: &Inst, chunk: usize) -> [u32; CHUNK];
}

pub(crate) struct NoIndex;
pub(crate) struct Narrow<const SIGNED: bool>;
pub(crate) struct Wide;

impl Index for NoIndex {
    const LEAST: i32 = 0;

    #[inline(always)]
    fn chunk(_: Frame, _: &Inst, _: usize) -> [u32; CHUNK] {
        [0; CHUNK]
    }
}

impl<const SIGNED: bool> Index for Narrow<SIGNED> {
    const LEAST: i32 = if SIGNED { i32::MIN + 1 } else { 0 };

    #[inline(always)]
    fn chunk(frame: Frame, inst: &Inst, chunk: usize) -> [u32; CHUNK] {
        let (indices, bias) = (frame.chunk::<u32>(inst.args[1], chunk), frame.uniform::<u32>(inst.args[2]));
        chunk_of(|lane| indices[lane].wrapping_add(bias))
    }
}

impl Index for Wide {
    const LEAST: i32 = i32::MIN + 1;

    #[inline(always)]
    fn chunk(frame: Frame, inst: &Inst, chunk: usize) -> [u32; CHUNK] {
        let (indices, bias) = (frame.chunk::<u64>(inst.args[1], chunk), frame.uniform::<u64>(inst.args[2]));
        chunk_of(|lane| {
            let index = indices[lane].wrapping_add(bias);
            if index.wrapping_add(1 << 31) >> 32 == 0 { index as u32 } else { 1 << 31 }
        })
    }
}

/// The window of an access with a uniform base, for each chunk in turn.
pub(crate) struct Windows<'a, T> {
    window: Window<'a, T>,
    /// Whether no other thread can see the memory.
    pub is_shared: bool,
    /// For shared memory when the batch has several workgroups: whose window it is, and how to make the next.
    moving: Option<(usize, usize, u64, i64)>,
}

impl<'a, T: Lane> Windows<'a, T> {
    /// Gives the target instead if it is private memory.
    #[inline(always)]
    pub(crate) fn new<I: Index>(m: &Machine<'a>, inst: &Inst) -> Result<Self, Target<'a>> {
        let base = m.frame.uniform(inst.args[0]);
        let (allocation, offset) = (m.allocation(base), pointer::offset(base) + displacement(inst));
        let (region, moving) = match allocation.home {
            Home::Device(region) => (region, None),
            Home::Shared(start) => (
                m.shared_region(start, allocation.size, 0),
                (m.seats.groups.len() > 1).then_some((0, start, allocation.size, offset)),
            ),
            Home::Private(_) => return Err(Target { allocation, offset }),
        };
        Ok(Self {
            window: region.window(offset, inst.immediates[0], I::LEAST),
            is_shared: matches!(allocation.home, Home::Shared(_)),
            moving,
        })
    }

    #[inline(always)]
    pub(crate) fn at<I: Index>(&mut self, m: &Machine<'a>, inst: &Inst, chunk: usize) -> Window<'a, T> {
        if let Some((group_start, start, size, offset)) = &mut self.moving
            && *group_start != m.seats.shared_start[chunk]
        {
            *group_start = m.seats.shared_start[chunk];
            self.window = m.shared_region(*start, *size, chunk).window(*offset, inst.immediates[0], I::LEAST);
        }
        self.window
    }
}

step!(Load<T: Lane, I: Index>(m, inst, next) {
    let mut windows = match Windows::<T>::new::<I>(m, inst) {
        Ok(windows) => windows,
        Err(target) => {
            private::load::<T>(m, inst, target);
            return next;
        }
    };
    let (frame, operands, mut failed) = (m.frame, *inst, 0);
    for chunk in m.chunks.clone() {
        let (window, indices) = (windows.at::<I>(m, inst, chunk), I::chunk(frame, &operands, chunk));
        if window.read_chunk(&indices, #[inline(always)] |values| frame.set_chunk(operands.result, chunk, values)).is_none() {
            failed |= 1 << chunk;
        }
    }
    for chunk in Bits(failed) {
        load_lanes::<T>(m, inst, Bits(m.active.0[chunk]).map(|lane| chunk * CHUNK + lane));
    }
    next
});

step!(Store<T: Lane, I: Index>(m, inst, next) {
    let mut windows = match Windows::<T>::new::<I>(m, inst) {
        Ok(windows) => windows,
        Err(target) => {
            private::store::<T>(m, inst, target);
            return next;
        }
    };
    let (frame, operands, mut failed) = (m.frame, *inst, 0);
    for chunk in m.chunks.clone() {
        let (window, indices) = (windows.at::<I>(m, inst, chunk), I::chunk(frame, &operands, chunk));
        let (values, lanes) = (frame.any_chunk::<T>(operands.args[3], chunk), m.active.0[chunk]);
        let done = match lanes {
            u16::MAX => window.write_run(&indices, values),
            _ if windows.is_shared => window.blend_run(&indices, values, lanes),
            _ => None,
        };
        if done.or_else(#[inline(always)] || Bits(lanes).try_for_each(|lane| window.write(indices[lane], values[lane]))).is_none() {
            failed |= 1 << chunk;
        }
    }
    for chunk in Bits(failed) {
        store_lanes::<T>(m, inst, Bits(m.active.0[chunk]).map(|lane| chunk * CHUNK + lane));
    }
    next
});

step!(
    /// All lanes read one place, which they see alike.
    LoadUniform<T: Lane>(m, inst) {
        let base = m.frame.uniform(inst.args[0]);
        let target = Target { allocation: m.allocation(base), offset: pointer::offset(base) + displacement(inst) };
        let value = m.read::<T>(target, 0).unwrap_or_else(|| {
            for lane in m.active.lanes() {
                m.out_of_bounds(inst, lane, Action::Read, target, size_of::<T>() as u64);
            }
            T::default()
        });
        m.frame.set_uniform(inst.result, value);
    }
);

step!(LoadScattered<T: Lane>(m, inst) {
    load_lanes::<T>(m, inst, m.active.lanes());
});

step!(StoreScattered<T: Lane>(m, inst) {
    store_lanes::<T>(m, inst, m.active.lanes());
});

#[inline(never)]
pub(crate) fn load_lanes<T: Lane>(m: &mut Machine, inst: &Inst, lanes: impl Iterator<Item = usize>) {
    for lane in lanes {
        let target = m.target(inst, lane);
        let value = m.read::<T>(target, lane).unwrap_or_else(|| {
            m.out_of_bounds(inst, lane, Action::Read, target, size_of::<T>() as u64);
            T::default()
        });
        m.frame.set_lane(inst.result, lane, value);
    }
}

#[inline(never)]
pub(crate) fn store_lanes<T: Lane>(m: &mut Machine, inst: &Inst, lanes: impl Iterator<Item = usize>) {
    for lane in lanes {
        let target = m.target(inst, lane);
        if m.write::<T>(target, lane, m.frame.lane(inst.args[3], lane)).is_none() {
            m.out_of_bounds(inst, lane, Action::Write, target, size_of::<T>() as u64);
        }
    }
}

/// A copy of this many bytes counts as a step, so that no single instruction outlasts the limit by much.
const COPIED_BYTES_PER_STEP: u64 = 256;

/// The target, source and length of one lane's copy, whose arguments are in that order.
pub(crate) fn copy_operands<'a>(m: &Machine<'a>, inst: &Inst, lane: usize) -> ([Target<'a>; 2], u64) {
    let [to, from, bytes] = [0, 1, 2].map(|arg| m.frame.lane::<u64>(inst.args[arg], lane));
    ([to, from].map(|address| Target { allocation: m.allocation(address), offset: pointer::offset(address) }), bytes)
}

step!(CopyBytes(m, inst) {
    for lane in m.active.lanes() {
        let ([to, from], bytes) = copy_operands(m, inst, lane);
        let outside = [(from, Action::Read), (to, Action::Write)].into_iter().find(|(side, _)| !side.allocation.holds(side.offset, bytes));
        match outside {
            _ if bytes == 0 => {}
            Some((side, action)) => m.out_of_bounds(inst, lane, action, side, bytes),
            None if bytes.is_multiple_of(4) => copy_pieces::<u32>(m, lane, [to, from], bytes),
            None => copy_pieces::<u8>(m, lane, [to, from], bytes),
        }
    }
});

fn copy_pieces<T: Lane>(m: &mut Machine, lane: usize, sides: [Target; 2], bytes: u64) {
    m.steps += bytes / COPIED_BYTES_PER_STEP;
    for at in (0..bytes as i64).step_by(size_of::<T>()) {
        let [to, from] = sides.map(|side| Target { offset: side.offset + at, ..side });
        m.read::<T>(from, lane).and_then(|piece| m.write(to, lane, piece));
    }
}
