//! The explorer's limits. `docs/limits.md` lists them.

use std::time::Duration;

/// One file that is opened, and all tabs together.
pub(crate) const SOURCE_BYTES: usize = 16 << 20;
pub(crate) const TABS: usize = 256;

/// One request, which holds the tabs as JSON.
pub(crate) const REQUEST_BYTES: usize = 48 << 20;
pub(crate) const ANSWER_BYTES: u64 = 256 << 20;

/// The fragment of a share link. Chromium opens no address of more than 2 MiB.
pub(crate) const LINK_BYTES: usize = 2_000_000;

/// Jobs that run at once. Any further ones wait.
pub(crate) const JOBS: usize = 8;
pub(crate) const JOB_TIME: Duration = Duration::from_secs(30);
#[cfg(unix)]
pub(crate) const JOB_BYTES: u64 = 4 << 30;

/// The data of one run, over all its slots.
pub(crate) const DATA_BYTES: u64 = 256 << 20;
/// Instructions that one batch of lanes may run.
pub(crate) const STEPS: u64 = 20_000_000;

/// What is shown of one slot, how many of those values get names, and the lines of `printf`.
pub(crate) const VALUES_SHOWN: usize = 1 << 18;
pub(crate) const VALUES_NAMED: usize = 1 << 12;
pub(crate) const PRINTS_SHOWN: usize = 2000;
pub(crate) const FINDINGS_SHOWN: usize = 100;
/// The numbers of all images that are drawn, before a run or after it.
pub(crate) const PICTURE_BYTES: u64 = 64 << 20;

/// A browser cannot scroll through much more.
pub(crate) const ROWS: usize = 1_500_000;

/// Layout takes about the square of these in time.
pub(crate) const GRAPH_NODES: usize = 1000;
pub(crate) const GRAPH_EDGES: usize = 3000;
