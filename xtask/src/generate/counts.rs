//! The number of stones on each node.

use std::collections::BTreeMap;

use crate::interval::Interval;
use crate::random::Rng;

/// Random counts, with overrides for those that `--plant` sets.
#[derive(Clone, Debug)]
pub(super) struct Counts {
    pub(super) range: Interval,
    max_distinct: Option<u64>,
    rng: Rng,
    overrides: BTreeMap<u64, u64>,
}

impl Counts {
    pub(super) fn new(range: Interval, max_distinct: Option<u64>, rng: Rng) -> Self {
        Self {
            range,
            max_distinct,
            rng,
            overrides: BTreeMap::new(),
        }
    }

    #[inline]
    pub(super) fn get(&self, node: u64) -> u64 {
        if let Some(&count) = self.overrides.get(&node) {
            return count;
        }
        // Sampling at `!node` keeps the index independent of the count that it selects.
        let index = self
            .max_distinct
            .map_or(node, |bound| self.rng.sample_below(!node, bound));
        self.range.sample(self.rng, index)
    }

    pub(super) fn set(&mut self, node: u64, count: u64) {
        debug_assert!(self.range.contains(count));
        self.overrides.insert(node, count);
    }
}
