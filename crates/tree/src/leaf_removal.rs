//! Removes the leaves of an undirected graph until none is left, with no adjacency lists.
//!
//! Each node holds its degree, and the XOR of `source ^ target` over its edges. For a leaf, that names
//! its neighbour. Each tree of a forest shrinks to one node, and any cycles remain.

use std::cell::Cell;

use grundy_runtime::cpu::{for_each_prefetched, prefetch};
use grundy_runtime::memory::{allocate_resident, allocate_zeroed, reserve};
use grundy_runtime::tasks::{self, split_range};

use crate::blocks::{BLOCK_LEN, split_blocks, start_round};
use crate::node_set::NodeSet;

/// Each thread that fills the table reads all edges, so more than this many would gain little.
const MAX_WRITER_COUNT: usize = 8;
/// The leaves in a round: enough to cover the latency of main memory, few enough for the L2 cache.
const ROUND_LEN: usize = BLOCK_LEN / 8;

/// The degree and the XOR of each node.
pub(crate) struct XorGraph(Vec<[u32; 2]>);

impl XorGraph {
    pub(crate) fn new(node_count: usize, blocks: &[&[[u32; 2]]]) -> Self {
        let mut entries = allocate_resident(node_count);
        let writer_count = tasks::count_threads(blocks.len().min(MAX_WRITER_COUNT));
        let part_len = node_count.div_ceil(writer_count);
        tasks::for_each(entries.chunks_mut(part_len).enumerate(), |(index, part)| {
            add_edges(part, (index * part_len) as u32, blocks);
        });
        Self(entries)
    }

    pub(crate) fn remove_edge(&mut self, [source, target]: [u32; 2]) {
        for node in [source, target] {
            let [degree, xor] = self.0[node as usize];
            self.0[node as usize] = [degree - 1, xor ^ source ^ target];
        }
    }

    /// Takes linear time on one thread. Each removed node keeps the XOR of its last edge.
    pub(crate) fn remove_leaves(&mut self) {
        let entries = Cell::from_mut(&mut self.0[..]).as_slice_of_cells();
        let mut unscanned = split_range(0..entries.len(), ROUND_LEN);
        let (mut leaves, mut next_leaves) = (Vec::new(), Vec::new());
        while unscanned.len() > 0 || !leaves.is_empty() {
            if leaves.len() < ROUND_LEN
                && let Some(nodes) = unscanned.next()
            {
                let len = leaves.len();
                leaves.resize(len + nodes.len(), 0);
                let mut end = len;
                for node in nodes {
                    leaves[end] = node as u32;
                    end += usize::from(entries[node].get()[0] == 1);
                }
                leaves.truncate(end);
                continue;
            }
            start_round(leaves.len());
            next_leaves.resize(leaves.len(), 0);
            let mut len = 0;
            let get_neighbour = |leaf: u32| leaf ^ entries[leaf as usize].get()[1];
            let prefetch_neighbour = |leaf| prefetch(entries, get_neighbour(leaf) as usize);
            for_each_prefetched(&leaves, prefetch_neighbour, |leaf| {
                // A leaf may have been listed twice, or have lost its last neighbour since.
                if let [1, edge_xor] = entries[leaf as usize].get() {
                    let neighbour = leaf ^ edge_xor;
                    let [degree, xor] = entries[neighbour as usize].get();
                    entries[leaf as usize].set([0, edge_xor]);
                    entries[neighbour as usize].set([degree - 1, xor ^ edge_xor]);
                    next_leaves[len] = neighbour;
                    len += usize::from(degree == 2);
                }
            });
            next_leaves.truncate(len);
            std::mem::swap(&mut leaves, &mut next_leaves);
        }
    }

    /// Whether `node` has edges left. With no leaves, it is on a cycle or on a path between two.
    pub(crate) fn has_edges(&self, node: u32) -> bool {
        self.0[node as usize][0] > 0
    }

    /// With no leaves left, the neighbour that outlasted each node, or else the node itself. Fails if
    /// there is a cycle.
    pub(crate) fn to_parents(&self) -> Option<Vec<u32>> {
        let mut parents = allocate_zeroed(self.0.len());
        let blocks = split_blocks(self.0.len()).zip(parents.chunks_mut(BLOCK_LEN));
        let degree_bits = tasks::map(blocks, |(nodes, parents)| {
            let mut degree_bits = 0;
            for ((parent, [degree, xor]), node) in
                parents.iter_mut().zip(&self.0[nodes.clone()]).zip(nodes)
            {
                *parent = node as u32 ^ xor;
                degree_bits |= degree;
            }
            degree_bits
        });
        degree_bits.iter().all(|&bits| bits == 0).then_some(parents)
    }
}

/// Adds the edges to the `entries` of the nodes from `first` on.
fn add_edges(entries: &mut [[u32; 2]], first: u32, blocks: &[&[[u32; 2]]]) {
    let entries = Cell::from_mut(entries).as_slice_of_cells();
    let mut updates = vec![(0, 0); 2 * BLOCK_LEN];
    for block in blocks {
        start_round(block.len());
        // Every end is written, and kept by advancing, since a branch would be unpredictable.
        let mut len = 0;
        for &[source, target] in *block {
            for index in [source, target].map(|node| node.wrapping_sub(first)) {
                updates[len] = (index, source ^ target);
                len += usize::from((index as usize) < entries.len());
            }
        }
        let prefetch_entry = |(index, _)| prefetch(entries, index as usize);
        for_each_prefetched(&updates[..len], prefetch_entry, |(index, edge_xor)| {
            entries[index as usize].update(|[degree, xor]| [degree + 1, xor ^ edge_xor]);
        });
    }
}

/// Follows `get_next` from `start` until a node repeats. Returns that cycle, from its lowest node.
pub(crate) fn trace_cycle(
    node_count: usize,
    start: u32,
    mut get_next: impl FnMut(u32) -> u32,
) -> Vec<u32> {
    let (mut visited, mut path, mut node) = (NodeSet::new(node_count), Vec::new(), start);
    while visited.insert(node) {
        start_round(1);
        reserve(&mut path, 1);
        path.push(node);
        node = get_next(node);
    }
    path.drain(..path.iter().take_while(|&&other| other != node).count());
    let lowest_index = (0..path.len()).min_by_key(|&index| path[index]);
    path.rotate_left(lowest_index.unwrap_or(0));
    path
}
