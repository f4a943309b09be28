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

pub use grid::{Grid, MAX_INVOCATIONS};
pub use order::{Order, Record};
pub use shadow::{Accesses, Shadow, Verdict};
pub use threads::{Outcome, Queue, spread, spread_after, thread_count};

/// Calls that may be nested.
pub const MAX_CALL_DEPTH: usize = 1024;

/// Buffers in one array of buffers.
pub const MAX_ARRAY_BUFFERS: u32 = 1 << 16;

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
