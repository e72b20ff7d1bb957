//! Keeps glibc's allocator from holding on to memory that a run has freed.

/// Once glibc has freed a large buffer, it takes later ones of that size from each thread's heap,
/// and keeps them. Lines of 16 MiB would then cost over 100 MB. Fixed thresholds turn that off.
pub fn return_large_buffers() {
    /// Above the buffers that come and go with each block, which are cheaper to reuse.
    const LARGE: libc::c_int = 2 << 20;
    // SAFETY: `mallopt` takes only numbers, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * LARGE);
    }
}
