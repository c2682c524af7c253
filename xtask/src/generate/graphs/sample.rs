//! A sorted random sample with random access, from which the sources of edges are derived.

use std::array;
use std::sync::LazyLock;

use crate::random::Rng;

/// The samples per bucket. Enough for the degrees to be close to a Poisson distribution.
const BUCKET_LEN: usize = 64;
/// Too many for a branch predictor to learn, and few enough to fit in the cache.
const PATTERN_COUNT: u64 = 1024;

/// Sorted uniform samples, of which each bucket uses one.
static PATTERNS: LazyLock<Vec<[u16; BUCKET_LEN]>> = LazyLock::new(|| {
    let sample_pattern = |seed| {
        let mut offsets = array::from_fn(|index| Rng::new(seed).sample_u64(index as u64) as u16);
        offsets.sort_unstable();
        offsets
    };
    (0..PATTERN_COUNT).map(sample_pattern).collect()
});

/// Approximates `len` uniform samples of `0.0..1.0` in ascending order.
pub(super) struct SortedSample {
    pub(super) len: u64,
    rng: Rng,
    patterns: &'static [[u16; BUCKET_LEN]],
    /// Maps a bucket and an offset to `0.0..1.0`.
    scale: f64,
}

impl SortedSample {
    pub(super) fn new(len: u64, rng: Rng) -> Self {
        let mut sample = Self {
            len,
            rng: rng.fork("sources"),
            patterns: &PATTERNS,
            scale: 1.0,
        };
        sample.scale /= sample.get(len) + 1.0;
        sample
    }

    pub(super) fn get(&self, index: u64) -> f64 {
        let (bucket, slot) = (index / BUCKET_LEN as u64, index as usize % BUCKET_LEN);
        let pattern = &self.patterns[self.rng.sample_below(bucket, PATTERN_COUNT) as usize];
        (bucket << u16::BITS | u64::from(pattern[slot])) as i64 as f64 * self.scale
    }
}

/// Maps `fraction` to `0..bound`. The casts go through `i64`, which takes one instruction each.
pub(super) fn scale_fraction(fraction: f64, bound: u64) -> u64 {
    ((bound as i64 as f64 * fraction) as i64 as u64).min(bound - 1)
}

/// Maps a uniform `fraction` to a power law that is dense near zero.
pub(super) fn skew_fraction(fraction: f64) -> f64 {
    // The rounding of `powi` depends on the platform.
    (fraction * fraction) * (fraction * fraction)
}
