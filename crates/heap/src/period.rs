//! Finds and proves the period of a sequence of values.
//!
//! Where the values end periodically, their last few occur again one period earlier. So the search
//! is a substring search for a suffix, which takes linear time and constant memory. A short suffix
//! may recur by chance; the search then repeats with a longer one.

use grundy_runtime::budget;
use memchr::memmem::FinderRev;

use crate::rule::Rule;
use crate::storage::Value;

/// The length of the first suffix to search for. In most aperiodic games it does not recur.
const MIN_SUFFIX_LEN: usize = 64;

/// A proved period: every heap from `preperiod` up has the value of the heap that is `period` larger.
/// Both numbers are the least for which that holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    /// The first heap of the periodic part.
    pub preperiod: u64,
    /// The length of the cycle of values.
    pub period: u64,
}

pub(crate) enum SearchResult {
    Proved(Period),
    /// The values end with a period that `required_len` values would prove.
    Unproved {
        required_len: u64,
    },
    NotFound,
}

impl Period {
    /// The least heap that has the value of `heap` by this period.
    #[inline]
    pub(crate) fn reduce(self, heap: u64) -> u64 {
        match heap.checked_sub(self.preperiod) {
            Some(offset) => self.preperiod + offset % self.period,
            None => heap,
        }
    }

    /// How many values must have this period to prove it for all heaps.
    fn count_required_values(self, rule: &Rule) -> u64 {
        // A part cannot be empty, so the theorems need a preperiod of at least 1.
        let first_cycle_end = self.preperiod.max(1) + self.period;
        let len = if rule.split_amounts.is_empty() {
            // A value depends only on the `max_amount` values before it.
            first_cycle_end
        } else if rule.needs_unequal_parts {
            // As below. If the shifted parts are equal, a further period moves from one to the other.
            2 * first_cycle_end + self.period + 1
        } else {
            // Guy and Smith's theorem: the larger part of a split can be shifted by a period.
            2 * first_cycle_end
        };
        len.saturating_add(rule.max_amount())
    }
}

/// Proves the period of `values` if they suffice, in O(`values.len()`).
pub(crate) fn search<T: Value>(values: &[T], rule: &Rule) -> SearchResult {
    // Under every period that `values` can prove, a suffix of this length recurs.
    let max_suffix_len = if rule.split_amounts.is_empty() {
        usize::try_from(rule.max_amount().max(1)).unwrap_or(usize::MAX)
    } else {
        values.len() / 2
    };
    let mut suffix_len = MIN_SUFFIX_LEN.min(max_suffix_len);
    let mut result = SearchResult::NotFound;
    while max_suffix_len < values.len()
        && let Some(period) = find_suffix_recurrence(values, suffix_len)
    {
        let mut pairs = values.iter().zip(&values[period..]);
        let last_mismatch = pairs.rposition(|(earlier, later)| earlier != later);
        let preperiod = last_mismatch.map_or(0, |heap| heap + 1);
        let candidate = Period {
            preperiod: preperiod as u64,
            period: period as u64,
        };
        let required_len = candidate.count_required_values(rule);
        if required_len <= values.len() as u64 {
            return SearchResult::Proved(candidate);
        }
        result = SearchResult::Unproved { required_len };
        let match_len = values.len() - period - preperiod;
        if match_len >= max_suffix_len {
            break;
        }
        suffix_len = max_suffix_len.min(2 * match_len);
    }
    result
}

/// The least distance at which the last `suffix_len` values occur earlier.
fn find_suffix_recurrence<T: Value>(values: &[T], suffix_len: usize) -> Option<usize> {
    let suffix: &[u8] = bytemuck::cast_slice(&values[values.len() - suffix_len..]);
    let finder = FinderRev::new(suffix);
    let mut bytes: &[u8] = bytemuck::cast_slice(&values[..values.len() - 1]);
    loop {
        budget::checkpoint();
        let offset = finder.rfind(bytes)?;
        // A match that starts inside a value is none.
        if offset.is_multiple_of(size_of::<T>()) {
            return Some(values.len() - suffix_len - offset / size_of::<T>());
        }
        bytes = &bytes[..offset + suffix.len() - 1];
    }
}
