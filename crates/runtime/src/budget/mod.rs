//! Memory limits and cancellation for one call.
//!
//! The [`TrackingAllocator`] measures what a call allocates, so no code accounts for itself. An
//! allocator cannot unwind, so the limit is enforced at *checkpoints*: before every parallel task,
//! before every large array, and in long serial loops. A checkpoint that finds the limit exceeded
//! first spills what can be spilled. If that is not enough, it unwinds to [`Budget::run`].
//!
//! Outside a budget, the functions of this module see no limit and do nothing.

mod account;
mod allocator;
mod error;
mod system;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, Weak};
use std::{env, fmt, mem};

pub(crate) use account::{Account, Evict};
pub use allocator::TrackingAllocator;
pub use error::ResourceError;
pub use system::{has_address_space_limit, read_remaining_bytes, read_system_limit};

/// The resources that a call may use. Each [`run`](Self::run) is measured on its own, so calls never
/// affect each other.
#[derive(Clone, Debug)]
#[must_use]
pub struct Budget {
    limit: u64,
    buffer_bytes: u64,
    spill_directory: Option<PathBuf>,
    cancel_flag: Option<Arc<AtomicBool>>,
}

/// The payload with which a failed call unwinds. The error is in its account.
struct Unwind;

impl Budget {
    /// A budget of `limit` bytes of heap memory. It needs the [`TrackingAllocator`].
    pub fn new(limit: u64) -> Self {
        Self {
            limit,
            buffer_bytes: 0,
            spill_directory: None,
            cancel_flag: None,
        }
    }

    /// A budget with no memory limit, which works with any allocator.
    pub fn unlimited() -> Self {
        Self::new(u64::MAX)
    }

    /// Raises the limit by `bytes` that [spillable](crate::spill) data may not use, so that a limit
    /// below the size of the fixed buffers still gives an answer.
    pub fn with_buffer_bytes(mut self, bytes: u64) -> Self {
        self.buffer_bytes = bytes;
        self
    }

    /// Sets the directory for temporary files. The default is `TMPDIR` or else `/var/tmp`, since
    /// `/tmp` is often held in memory. The files have no names, and vanish however the process ends.
    pub fn with_spill_directory(mut self, directory: impl Into<PathBuf>) -> Self {
        self.spill_directory = Some(directory.into());
        self
    }

    /// Stops a call at its next checkpoint once `flag` is true.
    pub fn with_cancel_flag(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancel_flag = Some(flag);
        self
    }

    /// Runs `work` on this thread. What it allocates, here and in the tasks of the grundy crates,
    /// counts against the limit.
    ///
    /// A call is stopped by unwinding, which frees its memory and runs no panic hook. Values that
    /// `work` was mutating may be left incomplete. With `panic = "abort"`, the process aborts.
    ///
    /// # Errors
    /// If `work` exceeds the limit or is cancelled, or if a temporary file fails.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Result<T, ResourceError> {
        let account = Arc::new(Account {
            limit: self.limit.saturating_add(self.buffer_bytes),
            buffer_bytes: self.buffer_bytes,
            spill_directory: self.spill_directory.clone(),
            cancel_flag: self.cancel_flag.clone(),
            ..Account::default()
        });
        if self.limit != u64::MAX && !allocator::is_installed() {
            return Err(ResourceError::AllocatorNotInstalled);
        }
        let work = AssertUnwindSafe(|| Account::enter(Some(&account), work));
        panic::catch_unwind(work).map_err(|payload| {
            let mut error = account.error.lock().unwrap_or_else(PoisonError::into_inner);
            match error.take() {
                Some(error) if payload.is::<Unwind>() => error,
                _ => panic::resume_unwind(payload),
            }
        })
    }
}

/// Unwinds to [`Budget::run`] if the call is cancelled, has failed on another thread, or exceeds its
/// limit even after spilling. Takes a few nanoseconds otherwise.
#[inline]
pub fn checkpoint() {
    require_bytes(0);
}

/// A [`checkpoint`] that also requires room for `bytes` more.
#[inline]
pub fn require_bytes(bytes: u64) {
    Account::with_current(|account| {
        let is_cancelled = account.cancel_flag.as_ref();
        if account.has_failed.load(Relaxed) || is_cancelled.is_some_and(|flag| flag.load(Relaxed)) {
            fail(ResourceError::Cancelled);
        }
        if !has_room(account, bytes) {
            evict_or_fail(account, bytes);
        }
    });
}

