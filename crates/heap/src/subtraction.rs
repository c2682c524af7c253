//! Computes the values of games in which no move splits a heap.
//!
//! A long range of amounts reaches a window of earlier heaps that slides by one with each heap, so
//! its values are kept in a multiset and cost O(1) a heap. Other amounts are tried one by one.

use std::ops::Range;
use std::sync::atomic::AtomicU64;

use bytemuck::Zeroable;
use grundy_runtime::{ResourceError, budget, tasks};

use crate::rule::Rule;
use crate::storage::{Value, start_block, try_grow};

/// A shorter range is cheaper to try amount by amount.
const MIN_WINDOW_LEN: usize = 8;
/// The heaps between two checkpoints.
const BLOCK_LEN: usize = 1024;

/// Appends values until there are `end`. Returns early with the next value if `T` cannot hold it.
pub(crate) fn extend<T: Value>(
    values: &mut Vec<T>,
    end: usize,
    rule: &Rule,
    progress: &AtomicU64,
) -> Result<Option<usize>, ResourceError> {
    let ranges = rule.shrink_amounts.ranges_below(end as u64);
    let (windows, short_ranges): (Vec<Range<usize>>, Vec<_>) = ranges
        .map(|range| *range.start() as usize..*range.end() as usize + 1)
        .partition(|range| range.len() >= MIN_WINDOW_LEN);
    let amounts = Vec::from_iter(short_ranges.into_iter().flatten());

    let mut amount_count = amounts.partition_point(|&amount| amount < values.len());

    let mut max_value = values.iter().copied().max().map_or(0, T::to_usize);
    let mut options = Options::default();
    options.grow(max_value + 2)?;
    for window in &windows {
        // The parts that the window reaches from the last computed heap.
        let parts = values.len().saturating_sub(window.end).max(1)
            ..values.len().saturating_sub(window.start);
        for part in parts {
            budget::checkpoint();
            options.insert(values[part].to_usize());
        }
    }

    for block in tasks::split_range(values.len()..end, BLOCK_LEN) {
        start_block(values, block.len(), progress)?;
        // Each heap raises the maximum by at most 1.
        options.grow(max_value + block.len() + 1)?;
        for heap in block {
            for window in windows.iter().take_while(|window| window.start < heap) {
                options.insert(values[heap - window.start].to_usize());
                if window.end < heap {
                    options.remove(values[heap - window.end].to_usize());
                }
            }
            let has_new_amount = amounts.get(amount_count) == Some(&heap.wrapping_sub(1));
            amount_count += usize::from(has_new_amount);
            options.mark(heap, values, &amounts[..amount_count]);
            if rule.whole_amounts.contains(heap as u64) {
                options.entries[0].last_heap = heap;
            }
            let value = options.find_mex(heap);
            if value > T::MAX {
                return Ok(Some(value));
            }
            max_value = max_value.max(value);
            values.push(T::from_usize(value));
        }
    }
    Ok(None)
}

/// The values that moves reach from the current heap.
#[derive(Default)]
struct Options {
    entries: Vec<Entry>,
    /// A 64-ary tree of bits. Level 0 has the values whose count is not 0, and each further level
    /// has the words of the previous one that are full.
    levels: [Vec<u64>; 4],
}

/// What is known of one value.
#[derive(Clone, Copy, Zeroable)]
struct Entry {
    /// How often it occurs in the windows.
    count: usize,
    /// The last heap from which a move outside the windows reached it.
    last_heap: usize,
}

impl Options {
    /// Makes room for the values below `value_count`.
    fn grow(&mut self, value_count: usize) -> Result<(), ResourceError> {
        let mut len = value_count.max(self.entries.len());
        try_grow(&mut self.entries, len)?;
        for level in &mut self.levels {
            len = len / 64 + 1;
            try_grow(level, len)?;
        }
        Ok(())
    }

    /// Marks the values that taking one of `amounts` reaches from `heap`.
    #[inline]
    fn mark<T: Value>(&mut self, heap: usize, values: &[T], amounts: &[usize]) {
        let entries = self.entries.as_mut_slice();
        let get_option = |amount: usize| values[heap - amount].to_usize();
        let (chunks, remainder) = amounts.as_chunks::<8>();
        // A load may wait for the addresses of earlier stores, so the loads of a chunk come first.
        let options = chunks.iter().flat_map(|chunk| chunk.map(get_option));
        let options = options.chain(remainder.iter().copied().map(get_option));
        options.for_each(|value| entries[value].last_heap = heap);
    }

    #[inline]
    fn insert(&mut self, value: usize) {
        self.entries[value].count += 1;
        let mut index = value;
        for level in &mut self.levels {
            level[index / 64] |= 1 << (index % 64);
            index /= 64;
            if level[index] != u64::MAX {
                break;
            }
        }
    }

    #[inline]
    fn remove(&mut self, value: usize) {
        self.entries[value].count -= 1;
        if self.entries[value].count == 0 {
            let mut index = value;
            for level in &mut self.levels {
                level[index / 64] &= !(1 << (index % 64));
                index /= 64;
            }
        }
    }

    #[inline]
    fn find_mex(&self, heap: usize) -> usize {
        let mut value = 0;
        loop {
            if self.entries[value].count != 0 {
                value = find_zero_bit(&self.levels, value);
            }
            // The initial `last_heap` of 0 is no move of heap 0.
            if self.entries[value].last_heap != heap || heap == 0 {
                return value;
            }
            value += 1;
        }
    }
}

/// The index of the first zero bit from `start` on in the first of `levels`.
fn find_zero_bit(levels: &[Vec<u64>], start: usize) -> usize {
    let words = &levels[0];
    let mut index = start / 64;
    let mut word = words[index] | ((1 << (start % 64)) - 1);
    while word == u64::MAX {
        index += 1;
        if levels.len() > 1 {
            index = find_zero_bit(&levels[1..], index);
        }
        word = words[index];
    }
    64 * index + word.trailing_ones() as usize
}
