//! A vector of values of one, two or eight bytes: the fewest that hold them all.

use std::ops::BitXor;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};
use grundy_runtime::{ResourceError, budget};

/// Smaller vectors are not checked against the system's limit, which takes system calls to read.
const MIN_CHECKED_BYTES: u64 = 1 << 20;

/// An integer type in which values are stored.
pub(crate) trait Value: Pod + Ord + BitXor<Output = Self> + Send + Sync {
    const MAX: usize;

    fn to_usize(self) -> usize;

    /// `value` must be at most [`MAX`](Self::MAX).
    fn from_usize(value: usize) -> Self;
}

macro_rules! impl_value {
    ($($type:ty),*) => {$(
        impl Value for $type {
            const MAX: usize = <$type>::MAX as usize;

            #[inline(always)]
            fn to_usize(self) -> usize {
                self as usize
            }

            #[inline(always)]
            fn from_usize(value: usize) -> Self {
                value as Self
            }
        }
    )*};
}

impl_value!(u8, u16, u64);

#[derive(Clone)]
pub(crate) enum Storage {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U64(Vec<u64>),
}

/// Evaluates `$body` with `$values` bound to the vector in `$storage`, whatever its type.
macro_rules! with_values {
    ($storage:expr, $values:ident => $body:expr) => {
        match $storage {
            $crate::storage::Storage::U8($values) => $body,
            $crate::storage::Storage::U16($values) => $body,
            $crate::storage::Storage::U64($values) => $body,
        }
    };
}

pub(crate) use with_values;

impl Storage {
    /// Appends `value`, after widening the type if it must.
    pub(crate) fn push(&mut self, value: usize) -> Result<(), ResourceError> {
        match self {
            Self::U8(values) if value > <u8 as Value>::MAX => *self = Self::U16(widen(values)?),
            Self::U16(values) if value > <u16 as Value>::MAX => *self = Self::U64(widen(values)?),
            _ => {}
        }
        with_values!(self, values => {
            try_reserve(values, 1)?;
            values.push(Value::from_usize(value));
        });
        Ok(())
    }
}

fn widen<T: Value, Wide: From<T>>(values: &[T]) -> Result<Vec<Wide>, ResourceError> {
    let mut wide_values = Vec::new();
    try_reserve(&mut wide_values, values.len() + 1)?;
    wide_values.extend(values.iter().map(|&value| Wide::from(value)));
    Ok(wide_values)
}

/// Prepares for a block of `heap_count` more values: publishes the progress so far, passes a
/// [checkpoint](budget::checkpoint) and reserves the memory.
pub(crate) fn start_block<T>(
    values: &mut Vec<T>,
    heap_count: usize,
    progress: &AtomicU64,
) -> Result<(), ResourceError> {
    progress.store(values.len() as u64, Relaxed);
    budget::checkpoint();
    try_reserve(values, heap_count)
}

/// Like [`Vec::reserve`], but it respects the caller's budget and returns an error where the machine
/// is too small. A system that overcommits memory would grant the request and kill the process later,
/// so unless the budget prevents that, no vector may exceed half of the system's limit.
pub(crate) fn try_reserve<T>(vec: &mut Vec<T>, additional: usize) -> Result<(), ResourceError> {
    if vec.capacity() - vec.len() >= additional {
        return Ok(());
    }
    // A budget counts unused capacity too, so the vector grows by only an eighth.
    let additional = additional.max(vec.len() / 8);
    let count_bytes = |len: usize| (len as u64).saturating_mul(size_of::<T>() as u64);
    let old_bytes = count_bytes(vec.capacity());
    let new_bytes = count_bytes(vec.len().saturating_add(additional));
    budget::require_bytes(new_bytes - old_bytes);
    if new_bytes >= MIN_CHECKED_BYTES
        && let Some(system_limit) = budget::read_system_limit()
        && budget::get_limit() > system_limit
        && new_bytes > system_limit / 2
    {
        let limit = system_limit / 2;
        return Err(ResourceError::OutOfMemory { limit });
    }
    let result = vec.try_reserve_exact(additional);
    result.map_err(|_| ResourceError::OutOfMemory { limit: old_bytes })
}

/// Lengthens `vec` to `len` with zeros, under the limits of [`try_reserve`].
pub(crate) fn try_grow<T: Zeroable + Clone>(
    vec: &mut Vec<T>,
    len: usize,
) -> Result<(), ResourceError> {
    try_reserve(vec, len - vec.len())?;
    vec.resize(len, T::zeroed());
    Ok(())
}