#[inline]
fn has_room(account: &Account, bytes: u64) -> bool {
    account.used_bytes().saturating_add(bytes) <= account.limit
}

#[cold]
fn evict_or_fail(account: &Account, bytes: u64) {
    let evictable = account.evictable.lock();
    let evictable = evictable.unwrap_or_else(PoisonError::into_inner).clone();
    for data in evictable.iter().filter_map(Weak::upgrade) {
        data.evict(&|| has_room(account, bytes));
    }
    if !has_room(account, bytes) {
        fail(ResourceError::OutOfMemory {
            limit: account.limit,
        });
    }
}

/// Stops the current call on all its threads. The first error is the one that it returns.
///
/// # Panics
/// Outside a budget, with `error` as the message.
#[cold]
pub fn fail(error: ResourceError) -> ! {
    let Some(account) = Account::current() else {
        panic!("{error}");
    };
    let first_error = account.error.lock();
    first_error
        .unwrap_or_else(PoisonError::into_inner)
        .get_or_insert(error);
    account.has_failed.store(true, Relaxed);
    panic::resume_unwind(Box::new(Unwind))
}

/// The limit of the current call in bytes, or `u64::MAX` if it has none.
pub fn get_limit() -> u64 {
    Account::with_current(|account| account.limit).unwrap_or(u64::MAX)
}

/// The bytes that the current call has in use, or `None` outside a budget. Never allocates.
pub fn get_used_bytes() -> Option<u64> {
    Account::with_current(Account::used_bytes)
}

/// The bytes that the current call may still allocate without spilling.
pub fn get_available_bytes() -> u64 {
    get_limit().saturating_sub(get_used_bytes().unwrap_or(0))
}

/// Sets the bytes that [spillable](crate::spill) data must leave available, for arrays that the call
/// will allocate once that data is read-only and can no longer be evicted.
pub fn set_headroom(bytes: u64) {
    Account::with_current(|account| account.headroom.store(bytes, Relaxed));
}

/// The available bytes beyond the [headroom](set_headroom).
pub(crate) fn get_spare_bytes() -> u64 {
    let get_headroom = |account: &Account| account.headroom.load(Relaxed).max(account.buffer_bytes);
    get_available_bytes().saturating_sub(Account::with_current(get_headroom).unwrap_or(0))
}

/// Lets checkpoints evict `data` for as long as it lives.
pub(crate) fn register_evictable(data: Weak<dyn Evict>) {
    Account::with_current(|account| {
        let evictable = account.evictable.lock();
        let mut evictable = evictable.unwrap_or_else(PoisonError::into_inner);
        evictable.retain(|other| other.strong_count() > 0);
        evictable.push(data);
    });
}

pub(crate) fn find_spill_directory() -> PathBuf {
    if let Some(Some(directory)) = Account::with_current(|account| account.spill_directory.clone())
    {
        return directory;
    }
    let on_disk = PathBuf::from("/var/tmp");
    if env::var_os("TMPDIR").is_none() && tempfile::tempfile_in(&on_disk).is_ok() {
        on_disk
    } else {
        env::temp_dir()
    }
}

/// Memory that the [`TrackingAllocator`] cannot see, such as that of a C library. It counts against
/// the current call until this is dropped.
#[derive(Default)]
#[must_use]
pub struct ExternalMemory {
    account: Option<Arc<Account>>,
    bytes: i64,
}

impl ExternalMemory {
    /// Charges `bytes`, after [requiring](require_bytes) room for them.
    pub fn new(bytes: u64) -> Self {
        require_bytes(bytes);
        let (account, bytes) = (Account::current(), bytes.cast_signed());
        if let Some(account) = &account {
            account.usage.fetch_add(bytes, Relaxed);
        }
        Self { account, bytes }
    }
}

impl Drop for ExternalMemory {
    fn drop(&mut self) {
        if let Some(account) = mem::take(&mut self.account) {
            account.usage.fetch_sub(self.bytes, Relaxed);
        }
    }
}

impl fmt::Debug for ExternalMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ExternalMemory").field(&self.bytes).finish()
    }
}
