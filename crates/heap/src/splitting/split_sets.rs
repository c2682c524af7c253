//! The values of the splits of recent totals.

use std::iter;
use std::ops::Range;

use grundy_runtime::ResourceError;

use crate::storage::try_grow;

/// The totals whose splits are tried together.
pub(super) const GROUP_LEN: usize = 8;

/// The bit sets of consecutive totals, each of `word_count` words.
pub(super) struct Group<'s> {
    pub(super) first_total: usize,
    pub(super) word_count: usize,
    pub(super) words: &'s mut [u64],
}

impl<'s> Group<'s> {
    /// Divides it into groups of at most `len` totals.
    #[inline]
    pub(super) fn split(self, len: usize) -> impl ExactSizeIterator<Item = Self> + Send {
        let chunks = self.words.chunks_mut(len * self.word_count).enumerate();
        chunks.map(move |(index, words)| Self {
            first_total: self.first_total + index * len,
            word_count: self.word_count,
            words,
        })
    }

    /// Adds each of `values` to the set of one total, unless it is too large.
    #[inline]
    pub(super) fn insert(&mut self, values: impl IntoIterator<Item = usize>) {
        for (value, set) in iter::zip(values, self.words.chunks_exact_mut(self.word_count)) {
            if let Some(word) = set.get_mut(value / 64) {
                *word |= 1 << (value % 64);
            }
        }
    }
}

/// A bit set for each total of the current block, and for the earlier totals that its heaps reach.
pub(super) struct SplitSets {
    words: Vec<u64>,
    word_count: usize,
    /// The total of the first set.
    first_total: usize,
}

impl SplitSets {
    /// Empty sets for `totals`.
    pub(super) fn new(word_count: usize, totals: Range<usize>) -> Result<Self, ResourceError> {
        let mut words = Vec::new();
        try_grow(&mut words, totals.len() * word_count)?;
        Ok(Self {
            words,
            word_count,
            first_total: totals.start,
        })
    }

    #[inline]
    pub(super) fn get_group(&mut self, totals: Range<usize>) -> Group<'_> {
        let start = (totals.start - self.first_total) * self.word_count;
        Group {
            first_total: totals.start,
            word_count: self.word_count,
            words: &mut self.words[start..][..totals.len() * self.word_count],
        }
    }

    #[inline]
    pub(super) fn get_word(&self, total: usize, word_index: usize) -> u64 {
        self.words[(total - self.first_total) * self.word_count + word_index]
    }

    /// Replaces the sets of the totals below `total` by empty ones at the end.
    pub(super) fn discard_below(&mut self, total: usize) {
        let len = self.words.len();
        self.words
            .drain(..(total - self.first_total) * self.word_count);
        self.words.resize(len, 0);
        self.first_total = total;
    }
}
