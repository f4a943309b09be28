//! How invocations are dealt into batches. It never depends on the number of threads, so neither do findings.

use std::ops::Range;

use lanescope_ir::Program;
use lanescope_ir::uniformity::Together;

use crate::compile::Survey;
use crate::mask::{CHUNK, LANES};
use crate::memory::Layout;
use crate::{Error, Settings, limits};

/// Workgroups are not packed so tightly that fewer teams than this are left to share among threads.
const MIN_TEAMS: u64 = 16;

/// Nor so tightly that their variables fill more than this many bytes.
const PACKED_BYTES: u64 = 1 << 20;

/// A team is either several workgroups on one machine, or one workgroup on several machines.
pub(crate) struct Geometry {
    pub groups: [u32; 3],
    pub group_size: [u32; 3],
    pub invocations: usize,
    pub subgroup_size: usize,
    pub groups_per_team: usize,
    pub machines: usize,
    /// The distance between two workgroups on one machine, or the lanes that each of several machines takes.
    stride: usize,
    /// The lanes of a machine, rounded up to whole chunks.
    pub width: usize,
    /// Whether invocations may wait for each other in loops, so that machines must take turns often.
    pub may_spin: bool,
}

/// An invocation within its team.
#[derive(Clone, Copy, Default)]
pub(crate) struct Member {
    pub group: usize,
    pub local_index: usize,
}

impl Geometry {
    pub(crate) fn new(
        program: &Program,
        survey: &Survey,
        layout: &Layout,
        groups: [u32; 3],
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (group_size, subgroup_size) = (program.interface.workgroup_size, program.interface.subgroup_size as usize);
        let invocations = group_size.iter().product::<u32>() as usize;
        let extents = [0, 1, 2].map(|dimension| u64::from(groups[dimension]) * u64::from(group_size[dimension]));
        let total =
            extents.iter().try_fold(1u64, |total, &extent| total.checked_mul(extent)).filter(|&total| total < 1 << 63);
        let (Some(total), true) = (total, extents.iter().all(|&extent| extent <= limits::INVOCATIONS)) else {
            return Err(Error(format!(
                "too many groups: a grid has at most {} invocations along a side, and under 2^63 in all",
                limits::INVOCATIONS
            )));
        };
        if settings.check && total > limits::INVOCATIONS {
            return Err(Error(format!("too many groups: --check tracks at most {} invocations", limits::INVOCATIONS)));
        }
        // Subgroups that wait for each other must advance apart from each other, as they do on a GPU.
        let lanes = if survey.may_spin { subgroup_size } else { LANES };
        let (mut stride, mut groups_per_team) = (lanes.min(invocations), 1);
        if !settings.check && !survey.may_spin && invocations <= LANES / 2 {
            // A chunk must not straddle two workgroups' shared memory.
            stride = if layout.shared_bytes > 0 { invocations.next_multiple_of(CHUNK) } else { invocations };
            let bytes = layout.shared_bytes + (layout.private_bytes + survey.slot_bytes) * stride as u64;
            let most = (total / invocations as u64 / MIN_TEAMS).min(PACKED_BYTES / bytes.max(1));
            groups_per_team = most.clamp(1, (LANES / stride) as u64) as usize;
        }
        Ok(Self {
            groups,
            group_size,
            invocations,
            subgroup_size,
            groups_per_team,
            machines: invocations.div_ceil(stride),
            stride,
            width: (stride * groups_per_team).next_multiple_of(CHUNK),
            may_spin: survey.may_spin,
        })
    }

    pub(crate) fn group_count(&self) -> u64 {
        self.groups.iter().map(|&count| u64::from(count)).product()
    }

    pub(crate) fn teams(&self) -> u64 {
        self.group_count().div_ceil(self.groups_per_team as u64)
    }

    /// The workgroups of a team, by their linear index.
    pub(crate) fn groups_of(&self, team: u64) -> Range<u64> {
        let first = team * self.groups_per_team as u64;
        first..self.group_count().min(first + self.groups_per_team as u64)
    }

    pub(crate) fn together(&self) -> Together {
        let alone = self.groups_per_team == 1;
        let in_one_row = self.groups[0].is_multiple_of(self.groups_per_team as u32);
        Together {
            same_workgroup: [0, 1, 2]
                .map(|dimension| alone || self.groups[dimension] == 1 || (dimension > 0 && in_one_row)),
            same_subgroup: alone && self.stride.min(self.invocations) <= self.subgroup_size,
        }
    }

    /// The invocation that a lane of a team's machine runs, if any.
    pub(crate) fn member(&self, machine: usize, lane: usize) -> Option<Member> {
        let member = Member { group: lane / self.stride, local_index: machine * self.stride + lane % self.stride };
        (member.group < self.groups_per_team && member.local_index < self.invocations).then_some(member)
    }

    pub(crate) fn group_id(&self, group: u64) -> [u32; 3] {
        unflatten(group, self.groups)
    }

    pub(crate) fn local_id(&self, local_index: usize) -> [u32; 3] {
        unflatten(local_index as u64, self.group_size)
    }
}

fn unflatten(index: u64, [width, height, _]: [u32; 3]) -> [u32; 3] {
    let row = index / u64::from(width);
    [index % u64::from(width), row % u64::from(height), row / u64::from(height)].map(|coordinate| coordinate as u32)
}
