//! The tree game: depths by breadth-first search, then matching counts by a merge join.

use anyhow::{Result, bail, ensure};
use itertools::{EitherOrBoth, Itertools};

use super::adjacency::Adjacency;
use crate::game::Toward;
use crate::position::TreePosition;

/// Counts the pairs of nodes whose counts can be swapped to leave a second-player win.
pub(crate) fn count_swaps(tree: &TreePosition) -> Result<u64> {
    let (mut live, mut idle) = (Vec::new(), Vec::new());
    for (is_live, &count) in compute_liveness(tree)?.into_iter().zip(&tree.counts) {
        if is_live { &mut live } else { &mut idle }.push(count);
    }
    let nim_sum = live.iter().fold(0, |sum, count| sum ^ count);
    let count_pairs = |side: &[u64]| side.len() as u64 * side.len().saturating_sub(1) as u64 / 2;
    let mut swap_count = 0;
    if nim_sum == 0 {
        swap_count += count_pairs(&live) + count_pairs(&idle);
    }

    // A live count wins if it is swapped with an idle `count ^ nim_sum`.
    let keys = live.into_iter().map(|count| count ^ nim_sum);
    let keys = keys.sorted_unstable().dedup_with_count();
    let idle = idle.into_iter().sorted_unstable().dedup_with_count();
    for pair in keys.merge_join_by(idle, |left, right| left.1.cmp(&right.1)) {
        if let EitherOrBoth::Both((live_count, _), (idle_count, _)) = pair {
            swap_count += live_count as u64 * idle_count as u64;
        }
    }
    Ok(swap_count)
}

/// Returns the XOR of the live nodes' counts. Fails on an invalid tree.
pub(crate) fn compute_nim_sum(tree: &TreePosition) -> Result<u64> {
    let nodes = compute_liveness(tree)?.into_iter().zip(&tree.counts);
    let live_nodes = nodes.filter(|(is_live, _)| *is_live);
    Ok(live_nodes.fold(0, |sum, (_, count)| sum ^ count))
}

/// Returns whether each node is live, which means that its stones leave play after an odd number
/// of moves. Fails on an invalid tree.
pub(crate) fn compute_liveness(tree: &TreePosition) -> Result<Vec<bool>> {
    let node_count = tree.parents.len();
    let order = list_subtree(&tree.parents, 0);
    ensure!(order.len() == node_count, "the parents form a cycle");
    let mut is_odd = vec![false; node_count];
    let mut is_leaf = vec![true; node_count];
    for &node in &order[1..] {
        let parent = tree.parents[node] as usize;
        is_odd[node] = !is_odd[parent];
        is_leaf[parent] = false;
    }
    if tree.toward == Toward::Root {
        return Ok(is_odd);
    }
    let leaves = (0..node_count).filter(|&node| is_leaf[node]);
    let Ok(leaf_parity) = leaves.map(|leaf| is_odd[leaf]).all_equal_value() else {
        bail!("the leaf depths differ in parity, which only --toward root allows");
    };
    Ok(is_odd.iter().map(|&parity| parity == leaf_parity).collect())
}

/// Lists the subtree of `root` in breadth-first order. `root` must not lie on a cycle.
pub(crate) fn list_subtree(parents: &[u32], root: usize) -> Vec<usize> {
    let edges = (1..parents.len()).map(|child| [parents[child], child as u32]);
    let children = Adjacency::new(parents.len(), edges);
    let (mut order, mut index) = (vec![root], 0);
    while let Some(&node) = order.get(index) {
        order.extend(children.neighbors(node));
        index += 1;
    }
    order
}

/// Roots a tree of undirected `edges` at node 0. Fails if they do not form a tree.
pub(super) fn find_parents(edges: &[[u32; 2]]) -> Result<Vec<u32>> {
    const UNVISITED: u32 = u32::MAX;
    let both_directions = edges
        .iter()
        .flat_map(|&[from, to]| [[from, to], [to, from]]);
    let adjacency = Adjacency::new(edges.len() + 1, both_directions);
    let mut parents = vec![UNVISITED; edges.len() + 1];
    parents[0] = 0;
    let mut stack = vec![0];
    while let Some(node) = stack.pop() {
        for neighbor in adjacency.neighbors(node) {
            if parents[neighbor] == UNVISITED {
                parents[neighbor] = node as u32;
                stack.push(neighbor);
            }
        }
    }
    ensure!(
        !parents.contains(&UNVISITED),
        "the edges do not connect all nodes"
    );
    Ok(parents)
}
