//! Keeps signals from ending the process in the middle of a file.

#[cfg(unix)]
use nix::sys::signal::{SigSet, SigmaskHow, Signal};

/// Ctrl-C and its like take effect once the work is done, so that they leave no draft behind.
#[cfg(unix)]
pub(super) fn after<T>(work: impl FnOnce() -> T) -> T {
    let before =
        SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]).thread_swap_mask(SigmaskHow::SIG_BLOCK);
    let result = work();
    let _ = before.and_then(|before| before.thread_set_mask());
    result
}

#[cfg(not(unix))]
pub(super) fn after<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// From now on, a write past the user's limit on the size of files is an error, as on a full disk.
pub(super) fn survive_size_limit() {
    #[cfg(unix)]
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
}
