//! Edges whose child can be told from the edge alone, and which so name each node's parent.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use grundy_runtime::cpu::{for_each_prefetched, prefetch};
use grundy_runtime::memory::allocate_resident;
use grundy_runtime::tasks;

use super::list::EdgeList;
use crate::blocks::{BLOCK_LEN, split_blocks};

/// A sample has this many times the square root of the edge count. By the birthday bound, it then
/// shows dozens of repeats if the children are drawn at random.
const SAMPLE_FACTOR: usize = if cfg!(test) { 1 } else { 8 };

/// Which end of every edge is the child.
#[derive(Clone, Copy)]
pub(super) enum ChildEnd {
    Target,
    Source,
    /// The one with the higher number.
    Higher,
}

impl ChildEnd {
    /// Returns the child and the parent.
    #[inline(always)]
    fn split(self, [source, target]: [u32; 2]) -> (u32, u32) {
        match self {
            Self::Target => (target, source),
            Self::Source => (source, target),
            Self::Higher => (source.max(target), source.min(target)),
        }
    }
}

/// Returns the root and the parents, which may still form a cycle, if no node is a child twice. There
/// must be one edge fewer than nodes.
pub(super) fn find_parents(edges: &EdgeList<'_>, child_end: ChildEnd) -> Option<(u32, Vec<u32>)> {
    if sample_repeats_child(edges, child_end) {
        return None;
    }
    // Each holds its parent plus one, or 0 if it has none.
    let slots = allocate_resident::<AtomicU32>(edges.node_count);
    tasks::for_each(edges.blocks.iter(), |block| {
        let prefetch_slot = |edge| prefetch(&slots, child_end.split(edge).0 as usize);
        for_each_prefetched(block, prefetch_slot, |edge| {
            let (child, parent) = child_end.split(edge);
            slots[child as usize].store(parent + 1, Relaxed);
        });
    });
    let mut parents = Vec::from_iter(slots.into_iter().map(AtomicU32::into_inner));
    let blocks = split_blocks(parents.len()).zip(parents.chunks_mut(BLOCK_LEN));
    let roots = tasks::map(blocks, |(nodes, parents)| {
        let mut roots = Vec::new();
        for (node, parent) in nodes.zip(parents) {
            if *parent == 0 && roots.len() < 2 {
                roots.push(node as u32);
            }
            *parent = parent.checked_sub(1).unwrap_or(node as u32);
        }
        roots
    });
    let [root] = roots.concat().try_into().ok()?;
    Some((root, parents))
}

/// Rules out most wrong choices of `child_end` without a pass over all edges.
fn sample_repeats_child(edges: &EdgeList<'_>, child_end: ChildEnd) -> bool {
    let all_edges = edges.blocks.iter().copied().flatten();
    let sample = all_edges.take(SAMPLE_FACTOR * edges.len.isqrt());
    let mut children = Vec::from_iter(sample.map(|&edge| child_end.split(edge).0));
    children.sort_unstable();
    children.array_windows().any(|[child, next]| child == next)
}
