//! Computes consecutive blocks of heaps.

use std::mem;
use std::ops::Range;

use grundy_runtime::{ResourceError, cpu, tasks};

use super::parts::{self, Part};
use super::sparse_space::SparseSpace;
use super::split_sets::{GROUP_LEN, SplitSets};
use super::witness::{self, WitnessSearch};
use super::{Tuning, scan};
use crate::rule::Rule;
use crate::storage::{Value, try_reserve};

/// A block is at most a quarter of the heaps before it, so a part within it is always the larger one.
pub(super) const MIN_HEAP_COUNT: usize = 4 * GROUP_LEN;
/// Without a sparse space, each heap tries this many splits outside the parallel stage.
const MAX_DENSE_BLOCK_LEN: usize = 128;
/// A block's parallel stage is divided into this many tasks.
const TASK_COUNT: usize = 16;

/// A solver for the values that fit bit sets of `word_count` words.
pub(super) struct BlockSolver<'r> {
    rule: &'r Rule,
    tuning: Tuning,
    word_count: usize,
    block_len: usize,
    /// `None` without a sparse space.
    witnesses: Option<WitnessSearch>,
    /// For even and for odd heaps, the bit set of the values that are rare and so no candidates.
    rare_values: [Vec<u64>; 2],
    /// The rare heaps or, without a sparse space, those below `block_len`. Ascending.
    parts: Vec<Part>,
    /// The moves that leave at most one part of [`GROUP_LEN`] or more, which may be too recent for
    /// `sets`. Each has the size by which that part is smaller than the heap, and the value of any
    /// other part. Ascending.
    near_moves: Vec<Part>,
    /// For each value, the last heap from which a near move reached it.
    last_heaps: Vec<usize>,
    sets: SplitSets,
}

impl<'r> BlockSolver<'r> {
    /// A solver for the heaps that follow `values`, up to `end`.
    pub(super) fn new<T: Value>(
        values: &[T],
        end: usize,
        rule: &'r Rule,
        tuning: Tuning,
        may_be_sparse: bool,
    ) -> Result<Self, ResourceError> {
        let word_count = values.iter().copied().max().map_or(0, T::to_usize) / 64 + 1;
        // A power of two that exceeds all values and their XORs. Values from 2^32 up would take over
        // 10^18 splits to reach.
        let value_count = 64 * word_count.next_power_of_two();
        let mut block_len = MAX_DENSE_BLOCK_LEN.min(values.len() / MIN_HEAP_COUNT * GROUP_LEN);
        let mut parts = Vec::new();
        let mut witnesses = None;
        let mut rare_values = [vec![0; word_count], vec![0; word_count]];
        if may_be_sparse
            && values.len() >= 4 * witness::BLOCK_LEN
            && let (space, rare_count) = SparseSpace::choose(values, value_count, rule)
            && 100 * rare_count <= tuning.max_rare_percent * values.len()
        {
            block_len = witness::BLOCK_LEN;
            try_reserve(&mut parts, rare_count)?;
            let is_rare = |&heap: &usize| space.is_rare(values[heap].to_usize(), heap);
            let rare_heaps = (1..values.len()).filter(is_rare);
            parts.extend(rare_heaps.map(|heap| Part::of(values, heap)));
            let search = WitnessSearch::new(values, end, value_count, space, rule)?;
            witnesses = Some(search);
            rare_values = [0, 1].map(|heap| space.collect_rare_values(heap, word_count));
        } else {
            parts.extend((1..block_len).map(|heap| Part::of(values, heap)));
        }

        let first_total = values.len().saturating_sub(rule.max_split_amount());
        let totals = first_total..first_total + rule.max_split_amount() + block_len;
        let mut sets = SplitSets::new(word_count, totals)?;
        for group in sets.get_group(first_total..values.len()).split(GROUP_LEN) {
            scan::insert_splits(values, rule, 1, group);
        }
        Ok(Self {
            rule,
            tuning,
            word_count,
            block_len,
            witnesses,
            rare_values,
            near_moves: list_near_moves(rule, &parts, end),
            parts,
            last_heaps: vec![0; value_count],
            sets,
        })
    }

    pub(super) fn block_len(&self) -> usize {
        self.block_len
    }

    /// The least value that does not fit the sets.
    pub(super) fn value_limit(&self) -> usize {
        64 * self.word_count
    }

    /// Whether the sparse space has turned out to cost more than a scan of all splits.
    pub(super) fn is_slower_than_scan(&self) -> bool {
        self.witnesses
            .as_ref()
            .is_some_and(WitnessSearch::is_slower_than_scan)
    }

    /// Appends `heap_count` values, which must be a full block unless it is the last. Returns false if
    /// it stops at a heap whose value is at least the [limit](Self::value_limit).
    pub(super) fn solve_block<T: Value>(&mut self, values: &mut Vec<T>, heap_count: usize) -> bool {
        let find_part = |size| self.parts.partition_point(|part| part.size < size);
        let near_parts = find_part(GROUP_LEN)..find_part(self.block_len);
        let first_total = values.len().saturating_sub(self.rule.max_split_amount());
        self.sets.discard_below(first_total);
        self.search_far_splits(values, heap_count, near_parts.end);
        cpu::run_vectorized(
            #[inline(always)]
            || self.solve_heaps(values, heap_count, near_parts),
        )
    }

