//! Keeps glibc's allocator from holding on to memory that a run has freed.

/// Once glibc has freed a large buffer, it takes later ones of that size from each thread's heap,
/// and keeps them. Lines of 16 MiB would then cost over 100 MB. Fixed thresholds turn that off.
pub fn tune() {
    /// Above the rows of a 1024×1024 board, which take twice as long if each gets a fresh mapping.
    const LARGE: libc::c_int = 3 << 20;
    // SAFETY: `mallopt` takes only numbers, and holds the allocator's lock while it sets them.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE);
        libc::mallopt(libc::M_TRIM_THRESHOLD, LARGE);
        // A heap for each thread would reserve 64 MB of addresses each.
        if crate::limits::is_address_space_limited() {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}
