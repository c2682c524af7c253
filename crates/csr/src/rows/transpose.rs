//! Rows with their edges reversed.

use grundy_runtime::tasks;

use super::Rows;
use crate::storage::{BatchStats, BlockWriter, SourceBlocks, Storage};

impl Rows {
    /// The reversed edges of the sources that `is_selected` accepts: each row lists a node's selected
    /// predecessors. Takes O(nodes), and O(1) for each of those edges, in parallel.
    #[must_use]
    pub fn transpose(&self, is_selected: impl Fn(u32) -> bool + Sync) -> Self {
        let node_count = self.node_count();
        let states = tasks::fold(
            self.split_nodes(),
            || (BlockWriter::new(node_count), self.reader(), Vec::new()),
            |(writer, reader, reversed), nodes| {
                reader.for_each_batch(nodes.filter(|&node| is_selected(node)), |edges| {
                    reversed.clear();
                    reversed.extend(edges.iter().map(|edge| edge.reversed()));
                    writer.add(reversed, BatchStats::compute(reversed));
                });
            },
        );
        let writers = states.into_iter().map(|(writer, ..)| writer).collect();
        Storage::Blocks(SourceBlocks::from_writers(node_count, writers)).into_rows()
    }
}
