//! Which invocation each lane of a machine runs.

use std::ops::Range;

use crate::Kernel;
use crate::geometry::Member;
use crate::mask::{CHUNK, CHUNKS, LANES, Mask};
use crate::vector::pack;

pub(crate) struct Seats {
    pub members: [Member; LANES],
    /// The three components of the local id, then the local index.
    pub local: [[u32; LANES]; 4],
    /// The components of the workgroup's id. One that the whole team shares is filled in only for lane 0.
    pub group_id: [[u32; LANES]; 3],
    pub subgroups: Vec<Range<usize>>,
    /// Whether no subgroup is partly filled.
    pub whole_subgroups: bool,
    /// The lanes of each workgroup of the team.
    pub groups: Vec<Mask>,
    /// For each chunk, where its workgroup's shared memory starts.
    pub shared_start: [usize; CHUNKS],
    /// For each chunk, those that have the same shared memory.
    pub group_chunks: [u16; CHUNKS],
}

impl Seats {
    pub(crate) fn new(kernel: &Kernel, machine: usize) -> Box<Self> {
        let geometry = &kernel.geometry;
        let mut seats = Box::new(Self {
            members: [Member::default(); LANES],
            local: [[0; LANES]; 4],
            group_id: [[0; LANES]; 3],
            subgroups: Vec::new(),
            whole_subgroups: false,
            groups: vec![Mask::NONE; geometry.groups_per_team],
            shared_start: [0; CHUNKS],
            group_chunks: [0; CHUNKS],
        });
        for (lane, member) in (0..geometry.width).filter_map(|lane| Some((lane, geometry.member(machine, lane)?))) {
            seats.members[lane] = member;
            let [x, y, z] = geometry.grid.local_id(member.local_index);
            for (row, value) in seats.local.iter_mut().zip([x, y, z, member.local_index as u32]) {
                row[lane] = value;
            }
            match seats.subgroups.last_mut() {
                Some(subgroup) if member.local_index % geometry.grid.subgroup_size != 0 => subgroup.end = lane + 1,
                _ => seats.subgroups.push(lane..lane + 1),
            }
            seats.groups[member.group] = seats.groups[member.group] | Mask::from_iter([lane]);
            seats.shared_start[lane / CHUNK] = member.group * kernel.layout.shared_bytes as usize;
        }
        let size = kernel.program.interface.subgroup_size as usize;
        seats.whole_subgroups = seats.subgroups.iter().all(|lanes| lanes.len() == size);
        seats.group_chunks = seats.shared_start.map(|start| pack(seats.shared_start.map(|other| other == start)));
        seats
    }
}
