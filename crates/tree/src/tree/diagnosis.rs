//! Finds the error in invalid parents. `parents[node]` is a node's parent, and the root is its own.

use grundy_runtime::memory::allocate_empty;

use super::depths::Depths;
use crate::blocks::BLOCK_LEN;
use crate::leaf_removal::{XorGraph, trace_cycle};
use crate::node_set::NodeSet;
use crate::{Error, Leaf};

/// Why `parents` are no tree. They may lack a root.
pub(super) fn diagnose(parents: &[u32], root: Option<u32>) -> Error {
    let children = (0..).zip(parents.iter().copied());
    if let Some((child, parent)) = children
        .clone()
        .find(|&(_, parent)| parent as usize >= parents.len())
    {
        return Error::ParentOutOfRange { child, parent };
    }
    let mut edges = allocate_empty(parents.len());
    edges.extend(
        children
            .filter(|&(child, _)| Some(child) != root)
            .map(<[u32; 2]>::from),
    );
    let mut graph = XorGraph::new(parents.len(), &Vec::from_iter(edges.chunks(BLOCK_LEN)));
    drop(edges);
    graph.remove_leaves();
    let start = (0..parents.len() as u32).find(|&node| graph.has_edges(node));
    let start = start.expect("parents without a cycle are a tree");
    Error::Cycle(trace_cycle(parents.len(), start, |node| {
        parents[node as usize]
    }))
}

/// The first leaf of each parity, in a tree that has both. The `inner` nodes have a child.
pub(super) fn find_mixed_leaves(parents: &[u32], root: u32, inner: &NodeSet) -> Error {
    let depths = Depths::new(parents, root);
    let [even, odd] = [0, 1].map(|parity| {
        (0..parents.len() as u32)
            .filter(|&node| !inner.contains(node))
            .map(|node| Leaf {
                node,
                depth: depths.get(node),
            })
            .find(|leaf| leaf.depth % 2 == parity)
            .expect("the tree has leaves of both parities")
    });
    Error::MixedParity { even, odd }
}
