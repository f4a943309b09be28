//! Room for walks that recurse as deep as a source nests.

use std::thread;

/// Runs `work` on a thread with a stack of this size, and waits for it.
///
/// # Errors
///
/// The outer one is the message for a thread that cannot start. The inner one is a panic of `work`.
pub fn on_own_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> Result<thread::Result<T>, String> {
    thread::scope(|scope| {
        let started = thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work);
        started.map(thread::ScopedJoinHandle::join)
    })
    .map_err(|cause| format!("cannot start a thread with a stack of {} MiB: {cause}", bytes >> 20))
}
