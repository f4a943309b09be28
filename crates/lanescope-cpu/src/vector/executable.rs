//! Calls native code.
//!
//! That code touches only the varying and uniform registers of the instructions that it stands for, the seats, its
//! workspace, and elements of the windows that it is given, whose indices it checks. A window of shared memory is that of
//! the batch's first workgroup. The code moves it by the start of a lane's own, where the same variable lies.

use std::mem::MaybeUninit;

use memmap2::{Mmap, MmapMut};

use super::RawWindow;
use crate::machine::Machine;
use crate::mask::Mask;
use crate::seats::Seats;

/// What one region may have.
pub(crate) const WINDOWS: usize = 48;
pub(crate) const SLOTS: usize = 64;
pub(crate) const SLOT_BYTES: usize = 96;

#[repr(C, align(32))]
pub(crate) struct Workspace {
    pub active: Mask,
    pub seats: *const Seats,
    pub unfinished: MaybeUninit<[u64; 3]>,
    pub windows: [MaybeUninit<RawWindow>; WINDOWS],
    pub stage: MaybeUninit<[u8; 128]>,
    pub slots: MaybeUninit<[[u8; SLOT_BYTES]; SLOTS]>,
}

#[cfg(target_arch = "x86_64")]
type Function = unsafe extern "sysv64" fn(*mut u8, *mut Workspace, u32) -> u32;
#[cfg(not(target_arch = "x86_64"))]
type Function = unsafe fn(*mut u8, *mut Workspace, u32) -> u32;

/// Code for a processor with AVX2, which this one is. It is never writable and executable at once.
pub(crate) struct Executable(Mmap);

impl Executable {
    /// Gives `None` if the system forbids it.
    pub(crate) fn new(code: &[u8]) -> Option<Self> {
        let mut memory = MmapMut::map_anon(code.len()).ok()?;
        memory.copy_from_slice(code);
        memory.make_exec().ok().map(Self)
    }

    /// Calls the region at `entry` for the machine's active lanes, and returns the vectors that it has not done. That is
    /// all of them if a window is missing.
    #[inline(always)]
    pub(crate) fn call(&self, entry: usize, m: &Machine, windows: impl Iterator<Item = Option<RawWindow>>) -> u32 {
        let (vectors, mut workspace) = (m.active.vectors(), MaybeUninit::<Workspace>::uninit());
        let workspace = workspace.as_mut_ptr();
        for (number, window) in (0..WINDOWS).zip(windows) {
            let Some(window) = window else { return vectors };
            // SAFETY: The place lies within the workspace.
            unsafe { (&raw mut (*workspace).windows[number]).write(MaybeUninit::new(window)) };
        }
        // SAFETY: A region starts at `entry`, and the machine is at that region's instruction, so it has that frame. See
        // also the module's comment. The code reads no other part of the workspace before it has written it. Each vector
        // that it is given has an active lane, without which a store would find no lane to take its turns.
        unsafe {
            (&raw mut (*workspace).active).write(m.active);
            (&raw mut (*workspace).seats).write(&raw const *m.seats);
            let function = std::mem::transmute::<*const u8, Function>(&raw const self.0[entry]);
            if vectors == 0 { 0 } else { function(m.frame.start(), workspace, vectors) }
        }
    }
}
