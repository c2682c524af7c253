//! Questions about a graph's structure.

use std::collections::{HashSet, VecDeque};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use grundy_runtime::memory::{allocate_resident, allocate_zeroed};
use grundy_runtime::tasks;

use super::{RowReader, Rows};
use crate::Edge;

impl Rows {
    /// The number of nodes without a successor, in O(nodes).
    pub fn sink_count(&self) -> u32 {
        let nodes = 0..self.node_count();
        nodes.filter(|&node| self.is_sink(node)).count() as u32
    }

    /// The successors of a node, ascending and each once, in O(d log d) for d edges.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn distinct_successors(&self, node: u32) -> Vec<u32> {
        let mut successors = Vec::new();
        self.reader().read_sorted_row(node, &mut successors);
        successors.dedup();
        successors
    }

    /// The nodes that are at most `depth` edges from `start`, nearest first and at most `max_count` of
    /// them. The time depends on the rows of those nodes alone.
    ///
    /// # Panics
    /// If there is no node `start`.
    pub fn neighbourhood(&self, start: u32, depth: u32, max_count: usize) -> Vec<u32> {
        let (mut nodes, mut seen) = (vec![start], HashSet::from([start]));
        let (mut queue, mut reader) = (VecDeque::from([(start, depth)]), self.reader());
        while let Some((node, remaining_depth @ 1..)) = queue.pop_front() {
            reader.for_each_run(node, |targets| {
                let unseen = targets.iter().filter(|&&target| seen.insert(target));
                for &target in unseen.take(max_count.saturating_sub(nodes.len())) {
                    nodes.push(target);
                    queue.push_back((target, remaining_depth - 1));
                }
            });
        }
        nodes
    }

    /// The least edge that occurs twice, if any does. Takes O(edges · log degree), in parallel.
    pub fn find_repeated_edge(&self) -> Option<Edge> {
        let repeats = tasks::map(self.split_nodes(), |mut nodes| {
            let (mut reader, mut row) = (self.reader(), Vec::new());
            nodes.find_map(|source| {
                let target = find_repeated_target(&mut reader, source, &mut row)?;
                Some(Edge { source, target })
            })
        });
        repeats.into_iter().flatten().next()
    }

    /// The lowest node that is not connected to node 0, ignoring the direction of edges. Takes
    /// near-linear time, in parallel, and four bytes a node.
    pub fn find_unconnected_node(&self) -> Option<u32> {
        let sets = UnionFind::new(self.node_count());
        let create_reader = || self.reader();
        tasks::fold(self.split_nodes(), create_reader, |reader, nodes| {
            reader.for_each_batch(nodes, |edges| {
                for edge in edges {
                    sets.union(edge.source, edge.target);
                }
            });
        });
        (1..self.node_count()).find(|&node| sets.find_root(node) == node)
    }
}

/// Sorts the row in `buffer`, unless a bit for each node takes less memory.
fn find_repeated_target(
    reader: &mut RowReader<'_>,
    source: u32,
    buffer: &mut Vec<u32>,
) -> Option<u32> {
    let word_count = reader.rows().node_count().div_ceil(u32::BITS);
    if reader.rows().degree(source) <= word_count.into() {
        reader.read_sorted_row(source, buffer);
        let mut pairs = buffer.array_windows();
        return pairs.find(|[a, b]| a == b).map(|&[target, _]| target);
    }
    let (mut seen, mut least) = (allocate_zeroed::<u32>(word_count as usize), None);
    reader.for_each_run(source, |targets| {
        for &target in targets {
            let (word, bit) = (&mut seen[target as usize / 32], 1 << (target % 32));
            if *word & bit != 0 && least.is_none_or(|least| target < least) {
                least = Some(target);
            }
            *word |= bit;
        }
    });
    least
}

/// Disjoint sets that threads can join concurrently. Each node's parent is a lower node of its set, or
/// the node itself, so even a stale parent is a valid one.
struct UnionFind {
    parents: Vec<AtomicU32>,
}

impl UnionFind {
    fn new(node_count: u32) -> Self {
        let mut parents: Vec<AtomicU32> = allocate_resident(node_count as usize);
        for (node, parent) in (0..).zip(&mut parents) {
            *parent.get_mut() = node;
        }
        Self { parents }
    }

    /// Halves the path on the way.
    fn find_root(&self, mut node: u32) -> u32 {
        loop {
            let parent = self.parents[node as usize].load(Relaxed);
            let grandparent = self.parents[parent as usize].load(Relaxed);
            if grandparent == parent {
                return parent;
            }
            self.parents[node as usize].store(grandparent, Relaxed);
            node = grandparent;
        }
    }

    fn union(&self, mut a: u32, mut b: u32) {
        loop {
            (a, b) = (self.find_root(a), self.find_root(b));
            let (low, high) = (a.min(b), a.max(b));
            let link = || self.parents[high as usize].compare_exchange(high, low, Relaxed, Relaxed);
            if a == b || link().is_ok() {
                return;
            }
        }
    }
}
