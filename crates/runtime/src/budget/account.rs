//! The state of one budgeted call, and the thread-local pointer through which the allocator finds it.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::path::PathBuf;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use super::error::ResourceError;

/// A thread adds its allocations to the shared count in steps of this size, to avoid contention.
const FLUSH_BYTES: u64 = 64 << 10;

thread_local! {
    // Neither has a destructor, so the allocator may use them at any time.
    static CURRENT: Cell<*const Account> = const { Cell::new(ptr::null()) };
    static UNFLUSHED_BYTES: Cell<i64> = const { Cell::new(0) };
}

/// Data that can move to a temporary file at the request of any thread.
pub(crate) trait Evict: Send + Sync {
    /// Moves data out of memory until `is_enough` returns true or nothing is left.
    fn evict(&self, is_enough: &dyn Fn() -> bool);
}

#[derive(Default)]
pub(crate) struct Account {
    pub(super) limit: u64,
    pub(super) buffer_bytes: u64,
    pub(super) spill_directory: Option<PathBuf>,
    pub(super) cancel_flag: Option<Arc<AtomicBool>>,
    /// Bytes allocated minus bytes freed. It is negative if the call frees memory of its caller.
    pub(super) usage: AtomicI64,
    pub(super) headroom: AtomicU64,
    pub(super) evictable: Mutex<Vec<Weak<dyn Evict>>>,
    pub(super) has_failed: AtomicBool,
    pub(super) error: Mutex<Option<ResourceError>>,
}

impl Account {
    /// The account of the call that this thread works for.
    pub(crate) fn current() -> Option<Arc<Self>> {
        let account = CURRENT.get();
        // SAFETY: `enter` has the pointer from an `Arc`, which it borrows until it restores `CURRENT`.
        (!account.is_null()).then(|| unsafe {
            Arc::increment_strong_count(account);
            Arc::from_raw(account)
        })
    }

    /// Like [`current`](Self::current), without touching the reference count.
    #[inline]
    pub(super) fn with_current<R>(read: impl FnOnce(&Self) -> R) -> Option<R> {
        // SAFETY: `enter` keeps the account alive until it restores `CURRENT`.
        unsafe { CURRENT.get().as_ref() }.map(read)
    }

    /// Runs `work` with this thread's allocations charged to `account`, or to none.
    pub(crate) fn enter<R>(account: Option<&Arc<Self>>, work: impl FnOnce() -> R) -> R {
        struct Restore(*const Account);

        impl Drop for Restore {
            fn drop(&mut self) {
                flush();
                CURRENT.set(self.0);
            }
        }

        flush();
        let _restore = Restore(CURRENT.replace(account.map_or(ptr::null(), Arc::as_ptr)));
        work()
    }

    /// The bytes in use, apart from those that other threads have not flushed.
    #[inline]
    pub(super) fn used_bytes(&self) -> u64 {
        (self.usage.load(Relaxed) + UNFLUSHED_BYTES.get()).max(0) as u64
    }
}

/// Adds `bytes` to the usage of the current account, if there is one. Never allocates.
#[inline]
pub(super) fn record(bytes: i64) {
    let unflushed = UNFLUSHED_BYTES.get().wrapping_add(bytes);
    UNFLUSHED_BYTES.set(unflushed);
    if unflushed.unsigned_abs() >= FLUSH_BYTES {
        flush();
    }
}

fn flush() {
    let bytes = UNFLUSHED_BYTES.take();
    Account::with_current(|account| account.usage.fetch_add(bytes, Relaxed));
}
