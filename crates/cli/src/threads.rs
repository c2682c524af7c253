//! The rayon pool that all libraries run on.

use std::thread;

use anyhow::{Result, anyhow};
use grundy_runtime::budget;

/// An upper bound on the buffers of one thread. A budget gets no more threads than it has room for.
pub(crate) const BYTES_PER_THREAD: u64 = 8_000_000;

/// The number of threads for the option `--threads`. More than one a core would only evict each
/// other's data from the cache.
pub(crate) fn count_threads(max_count: Option<u32>) -> u64 {
    match max_count.unwrap_or(u32::MAX) {
        1 => 1,
        max_count => thread::available_parallelism()
            .map_or(1, |cores| cores.get() as u64)
            .min(max_count.into()),
    }
}

/// Starts the global pool, with the calling thread as one of its workers. Otherwise rayon would start
/// it on first use, and panic if the system refused a thread.
pub(crate) fn start_pool(max_count: Option<u32>) -> Result<()> {
    let affordable_count = (budget::get_limit() / BYTES_PER_THREAD).max(1);
    rayon::ThreadPoolBuilder::new()
        .num_threads(count_threads(max_count).min(affordable_count) as usize)
        .use_current_thread()
        .build_global()
        .map_err(|error| anyhow!("cannot start a thread: {error}; try a lower --threads"))
}
