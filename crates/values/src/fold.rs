//! What the drivers fold over a graph: a result for each node, from those of its successors.

use std::ops::Range;

use grundy_csr::Rows;
use grundy_runtime::tasks;

/// The results of all nodes, which drivers write from several threads.
///
/// Every node starts with the result of a sink, and drivers never set a sink.
pub(crate) trait ResultTable: Send + Sync {
    type Accumulator: Default + Send;
    type View<'t>: WordView<Accumulator = Self::Accumulator>
    where
        Self: 't;

    fn view(&self) -> Self::View<'_>;

    /// Extends the table to `node_count` nodes, in amortised O(1) each.
    fn grow(&mut self, node_count: u32);
}

/// A view of a table that hot loops can keep in registers. Its atomics compile to plain loads and
/// stores.
pub(crate) trait TableView: Copy + Send + Sync {
    /// The combined results of any number of successors. Their order and repetition do not matter.
    type Accumulator: Default + Send;

    /// Adds successors, and returns false if the result of any is [unknown](Self::mark_unknown).
    fn add(self, accumulator: &mut Self::Accumulator, targets: &[u32]) -> bool;

    /// Sets a node's result from all its successors, and clears `accumulator`.
    fn set(self, node: u32, accumulator: &mut Self::Accumulator);

    fn clear(accumulator: &mut Self::Accumulator);

    /// Like [`add`](Self::add) on a clear accumulator, and then [`set`](Self::set) if that returns true.
    #[inline(always)]
    fn try_set(self, node: u32, targets: &[u32], accumulator: &mut Self::Accumulator) -> bool {
        let are_known = self.add(accumulator, targets);
        if are_known {
            self.set(node, accumulator);
        }
        are_known
    }

    /// Makes a node's result unknown until it is set.
    fn mark_unknown(self, node: u32);

    /// Marks every node that has a successor, in parallel.
    fn mark_inner_nodes_unknown(self, rows: &Rows) {
        tasks::for_each(rows.split_nodes(), |nodes| {
            let inner_nodes = nodes.filter(|&node| !rows.is_sink(node));
            inner_nodes.for_each(|node| self.mark_unknown(node));
        });
    }

    fn is_known(self, node: u32) -> bool;

    fn prefetch(self, node: u32);
}

/// Accumulators as words, so that threads can pass them on and keep short ones in a register. The word
/// zero stands for no successors.
pub(crate) trait WordView: TableView {
    /// The accumulator of one successor, whose result must be known, unless it takes several words.
    fn get_word(self, node: u32) -> Option<u64>;

    /// Like [`get_word`](Self::get_word), with `None` for any node outside `nodes`.
    #[inline(always)]
    fn restrict_words(self, nodes: Range<u32>) -> impl Fn(u32) -> Option<u64> {
        move |node| nodes.contains(&node).then(|| self.get_word(node))?
    }

    fn join_words(a: u64, b: u64) -> u64;

    /// Like [`set`](TableView::set), for an accumulator of one word. Until another node reads the
    /// result, it may be a provisional one, from only some of the successors.
    fn set_word(self, node: u32, word: u64);

    /// Appends the words of `accumulator`, and clears it.
    fn drain_words(accumulator: &mut Self::Accumulator, words: &mut Vec<u64>);

    /// Adds the words of another accumulator.
    fn merge_words(accumulator: &mut Self::Accumulator, words: &[u64]);
}
