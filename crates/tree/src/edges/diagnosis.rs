//! Finds the error in edges that do not form a tree.

use grundy_runtime::memory::allocate_zeroed;

use super::list::EdgeList;
use crate::Error;
use crate::blocks::start_round;
use crate::leaf_removal::{XorGraph, trace_cycle};
use crate::node_set::NodeSet;

/// A cycle, or else two nodes that are not connected. No two edges may join the same nodes.
pub(super) fn diagnose(edges: &EdgeList<'_>) -> Error {
    // Nodes beyond the first that is certainly isolated change nothing.
    let node_count = edges.node_count.min(edges.max_node as usize + 2);
    let mut graph = XorGraph::new(node_count, &edges.blocks);
    graph.remove_leaves();
    match (0..node_count as u32).find(|&node| graph.has_edges(node)) {
        Some(start) => Error::EdgeCycle(find_cycle(edges, &graph, start)),
        None => {
            let parents = graph.to_parents().expect("no edge is left");
            Error::NotConnected(0, find_unconnected_node(&parents))
        }
    }
}

/// Walks along the edges that `graph` has left, never straight back.
fn find_cycle(edges: &EdgeList<'_>, graph: &XorGraph, start: u32) -> Vec<u32> {
    // The two lowest neighbours, whatever the order of the edges. They are complemented, so 0 is none.
    let mut neighbours = allocate_zeroed::<[u32; 2]>(edges.max_node as usize + 1);
    for block in &edges.blocks {
        start_round(block.len());
        for &[source, target] in block
            .iter()
            .filter(|edge| edge.iter().all(|&node| graph.has_edges(node)))
        {
            for (node, neighbour) in [(source, !target), (target, !source)] {
                let [first, second] = neighbours[node as usize];
                neighbours[node as usize] =
                    [first.max(neighbour), second.max(first.min(neighbour))];
            }
        }
    }
    let mut previous = start;
    trace_cycle(neighbours.len(), start, |node| {
        let [first, second] = neighbours[node as usize].map(|neighbour| !neighbour);
        let next = if first == previous { second } else { first };
        previous = node;
        next
    })
}

/// The lowest node that is not in the tree of node 0. Each root is its own parent.
fn find_unconnected_node(parents: &[u32]) -> u32 {
    let mut visited = NodeSet::new(parents.len());
    let mut reaches_new_root = |mut node: u32| {
        while visited.insert(node) {
            start_round(1);
            if parents[node as usize] == node {
                return true;
            }
            node = parents[node as usize];
        }
        false
    };
    let mut tree_starts = (0..parents.len() as u32).filter(|&node| reaches_new_root(node));
    tree_starts
        .nth(1)
        .expect("connected edges without a cycle are a tree")
}
