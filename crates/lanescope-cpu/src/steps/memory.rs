//! Loads, stores and copies. A load outside its allocation gives zero, and such a store is dropped.
//!
//! The bounds become a range of indices once for the whole batch. Each chunk is then tested for
//! indices that are consecutive or equal. Whatever fails goes the exact way, lane by lane.

use std::hint::black_box;

use lanescope_ir::pointer;
use lanescope_ir::scalar::Lane;
use lanescope_runner::Action;

use super::address::{Target, displacement};
use super::{private, step};
use crate::code::{IndexKind, Inst};
use crate::machine::Machine;
use crate::mask::{Bits, CHUNK, CHUNKS, Mask};
use crate::memory::Home;
use crate::vector::{Frame, Indices, Reg, Region, Window, chunk};

/// How a chunk of indices is read. One that does not fit in 32 bits becomes `i32::MIN`, which no window holds.
pub(crate) trait Index {
    const IS_ABSENT: bool = false;
    const IS_POINTER: bool = false;
    fn chunk(frame: Frame, index: Reg, bias: u64, at: usize) -> Indices;
}

pub(crate) struct NoIndex;
pub(crate) struct Narrow;
pub(crate) struct Wide;
/// The base varies. Each lane's is taken as an index of bytes into the allocation of the first lane's.
pub(crate) struct Pointers;

impl Index for NoIndex {
    const IS_ABSENT: bool = true;

    #[inline(always)]
    fn chunk(_: Frame, _: Reg, _: u64, _: usize) -> Indices {
        Indices { lanes: [0; CHUNK], first: 0 }
    }
}

impl Index for Narrow {
    #[inline(always)]
    fn chunk(frame: Frame, index: Reg, bias: u64, at: usize) -> Indices {
        let (indices, bias) = (frame.chunk::<u32>(index, at), bias as u32);
        Indices {
            lanes: chunk!(|lane| indices[lane].wrapping_add(bias)),
            first: frame.leader::<u32>(index, at).wrapping_add(bias),
        }
    }
}

impl Index for Wide {
    #[inline(always)]
    fn chunk(frame: Frame, index: Reg, bias: u64, at: usize) -> Indices {
        #[inline(always)]
        fn narrow(index: u64) -> u32 {
            if index.wrapping_add(1 << 31) >> 32 == 0 { index as u32 } else { 1 << 31 }
        }
        let indices = frame.chunk::<u64>(index, at);
        Indices {
            lanes: chunk!(|lane| narrow(indices[lane].wrapping_add(bias))),
            first: narrow(frame.leader::<u64>(index, at).wrapping_add(bias)),
        }
    }
}

impl Index for Pointers {
    const IS_POINTER: bool = true;

    #[inline(always)]
    fn chunk(frame: Frame, index: Reg, bias: u64, at: usize) -> Indices {
        Wide::chunk(frame, index, bias, at)
    }
}

/// The origin of an access, its index register and its bias.
#[inline(always)]
pub(crate) fn operands<'a, I: Index>(m: &Machine<'a>, inst: &Inst) -> (Target<'a>, Reg, u64) {
    if const { !I::IS_POINTER } {
        return (origin(m, inst), inst.args[1], m.frame.uniform(inst.args[2]));
    }
    let first = m.frame.lane(inst.args[0], m.active.lanes().next().unwrap_or(0));
    let start = pointer::new(pointer::allocation(first), 0);
    (Target { allocation: m.allocation(first), offset: displacement(inst) }, inst.args[0], start.wrapping_neg())
}

/// Where an access with a uniform base points before its index is added.
#[inline(always)]
pub(crate) fn origin<'a>(m: &Machine<'a>, inst: &Inst) -> Target<'a> {
    let base = m.frame.uniform(inst.args[0]);
    Target { allocation: m.allocation(base), offset: pointer::offset(base) + displacement(inst) }
}

/// Takes the first chunks that see the same memory out of `chunks`, and gives them with their window. Private memory
/// has none.
#[inline(always)]
pub(crate) fn next_window<'a, T: Lane>(
    m: &Machine<'a>,
    inst: &Inst,
    origin: Target<'a>,
    chunks: &mut u16,
) -> (Bits, Window<'a, T>) {
    let first = chunks.trailing_zeros() as usize % CHUNKS;
    let (region, alike) = match origin.allocation.home {
        Home::Device(region) => (region, *chunks),
        Home::Shared(start) => {
            (m.shared_region(start, origin.allocation.size, first), *chunks & m.seats.group_chunks[first])
        }
        Home::Private(_) => (Region::empty(), *chunks),
    };
    *chunks ^= alike;
    let least = if inst.index == IndexKind::Unsigned { 0 } else { i32::MIN + 1 };
    (Bits(alike), region.window(origin.offset, inst.immediates[0], least))
}

/// The active lanes of some chunks.
#[inline(always)]
pub(crate) fn lanes_in(m: &Machine, chunks: u16) -> Mask {
    m.active & Mask(chunk!(|at| if chunks >> at & 1 == 0 { 0 } else { u16::MAX }))
}

