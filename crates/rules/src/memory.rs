//! A memory limit that works with any allocator. Every buffer that grows with the game grows through
//! a [`Reservation`], which returns an error where `Vec` would abort.

use std::hash::{Hash, Hasher};
use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use grundy_runtime::budget;

/// Three quarters of the system's limit, which leaves room for the rest of the process.
static DEFAULT_LIMIT: LazyLock<usize> = LazyLock::new(|| {
    let limit = budget::read_system_limit().unwrap_or(u64::MAX);
    usize::try_from(limit / 4 * 3).unwrap_or(usize::MAX)
});
const MIN_GROWTH: usize = 16;
/// The allocator's header and padding, for one heap block.
const BLOCK_OVERHEAD_BYTES: usize = 24;

#[derive(Clone, Copy, Debug)]
pub(crate) struct OutOfMemory {
    pub(crate) required_bytes: usize,
}

#[derive(Debug)]
struct Account {
    limit: AtomicUsize,
    used_bytes: AtomicUsize,
}

/// Bytes that count against a shared limit until this is dropped.
#[derive(Debug)]
pub(crate) struct Reservation {
    account: Arc<Account>,
    bytes: usize,
}

impl Reservation {
    /// An empty reservation with a limit of its own.
    pub(crate) fn new() -> Self {
        let account = Arc::new(Account {
            limit: AtomicUsize::new(*DEFAULT_LIMIT),
            used_bytes: AtomicUsize::new(0),
        });
        Self { account, bytes: 0 }
    }

    /// An empty reservation with the same limit.
    pub(crate) fn share_limit(&self) -> Self {
        let account = Arc::clone(&self.account);
        Self { account, bytes: 0 }
    }

    pub(crate) fn set_limit(&self, bytes: usize) {
        self.account.limit.store(bytes, Relaxed);
    }

    /// The bytes of all reservations that share the limit.
    pub(crate) fn used_bytes(&self) -> usize {
        self.account.used_bytes.load(Relaxed)
    }

    /// Checks that both the limit and an enclosing [`Budget`](budget::Budget) have room for `bytes` more.
    pub(crate) fn check_room(&self, bytes: usize) -> Result<(), OutOfMemory> {
        let error = self.create_error(bytes);
        let has_room = error.required_bytes <= self.account.limit.load(Relaxed)
            && bytes as u64 <= budget::get_available_bytes();
        has_room.ok_or(error)
    }

    /// The error for `bytes` more that cannot be allocated.
    pub(crate) fn create_error(&self, bytes: usize) -> OutOfMemory {
        let required_bytes = self.used_bytes().saturating_add(bytes);
        OutOfMemory { required_bytes }
    }

    pub(crate) fn release(&mut self, bytes: usize) {
        let bytes = bytes.min(self.bytes);
        self.bytes -= bytes;
        self.account.used_bytes.fetch_sub(bytes, Relaxed);
    }

    /// Like [`Vec::reserve`].
    #[inline]
    pub(crate) fn reserve<T>(&mut self, vec: &mut Vec<T>, count: usize) -> Result<(), OutOfMemory> {
        self.reserve_states(vec, count, None::<&()>)
    }

    /// Like [`reserve`](Self::reserve), for items that each own a state of about the size of `sample`.
    #[inline]
    pub(crate) fn reserve_states<T>(
        &mut self,
        vec: &mut Vec<T>,
        count: usize,
        sample: Option<&impl Hash>,
    ) -> Result<(), OutOfMemory> {
        if count <= vec.capacity() - vec.len() {
            return Ok(());
        }
        let capacity = vec.len() + count.max(vec.len() / 4).max(MIN_GROWTH);
        self.grow(
            vec,
            capacity,
            size_of::<T>() + sample.map_or(0, estimate_heap_bytes),
        )
    }

    /// Raises the capacity of `vec` to `capacity`, and counts `item_bytes` for each new item.
    #[cold]
    pub(crate) fn grow<T>(
        &mut self,
        vec: &mut Vec<T>,
        capacity: usize,
        item_bytes: usize,
    ) -> Result<(), OutOfMemory> {
        let new_count = capacity.saturating_sub(vec.capacity());
        let bytes = new_count.saturating_mul(item_bytes);
        self.check_room(bytes)?;
        if vec.try_reserve_exact(capacity - vec.len()).is_err() {
            return Err(self.create_error(bytes));
        }
        self.account.used_bytes.fetch_add(bytes, Relaxed);
        self.bytes += bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.release(self.bytes);
    }
}

/// Estimates the heap memory that `state` owns from the bytes that it hashes, which for a `Vec` or a
/// `String` are its contents.
pub(crate) fn estimate_heap_bytes<S: Hash>(state: &S) -> usize {
    struct ByteCounter(usize);

    impl Hasher for ByteCounter {
        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.len();
        }

        fn finish(&self) -> u64 {
            self.0 as u64
        }
    }

    if !mem::needs_drop::<S>() {
        return 0;
    }
    let mut counter = ByteCounter(BLOCK_OVERHEAD_BYTES);
    state.hash(&mut counter);
    counter.0
}
