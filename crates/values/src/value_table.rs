//! Grundy values as a [`ResultTable`]: a byte a node, and a word for those that need it.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32};

use grundy_csr::feed::Renumbering;
use grundy_runtime::cpu::prefetch;
use grundy_runtime::memory::{allocate_zeroed, grow_zeroed};

use crate::fold::{ResultTable, TableView, WordView};
use crate::mex::{LOW_WORDS, Mex, get_singleton};
use crate::values::{UNKNOWN, Values, WIDE};

pub(crate) struct ValueTable {
    narrow: Vec<AtomicU8>,
    wide: OnceLock<Vec<AtomicU32>>,
}

#[derive(Clone, Copy)]
pub(crate) struct ValueView<'t> {
    narrow: &'t [AtomicU8],
    wide: &'t OnceLock<Vec<AtomicU32>>,
}

impl ValueTable {
    pub(crate) fn new(node_count: u32) -> Self {
        Self {
            narrow: allocate_zeroed(node_count as usize),
            wide: OnceLock::new(),
        }
    }

    /// The finite values of `id_count` ids, from the `values` of their nodes.
    pub(crate) fn index_by_id(
        values: &Values,
        renumbering: &Renumbering<'_>,
        id_count: u32,
    ) -> Values {
        let table = Self::new(id_count);
        let view = table.view();
        renumbering.for_each_node(id_count, |id, node| {
            view.set_value(id, values.finite_part(node).0 as u32);
        });
        table.finish(&Renumbering::Identity)
    }

    /// The values of the nodes that the table's ids stand for. What is still unknown is infinite.
    pub(crate) fn finish(mut self, renumbering: &Renumbering<'_>) -> Values {
        if *renumbering != Renumbering::Identity {
            let id_count = self.narrow.len() as u32;
            let by_node = Self::new(renumbering.node_count(id_count));
            let (from, to) = (self.view(), by_node.view());
            renumbering.for_each_node(id_count, |id, node| {
                to.set_value(node, from.get_value(id).unwrap_or(0))
            });
            self = by_node;
        }
        let wide = self
            .wide
            .into_inner()
            .map(|wide| wide.into_iter().map(AtomicU32::into_inner).collect());
        Values::new(
            self.narrow.into_iter().map(AtomicU8::into_inner).collect(),
            wide.unwrap_or_default(),
        )
    }
}

impl ResultTable for ValueTable {
    type Accumulator = Mex;
    type View<'t> = ValueView<'t>;

    fn view(&self) -> ValueView<'_> {
        ValueView {
            narrow: &self.narrow,
            wide: &self.wide,
        }
    }

    fn grow(&mut self, node_count: u32) {
        grow_zeroed(&mut self.narrow, node_count as usize);
        if let Some(wide) = self.wide.get_mut() {
            grow_zeroed(wide, node_count as usize);
        }
    }
}

impl<'t> ValueView<'t> {
    /// The value of a node, if it is known.
    #[inline(always)]
    pub(crate) fn get_value(self, node: u32) -> Option<u32> {
        match self.narrow[node as usize].load(Acquire) {
            UNKNOWN => None,
            WIDE => Some(self.wide()[node as usize].load(Relaxed)),
            value => Some(value.into()),
        }
    }

    #[inline(always)]
    pub(crate) fn set_value(self, node: u32, value: u32) {
        if value >= WIDE.into() {
            self.wide()[node as usize].store(value, Relaxed);
        }
        self.narrow[node as usize].store(value.min(WIDE.into()) as u8, Release);
    }

