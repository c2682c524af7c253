//! Smith's generalized Grundy values, for graphs that may have cycles.

use std::{fmt, mem};

use itertools::Itertools;

use super::acyclic::solve_acyclic;
use super::adjacency::Adjacency;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Finite(u32),
    /// Holds the exits: the finite values of the node's successors, in ascending order.
    Infinite(Box<[u32]>),
}

impl Value {
    pub(crate) fn as_finite(&self) -> Option<u32> {
        match self {
            Self::Finite(value) => Some(*value),
            Self::Infinite(_) => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(value) => value.fmt(f),
            Self::Infinite(exits) => write!(f, "inf({})", exits.iter().format(",")),
        }
    }
}

pub(crate) fn solve_graph(node_count: usize, edges: &[[u32; 2]]) -> Vec<Value> {
    if let Some(values) = solve_acyclic(node_count, edges) {
        return values.into_iter().map(Value::Finite).collect();
    }
    let successors = Adjacency::new(node_count, edges.iter().copied());
    let predecessors = Adjacency::new(node_count, edges.iter().map(|&[from, to]| [to, from]));
    let finite_values = find_finite_values(&successors, &predecessors);
    let get_value = |node: usize| match finite_values[node] {
        Some(value) => Value::Finite(value),
        None => {
            let exits = successors
                .neighbors(node)
                .filter_map(|next| finite_values[next]);
            Value::Infinite(exits.sorted().dedup().collect())
        }
    };
    (0..node_count).map(get_value).collect()
}

/// Counts the nodes whose stones can be removed to leave a first-player win, not a draw.
pub(crate) fn count_removals(values: &[Value], counts: &[u64]) -> u64 {
    let get_term = |node: usize| values[node].as_finite().unwrap_or(0) * (counts[node] % 2) as u32;
    let nim_sum = (0..values.len()).fold(0, |sum, node| sum ^ get_term(node));
    // With three occupied infinite nodes, every removal leaves a draw, so more are not needed.
    let occupied_infinite: Vec<_> = (0..values.len())
        .filter_map(|node| match &values[node] {
            Value::Infinite(exits) if counts[node] > 0 => Some((node, exits)),
            _ => None,
        })
        .take(3)
        .collect();

    let is_winning = |&removed: &usize| {
        let nim_sum = nim_sum ^ get_term(removed);
        let mut remaining = occupied_infinite
            .iter()
            .filter(|(node, _)| *node != removed);
        match (remaining.next(), remaining.next()) {
            (None, _) => nim_sum != 0,
            (Some((node, exits)), None) => counts[*node] == 1 && exits.contains(&nim_sum),
            _ => false,
        }
    };
    (0..values.len()).filter(is_winning).count() as u64
}

/// Returns the value of each node, or `None` where it is infinite.
///
/// The candidates for `value` have a move to every smaller value. A candidate gets `value` once
/// each of its successors without a smaller value has a move to `value`.
fn find_finite_values(successors: &Adjacency, predecessors: &Adjacency) -> Vec<Option<u32>> {
    let node_count = successors.node_count();
    let mut values = vec![None; node_count];
    let mut candidates: Vec<_> = (0..node_count).collect();
    let mut value = 0;
    while !candidates.is_empty() {
        let mut reaches_value = vec![false; node_count];
        let mut pending_counts = vec![usize::MAX; node_count];
        for &node in &candidates {
            let unsolved = successors
                .neighbors(node)
                .filter(|&next| values[next].is_none());
            pending_counts[node] = unsolved.count();
        }
        let mut ready = candidates.clone();
        ready.retain(|&node| pending_counts[node] == 0);
        while let Some(node) = ready.pop() {
            values[node] = Some(value);
            for parent in predecessors.neighbors(node) {
                if values[parent].is_some() || mem::replace(&mut reaches_value[parent], true) {
                    continue;
                }
                for grandparent in predecessors.neighbors(parent) {
                    pending_counts[grandparent] -= 1;
                    if pending_counts[grandparent] == 0 {
                        ready.push(grandparent);
                    }
                }
            }
        }
        candidates.retain(|&node| reaches_value[node]);
        value += 1;
    }
    values
}
