//! Times another process.

use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

/// The processor time of a command in microseconds, which other load on the machine disturbs little.
pub(crate) fn microseconds(command: &mut Command) -> i64 {
    let before = spent_by_children();
    assert!(command.status().is_ok_and(|status| status.success()), "{command:?} failed");
    spent_by_children() - before
}

fn spent_by_children() -> i64 {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("a process can ask for its own usage");
    (usage.user_time() + usage.system_time()).num_microseconds()
}
