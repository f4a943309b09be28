//! Room for walks that recurse as deep as a source nests.

use std::thread::{self, Scope, ScopedJoinHandle};

/// Runs `work` on a thread with a stack of this size, and waits for it.
///
/// # Errors
///
/// The outer one is the message for a thread that cannot start. The inner one is a panic of `work`.
pub fn on_own_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> Result<thread::Result<T>, String> {
    thread::scope(|scope| start_on_own_stack(scope, bytes, work).map(ScopedJoinHandle::join))
}

/// Starts `work` on a thread with a stack of this size. The error is the message for a thread that cannot start.
pub fn start_on_own_stack<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    bytes: usize,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, T>, String> {
    let started = thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work);
    started.map_err(|cause| format!("cannot start a thread with a stack of {} MiB: {cause}", bytes >> 20))
}
