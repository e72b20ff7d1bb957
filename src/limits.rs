//! The limits that a process inherits, as from `ulimit`. Threads are held within them, so that
//! success does not depend on `-j`.

/// The address space that a run takes on one thread, and that each more takes: its stack, its blocks
/// and its output, and a thread that reads ahead for it.
const BASE_SPACE: u64 = 96 << 20;
const THREAD_SPACE: u64 = 32 << 20;

/// The standard streams, an output, the signal pipe, and some to spare.
const BASE_FILES: u64 = 12;

#[derive(Default)]
struct Limits {
    address_space: Option<u64>,
    open_files: Option<u64>,
    tasks: Option<u64>,
}

#[cfg(unix)]
fn limits() -> Limits {
    use rustix::process::{Resource, getrlimit};
    let limit = |resource| getrlimit(resource).current;
    Limits {
        address_space: limit(Resource::As).into_iter().chain(limit(Resource::Data)).min(),
        open_files: limit(Resource::Nofile),
        tasks: limit(Resource::Nproc),
    }
}

#[cfg(not(unix))]
fn limits() -> Limits {
    Limits::default()
}

/// A map could then take the room that the buffers need.
pub fn is_address_space_limited() -> bool {
    limits().address_space.is_some()
}

/// How many threads fit, if each also holds this many `files` open and runs this many other `tasks`.
pub fn most_threads(files: u64, tasks: u64) -> usize {
    let limits = limits();
    let fitting = [
        limits.address_space.map(|space| space.saturating_sub(BASE_SPACE) / THREAD_SPACE),
        limits.open_files.and_then(|limit| limit.saturating_sub(BASE_FILES).checked_div(files)),
        // The user's other processes count too, so only half of this limit is taken.
        limits.tasks.map(|limit| limit / 2 / (1 + tasks)),
    ];
    fitting
        .into_iter()
        .flatten()
        .min()
        .map_or(usize::MAX, |most| most.max(1).try_into().unwrap_or(usize::MAX))
}
