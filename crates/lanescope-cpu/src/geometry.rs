//! How invocations are dealt into batches. It never depends on the number of threads, so neither do findings.

use std::ops::Range;

use lanescope_ir::Program;
use lanescope_ir::uniformity::Together;
use lanescope_runner::Grid;

use crate::compile::Survey;
use crate::mask::{CHUNK, LANES};
use crate::memory::Layout;
use crate::{Error, Settings};

/// Workgroups are not packed so tightly that fewer teams than this are left to share among threads.
const MIN_TEAMS: u64 = 16;

/// Nor so tightly that their variables fill more than this many bytes.
const PACKED_BYTES: u64 = 1 << 20;

/// A team is either several workgroups on one machine, or one workgroup on several machines.
#[derive(Clone)]
pub(crate) struct Geometry {
    pub grid: Grid,
    pub invocations: usize,
    pub groups_per_team: usize,
    pub machines: usize,
    /// The distance between two workgroups on one machine, or the lanes that each of several machines takes.
    pub stride: usize,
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
        let (group_size, subgroup_size) = (program.interface.workgroup_size, program.filled_lanes as usize);
        let invocations = group_size.iter().product::<u32>() as usize;
        let grid = Grid { groups, group_size, subgroup_size };
        grid.check_size(settings.check).map_err(Error)?;
        // Subgroups that wait for each other must advance apart from each other, as they do on a GPU.
        let lanes = if survey.may_spin { subgroup_size } else { LANES - LANES % subgroup_size };
        let (mut stride, mut groups_per_team) = (lanes.min(invocations), 1);
        if !settings.check && !survey.may_spin && invocations <= LANES / 2 {
            // A chunk must not straddle two workgroups' shared memory.
            stride = if layout.shared_bytes > 0 { invocations.next_multiple_of(CHUNK) } else { invocations };
            let bytes = layout.shared_bytes + (layout.private_bytes + survey.slot_bytes) * stride as u64;
            let most = (grid.group_count() / MIN_TEAMS).min(PACKED_BYTES / bytes.max(1));
            groups_per_team = most.clamp(1, (LANES / stride) as u64) as usize;
        }
        Ok(Self {
            grid,
            invocations,
            groups_per_team,
            machines: invocations.div_ceil(stride),
            stride,
            width: (stride * groups_per_team).next_multiple_of(CHUNK),
            may_spin: survey.may_spin,
        })
    }

    pub(crate) fn teams(&self) -> u64 {
        self.grid.group_count().div_ceil(self.groups_per_team as u64)
    }

    /// The linear index of a workgroup.
    pub(crate) fn group_index(&self, id: [u32; 3]) -> u64 {
        id.into_iter()
            .zip(self.grid.groups)
            .rev()
            .fold(0, |outer, (at, count)| outer * u64::from(count) + u64::from(at))
    }

    pub(crate) fn team_of(&self, group: u64) -> u64 {
        group / self.groups_per_team as u64
    }

    /// The lane that runs an invocation, on whichever machine that is.
    pub(crate) fn lane_of(&self, group: u64, local_index: usize) -> usize {
        (group % self.groups_per_team as u64) as usize * self.stride + local_index % self.stride
    }

    /// The workgroups of a team, by their linear index.
    pub(crate) fn groups_of(&self, team: u64) -> Range<u64> {
        let first = team * self.groups_per_team as u64;
        first..self.grid.group_count().min(first + self.groups_per_team as u64)
    }

    pub(crate) fn together(&self) -> Together {
        let alone = self.groups_per_team == 1;
        let in_one_row = self.grid.groups[0].is_multiple_of(self.groups_per_team as u32);
        Together {
            same_workgroup: [0, 1, 2]
                .map(|dimension| alone || self.grid.groups[dimension] == 1 || (dimension > 0 && in_one_row)),
            same_subgroup: alone && self.stride.min(self.invocations) <= self.grid.subgroup_size,
        }
    }

    /// The invocation that a lane of a team's machine runs, if any.
    pub(crate) fn member(&self, machine: usize, lane: usize) -> Option<Member> {
        let member = Member { group: lane / self.stride, local_index: machine * self.stride + lane % self.stride };
        (member.group < self.groups_per_team && member.local_index < self.invocations).then_some(member)
    }
}
