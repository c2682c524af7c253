//! The choice of SIMD instructions at run time, and prefetching.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::{iter, mem};

use fearless_simd::Level;

/// How many random accesses ahead to prefetch, to cover the latency of main memory.
pub const PREFETCH_DISTANCE: usize = 128;

thread_local! {
    /// Set by [`for_each_simd_level`], and inherited by tasks.
    static LEVEL_OVERRIDE: Cell<Option<Level>> = const { Cell::new(None) };
}

/// The instruction set for SIMD code: the best that this CPU has. Takes about a nanosecond.
#[inline]
pub fn get_simd_level() -> Level {
    get_level_override().unwrap_or_else(Level::new)
}

#[inline]
pub(crate) fn get_level_override() -> Option<Level> {
    LEVEL_OVERRIDE.get()
}

pub(crate) fn with_level_override<R>(level: Option<Level>, work: impl FnOnce() -> R) -> R {
    struct Restore(Option<Level>);

    impl Drop for Restore {
        fn drop(&mut self) {
            LEVEL_OVERRIDE.set(self.0);
        }
    }

    let _restore = Restore(LEVEL_OVERRIDE.replace(level));
    work()
}

/// Runs `test` once for each instruction set that this CPU has. [`get_simd_level`] returns that set on
/// this thread and in its [tasks](crate::tasks); other threads, and so other tests, are unaffected.
/// To test on a pool of its own, call this inside `ThreadPool::install`.
#[doc(hidden)]
pub fn for_each_simd_level(mut test: impl FnMut()) {
    let best = Level::new();
    let mut levels = vec![best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(best.as_avx2().map(Level::Avx2));
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
    }
    levels.push(Level::baseline());
    #[cfg(feature = "test-fallback")]
    levels.push(Level::fallback());
    levels.dedup_by_key(|level| mem::discriminant(level));
    for level in levels {
        with_level_override(Some(level), &mut test);
    }
}

/// Compiles `work` for AVX2 as well as for the baseline, and runs the better one that this CPU has.
/// Scalar loops gain too: a variable shift costs a third as much with BMI2.
///
/// Use it around leaf loops only, since it doubles their code. Mark the closure, and what it calls,
/// `#[inline(always)]`. A call costs a few nanoseconds.
#[inline(always)]
pub fn run_vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2) = get_simd_level().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}

/// Starts to load `slice[index]` into the cache. Any index is allowed. On processors other than x86-64
/// it does nothing.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn prefetch<T>(slice: &[T], index: usize) {
    // SAFETY: SSE is part of x86-64, and a prefetch may name any address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(slice.as_ptr().wrapping_add(index).cast());
    }
}

/// Calls `visit` on each item, [`PREFETCH_DISTANCE`] items after calling `prefetch` on it.
#[inline(always)]
pub fn for_each_prefetched<T: Copy>(items: &[T], prefetch: impl Fn(T), mut visit: impl FnMut(T)) {
    let (first, later) = items.split_at(PREFETCH_DISTANCE.min(items.len()));
    first.iter().copied().for_each(&prefetch);
    // Unrolled by four, since the bodies are so short that the loop's own branch counts.
    let later = later.as_chunks::<4>().0;
    for (items, later) in items.as_chunks::<4>().0.iter().zip(later) {
        for (&item, &later) in items.iter().zip(later) {
            prefetch(later);
            visit(item);
        }
    }
    for &item in &items[later.as_flattened().len()..] {
        visit(item);
    }
}

/// The indices of the set bits, ascending, in O(1) each.
///
/// ```
/// assert!(grundy_runtime::cpu::iter_set_bits(0b1001 | 1 << 63).eq([0, 3, 63]));
/// ```
#[inline]
pub fn iter_set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest)
    })
}
