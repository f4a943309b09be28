//! What the CPU engine and the Apple GPU emulator share, so that one mistake gives the same finding on both.
//!
//! - [`Grid`] numbers the invocations, and [`spread`] deals their workgroups out to threads.
//! - [`Shadow`] remembers the accesses that a later one may race with, and [`Order`] says whether it does.
//! - [`wording`] has the sentences of findings.

#![forbid(unsafe_code)]
#![expect(clippy::inline_always, reason = "the check of one access must become part of the loop over lanes")]

mod grid;
mod order;
mod shadow;
mod threads;
pub mod wording;

pub use grid::Grid;
pub use order::{Order, Record};
pub use shadow::{Accesses, Shadow, Verdict};
pub use threads::{Jobs, Outcome, Queue, spread};

/// Calls that may be nested.
pub const MAX_CALL_DEPTH: usize = 1024;

/// Buffers in one array of buffers, and in all arrays of a launch, each up to the last that is bound.
const MAX_ARRAY_BUFFERS: u32 = 1 << 16;
const MAX_BUFFERS_IN_ARRAYS: u32 = 1 << 20;

/// Bytes of buffers that a checked run may write to. Each costs the checker three or more, once it is touched.
pub const MAX_CHECKED_BYTES: u64 = 1 << 30;

/// What an access does to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Read,
    Write,
    AtomicRead,
    AtomicWrite,
}

/// Counts the buffers in a launch's arrays of buffers.
#[derive(Default)]
pub struct ArrayBudget {
    used: u32,
}

impl ArrayBudget {
    /// Gives the number of buffers in the arrays before this one.
    pub fn take(&mut self, buffers: u32) -> Result<u32, String> {
        if buffers > MAX_ARRAY_BUFFERS {
            return Err(format!("an array of buffers has at most {MAX_ARRAY_BUFFERS} elements"));
        }
        self.used += buffers;
        if self.used > MAX_BUFFERS_IN_ARRAYS {
            return Err(format!("all arrays of buffers together have at most {MAX_BUFFERS_IN_ARRAYS} elements"));
        }
        Ok(self.used - buffers)
    }
}
