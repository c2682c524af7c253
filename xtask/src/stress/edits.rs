//! Edits that make a position smaller. They keep it valid, and keep the order of its nodes.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;

use crate::game::Toward;
use crate::interval::Interval;
use crate::position::{GraphPosition, Position, TreePosition};
use crate::reference::{
    compute_liveness, compute_nim_sum, list_subtree, solve_acyclic, sort_sinks_first,
};

/// A change to a range of nodes or edges.
#[derive(Clone, Copy, Debug)]
pub(super) enum Edit {
    RemoveNodes,
    /// Also adjusts other counts, since many bugs show only at a certain nim-sum.
    RemoveNodesKeepingNimSum,
    /// Keeps only the subtree of the range's first node.
    Reroot,
    RemoveEdges,
    MinimizeCounts,
    /// Keeps only the parity of each count, which is all that matters on an acyclic graph.
    ReduceToParity,
    /// Keeps equal counts equal, and keeps a tree's nim-sum of zero.
    HalveCounts,
}

impl Edit {
    pub(super) const ALL: [Self; 7] = [
        Self::RemoveNodes,
        Self::RemoveNodesKeepingNimSum,
        Self::Reroot,
        Self::RemoveEdges,
        Self::MinimizeCounts,
        Self::ReduceToParity,
        Self::HalveCounts,
    ];

    /// Returns the number of nodes or edges of `position` that this edit can apply to.
    pub(super) fn count_items(self, position: &Position) -> usize {
        match (self, position) {
            (Self::RemoveEdges, Position::Graph(graph)) => graph.edges.len(),
            (Self::RemoveEdges, Position::Tree(_)) | (Self::Reroot, Position::Graph(_)) => 0,
            _ => position.counts().len(),
        }
    }

    /// Returns `None` if the edit does not apply. `counts` is the range of `--counts`.
    pub(super) fn apply(
        self,
        position: &Position,
        range: Range<usize>,
        counts: Interval,
    ) -> Option<Position> {
        let map_counts = |map: &dyn Fn(u64) -> u64| {
            let mut edited = position.clone();
            for count in &mut edited.counts_mut()[range.clone()] {
                *count = map(*count).max(counts.min);
            }
            edited
        };
        Some(match (self, position) {
            (Self::MinimizeCounts, _) => map_counts(&|_| 0),
            (Self::ReduceToParity, _) => map_counts(&|count| counts.min + (count - counts.min) % 2),
            (Self::HalveCounts, _) => map_counts(&|count| count / 2),
            (Self::RemoveEdges, Position::Graph(graph)) => {
                let mut graph = graph.clone();
                graph.edges.drain(range);
                Position::Graph(graph)
            }
            (Self::RemoveNodesKeepingNimSum, Position::Graph(graph)) => {
                Position::Graph(merge_nodes(graph, range)?)
            }
            (_, Position::Graph(graph)) => {
                Position::Graph(filter_graph(graph, |node| !range.contains(&node)))
            }
            (Self::Reroot, Position::Tree(tree)) => Position::Tree(reroot_tree(tree, range.start)?),
            (Self::RemoveNodesKeepingNimSum, Position::Tree(tree)) => {
                let mut edited = remove_tree_nodes(tree, range)?;
                let difference = compute_nim_sum(tree).ok()? ^ compute_nim_sum(&edited).ok()?;
                let is_live = compute_liveness(&edited).ok()?;
                let node = (0..is_live.len()).find(|&node| {
                    difference != 0
                        && is_live[node]
                        && counts.contains(edited.counts[node] ^ difference)
                })?;
                edited.counts[node] ^= difference;
                Position::Tree(edited)
            }
            (_, Position::Tree(tree)) => Position::Tree(remove_tree_nodes(tree, range)?),
        })
    }
}

/// Merges each node in `range` into one representative of its value, so that no value changes.
fn merge_nodes(graph: &GraphPosition, range: Range<usize>) -> Option<GraphPosition> {
    let node_count = graph.counts.len();
    let values = solve_acyclic(node_count, &graph.edges)?;
    // The representative comes first in a sinks-first order, so redirecting edges to it creates no
    // cycle. If the numbering is such an order, using it keeps the direction of the edges too.
    let order = if graph.edges.iter().all(|[from, to]| from > to) {
        (0..node_count).collect()
    } else if graph.edges.iter().all(|[from, to]| from < to) {
        (0..node_count).rev().collect()
    } else {
        sort_sinks_first(node_count, &graph.edges)?
    };
    let representatives: HashMap<_, _> = order
        .iter()
        .rev()
        .map(|&node| (values[node], node))
        .collect();
    let get_replacement = |node| match range.contains(&node) {
        true => representatives[&values[node]],
        false => node,
    };
    let mut merged = graph.clone();
    for node in range.clone().filter(|&node| get_replacement(node) != node) {
        merged.counts[get_replacement(node)] ^= graph.counts[node] % 2;
    }
    for [_, target] in &mut merged.edges {
        *target = get_replacement(*target as usize) as u32;
    }
    // Merging creates repeated edges, which change no value and which `--simple` forbids.
    merged.edges = merged.edges.into_iter().unique().collect();
    Some(filter_graph(&merged, |node| get_replacement(node) == node))
}

