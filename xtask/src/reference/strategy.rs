//! Optimal play for a single stone, by retrograde analysis.

use std::collections::VecDeque;

use super::adjacency::Adjacency;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BestPlay {
    /// `None` for a draw. The player to move wins if it is odd.
    pub(crate) remoteness: Option<u32>,
    /// The lowest target among the best moves.
    pub(crate) next: Option<usize>,
}

pub(crate) fn solve_strategy(node_count: usize, edges: &[[u32; 2]]) -> Vec<BestPlay> {
    let successors = Adjacency::new(node_count, edges.iter().copied());
    let predecessors = Adjacency::new(node_count, edges.iter().map(|&[from, to]| [to, from]));
    let mut pending_counts = vec![0; node_count];
    let mut remoteness = vec![None; node_count];
    let mut queue = VecDeque::new();
    for node in 0..node_count {
        pending_counts[node] = successors.neighbors(node).count();
        if pending_counts[node] == 0 {
            remoteness[node] = Some(0);
            queue.push_back((node, 0));
        }
    }

    // The queue is sorted by remoteness, so a node's shortest win is found first and its longest
    // loss last.
    while let Some((node, distance)) = queue.pop_front() {
        for parent in predecessors.neighbors(node) {
            pending_counts[parent] -= 1;
            if remoteness[parent].is_none() && (distance % 2 == 0 || pending_counts[parent] == 0) {
                remoteness[parent] = Some(distance + 1);
                queue.push_back((parent, distance + 1));
            }
        }
    }

    let get_best_play = |node: usize| {
        let is_best = |&next: &usize| remoteness[next].map(|moves| moves + 1) == remoteness[node];
        BestPlay {
            remoteness: remoteness[node],
            next: successors.neighbors(node).filter(is_best).min(),
        }
    };
    (0..node_count).map(get_best_play).collect()
}
