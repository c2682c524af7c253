//! What the values of a graph with a cycle hold beyond the finite ones.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use grundy_csr::Edge;
use grundy_runtime::budget;
use grundy_runtime::cpu::{iter_set_bits, prefetch};
use grundy_runtime::memory::allocate_zeroed;

use crate::mex::Mex;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CycleData {
    pub(crate) exits: Exits,
    /// Fraenkel's counter function: the step at which each node got its finite value. It is `u32::MAX`
    /// for the nodes that no cycle reaches.
    pub(crate) counters: Vec<u32>,
}

impl CycleData {
    /// What a move adds to the sum of the stones' counters. Whatever the loser plays, the winning reply
    /// with the least change leaves that sum lower, or equal if no cycle reaches the stone.
    pub(crate) fn get_counter_change(&self, edge: Edge) -> i64 {
        let get_counter = |node: u32| i64::from(self.counters[node as usize]);
        get_counter(edge.target) - get_counter(edge.source)
    }
}

/// The *exits* of each infinite node: the finite values among its successors, as a sparse bit set.
#[derive(Debug)]
pub(crate) struct Exits {
    /// The values below 64.
    first_words: Vec<AtomicU64>,
    /// Allocated once any node has a larger exit.
    later_words: OnceLock<Vec<OnceLock<SparseWords>>>,
}

/// The words of a bit set that are not zero, each after its index, ascending.
type SparseWords = Vec<(u32, u64)>;

impl Exits {
    /// Its memory becomes resident only where exits are set.
    pub(crate) fn new(node_count: u32) -> Self {
        Self {
            first_words: allocate_zeroed(node_count as usize),
            later_words: OnceLock::new(),
        }
    }

    /// A node's exits, ascending.
    pub(crate) fn iter(&self, node: u32) -> impl Iterator<Item = u32> {
        let first_word = (0, self.first_words[node as usize].load(Relaxed));
        let words = [first_word]
            .into_iter()
            .chain(self.get_later_words(node).iter().copied());
        words.flat_map(|(index, word)| iter_set_bits(word).map(move |bit| index * u64::BITS + bit))
    }

    #[inline(always)]
    pub(crate) fn contains(&self, node: u32, value: u32) -> bool {
        let word = match value / u64::BITS {
            0 => self.first_words[node as usize].load(Relaxed),
            index => {
                let words = self.get_later_words(node);
                let position = words.binary_search_by_key(&index, |&(index, _)| index);
                position.map_or(0, |position| words[position].1)
            }
        };
        word >> (value % u64::BITS) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, node: u32) {
        prefetch(&self.first_words, node as usize);
    }

    /// Gives a node that has no exits the members of `values`, and clears that.
    #[inline(always)]
    pub(crate) fn set(&self, node: u32, values: &mut Mex) {
        if let Some(word @ 1..) = values.iter_words().next() {
            self.first_words[node as usize].store(word, Relaxed);
        }
        if !values.fits_word() {
            let words = (0..).zip(values.iter_words()).skip(1);
            let words = words.filter(|&(_, word)| word != 0);
            self.allocate_later_words()[node as usize].get_or_init(|| words.collect());
        }
        values.clear();
    }

    /// Adds an exit, which must be the node's largest.
    #[inline(always)]
    pub(crate) fn push(&mut self, node: u32, value: u32) {
        let (index, bit) = (value / u64::BITS, 1 << (value % u64::BITS));
        if index == 0 {
            *self.first_words[node as usize].get_mut() |= bit;
            return;
        }
        let mut words = self.take_later_words(node);
        match words.last_mut() {
            Some((last_index, word)) if *last_index == index => *word |= bit,
            _ => words.push((index, bit)),
        }
        self.allocate_later_words()[node as usize].get_or_init(|| words);
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self, node: u32) {
        // A page that is only read takes no memory.
        if let word @ 1.. = self.first_words[node as usize].get_mut() {
            *word = 0;
        }
        self.take_later_words(node);
    }

    fn get_later_words(&self, node: u32) -> &[(u32, u64)] {
        let words = self
            .later_words
            .get()
            .and_then(|all| all[node as usize].get());
        words.map_or(&[], Vec::as_slice)
    }

    #[inline]
    fn take_later_words(&mut self, node: u32) -> SparseWords {
        let words = self
            .later_words
            .get_mut()
            .and_then(|all| all[node as usize].take());
        words.unwrap_or_default()
    }

    fn allocate_later_words(&self) -> &[OnceLock<SparseWords>] {
        self.later_words.get_or_init(|| {
            let len = self.first_words.len();
            budget::require_bytes((len * size_of::<OnceLock<SparseWords>>()) as u64);
            vec![OnceLock::new(); len]
        })
    }
}

impl Clone for Exits {
    fn clone(&self) -> Self {
        let words = self
            .first_words
            .iter()
            .map(|word| word.load(Relaxed).into());
        Self {
            first_words: words.collect(),
            later_words: self.later_words.clone(),
        }
    }
}

impl PartialEq for Exits {
    fn eq(&self, other: &Self) -> bool {
        let len = self.first_words.len();
        len == other.first_words.len()
            && (0..len as u32).all(|node| self.iter(node).eq(other.iter(node)))
    }
}

impl Eq for Exits {}