/// Removes the nodes in `range`, except the root. An orphan moves to the nearest ancestor that keeps
/// its parity, or is removed too. So is a leaf that ends up with the wrong parity.
fn remove_tree_nodes(tree: &TreePosition, range: Range<usize>) -> Option<TreePosition> {
    let is_live = compute_liveness(tree).ok()?;
    let mut parents = tree.parents.clone();
    let mut is_kept = vec![true; parents.len()];
    let mut has_child = vec![false; parents.len()];
    for node in list_subtree(&tree.parents, 0).into_iter().skip(1) {
        let parent = tree.parents[node] as usize;
        if !is_kept[parent] {
            // The grandparent already has its new parent, which has the parity that `node` needs.
            parents[node] = parents[tree.parents[parent] as usize];
        }
        let parent = parents[node] as usize;
        is_kept[node] =
            !range.contains(&node) && is_kept[parent] && is_live[parent] != is_live[node];
        has_child[parent] |= is_kept[node];
    }
    let is_leaf = |node: usize| is_kept[node] && !has_child[node];
    let removes_idle_leaves = tree.toward == Toward::Leaves
        && (0..parents.len()).any(|node| is_leaf(node) && is_live[node]);
    filter_tree(tree, &parents, |node| {
        is_kept[node] && !(removes_idle_leaves && is_leaf(node) && !is_live[node])
    })
}

/// Returns the subtree of `root`. Node 0 takes over its count and its children.
fn reroot_tree(tree: &TreePosition, root: usize) -> Option<TreePosition> {
    let mut is_kept = vec![false; tree.counts.len()];
    for node in list_subtree(&tree.parents, root)
        .into_iter()
        .skip(1)
        .chain([0])
    {
        is_kept[node] = true;
    }
    let redirect = |&parent| if parent as usize == root { 0 } else { parent };
    let parents = tree.parents.iter().map(redirect).collect_vec();
    let mut subtree = filter_tree(tree, &parents, |node| is_kept[node])?;
    subtree.counts[0] = tree.counts[root];
    Some(subtree)
}

/// Returns the subgraph induced by the nodes that satisfy `is_kept`.
fn filter_graph(graph: &GraphPosition, is_kept: impl Fn(usize) -> bool) -> GraphPosition {
    let (counts, new_nodes) = compact_nodes(&graph.counts, is_kept);
    let map_edge =
        |&[from, to]: &[u32; 2]| Some([new_nodes[from as usize]?, new_nodes[to as usize]?]);
    let edges = graph.edges.iter().filter_map(map_edge).collect();
    GraphPosition { counts, edges }
}

/// Keeps the nodes that satisfy `is_kept`, under `new_parents`. The edge above each one keeps its
/// order and orientation. Returns `None` if the parent of a kept node is not kept.
fn filter_tree(
    tree: &TreePosition,
    new_parents: &[u32],
    is_kept: impl Fn(usize) -> bool,
) -> Option<TreePosition> {
    let (counts, new_nodes) = compact_nodes(&tree.counts, &is_kept);
    let mut parents = Vec::new();
    for node in (0..new_parents.len()).filter(|&node| is_kept(node)) {
        parents.push(new_nodes[new_parents[node] as usize]?);
    }
    let map_edge = |&[from, to]: &[u32; 2]| {
        let is_upward = tree.parents[from as usize] == to;
        let child = new_nodes[if is_upward { from } else { to } as usize]?;
        let parent = parents[child as usize];
        Some(if is_upward {
            [child, parent]
        } else {
            [parent, child]
        })
    };
    let edges = tree.edges.iter().filter_map(map_edge).collect();
    Some(TreePosition {
        counts,
        parents,
        edges,
        toward: tree.toward,
    })
}

/// Returns the counts of the kept nodes, and the new number of each old node.
fn compact_nodes(counts: &[u64], is_kept: impl Fn(usize) -> bool) -> (Vec<u64>, Vec<Option<u32>>) {
    let mut kept_counts = Vec::new();
    let mut new_nodes = vec![None; counts.len()];
    for node in (0..counts.len()).filter(|&node| is_kept(node)) {
        new_nodes[node] = Some(kept_counts.len() as u32);
        kept_counts.push(counts[node]);
    }
    (kept_counts, new_nodes)
}
