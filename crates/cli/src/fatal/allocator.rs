//! The global allocator. It exits with a message if the system refuses an allocation, or if code that
//! passes no checkpoint goes far over its budget.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use grundy_runtime::{TrackingAllocator, budget};

use super::system::exit_with_message;

/// Usage may reach twice a budget plus this much, as it does when a vector doubles. The new capacity is
/// not resident, and the next checkpoint can spill, or fail with a more precise message.
const OVER_BUDGET_SLACK_BYTES: u64 = 16 << 20;

#[global_allocator]
static ALLOCATOR: TrackingAllocator<ExitOnFailure> = TrackingAllocator(ExitOnFailure);

static OVER_BUDGET_MESSAGE: OnceLock<String> = OnceLock::new();
static PEAK_BYTES: AtomicU64 = AtomicU64::new(0);

/// Sets the message for usage that is far over the current budget.
pub(crate) fn set_over_budget_message(message: String) {
    OVER_BUDGET_MESSAGE.get_or_init(|| message);
}

/// Returns the highest usage of a budget since the last call.
pub(crate) fn take_peak_bytes() -> u64 {
    PEAK_BYTES.swap(0, Relaxed)
}

struct ExitOnFailure;

/// Returns `memory`, which adds `added_bytes` to the usage, unless the process must exit.
fn check_allocation(memory: *mut u8, added_bytes: usize) -> *mut u8 {
    if memory.is_null() {
        exit_with_message(
            "error: out of memory: the system refused an allocation\n\
             hint: raise this process's memory limit, or pass a lower --threads\n",
        );
    }
    let limit = budget::get_limit();
    let used_bytes = budget::get_used_bytes().unwrap_or(0) + added_bytes as u64;
    if used_bytes > PEAK_BYTES.load(Relaxed) {
        PEAK_BYTES.fetch_max(used_bytes, Relaxed);
    }
    if used_bytes.saturating_sub(limit) > limit.saturating_add(OVER_BUDGET_SLACK_BYTES)
        && let Some(message) = OVER_BUDGET_MESSAGE.get()
    {
        exit_with_message(message);
    }
    memory
}

// SAFETY: every call goes to `System` unchanged, and `check_allocation` neither allocates nor unwinds.
unsafe impl GlobalAlloc for ExitOnFailure {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        check_allocation(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        check_allocation(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        let memory = unsafe { System.realloc(memory, layout, size) };
        check_allocation(memory, size.saturating_sub(layout.size()))
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[cfg(test)]
mod tests {
    use std::{env, hint, process};

    /// The test runs itself again, since the allocator ends the process.
    #[test]
    fn usage_far_over_the_budget_exits_without_a_checkpoint() {
        if env::var_os("GRUNDY_TEST_CHILD").is_some() {
            super::set_over_budget_message("over budget".to_owned());
            let allocate =
                || Vec::from_iter((0..100).map(|_| hint::black_box(vec![0_u8; 1 << 20])));
            grundy_runtime::Budget::new(1 << 20).run(allocate).unwrap();
            return;
        }
        let mut child = process::Command::new(env::current_exe().unwrap());
        let output = child
            .arg("usage_far_over")
            .env("GRUNDY_TEST_CHILD", "")
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), &*output.stderr),
            (Some(1), &b"over budget"[..])
        );
    }
}
