//! A game, and the schedule on which it computes values and searches for their period.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use grundy_nimber::Nimber;
use grundy_runtime::{ResourceError, budget};

use crate::moves::{self, Move};
use crate::period::{self, Period, SearchResult};
use crate::rule::Rule;
use crate::sequence::Sequence;
use crate::splitting::{self, Tuning};
use crate::storage::{Storage, try_reserve, with_values};
use crate::subtraction;

/// The heaps that are computed before the first search for a period.
const FIRST_SEARCH_LEN: usize = 64;

/// A heap game. It computes values on demand and keeps them, so later calls extend earlier work.
/// Once the values prove a period, it answers for every heap with no further computation.
///
/// # Cost
/// | Rule | Time for *n* heaps |
/// | --- | --- |
/// | No move splits a heap | O(*n* × ranges of amounts) |
/// | Moves split, and *r* heaps have rare values | About O(*n* × *r*) |
/// | Moves split, and there is no sparse space | O(*n*²) |
///
/// # Limits
/// A call that needs more than half of the machine's memory returns [`ResourceError::OutOfMemory`]. To
/// set another limit or to cancel a call, run it in a [`Budget`](grundy_runtime::Budget). Either way the
/// game stays valid: [`sequence`](Self::sequence) tells how far it got, and the next call resumes there.
///
/// ```
/// use std::sync::{Arc, atomic::AtomicBool};
///
/// use grundy_heap::{HeapGame, Nimber};
/// use grundy_runtime::Budget;
///
/// let mut game = HeapGame::new("grundy".parse()?);
/// let budget = Budget::unlimited().with_cancel_flag(Arc::new(AtomicBool::new(true)));
/// assert!(budget.run(|| game.value(1222)).flatten().is_err());
/// assert_eq!(game.value(1222)?, Nimber(0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct HeapGame {
    rule: Rule,
    sequence: Sequence,
    progress: Arc<AtomicU64>,
    /// The number of values at which to search for a period again.
    next_search_len: usize,
}

impl HeapGame {
    /// A `max_heap` for [`find_period`](Self::find_period) that suffices for 0.354, whose
    /// preperiod is above 10 million.
    pub const DEFAULT_MAX_HEAP: u64 = 25_000_000;

    /// A game with no values computed yet.
    pub fn new(rule: Rule) -> Self {
        Self {
            rule,
            sequence: Sequence {
                storage: Storage::U8(Vec::new()),
                period: None,
            },
            progress: Arc::default(),
            next_search_len: FIRST_SEARCH_LEN,
        }
    }

    /// Makes the game store its count of computed heaps in `counter` as it works, for another thread
    /// to read.
    #[must_use]
    pub fn with_progress(mut self, counter: Arc<AtomicU64>) -> Self {
        self.progress = counter;
        self
    }

    /// The rule of the game.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The values that are known so far.
    pub fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    /// Computes values until the returned sequence has those of all heaps up to `max_heap`, by a
    /// period or otherwise.
    ///
    /// # Errors
    /// If the values do not fit in memory.
    pub fn extend_to(&mut self, max_heap: u64) -> Result<&Sequence, ResourceError> {
        if self.sequence.get(max_heap).is_none() {
            // Each extension starts with a pass over all values. A minimum length amortises that for
            // a caller who asks for one heap after another.
            let heap_count = self.sequence.heap_count();
            self.compute_values(max_heap.max(heap_count + heap_count / 32))?;
        }
        Ok(&self.sequence)
    }

    /// The value of `heap`.
    ///
    /// # Errors
    /// As for [`extend_to`](Self::extend_to).
    pub fn value(&mut self, heap: u64) -> Result<Nimber, ResourceError> {
        Ok(self.extend_to(heap)?.get_known(heap))
    }

