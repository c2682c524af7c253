//! Games whose moves split a stone: a node's value is the mex of the nim-sums of its moves.

use std::collections::BTreeSet;

use super::acyclic::sort_sinks_first;
use super::adjacency::Adjacency;
use crate::position::SumMove;

/// Returns the Grundy value of every node, or `None` if the moves form a cycle.
pub(crate) fn solve_sums(node_count: usize, moves: &[SumMove]) -> Option<Vec<u32>> {
    let list_edges = |&sum: &SumMove| sum.parts().map(move |part| [sum.node, part]);
    let edges: Vec<_> = moves.iter().flat_map(list_edges).collect();
    let indexed_moves = moves.iter().zip(0..).map(|(sum, index)| [sum.node, index]);
    let move_indices = Adjacency::new(node_count, indexed_moves);

    let mut values = vec![0; node_count];
    for node in sort_sinks_first(node_count, &edges)? {
        let get_nim_sum = |index: usize| {
            let parts = moves[index].parts();
            parts.fold(0, |sum, part| sum ^ values[part as usize])
        };
        let options: BTreeSet<u32> = move_indices.neighbors(node).map(get_nim_sum).collect();
        values[node] = (0..).find(|value| !options.contains(value))?;
    }
    Some(values)
}
