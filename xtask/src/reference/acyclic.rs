//! Grundy values of an acyclic graph: a topological sort, then a mex per node.

use super::adjacency::Adjacency;

/// Returns the Grundy value of every node, or `None` if the graph has a cycle.
pub(crate) fn solve_acyclic(node_count: usize, edges: &[[u32; 2]]) -> Option<Vec<u32>> {
    let successors = Adjacency::new(node_count, edges.iter().copied());
    let mut values = vec![0; node_count];
    // `marks[value] == node` if `node` has a successor with `value`.
    let mut marks = vec![usize::MAX; node_count + 1];
    for node in run_kahn(&successors)? {
        for successor in successors.neighbors(node) {
            marks[values[successor] as usize] = node;
        }
        values[node] = marks.iter().take_while(|&&mark| mark == node).count() as u32;
    }
    Some(values)
}

/// Returns the nodes in reverse topological order, or `None` if the graph has a cycle.
pub(crate) fn sort_sinks_first(node_count: usize, edges: &[[u32; 2]]) -> Option<Vec<usize>> {
    run_kahn(&Adjacency::new(node_count, edges.iter().copied()))
}

fn run_kahn(successors: &Adjacency) -> Option<Vec<usize>> {
    let nodes = 0..successors.node_count();
    let mut in_degrees = vec![0usize; nodes.len()];
    for target in nodes.clone().flat_map(|node| successors.neighbors(node)) {
        in_degrees[target] += 1;
    }
    let mut order: Vec<_> = nodes
        .clone()
        .filter(|&node| in_degrees[node] == 0)
        .collect();
    for index in nodes {
        for successor in successors.neighbors(*order.get(index)?) {
            in_degrees[successor] -= 1;
            if in_degrees[successor] == 0 {
                order.push(successor);
            }
        }
    }
    order.reverse();
    Some(order)
}
