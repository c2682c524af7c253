//! Builds the graph of a game in memory, at eight bytes per edge.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::rules::Rules;
use crate::generate::ordering::Order;

/// All reachable states. The start position is node 0.
pub(crate) struct GameGraph {
    /// The state code of each node.
    pub(crate) codes: Vec<u64>,
    /// The moves, in the order in which they were tried.
    pub(crate) edges: Vec<[u32; 2]>,
}

impl GameGraph {
    /// Searches breadth-first, unless `order` is `Stack` or `Recursion`. Returns `None` as soon as
    /// `is_within_limits(node_count, edge_count)` is false, which must be well before 2^32 nodes.
    pub(crate) fn explore(
        rules: &Rules,
        order: Order,
        is_within_limits: impl Fn(u64, u64) -> bool,
    ) -> Option<Self> {
        let (mut codes, mut edges) = (vec![rules.start_code], Vec::new());
        let mut nodes_by_code = HashMap::from_iter([(rules.start_code, 0)]);
        // The unfinished nodes, each with the index of its next move.
        let mut pending = VecDeque::from([(0, 0)]);
        let mut moves = Vec::new();
        while let Some((node, first_index)) = match order {
            Order::Stack | Order::Recursion => pending.pop_back(),
            _ => pending.pop_front(),
        } {
            moves.clear();
            (rules.push_moves)(codes[node as usize], &mut moves);
            for (index, &code) in moves.iter().enumerate().skip(first_index) {
                let new_node = codes.len() as u32;
                let target = *nodes_by_code.entry(code).or_insert(new_node);
                edges.push([node, target]);
                if target == new_node {
                    codes.push(code);
                    if order == Order::Recursion {
                        pending.extend([(node, index + 1), (new_node, 0)]);
                        break;
                    }
                    pending.push_back((new_node, 0));
                }
            }
            if !is_within_limits(codes.len() as u64, edges.len() as u64) {
                return None;
            }
        }
        Some(Self { codes, edges })
    }
}
