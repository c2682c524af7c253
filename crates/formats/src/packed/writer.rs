//! Writes a packed file. The targets are never all in memory, so the graph may be larger than that.

use std::cell::Cell;
use std::io::{self, ErrorKind, Write};
use std::iter::repeat_n;
use std::ops::Range;

use bytemuck::{bytes_of, cast_slice};
use crc32fast::Hasher;
use grundy_csr::Rows;
use grundy_csr::traversal::TopologicalLevels;
use grundy_runtime::budget;
use grundy_runtime::memory::{allocate_empty, allocate_zeroed, reserve};
use grundy_runtime::tasks::{self, Pipeline};

use super::edges::as_renumbering;
use super::header::Header;
use crate::Labels;

/// The edges and the nodes that a task takes at most, unless it is a single row.
const TASK_LEN: usize = 1 << 14;
/// The bytes between two checkpoints.
const WRITE_BYTES: usize = 1 << 20;

type WriteBytes<'w> = dyn FnMut(&[u8]) -> io::Result<()> + Send + 'w;

/// A graph in the order of a packed file: by topological level, or by node if it has a cycle.
#[derive(Debug)]
pub struct Writer<'r> {
    rows: &'r Rows,
    /// The node of each rank, and the first rank of each level followed by the node count. Both are
    /// empty if there is a cycle.
    levels: (Vec<u32>, Vec<u32>),
}

impl<'r> Writer<'r> {
    /// Finds the levels, in O(nodes + edges).
    pub fn new(rows: &'r Rows) -> Self {
        let levels = TopologicalLevels::new(rows);
        let is_acyclic = levels.order().len() == rows.node_count() as usize;
        let levels = is_acyclic.then(|| rank_nodes(rows, &levels));
        let levels = levels.unwrap_or_default();
        Self { rows, levels }
    }

    /// Whether the graph has a cycle, so that the file will have no levels.
    pub fn has_cycle(&self) -> bool {
        self.levels.1.is_empty()
    }

    /// Writes the file, in O(nodes + edges · log degree) and in parallel. `output` needs no buffering.
    /// Equal contents give equal bytes, whatever the order of the edges.
    ///
    /// # Errors
    /// If writing fails. Before anything is written: unless there is one label and, with stones, one
    /// count for each node.
    pub fn write(
        &self,
        labels: &Labels<'_>,
        stones: Option<&[u64]>,
        output: &mut (dyn Write + Send),
    ) -> io::Result<()> {
        let (node_count, edge_count) = (self.rows.node_count(), self.rows.edge_count());
        let (nodes, level_starts) = &self.levels;
        let header = Header::new(labels, edge_count, level_starts, stones.is_some());
        let has_all_counts = stones.is_none_or(|counts| counts.len() == node_count as usize);
        if labels.len() != node_count || !has_all_counts || !header.is_consistent() {
            let message = format!("expected {node_count} valid labels, and as many stone counts");
            return Err(io::Error::new(ErrorKind::InvalidInput, message));
        }
        let (numbers, text) = match labels {
            Labels::Range { .. } => Default::default(),
            Labels::Numbers(numbers) => (numbers.as_slice(), Default::default()),
            Labels::Names(names) => (names.offsets(), names.text()),
        };

        let mut checksum = Hasher::new();
        let mut write_bytes = |bytes: &[u8]| {
            bytes.chunks(WRITE_BYTES).try_for_each(|chunk| {
                budget::checkpoint();
                checksum.update(chunk);
                output.write_all(chunk)
            })
        };
        let offsets = self.rows.compute_offsets(|rank| self.get_node(rank));
        write_bytes(bytes_of(&header))?;
        for words in [&offsets, stones.unwrap_or_default(), numbers] {
            write_bytes(cast_slice(words))?;
        }
        self.write_targets(&split_tasks(offsets), &mut write_bytes)?;
        for bytes in [cast_slice(nodes), cast_slice(level_starts), text] {
            write_bytes(bytes)?;
        }
        output.write_all(&checksum.finalize().to_le_bytes())
    }

    fn get_node(&self, rank: u32) -> u32 {
        *self.levels.0.get(rank as usize).unwrap_or(&rank)
    }

