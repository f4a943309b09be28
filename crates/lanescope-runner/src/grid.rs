//! The numbering of a dispatch's invocations.

use lanescope_ir::origin::Location;
use lanescope_launch::Side;

/// Invocations along one dimension of the grid and, in a checked run, in all.
const MAX_INVOCATIONS: u64 = u32::MAX as u64;

/// Workgroups, and invocations within one, have linear indices in which x changes fastest.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub groups: [u32; 3],
    pub group_size: [u32; 3],
    /// The invocations in a whole subgroup.
    pub subgroup_size: usize,
}

impl Grid {
    /// Refuses a grid whose invocations cannot be numbered. Binding the launch has limited its workgroups.
    pub fn check_size(&self, is_checked_run: bool) -> Result<(), String> {
        let extents = [0, 1, 2].map(|axis| u64::from(self.groups[axis]) * u64::from(self.group_size[axis]));
        if extents.iter().any(|&extent| extent > MAX_INVOCATIONS) {
            return Err(format!("too many groups: a grid has at most {MAX_INVOCATIONS} invocations along a side"));
        }
        if is_checked_run && extents.into_iter().fold(1, u64::saturating_mul) > MAX_INVOCATIONS {
            return Err(format!("too many groups: --check tracks at most {MAX_INVOCATIONS} invocations"));
        }
        Ok(())
    }

    #[inline]
    pub fn group_count(&self) -> u64 {
        self.groups.iter().map(|&count| u64::from(count)).product()
    }

    /// The invocations in one workgroup.
    #[inline]
    pub fn invocations(&self) -> usize {
        self.group_size.iter().product::<u32>() as usize
    }

    #[inline]
    pub fn group_id(&self, group: u64) -> [u32; 3] {
        unflatten(group, self.groups)
    }

    /// The id of the workgroup after this one.
    #[inline]
    pub fn next_group(&self, [x, y, z]: [u32; 3]) -> [u32; 3] {
        match (x + 1 < self.groups[0], y + 1 < self.groups[1]) {
            (true, _) => [x + 1, y, z],
            (false, true) => [0, y + 1, z],
            (false, false) => [0, 0, z + 1],
        }
    }

    #[inline]
    pub fn local_id(&self, local_index: usize) -> [u32; 3] {
        unflatten(local_index as u64, self.group_size)
    }

    pub fn global_id(&self, group: u64, local_index: usize) -> [u64; 3] {
        let (group, local) = (self.group_id(group), self.local_id(local_index));
        [0, 1, 2].map(|axis| u64::from(group[axis]) * u64::from(self.group_size[axis]) + u64::from(local[axis]))
    }

    /// An invocation as one side of a finding.
    pub fn side(&self, group: u64, local_index: usize, action: &str, stack: Vec<Location>) -> Side {
        Side {
            action: action.to_owned(),
            stack,
            invocation: self.global_id(group, local_index),
            workgroup: self.group_id(group),
            subgroup: (local_index / self.subgroup_size) as u32,
            lane: (local_index % self.subgroup_size) as u32,
        }
    }
}

#[inline]
fn unflatten(index: u64, [width, height, _]: [u32; 3]) -> [u32; 3] {
    let row = index / u64::from(width);
    [index % u64::from(width), row % u64::from(height), row / u64::from(height)].map(|coordinate| coordinate as u32)
}
