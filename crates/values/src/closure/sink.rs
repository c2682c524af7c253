//! Evaluates one position from the moves that a closure adds.

use std::fmt;
use std::hint::cold_path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fixedbitset::FixedBitSet;
use grundy_runtime::memory::{allocate_resident, reserve};

use crate::mex::{Marker, Mex};

pub(super) struct Evaluator {
    pub(super) values: Vec<u32>,
    /// The OR of all values so far, which no nim-sum of them exceeds.
    max_sum: u32,
    mex: Mex,
}

/// What a search knows about the positions from its root on. All lower ones are solved.
#[derive(Default)]
pub(super) struct SearchState {
    pub(super) root: u32,
    pub(super) solved: FixedBitSet,
    /// The unsolved parts of the positions on the path.
    pub(super) unsolved_parts: Vec<u32>,
}

/// Takes the moves of one position from the closure of [`Values::from_rule`](crate::Values::from_rule).
pub struct MoveSink<'s> {
    /// Without a search, the values of the lower positions, so that a bounds check finds any other.
    values: &'s [u32],
    /// Atomic so that it stays in memory: in a register it would cost instructions for every part.
    has_unsolved_part: &'s AtomicBool,
    search: Option<&'s mut SearchState>,
    /// The nim-sums, while all are below 64. Marks in memory would delay the loads that follow them.
    small_sums: Option<u64>,
    marker: Marker<'s>,
}

impl Evaluator {
    pub(super) fn new(node_count: u32) -> Self {
        Self {
            values: allocate_resident(node_count as usize),
            max_sum: 0,
            mex: Mex::default(),
        }
    }

    /// Sets the value of `node` and returns true, unless it has an unsolved part. With a `search`, those
    /// parts are appended to it. Without one, exactly the lower positions count as solved.
    #[inline(always)]
    pub(super) fn try_evaluate(
        &mut self,
        node: u32,
        search: Option<&mut SearchState>,
        rule: &mut (impl FnMut(u32, &mut MoveSink<'_>) + ?Sized),
    ) -> bool {
        let has_unsolved_part = AtomicBool::new(false);
        let mut sink = MoveSink {
            values: if search.is_some() {
                &self.values
            } else {
                &self.values[..node as usize]
            },
            has_unsolved_part: &has_unsolved_part,
            small_sums: (search.is_none() && self.max_sum < u64::BITS).then_some(0),
            search,
            marker: self.mex.marker(self.max_sum),
        };
        (*rule)(node, &mut sink);
        let value = sink
            .small_sums
            .map_or_else(|| self.mex.take(), u64::trailing_ones);
        let is_solved = !has_unsolved_part.into_inner();
        if is_solved {
            self.values[node as usize] = value;
            self.max_sum |= value;
        }
        is_solved
    }
}

impl MoveSink<'_> {
    /// Adds a move to one position, in O(1).
    #[inline]
    pub fn to(&mut self, position: u32) {
        self.split([position]);
    }

    /// Adds a move that leaves any number of `parts`, to be played side by side, in O(1) a part.
    #[inline]
    pub fn split(&mut self, parts: impl IntoIterator<Item = u32>) {
        self.split_each([parts]);
    }

    /// Adds each of `moves` as [`split`](Self::split) does, and a little faster.
    #[inline(always)]
    pub fn split_each(&mut self, moves: impl IntoIterator<Item: IntoIterator<Item = u32>>) {
        if self.search.is_some() {
            return self.add_during_search(moves);
        }
        // The closures own their state and call nothing, so it stays in registers even if the
        // iterator's `fold` is not inlined.
        let (values, has_unsolved_part) = (self.values, self.has_unsolved_part);
        let sums = moves.into_iter().map(move |parts| {
            let mut sum = 0;
            for part in parts {
                if let Some(value) = values.get(part as usize) {
                    sum ^= value;
                } else {
                    cold_path();
                    has_unsolved_part.store(true, Relaxed);
                }
            }
            sum
        });
        if let Some(set) = &mut self.small_sums {
            *set = sums.fold(*set, |set, sum| set | 1 << sum);
        } else {
            self.marker.insert_all(sums);
        }
    }

    #[inline(never)]
    fn add_during_search(&mut self, moves: impl IntoIterator<Item: IntoIterator<Item = u32>>) {
        let Some(search) = &mut self.search else {
            return;
        };
        for parts in moves {
            let mut sum = 0;
            for part in parts {
                if part < search.root || search.solved.contains(part as usize) {
                    sum ^= self.values[part as usize];
                } else {
                    self.has_unsolved_part.store(true, Relaxed);
                    reserve(&mut search.unsolved_parts, 1);
                    search.unsolved_parts.push(part);
                }
            }
            self.marker.insert(sum);
        }
    }
}

/// Adds a move to each position.
impl Extend<u32> for MoveSink<'_> {
    #[inline]
    fn extend<I: IntoIterator<Item = u32>>(&mut self, positions: I) {
        self.split_each(positions.into_iter().map(|position| [position]));
    }
}

impl fmt::Debug for MoveSink<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MoveSink").finish_non_exhaustive()
    }
}