    #[inline(always)]
    fn wide(self) -> &'t [AtomicU32] {
        self.wide.get_or_init(|| allocate_zeroed(self.narrow.len()))
    }

    /// The set of the bytes of `targets`, in one pass with no branch.
    #[inline(always)]
    fn collect_bytes(self, targets: &[u32]) -> [u64; LOW_WORDS] {
        let mut set = [0; LOW_WORDS];
        let mut insert = |target: u32| {
            let member = get_singleton(self.narrow[target as usize].load(Relaxed));
            set = std::array::from_fn(|index| set[index] | member[index]);
        };
        // Plain loops, since `for_each` is not always inlined, and then loses the wide vectors.
        let (groups, rest) = targets.as_chunks::<4>();
        for group in groups {
            for &target in group {
                insert(target);
            }
        }
        for &target in rest {
            insert(target);
        }
        set
    }

    /// Adds the values of `targets`, given the set of their `bytes`. Returns whether all are known.
    #[inline(always)]
    fn add_bytes(self, mex: &mut Mex, mut bytes: [u64; LOW_WORDS], targets: &[u32]) -> bool {
        let [has_wide, has_unknown] = [WIDE, UNKNOWN].map(|byte| {
            let bit = bytes[usize::from(byte) / 64] & 1 << (byte % 64);
            bytes[usize::from(byte) / 64] ^= bit;
            bit != 0
        });
        mex.merge(&bytes);
        if has_wide {
            self.add_wide(mex, targets);
        }
        !has_unknown
    }

    /// Adds the wide values among `targets`.
    #[inline(always)]
    fn add_wide(self, mex: &mut Mex, targets: &[u32]) {
        // What the relaxed loads of the bytes have seen was written after its wide value.
        std::sync::atomic::fence(Acquire);
        let wide = self.wide();
        // The wide cell of any other node stays 0.
        mex.extend_above_zero(
            targets
                .iter()
                .map(|&target| wide[target as usize].load(Relaxed)),
        );
    }
}

impl TableView for ValueView<'_> {
    type Accumulator = Mex;

    #[inline(always)]
    fn add(self, mex: &mut Mex, targets: &[u32]) -> bool {
        self.add_bytes(mex, self.collect_bytes(targets), targets)
    }

    /// Keeps the set in registers if all values are below 64, as they are in most games.
    #[inline(always)]
    fn try_set(self, node: u32, targets: &[u32], mex: &mut Mex) -> bool {
        let bytes = self.collect_bytes(targets);
        if bytes[1] | bytes[2] | bytes[3] == 0 {
            self.set_word(node, bytes[0]);
            return true;
        }
        let are_known = self.add_bytes(mex, bytes, targets);
        if are_known {
            self.set(node, mex);
        }
        are_known
    }

    #[inline(always)]
    fn set(self, node: u32, mex: &mut Mex) {
        self.set_value(node, mex.take());
    }

    #[inline(always)]
    fn clear(mex: &mut Mex) {
        mex.clear();
    }

    #[inline(always)]
    fn mark_unknown(self, node: u32) {
        self.narrow[node as usize].store(UNKNOWN, Relaxed);
    }

    #[inline(always)]
    fn is_known(self, node: u32) -> bool {
        self.narrow[node as usize].load(Relaxed) != UNKNOWN
    }

    #[inline(always)]
    fn prefetch(self, node: u32) {
        prefetch(self.narrow, node as usize);
    }
}

impl WordView for ValueView<'_> {
    #[inline(always)]
    fn get_word(self, node: u32) -> Option<u64> {
        to_word(&self.narrow[node as usize])
    }

    /// The check of the bounds is that of the range too.
    #[inline(always)]
    fn restrict_words(self, nodes: Range<u32>) -> impl Fn(u32) -> Option<u64> {
        let [start, end] =
            [nodes.start, nodes.end].map(|node| self.narrow.len().min(node as usize));
        let narrow = &self.narrow[start..end];
        move |node| to_word(narrow.get((node as usize).wrapping_sub(start))?)
    }

    #[inline(always)]
    fn join_words(a: u64, b: u64) -> u64 {
        a | b
    }

    #[inline(always)]
    fn set_word(self, node: u32, word: u64) {
        self.narrow[node as usize].store(word.trailing_ones() as u8, Relaxed);
    }

    #[inline(always)]
    fn drain_words(mex: &mut Mex, words: &mut Vec<u64>) {
        words.extend(mex.iter_words());
        mex.clear();
    }

    #[inline(always)]
    fn merge_words(mex: &mut Mex, words: &[u64]) {
        mex.merge(words);
    }
}

#[inline(always)]
fn to_word(value: &AtomicU8) -> Option<u64> {
    1_u64.checked_shl(value.load(Relaxed).into())
}
