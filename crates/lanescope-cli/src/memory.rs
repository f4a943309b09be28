//! The size of the pages that the allocator gets.

/// Buffers of zeros up to this size may as well be all there.
pub(crate) const MOST_BYTES_IN_HUGE_PAGES: u64 = 64 << 20;

/// For buffers that a kernel may touch only here and there, where each touch would cost a whole huge page.
pub(crate) fn use_small_pages() {
    // If the system declines, such a run merely needs more memory.
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_thp_disable(true);
}
