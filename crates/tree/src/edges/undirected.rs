//! Roots a tree whose edges point either way.
//!
//! Leaf removal alone would wait for memory at every node of a long path. So a random sample of the
//! edges is cut first, which leaves a forest of short paths that are all processed at once. Its trees
//! and the cut edges form a far smaller tree, which is rooted in the same way. That tells at which node
//! each tree hangs from its parent.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use grundy_runtime::cpu::{PREFETCH_DISTANCE, prefetch};
use grundy_runtime::tasks;

use crate::blocks::{BLOCK_LEN, start_round};
use crate::leaf_removal::XorGraph;

/// One edge in this many is cut. Cutting at fixed intervals could miss a long path altogether.
const CUT_INTERVAL: usize = if cfg!(test) { 8 } else { 1024 };

/// The parent of each node, the root being its own, in expected linear time. There must be one edge
/// fewer than nodes, and this fails unless they form a tree.
pub(super) fn find_parents(
    node_count: usize,
    blocks: &[&[[u32; 2]]],
    root: u32,
) -> Option<Vec<u32>> {
    let random = RandomState::new();
    let intervals = blocks.iter().flat_map(|block| block.chunks(CUT_INTERVAL));
    let pick = |(index, edges): (usize, &[[u32; 2]])| {
        edges
            .get(random.hash_one(index) as usize % CUT_INTERVAL)
            .copied()
    };
    let cut_edges = Vec::from_iter(intervals.enumerate().filter_map(pick));
    let mut graph = XorGraph::new(node_count, blocks);
    cut_edges.iter().for_each(|&edge| graph.remove_edge(edge));
    graph.remove_leaves();
    let parents = Vec::from_iter(graph.to_parents()?.into_iter().map(AtomicU32::new));
    drop(graph);

    // Each is a tree's new root, and the parent of that.
    let mut new_roots = vec![[root, root]];
    if !cut_edges.is_empty() {
        let ends = cut_edges.as_flattened().iter().chain([&root]);
        let mut tree_ids = walk_to_roots(&parents, ends.map(|&node| [node; 2]).collect(), false);
        let tree_count = cut_edges.len() + 1;
        renumber_densely(&mut tree_ids);
        let root_tree = tree_ids.pop()?;
        let tree_edges = tree_ids.as_chunks().0;
        let tree_parents = find_parents(
            tree_count,
            &Vec::from_iter(tree_edges.chunks(BLOCK_LEN)),
            root_tree,
        )?;
        for (&[source, target], &[source_tree, target_tree]) in cut_edges.iter().zip(tree_edges) {
            let points_up = tree_parents[source_tree as usize] == target_tree;
            new_roots.push(if points_up {
                [source, target]
            } else {
                [target, source]
            });
        }
    }
    walk_to_roots(&parents, new_roots, true);
    Some(parents.into_iter().map(AtomicU32::into_inner).collect())
}

/// Each walk is a node and the one before it. Returns the root that each reaches. If `reverses`, every
/// node on the way becomes a child of the one before, so each walk must be in a tree of its own.
fn walk_to_roots(parents: &[AtomicU32], mut walks: Vec<[u32; 2]>, reverses: bool) -> Vec<u32> {
    // A task takes a step in each of its walks in turn, so that their cache misses overlap.
    tasks::for_each(walks.chunks_mut(8 * PREFETCH_DISTANCE), |walks| {
        let mut unfinished = Vec::from_iter(walks);
        while !unfinished.is_empty() {
            start_round(unfinished.len());
            unfinished.retain_mut(|walk| {
                let [node, previous] = **walk;
                let parent = parents[node as usize].load(Relaxed);
                prefetch(parents, parent as usize);
                if reverses {
                    parents[node as usize].store(previous, Relaxed);
                }
                **walk = [parent, node];
                parent != node
            });
        }
    });
    walks.into_iter().map(|[root, _]| root).collect()
}

/// Replaces each id by the number of distinct ids below it.
fn renumber_densely(ids: &mut [u32]) {
    let mut distinct = ids.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    for id in ids {
        *id = distinct.partition_point(|other| other < id) as u32;
    }
}
