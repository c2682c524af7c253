//! The winning moves of a position.

use std::collections::HashSet;
use std::iter;

use grundy_nimber::Nimber;
use grundy_runtime::budget;

use crate::rule::Rule;
use crate::sequence::Sequence;

/// A move, which replaces one heap by at most two smaller ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    heap: u64,
    /// Ascending, with 0 for a part that does not exist.
    parts: [u64; 2],
}

impl Move {
    /// The size of the heap before the move.
    pub fn heap(&self) -> u64 {
        self.heap
    }

    /// The non-empty heaps that the move leaves of it, ascending.
    pub fn parts(&self) -> &[u64] {
        &self.parts[self.parts.partition_point(|&part| part == 0)..]
    }
}

/// The moves that change `nim_sum`, the value of `heaps`, to 0. `sequence` must have all their values.
pub(crate) fn iter_winning_moves<'g>(
    rule: &'g Rule,
    sequence: &'g Sequence,
    heaps: &[u64],
    nim_sum: Nimber,
) -> impl Iterator<Item = Move> + use<'g> {
    let mut seen = HashSet::new();
    // No move keeps a heap's value, so a losing position needs no search.
    let heaps = if nim_sum == Nimber(0) { &[] } else { heaps };
    let distinct_heaps = Vec::from_iter(heaps.iter().copied().filter(|&heap| seen.insert(heap)));
    distinct_heaps.into_iter().flat_map(move |heap| {
        let search = MoveSearch {
            rule,
            sequence,
            target: sequence.get_known(heap) ^ nim_sum,
        };
        search
            .iter_parts(heap)
            .map(move |parts| Move { heap, parts })
    })
}

/// A search for the moves whose parts have the value `target`.
#[derive(Clone, Copy)]
struct MoveSearch<'g> {
    rule: &'g Rule,
    sequence: &'g Sequence,
    target: Nimber,
}

impl MoveSearch<'_> {
    fn iter_parts(self, heap: u64) -> impl Iterator<Item = [u64; 2]> {
        let whole = self.rule.whole_amounts.contains(heap).then_some([0, 0]);
        let shrink_amounts = self.rule.shrink_amounts.iter_below(heap);
        let shrinks = shrink_amounts.map(move |amount| [0, heap - amount]);
        let split_amounts = self.rule.split_amounts.iter();
        let totals = split_amounts.filter_map(move |&amount| heap.checked_sub(amount as u64));
        iter::chain(whole, shrinks)
            .filter(move |&parts| self.has_target_value(parts))
            .chain(totals.flat_map(move |total| self.iter_splits(total)))
    }

    fn iter_splits(self, total: u64) -> impl Iterator<Item = [u64; 2]> {
        let split_at = move |part| [part, total - part];
        let is_match = move |&part: &u64| self.has_target_value(split_at(part));
        let max_part = self.rule.max_smaller_part(total);
        let (cycle_start, period) = match self.sequence.period() {
            Some(period) => (period.preperiod.max(1), period.period),
            None => (max_part + 1, 0),
        };
        let cycle_end = (cycle_start + period).min(max_part + 1);
        let first_matches = (1..cycle_end).filter(is_match);
        // From `cycle_start` on both parts are periodic, so the matches of one cycle repeat.
        let later_matches = iter::once(cycle_start..cycle_end).flat_map(move |cycle| {
            let cycle_matches = Vec::from_iter(cycle.filter(is_match));
            let indexed_matches = cycle_matches.clone().into_iter().cycle().zip(0..);
            let count = cycle_matches.len() as u64;
            indexed_matches.map(move |(part, index)| part + (1 + index / count) * period)
        });
        first_matches
            .chain(later_matches.take_while(move |&part| part <= max_part))
            .map(split_at)
    }

    fn has_target_value(self, [smaller, larger]: [u64; 2]) -> bool {
        budget::checkpoint();
        self.sequence.get_known(smaller) ^ self.sequence.get_known(larger) == self.target
    }
}
