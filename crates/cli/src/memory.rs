//! The limit on the resident size of the process, as a budget for its heap.

use anyhow::{Error, Result, anyhow};
use bytesize::ByteSize;
use grundy_runtime::{Budget, ResourceError, budget};

use crate::fatal;

/// Resident memory that the allocator does not count: code, libraries and the main stack.
const PROGRAM_BYTES: u64 = 6_000_000;
/// This fraction of a limit is reserved for what else is not counted: the stacks of threads, freed
/// memory that `malloc` retains, allocations between checkpoints, and mapped input.
const RESERVE_DIVISOR: u64 = 16;
const MAX_RESERVE_BYTES: u64 = 64_000_000;
/// Up to 24 MiB of a mapped input are resident, which the reserve of a smaller budget cannot hold.
const MIN_MAPPING_BUDGET_BYTES: u64 = 500_000_000;
/// Even the smallest limit leaves room for the buffers of one thread and for a small graph.
const MIN_BUDGET_BYTES: u64 = 12_000_000;
/// Above this size, the quarter of the system's limit that is left free holds all that `malloc` retains.
const LARGE_SYSTEM_BYTES: u64 = 4_000_000_000;

const SYSTEM_HINT: &str = "raise this process's memory limit, or use a machine with more memory";

pub(crate) struct MemoryLimit {
    bytes: u64,
    /// The largest limit that the system allows.
    max_bytes: u64,
}

impl MemoryLimit {
    /// The value of `--memory`, up to three quarters of the system's limit, which is the default.
    pub(crate) fn new(size: Option<ByteSize>) -> Self {
        let max_bytes = budget::read_system_limit().map_or(u64::MAX, |bytes| bytes / 4 * 3);
        let bytes = size.map_or(max_bytes, |size| size.as_u64().min(max_bytes));
        Self { bytes, max_bytes }
    }

    /// All that the system allows, for a command that takes no `--memory`.
    pub(crate) fn of_system() -> Self {
        // Under `ulimit -v` the usable size is unknown, and exceeding it makes an allocation fail.
        let limit = budget::read_system_limit().filter(|_| !budget::has_address_space_limit());
        let bytes = limit.unwrap_or(u64::MAX);
        Self {
            bytes,
            max_bytes: bytes,
        }
    }

    /// Runs `work` within the limit. If that is exceeded, returns the error from `explain`, which is
    /// called once the memory of `work` has been freed.
    pub(crate) fn run(
        &self,
        work: impl FnOnce() -> Result<()>,
        explain: impl FnOnce() -> Error,
    ) -> Result<()> {
        match self.create_budget().run(work) {
            Ok(result) => result,
            Err(ResourceError::OutOfMemory { .. }) => Err(explain()),
            Err(error @ ResourceError::Spill { .. }) => Err(anyhow!(
                "{error}; set TMPDIR to a directory with free space"
            )),
            Err(error) => Err(error.into()),
        }
    }

    pub(crate) fn create_budget(&self) -> Budget {
        if self.bytes < self.max_bytes.max(LARGE_SYSTEM_BYTES) {
            return_freed_memory_to_system();
        }
        fatal::set_over_budget_message(format!("error: {}\n", self.explain("the run")));
        let buffer_bytes = MIN_BUDGET_BYTES.saturating_sub(self.heap_bytes());
        Budget::new(self.heap_bytes()).with_buffer_bytes(buffer_bytes)
    }

    fn heap_bytes(&self) -> u64 {
        let reserve = (self.bytes / RESERVE_DIVISOR).min(MAX_RESERVE_BYTES);
        self.bytes.saturating_sub(PROGRAM_BYTES + reserve)
    }

    /// The error for a `subject`, such as "the tree", that needs an unknown amount of memory.
    pub(crate) fn explain(&self, subject: &str) -> Error {
        let (limit, hint) = match self.bytes < self.max_bytes {
            true => ("--memory", "pass a larger --memory"),
            false => ("the system", SYSTEM_HINT),
        };
        anyhow!("out of memory: {subject} needs more than {limit} allows\nhint: {hint}")
    }

    /// The error for a `subject` for which a heap of `heap_bytes` suffices. It names one size.
    pub(crate) fn explain_with_size(&self, subject: &str, heap_bytes: u64) -> Error {
        let bytes = heap_bytes.min(u64::MAX / 2) + PROGRAM_BYTES;
        let bytes = bytes + (bytes / (RESERVE_DIVISOR - 1)).min(MAX_RESERVE_BYTES);
        let (error, megabytes) = (self.explain(subject), bytes.div_ceil(1_000_000));
        if bytes <= self.max_bytes {
            return anyhow!("{error}; {megabytes}MB is enough");
        }
        // Only half of `ulimit -v` counts.
        let megabytes = (megabytes.div_ceil(3) * 4) << u32::from(budget::has_address_space_limit());
        anyhow!("{error}; without --memory, a system limit of {megabytes}MB is enough")
    }
}

/// Whether the current budget allows an input to be mapped.
pub(crate) fn can_map_input() -> bool {
    budget::get_limit() >= MIN_MAPPING_BUDGET_BYTES && !budget::has_address_space_limit()
}

/// By default, glibc learns to serve blocks of up to 32 MiB from its heap, where they stay resident
/// after `free`. A fixed threshold keeps each large block in a mapping of its own.
#[allow(unsafe_code)]
fn return_freed_memory_to_system() {
    // SAFETY: `mallopt` takes two integers, and has no preconditions.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
    }
}