    /// The values of the heaps from 0 to `heap_count - 1`. To read them without a copy of eight bytes
    /// each, call [`extend_to`](Self::extend_to).
    ///
    /// # Errors
    /// If the values or the copy do not fit in memory.
    pub fn values(&mut self, heap_count: usize) -> Result<Vec<Nimber>, ResourceError> {
        let mut values = Vec::new();
        try_reserve(&mut values, heap_count)?;
        let sequence = self.extend_to(heap_count.saturating_sub(1) as u64)?;
        for heap in 0..heap_count as u64 {
            budget::checkpoint();
            values.push(sequence.get_known(heap));
        }
        Ok(values)
    }

    /// The value of a position of several heaps. Its [`outcome`](Nimber::outcome) tells who wins.
    ///
    /// # Errors
    /// As for [`extend_to`](Self::extend_to).
    pub fn nim_sum(&mut self, heaps: &[u64]) -> Result<Nimber, ResourceError> {
        let sequence = self.extend_to(heaps.iter().copied().max().unwrap_or(0))?;
        Ok(heaps.iter().map(|&heap| sequence.get_known(heap)).sum())
    }

    /// The distinct winning moves of a position, of which a losing position has none. They come heap
    /// by heap in the order of `heaps`, then by the number of parts, the amount taken and the smaller
    /// part.
    ///
    /// The iterator is lazy, since a heap of 10^18 can have 10^17 winning moves. For each heap and
    /// amount it tries the splits up to the end of the first period, and then takes O(1) a move.
    ///
    /// # Errors
    /// As for [`extend_to`](Self::extend_to).
    pub fn winning_moves(
        &mut self,
        heaps: &[u64],
    ) -> Result<impl Iterator<Item = Move> + use<'_>, ResourceError> {
        let nim_sum = self.nim_sum(heaps)?;
        Ok(moves::iter_winning_moves(
            &self.rule,
            &self.sequence,
            heaps,
            nim_sum,
        ))
    }

    /// The period, if the heaps up to `max_heap` prove one or it is proved already. A proof takes
    /// about twice the sum of preperiod and period if moves split, and that sum plus the largest
    /// amount if none does. The computation stops before twice that.
    ///
    /// # Errors
    /// As for [`extend_to`](Self::extend_to).
    pub fn find_period(&mut self, max_heap: u64) -> Result<Option<Period>, ResourceError> {
        self.compute_values(max_heap)?;
        if self.sequence.period.is_none() {
            self.search_period();
        }
        Ok(self.sequence.period)
    }

    fn len(&self) -> usize {
        self.sequence.heap_count() as usize
    }

    /// Computes the values up to `max_heap`, unless a period is proved first.
    fn compute_values(&mut self, max_heap: u64) -> Result<(), ResourceError> {
        let len = usize::try_from(max_heap).map_or(usize::MAX, |heap| heap.saturating_add(1));
        while self.sequence.period.is_none() && self.len() < len {
            if self.len() >= self.next_search_len {
                self.search_period();
                continue;
            }
            let end = len.min(self.next_search_len);
            let (rule, progress) = (&self.rule, &*self.progress);
            let storage = &mut self.sequence.storage;
            let large_value = with_values!(&mut *storage, values => if rule.split_amounts.is_empty() {
                subtraction::extend(values, end, rule, progress)?
            } else {
                splitting::extend(values, end, rule, progress, Tuning::DEFAULT)?
            });
            if let Some(value) = large_value {
                storage.push(value)?;
            }
            progress.store(self.sequence.heap_count(), Relaxed);
        }
        Ok(())
    }

    /// Searches for a period. The next search is at twice as many values, which keeps the total cost
    /// linear, or sooner if that would prove a period that the values suggest.
    fn search_period(&mut self) {
        let len = self.len();
        let result =
            with_values!(&self.sequence.storage, values => period::search(values, &self.rule));
        self.next_search_len = FIRST_SEARCH_LEN.max(2 * len);
        match result {
            SearchResult::Proved(period) => self.sequence.period = Some(period),
            SearchResult::Unproved { required_len } if required_len < 2 * len as u64 => {
                self.next_search_len = (required_len as usize).max(len + len / 8);
            }
            _ => {}
        }
    }
}
