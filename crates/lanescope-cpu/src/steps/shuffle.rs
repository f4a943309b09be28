//! Shuffles within each subgroup.

use std::hint::black_box;

use lanescope_ir::Op;
use lanescope_ir::op::Shuffle as Kind;
use lanescope_ir::scalar::Lane;

use super::step;
use super::subgroup::{active_subgroups, fill_runs, is_converged, subgroup_size};
use crate::code::Inst;
use crate::log::Fault;
use crate::machine::Machine;
use crate::mask::{CHUNK, CHUNKS, LANES};
use crate::vector::chunk;

/// The lane of the subgroup that lane `own` reads.
#[inline(always)]
fn source(kind: Kind, size: u32, own: u32, operand: u32) -> u32 {
    // Bounding the operand changes no outcome, and keeps a sum or difference from wrapping into range.
    let operand = operand.min(2 * size);
    let source = match kind {
        Kind::Xor => own ^ operand,
        Kind::Up => own.wrapping_sub(operand),
        Kind::Down => own + operand,
        Kind::Index | Kind::Broadcast => operand,
    };
    if source < size { source } else { own }
}

step!(
    /// A lane whose source is not active gets zero. That is reported unless the first immediate is set.
    Shuffle<T: Lane>(m, inst) {
        let Some(Op::Shuffle(kind)) = m.context.kernel.code.site(inst.site).op else { unreachable!("the site is this step's") };
        let operand = m.frame.lane::<u32>(inst.args[1], 0) as usize;
        if inst.args[0].is_uniform() || !is_converged(m) {
            among_some::<T>(m, inst, kind);
        } else if inst.args[1].is_uniform() && operand < subgroup_size(m) {
            all_alike::<T>(m, inst, kind, operand);
        } else {
            each_its_own::<T>(m, inst, kind);
        }
    }
);

#[inline(always)]
fn all_alike<T: Lane>(m: &Machine, inst: &Inst, kind: Kind, operand: usize) {
    let (frame, result, value, size) = (m.frame, inst.result, inst.args[0], subgroup_size(m));
    match kind {
        Kind::Index | Kind::Broadcast => {
            fill_runs(
                m,
                result,
                size,
                #[inline(always)]
                |first| frame.lane::<T>(value, first + operand),
            );
        }
        Kind::Xor => {
            // With the pattern as a constant, each chunk is a permutation in registers.
            macro_rules! within_chunks {
                ($($low:literal)*) => {
                    match operand % CHUNK {
                        $($low => for at in m.chunks.clone() {
                            let other = frame.chunk::<T>(value, at ^ (operand / CHUNK));
                            frame.set_chunk(result, at, chunk!(|lane| other[lane ^ $low]));
                        })*
                        _ => each_its_own::<T>(m, inst, kind),
                    }
                };
            }
            within_chunks!(0 1 2 3 4 7 8 15);
        }
        Kind::Up | Kind::Down => {
            let (distance, size) = (if kind == Kind::Up { operand.wrapping_neg() } else { operand }, size as u32);
            for at in m.chunks.clone() {
                let (own, first) = (frame.chunk::<T>(value, at), (at * CHUNK).wrapping_add(distance));
                let other = if first <= LANES - CHUNK {
                    frame.run::<T>(value, first)
                } else {
                    chunk!(|lane| frame.lane(value, first.wrapping_add(lane)))
                };
                let is_inside =
                    |lane: usize| ((at * CHUNK + lane) as u32 & (size - 1)).wrapping_add(distance as u32) < size;
                frame.set_chunk(result, at, chunk!(|lane| if is_inside(lane) { other[lane] } else { own[lane] }));
            }
        }
    }
}

#[inline(always)]
fn each_its_own<T: Lane>(m: &Machine, inst: &Inst, kind: Kind) {
    let mut distances = [[0; CHUNK]; CHUNKS];
    match kind {
        Kind::Xor => find_distances(m, inst, Kind::Xor, &mut distances),
        Kind::Up => find_distances(m, inst, Kind::Up, &mut distances),
        Kind::Down => find_distances(m, inst, Kind::Down, &mut distances),
        Kind::Index | Kind::Broadcast => find_distances(m, inst, Kind::Index, &mut distances),
    }
    // Loads of single lanes are cheaper from memory than from a vector that is taken apart.
    let (frame, distances, result, value) = (m.frame, black_box(&distances), inst.result, inst.args[0]);
    for at in m.chunks.clone() {
        for (lane, &distance) in (at * CHUNK..).zip(&distances[at]) {
            frame.set_lane(result, lane, frame.lane::<T>(value.assume_varying(), lane.wrapping_add(distance as usize)));
        }
    }
}

#[inline(always)]
fn find_distances(m: &Machine, inst: &Inst, kind: Kind, distances: &mut [[u32; CHUNK]; CHUNKS]) {
    let size = subgroup_size(m) as u32;
    for at in m.chunks.clone() {
        let (operands, local_indices) =
            (m.frame.any_chunk::<u32>(inst.args[1], at), &m.seats.local[3][at * CHUNK..][..CHUNK]);
        distances[at] = chunk!(|lane| {
            let own = local_indices[lane] & (size - 1);
            source(kind, size, own, operands[lane]).wrapping_sub(own)
        });
    }
}

#[inline(never)]
fn among_some<T: Lane>(m: &mut Machine, inst: &Inst, kind: Kind) {
    let (frame, result, [value, operand, ..], size) = (m.frame, inst.result, inst.args, subgroup_size(m) as u32);
    let mut starved = Vec::new();
    for (lanes, active) in active_subgroups(m) {
        for lane in lanes.clone().filter(|lane| active >> (lane - lanes.start) & 1 != 0) {
            let source = source(kind, size, (lane - lanes.start) as u32, frame.lane(operand, lane)) as usize;
            let is_active = active >> source & 1 != 0;
            frame.set_lane(
                result,
                lane,
                if is_active { frame.lane(value, lanes.start + source) } else { T::default() },
            );
            if !is_active && m.context.checker.is_some() && inst.immediates[0] == 0 {
                starved.push((lane, Fault::InactiveLane { source, is_empty: source >= lanes.len() }));
            }
        }
    }
    for (lane, fault) in starved {
        m.report(inst.site, lane, fault);
    }
}