    /// Writes the sorted rows of each range of ranks.
    fn write_targets(&self, ranges: &[Range<u32>], write: &mut WriteBytes<'_>) -> io::Result<()> {
        let (rows, mut ranks) = (self.rows, allocate_zeroed(self.levels.0.len()));
        for (rank, &node) in (0..).zip(&self.levels.0) {
            ranks[node as usize] = rank;
        }
        // The buffers of all threads then take about 2 bytes a node.
        let thread_count = tasks::count_threads(ranges.len());
        let max_degree = TASK_LEN.max(rows.node_count() as usize / 4 / thread_count) as u64;
        let is_long = |range: &Range<u32>| rows.degree(self.get_node(range.start)) > max_degree;
        let pipeline = Pipeline::over(ranges.iter().cloned(), || (rows.reader(), Vec::new()))
            .parallel(|(range, (reader, targets))| {
                let nodes = range.clone().map(|rank| self.get_node(rank));
                if !is_long(range) {
                    targets.clear();
                    let append = |_, run: &[u32]| {
                        reserve(targets, run.len());
                        targets.extend_from_slice(run);
                    };
                    reader.scan_runs(nodes.clone(), |_| (), append);
                    as_renumbering(&ranks).apply(targets);
                    let mut end = 0;
                    for degree in nodes.map(|node| rows.degree(node) as usize) {
                        end += degree;
                        targets[end - degree..end].sort_unstable();
                    }
                }
                Ok(())
            })
            .in_order(|(range, (_, targets))| match is_long(range) {
                true => self.write_long_row(self.get_node(range.start), write),
                false => write(cast_slice(targets)),
            });
        pipeline.run().1
    }

    /// Counting-sorts a row, in 8 bytes a node however long it is.
    fn write_long_row(&self, node: u32, write: &mut WriteBytes<'_>) -> io::Result<()> {
        let mut counts = allocate_zeroed::<usize>(self.rows.node_count() as usize);
        self.rows.reader().for_each_run(node, |run| {
            run.iter().for_each(|&target| counts[target as usize] += 1);
        });
        let repeat_rank = |rank| repeat_n(rank, counts[self.get_node(rank) as usize]);
        let mut ranks = (0..self.rows.node_count()).flat_map(repeat_rank);
        while let batch @ [_, ..] = &Vec::from_iter(ranks.by_ref().take(TASK_LEN))[..] {
            write(cast_slice(batch))?;
        }
        Ok(())
    }
}

/// Splits the rows into ranges of at most [`TASK_LEN`] rows and edges, or of one longer row.
fn split_tasks(offsets: Vec<u64>) -> Vec<Range<u32>> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    while start + 1 < offsets.len() {
        let ends = &offsets[start + 1..offsets.len().min(start + 1 + TASK_LEN)];
        let max_end = offsets[start] + TASK_LEN as u64;
        let len = ends.partition_point(|&end| end <= max_end).max(1);
        ranges.push(start as u32..(start + len) as u32);
        start += len;
    }
    ranges
}

/// Lists the levels from last to first, with a longest path through their first nodes.
fn rank_nodes(rows: &Rows, levels: &TopologicalLevels) -> (Vec<u32>, Vec<u32>) {
    let mut nodes = allocate_empty(levels.order().len());
    let mut level_starts = allocate_empty(levels.iter().len() + 1);
    level_starts.push(0);
    let (mut reader, mut path_start) = (rows.reader(), None);
    for level in levels.iter().rev() {
        budget::checkpoint();
        let predecessor = Cell::new(None);
        let is_open = |_: &u32| predecessor.get().is_none();
        let visit = |node, run: &[u32]| {
            if is_open(&node) && path_start.is_some_and(|target| run.contains(&target)) {
                predecessor.set(Some(node));
            }
        };
        reader.scan_runs(level.iter().copied().take_while(is_open), |_| (), visit);
        let node = predecessor.get().unwrap_or(level[0]);
        let path_index = level.iter().take_while(|&&other| other != node).count();
        path_start = Some(node);
        nodes.extend(&level[path_index..]);
        nodes.extend(&level[..path_index]);
        level_starts.push(nodes.len() as u32);
    }
    (nodes, level_starts)
}
