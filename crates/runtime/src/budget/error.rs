//! Why a budgeted call did not finish.

use std::io;
use std::path::PathBuf;

/// Why [`Budget::run`](super::Budget::run) stopped its call.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ResourceError {
    /// The data that cannot spill exceeds the limit, or the system refused an allocation.
    #[error("out of memory: the call needs more than {limit} bytes")]
    OutOfMemory {
        /// The budget's limit or, if the system refused an allocation, the bytes in use at that time.
        limit: u64,
    },
    /// A temporary file could not be created, written or read.
    #[error("cannot use a temporary file in {}: {source}", directory.display())]
    Spill {
        /// The directory of the file.
        directory: PathBuf,
        /// The failure.
        source: io::Error,
    },
    /// The budget's cancel flag was set.
    #[error("the call was cancelled")]
    Cancelled,
    /// The budget has a memory limit, but nothing measures the memory in use.
    #[error("a memory limit needs grundy_runtime::TrackingAllocator as the #[global_allocator]")]
    AllocatorNotInstalled,
}
