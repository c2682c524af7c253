//! Rows as a source of edges, by ascending node.

use std::sync::Mutex;

use grundy_runtime::tasks::{self, lock};

use super::{RowReader, Rows, Run};
use crate::feed::{EdgeSink, FeedOrder, feed_batches, impl_in_memory_feeds};
use crate::storage::{BatchStats, EdgeStats, StoredEdges};
use crate::{Edge, EdgeSource, SCAN_TASK_LEN, TASK_EDGES};

/// The start of a batch.
#[derive(Clone, Copy)]
struct Boundary {
    node: u32,
    /// How many of the node's runs precede the batch.
    run_index: usize,
}

impl Rows {
    fn feed_in_order(&self, sink: &dyn EdgeSink, order: FeedOrder) {
        let boundaries = self.find_boundaries();
        let parts = tasks::split_range(0..boundaries.len() - 1, 1);
        let create_reader = || self.reader();
        feed_batches(sink, order, parts, create_reader, |reader, part, edges| {
            read_batch(reader, boundaries[part.start], boundaries[part.end], edges);
        });
    }

    /// Divides the edges into batches of about a task each, however uneven the rows are.
    fn find_boundaries(&self) -> Vec<Boundary> {
        let parts = tasks::split_range(0..self.node_count() as usize, SCAN_TASK_LEN);
        let boundaries = tasks::map(parts, |nodes| {
            let (mut boundaries, mut batch_len) = (Vec::new(), TASK_EDGES);
            for (node, entry) in (nodes.start as u32..).zip(&self.index.entries[nodes]) {
                if batch_len + entry.len() < Run::MAX_LEN {
                    batch_len += entry.len();
                    continue;
                }
                for (run_index, run) in self.get_runs(node).iter().enumerate() {
                    if batch_len >= TASK_EDGES {
                        boundaries.push(Boundary { node, run_index });
                        batch_len = 0;
                    }
                    batch_len += run.len();
                }
            }
            boundaries
        });
        let end = Boundary {
            node: self.node_count(),
            run_index: 0,
        };
        boundaries.into_iter().flatten().chain([end]).collect()
    }

    pub(super) fn compute_stats(&self) -> EdgeStats {
        let total = Mutex::new(EdgeStats::default());
        let add = |edges: &[Edge]| {
            let stats = BatchStats::compute(edges).edges;
            *lock(&total) += stats;
            Ok(())
        };
        self.feed_in_order(&add, FeedOrder::Forward);
        *lock(&total)
    }
}

fn read_batch(reader: &mut RowReader<'_>, start: Boundary, end: Boundary, edges: &mut Vec<Edge>) {
    let (rows, mut first_whole_row) = (reader.rows(), start.node);
    if start.node == end.node {
        let runs = &rows.get_runs(start.node)[start.run_index..end.run_index];
        return append_runs(reader, start.node, runs, edges);
    }
    if start.run_index > 0 {
        let runs = &rows.get_runs(start.node)[start.run_index..];
        append_runs(reader, start.node, runs, edges);
        first_whole_row += 1;
    }
    reader.for_each_batch(first_whole_row..end.node, |batch| {
        edges.extend_from_slice(batch);
    });
    if end.run_index > 0 {
        let runs = &rows.get_runs(end.node)[..end.run_index];
        append_runs(reader, end.node, runs, edges);
    }
}

fn append_runs(reader: &mut RowReader<'_>, source: u32, runs: &[Run], edges: &mut Vec<Edge>) {
    for &run in runs {
        let targets = reader.read_run(run).iter();
        edges.extend(targets.map(|&target| Edge { source, target }));
    }
}

impl EdgeSource for &Rows {
    impl_in_memory_feeds!();

    fn node_count(&self) -> u32 {
        Rows::node_count(self)
    }
}

impl EdgeSource for Rows {
    impl_in_memory_feeds!();

    fn node_count(&self) -> u32 {
        Rows::node_count(self)
    }

    fn store(self) -> Result<StoredEdges, !> {
        Ok(self.into())
    }
}