step!(Load<T: Lane, I: Index>(m, inst, next) {
    let (origin, index, bias) = operands::<I>(m, inst);
    if let Home::Private(_) = origin.allocation.home {
        private::load::<T, I>(m, inst, origin);
        return next;
    }
    let (frame, result) = (m.frame, inst.result);
    let (mut pending, mut failed) = (m.chunks.0, 0);
    while pending != 0 {
        let (chunks, window) = next_window::<T>(m, inst, origin, &mut pending);
        for at in chunks {
            let indices = I::chunk(frame, index, bias, at);
            if !window.read_chunk(&indices, frame, result, at) && !read_active(window, &indices.lanes, m, result, at) {
                failed |= 1 << at;
            }
        }
    }
    if failed != 0 {
        load_lanes::<T>(m, inst, lanes_in(m, failed));
    }
    next
});

/// For a chunk whose inactive lanes hold wild indices.
#[inline(always)]
fn read_active<T: Lane>(window: Window<T>, indices: &[u32; CHUNK], m: &Machine, result: Reg, at: usize) -> bool {
    let indices = black_box(*indices);
    for lane in Bits(m.active.0[at]) {
        let Some(value) = window.read(indices[lane]) else { return false };
        m.frame.set_lane(result, at * CHUNK + lane, value);
    }
    true
}

step!(Store<T: Lane, I: Index>(m, inst, next) {
    let (origin, index, bias) = operands::<I>(m, inst);
    if let Home::Private(_) = origin.allocation.home {
        private::store::<T, I>(m, inst, origin);
        return next;
    }
    let (frame, value) = (m.frame, inst.args[3]);
    let (is_ours_alone, mut pending, mut failed) = (matches!(origin.allocation.home, Home::Shared(_)), m.chunks.0, 0);
    while pending != 0 {
        let (chunks, window) = next_window::<T>(m, inst, origin, &mut pending);
        for at in chunks {
            let (indices, lanes) = (I::chunk(frame, index, bias, at), m.active.0[at]);
            let is_done = match lanes {
                u16::MAX => window.write_chunk(&indices, frame.any_chunk(value, at)),
                _ => is_ours_alone && window.blend_run(&indices, frame.any_chunk(value, at), lanes),
            };
            if !is_done {
                let indices = black_box(indices.lanes);
                for lane in Bits(lanes) {
                    if window.write(indices[lane], frame.lane(value, at * CHUNK + lane)).is_none() {
                        failed |= 1 << at;
                    }
                }
            }
        }
    }
    if failed != 0 {
        store_lanes::<T>(m, inst, lanes_in(m, failed));
    }
    next
});

step!(
    /// All lanes read one place, which they see alike.
    LoadUniform<T: Lane>(m, inst) {
        let target = origin(m, inst);
        let value = m.read::<T>(target, 0).unwrap_or_else(|| {
            for lane in m.active.lanes() {
                m.out_of_bounds(inst, lane, Action::Read, target, size_of::<T>() as u64);
            }
            T::default()
        });
        m.frame.set_uniform(inst.result, value);
    }
);

#[inline(never)]
pub(crate) fn load_lanes<T: Lane>(m: &mut Machine, inst: &Inst, lanes: Mask) {
    m.charge_lanes(lanes);
    for lane in lanes.lanes() {
        let target = m.target(inst, lane);
        let value = m.read::<T>(target, lane).unwrap_or_else(|| {
            m.out_of_bounds(inst, lane, Action::Read, target, size_of::<T>() as u64);
            T::default()
        });
        m.frame.set_lane(inst.result, lane, value);
    }
}

#[inline(never)]
pub(crate) fn store_lanes<T: Lane>(m: &mut Machine, inst: &Inst, lanes: Mask) {
    m.charge_lanes(lanes);
    for lane in lanes.lanes() {
        let target = m.target(inst, lane);
        if m.write::<T>(target, lane, m.frame.lane(inst.args[3], lane)).is_none() {
            m.out_of_bounds(inst, lane, Action::Write, target, size_of::<T>() as u64);
        }
    }
}

/// Copying goes lane by lane, so it costs this many times what clearing as many bytes does.
const COPY_COST: u64 = 256;

/// The target, source and length of one lane's copy, whose arguments are in that order.
pub(crate) fn copy_operands<'a>(m: &Machine<'a>, inst: &Inst, lane: usize) -> ([Target<'a>; 2], u64) {
    let [to, from, bytes] = [0, 1, 2].map(|arg| m.frame.lane::<u64>(inst.args[arg], lane));
    ([to, from].map(|address| Target { allocation: m.allocation(address), offset: pointer::offset(address) }), bytes)
}

step!(CopyBytes(m, inst, next) {
    let mut copied = 0;
    for lane in m.active.lanes() {
        let ([to, from], bytes) = copy_operands(m, inst, lane);
        let sides = [(from, Action::Read), (to, Action::Write)];
        match sides.into_iter().find(|(side, _)| !side.allocation.holds(side.offset, bytes)) {
            _ if bytes == 0 => {}
            Some((side, action)) => m.out_of_bounds(inst, lane, action, side, bytes),
            None => {
                let copy = if bytes.is_multiple_of(4) { copy_pieces::<u32> } else { copy_pieces::<u8> };
                copy(m, lane, [to, from], bytes);
                copied += bytes;
            }
        }
    }
    m.charge(copied * COPY_COST, next)
});

fn copy_pieces<T: Lane>(m: &mut Machine, lane: usize, sides: [Target; 2], bytes: u64) {
    for at in (0..bytes as i64).step_by(size_of::<T>()) {
        let [to, from] = sides.map(|side| Target { offset: side.offset + at, ..side });
        m.read::<T>(from, lane).and_then(|piece| m.write(to, lane, piece));
    }
}
