//! The division of heaps into rare and common ones.

use crate::rule::Rule;
use crate::storage::Value;

/// A value is *rare* at a heap if its key has an even number of bits under a mask, and *common*
/// otherwise. The key is the value, followed by a bit for the heap's parity.
///
/// The key of a split's value is the XOR of the keys of its parts. So a split has a common value only
/// if exactly one part is rare.
#[derive(Clone, Copy)]
pub(super) struct SparseSpace {
    mask: usize,
    /// The amount that some splitting move takes. Adding it to each heap gives the parity bit the
    /// same property, provided that all those amounts have one parity.
    split_amount: usize,
}

impl SparseSpace {
    /// The space in which the fewest of `values` are rare, and how many are. All values must be below
    /// `value_count`, a power of two.
    pub(super) fn choose<T: Value>(values: &[T], value_count: usize, rule: &Rule) -> (Self, usize) {
        let split_amount = rule.split_amounts[0];
        let mut space = Self {
            mask: 0,
            split_amount,
        };
        let mut counts = vec![0; 2 * value_count];
        for (heap, value) in values.iter().enumerate() {
            counts[space.get_key(value.to_usize(), heap)] += 1;
        }
        // Each entry becomes the number of rare heaps minus that of common heaps under its mask.
        transform_walsh_hadamard(&mut counts);
        let has_same_parity = |amount: &usize| amount % 2 == split_amount % 2;
        let may_use_parity = rule.split_amounts.iter().all(has_same_parity);
        let masks = (0..counts.len()).filter(|mask| mask % 2 == 0 || may_use_parity);
        space.mask = masks.min_by_key(|&mask| counts[mask]).unwrap_or(0);
        let rare_count = values.len().strict_add_signed(counts[space.mask]) / 2;
        (space, rare_count)
    }

    #[inline(always)]
    fn get_key(self, value: usize, heap: usize) -> usize {
        2 * value + (heap + self.split_amount) % 2
    }

    #[inline(always)]
    pub(super) fn is_rare(self, value: usize, heap: usize) -> bool {
        let bits = self.get_key(value, heap) & self.mask;
        bits.count_ones().is_multiple_of(2)
    }

    /// The set of the values that are rare at `heap`, in `word_count` words.
    pub(super) fn collect_rare_values(self, heap: usize, word_count: usize) -> Vec<u64> {
        let mut words = vec![0; word_count];
        for value in (0..64 * word_count).filter(|&value| self.is_rare(value, heap)) {
            words[value / 64] |= 1 << (value % 64);
        }
        words
    }
}

fn transform_walsh_hadamard(entries: &mut [isize]) {
    for half_len in (0..entries.len().ilog2()).map(|level| 1 << level) {
        for block in entries.chunks_exact_mut(2 * half_len) {
            let (low, high) = block.split_at_mut(half_len);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
    }
}