    /// The parallel stage of a block, for the splits whose parts both precede it. In a sparse space,
    /// it tries those with `parts` from `far_start` on, and searches for witnesses.
    fn search_far_splits<T: Value>(&mut self, values: &[T], heap_count: usize, far_start: usize) {
        let far_parts = &self.parts[far_start..];
        let may_merge = self.may_merge_halves(far_parts, values.len());
        let is_dense = self.witnesses.is_none();
        let splits_per_total = if is_dense {
            values.len() / 2
        } else {
            far_parts.len()
        };
        let is_parallel = splits_per_total * heap_count >= self.tuning.min_parallel_splits;
        let task_len = if is_parallel {
            self.block_len / TASK_COUNT
        } else {
            self.block_len
        };
        let totals = values.len()..values.len() + heap_count.next_multiple_of(GROUP_LEN);
        let tasks = self.sets.get_group(totals).split(task_len.max(GROUP_LEN));
        let mut witnesses = self.witnesses.as_mut();
        tasks::for_each(
            tasks.map(|sets| (witnesses.take(), sets)),
            |(witnesses, sets)| {
                if let Some(witnesses) = witnesses {
                    witnesses.search_block(values);
                }
                for group in sets.split(GROUP_LEN) {
                    if is_dense {
                        scan::insert_splits(values, self.rule, self.block_len, group);
                    } else {
                        parts::insert_splits(values, far_parts, may_merge, group);
                    }
                }
            },
        );
    }

    /// Whether the splits of the totals from `first_total` on that have one of `parts` all have common
    /// values, and the same bit in the other half of a word is always a rare value.
    fn may_merge_halves(&self, parts: &[Part], first_total: usize) -> bool {
        let get_max_size = |parts: &[Part]| parts.last().map_or(0, |part| part.size);
        let word = self.rare_values[0][0];
        word as u32 == !(word >> 32) as u32
            && get_max_size(parts) + get_max_size(&self.parts) < first_total
    }

    /// The serial stage of [`solve_block`](Self::solve_block), which tries the `near_parts` of `parts`.
    #[inline(always)]
    fn solve_heaps<T: Value>(
        &mut self,
        values: &mut Vec<T>,
        heap_count: usize,
        near_parts: Range<usize>,
    ) -> bool {
        let block_end = values.len() + self.block_len;
        for (index, heap) in (values.len()..).take(heap_count).enumerate() {
            if index % GROUP_LEN == 0 {
                let parts = &self.parts[near_parts.clone()];
                let may_merge = self.may_merge_halves(parts, heap);
                let group = self.sets.get_group(heap..heap + GROUP_LEN);
                parts::insert_splits(values, parts, may_merge, group);
            }
            let candidate = self.find_candidate(values);
            if let Some(witnesses) = &mut self.witnesses
                && let Some(value) = witnesses.find_missing_value(values, self.rule, candidate)
            {
                // The heap is rare, and so a part of all later totals.
                values.push(T::from_usize(value));
                self.parts.push(Part::of(values, heap));
                let split_values = values[1..].iter().map(|other| other.to_usize() ^ value);
                self.sets
                    .get_group(heap + 1..block_end)
                    .insert(split_values);
            } else if candidate < self.value_limit() {
                values.push(T::from_usize(candidate));
            } else {
                return false;
            }
        }
        true
    }

    /// The least value that is not rare and that no move reaches from the heap that follows `values`, up
    /// to the [limit](Self::value_limit).
    #[inline(always)]
    fn find_candidate<T: Value>(&mut self, values: &[T]) -> usize {
        let heap = values.len();
        // Near moves to values of the first word set bits, which saves mispredicted branches.
        let mut near_word = u64::from(self.rule.whole_amounts.contains(heap as u64));
        for near_move in self.near_moves.iter().take_while(|part| part.size < heap) {
            let value = values[heap - near_move.size].to_usize() as u32 ^ near_move.value;
            near_word |= 1_u64.unbounded_shl(value);
            if value >= 64 {
                self.last_heaps[value as usize] = heap;
            }
        }
        for (word_index, rare_word) in self.rare_values[heap % 2].iter().enumerate() {
            let mut word = rare_word | mem::take(&mut near_word);
            for total in self.rule.iter_totals(heap) {
                word |= self.sets.get_word(total, word_index);
            }
            let mut missing = cpu::iter_set_bits(!word).map(|bit| 64 * word_index + bit as usize);
            if let Some(value) = missing.find(|&value| self.last_heaps[value] != heap) {
                return value;
            }
        }
        self.value_limit()
    }
}

/// The [near moves](BlockSolver::near_moves) of the heaps below `end`.
fn list_near_moves(rule: &Rule, parts: &[Part], end: usize) -> Vec<Part> {
    let shrink_amounts = rule.shrink_amounts.iter_below(end as u64);
    let mut moves = Vec::from_iter(shrink_amounts.map(|amount| (amount as usize, 0)));
    for part in parts.iter().take_while(|part| part.size < GROUP_LEN) {
        let sizes = rule.split_amounts.iter().map(|amount| part.size + amount);
        moves.extend(sizes.map(|size| (size, part.value)));
    }
    moves.sort_unstable();
    moves
        .into_iter()
        .map(|(size, value)| Part { size, value })
        .collect()
}
