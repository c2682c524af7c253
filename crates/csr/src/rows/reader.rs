//! Reads rows from memory or from a temporary file.

use std::fmt;

use grundy_runtime::cpu::run_vectorized;
use grundy_runtime::memory::{ensure_len, reserve};

use super::cache::PageCache;
use super::{Row, Rows, Run, read_count};
use crate::Edge;

/// Edges in a batch: few enough for the L1 cache, and many more than a visitor prefetches.
const BATCH_EDGES: usize = 2048;
/// Rows are copied in groups of this many targets, even past their end. Most rows then take one group,
/// and the end of a row is no longer a mispredicted branch.
const GROUP_LEN: usize = 8;

/// The cache misses of this few rows overlap without a pipeline.
const FEW_ROWS: usize = 8;

/// One thread's access to [`Rows`]. Methods that take a node panic if there is no such node.
pub struct RowReader<'r> {
    rows: &'r Rows,
    cache: PageCache,
}

/// A position in a row. The default is its start.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowCursor {
    run_index: u32,
    offset: u32,
}

impl<'r> RowReader<'r> {
    pub(super) fn new(rows: &'r Rows) -> Self {
        Self {
            rows,
            cache: PageCache::default(),
        }
    }

    /// The graph.
    #[inline(always)]
    pub fn rows(&self) -> &'r Rows {
        self.rows
    }

    /// The targets of one of the graph's [runs](Rows::get_runs), in O(1) if they are in memory.
    #[inline(always)]
    pub fn read_run(&mut self, run: Run) -> &[u32] {
        &self.read_padded_run(run)[..run.len()]
    }

    /// The targets of a run, followed by at least a group more.
    #[inline(always)]
    fn read_padded_run(&mut self, run: Run) -> &[u32] {
        match self.rows.targets.get_in_memory(run.address()) {
            [] => self.cache.get(&self.rows.targets, run),
            targets => targets,
        }
    }

    /// Visits the successors of a node, a run at a time.
    #[inline(always)]
    pub fn for_each_run(&mut self, node: u32, mut visit: impl FnMut(&[u32])) {
        for &run in self.rows.get_runs(node) {
            read_count::add(run.len());
            visit(self.read_run(run));
        }
    }

    /// Writes a row to `buffer` from `start` on, growing that as needed, and returns where it ends.
    #[inline(always)]
    pub(crate) fn copy_row(&mut self, row: Row<'_>, buffer: &mut Vec<u32>, start: usize) -> usize {
        // One copy of a fixed length takes any short row without a mispredicted branch.
        if let Some(group) = row.padded_targets.first_chunk::<{ 2 * GROUP_LEN }>()
            && let Some(targets) = row
                .as_slice()
                .filter(|targets| targets.len() <= group.len())
        {
            ensure_len(buffer, start + group.len())[start..].copy_from_slice(group);
            return start + targets.len();
        }
        let mut end = start;
        self.for_each_run(row.node, |targets| {
            ensure_len(buffer, end + targets.len())[end..].copy_from_slice(targets);
            end += targets.len();
        });
        end
    }

    /// Returns the next successor of `node` that satisfies `predicate`, and moves `cursor` past it.
    #[inline(always)]
    pub fn find_next(
        &mut self,
        node: u32,
        cursor: &mut RowCursor,
        predicate: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        for &run in &self.rows.get_runs(node)[cursor.run_index as usize..] {
            let targets = &self.read_run(run)[cursor.offset as usize..];
            let index = targets.iter().position(|&target| predicate(target));
            read_count::add(index.map_or(targets.len(), |index| index + 1));
            if let Some(index) = index {
                cursor.offset += index as u32 + 1;
                return Some(targets[index]);
            }
            (cursor.run_index, cursor.offset) = (cursor.run_index + 1, 0);
        }
        None
    }

    /// Replaces `row` by the successors of a node in ascending order, in O(d log d) for d edges.
    pub fn read_sorted_row(&mut self, node: u32, row: &mut Vec<u32>) {
        row.clear();
        reserve(row, self.rows.degree(node) as usize);
        self.for_each_run(node, |targets| row.extend_from_slice(targets));
        row.sort_unstable();
    }

    /// Like [`Rows::scan`], but `visit` gets each run of each row, with its node.
    #[inline(always)]
    pub fn scan_runs(
        &mut self,
        nodes: impl Iterator<Item = u32> + Clone,
        prefetch: impl Fn(Row<'r>),
        mut visit: impl FnMut(u32, &[u32]),
    ) {
        if nodes.size_hint().1.is_some_and(|len| len <= FEW_ROWS) {
            return nodes.for_each(|node| self.visit_row_out_of_line(node, &mut visit));
        }
        self.rows.scan(
            nodes,
            prefetch,
            #[inline(always)]
            |row| match row.as_slice() {
                Some(targets) => visit(row.node, targets),
                None => self.visit_row_out_of_line(row.node, &mut visit),
            },
        );
    }

    #[inline(never)]
    fn visit_row_out_of_line(&mut self, node: u32, visit: &mut impl FnMut(u32, &[u32])) {
        self.for_each_run(node, |targets| visit(node, targets));
    }

    /// Visits the edges that leave `nodes`, in that order, a few thousand at a time.
    pub fn for_each_batch(
        &mut self,
        nodes: impl Iterator<Item = u32> + Clone,
        mut visit: impl FnMut(&[Edge]),
    ) {
        let mut batch = EdgeBatch {
            edges: [0; BATCH_EDGES + GROUP_LEN],
            len: 0,
            visit: &mut visit,
        };
        run_vectorized(
            #[inline(always)]
            || {
                self.rows.scan(
                    nodes,
                    |_| (),
                    #[inline(always)]
                    |row| match row.as_slice() {
                        Some([]) => {}
                        Some(targets) => batch.add(row.node, row.padded_targets, targets.len()),
                        None => {
                            for &run in self.rows.get_runs(row.node) {
                                batch.add(row.node, self.read_padded_run(run), run.len());
                            }
                        }
                    },
                );
            },
        );
        batch.flush();
    }
}

struct EdgeBatch<'v> {
    edges: [u64; BATCH_EDGES + GROUP_LEN],
    len: usize,
    visit: &'v mut dyn FnMut(&[Edge]),
}

impl EdgeBatch<'_> {
    /// Adds the edges to the first `count` of `padded_targets`.
    #[inline(always)]
    fn add(&mut self, source: u32, padded_targets: &[u32], count: usize) {
        for start in (0..count).step_by(GROUP_LEN) {
            if self.len >= BATCH_EDGES {
                self.flush();
            }
            let targets = &padded_targets[start..][..GROUP_LEN];
            let edges: [u64; GROUP_LEN] = std::array::from_fn(|index| {
                let target = targets[index];
                Edge { source, target }.to_word()
            });
            self.edges[self.len..][..GROUP_LEN].copy_from_slice(&edges);
            self.len += (count - start).min(GROUP_LEN);
        }
    }

    #[cold]
    #[inline(never)]
    fn flush(&mut self) {
        let len = std::mem::take(&mut self.len);
        (self.visit)(bytemuck::cast_slice(&self.edges[..len]));
    }
}

impl fmt::Debug for RowReader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RowReader").finish_non_exhaustive()
    }
}
