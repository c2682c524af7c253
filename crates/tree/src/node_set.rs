//! Sets of nodes, at one bit a node.

use grundy_runtime::memory::allocate_resident;

/// How many nodes a word holds.
pub(crate) const WORD_BITS: usize = u64::BITS as usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NodeSet {
    pub(crate) words: Vec<u64>,
}

impl NodeSet {
    /// An empty set, with room for the nodes below `node_count`.
    pub(crate) fn new(node_count: usize) -> Self {
        let words = allocate_resident(node_count.div_ceil(WORD_BITS));
        Self { words }
    }

    pub(crate) fn len(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub(crate) fn contains(&self, node: u32) -> bool {
        self.words[node as usize / WORD_BITS] >> (node as usize % WORD_BITS) & 1 != 0
    }

    /// Returns whether `node` is new.
    pub(crate) fn insert(&mut self, node: u32) -> bool {
        let is_new = !self.contains(node);
        self.words[node as usize / WORD_BITS] |= 1 << (node as usize % WORD_BITS);
        is_new
    }

    pub(crate) fn is_subset(&self, other: &Self) -> bool {
        let mut pairs = self.words.iter().zip(&other.words);
        pairs.all(|(word, other_word)| word & !other_word == 0)
    }

    /// The other nodes below `node_count`.
    pub(crate) fn complement(&self, node_count: usize) -> Self {
        let mut others = Self::new(node_count);
        for (other, word) in others.words.iter_mut().zip(&self.words) {
            *other = !word;
        }
        if let Some(last) = others.words.get_mut(node_count / WORD_BITS) {
            *last &= (1 << (node_count % WORD_BITS)) - 1;
        }
        others
    }
}
