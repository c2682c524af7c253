//! Deterministic graphs, whose node count determines their edges.

use itertools::Itertools;

use super::edge_list::{Edge, EdgeList};
use super::row_index::RowIndex;

/// Node `n` is a heap of `n` tokens, and a move removes one of `amounts`.
pub(crate) struct Subtraction {
    amounts: Vec<u64>,
    /// The rows of the heaps below `max_amount`. All other heaps allow every move.
    small_heaps: RowIndex,
    max_amount: u64,
    node_count: u64,
}

impl Subtraction {
    /// `amounts` must be positive.
    pub(crate) fn new(node_count: u64, amounts: impl IntoIterator<Item = u64>) -> Self {
        let amounts = amounts.into_iter().filter(|&amount| amount < node_count);
        let amounts = amounts.sorted_unstable().dedup().collect_vec();
        let max_amount = amounts.last().copied().unwrap_or(0);
        let get_degree = |heap| amounts.partition_point(|&amount| amount <= heap) as u64;
        let small_heaps = RowIndex::new(max_amount, get_degree);
        Self {
            amounts,
            small_heaps,
            max_amount,
            node_count,
        }
    }
}

impl EdgeList for Subtraction {
    fn len(&self) -> u64 {
        let large_heap_count = self.node_count - self.max_amount;
        self.small_heaps.edge_count() + large_heap_count * self.amounts.len() as u64
    }

    fn get(&self, index: u64) -> Edge {
        let degree = self.amounts.len() as u64;
        let (heap, rank) = match index.checked_sub(self.small_heaps.edge_count()) {
            Some(offset) => (self.max_amount + offset / degree, offset % degree),
            None => self.small_heaps.locate_edge(index),
        };
        [heap, heap - self.amounts[rank as usize]]
    }
}

/// A queen moves toward node 0 on a square board in row-major order.
pub(crate) struct Wythoff {
    side: u64,
    rows: RowIndex,
}

impl Wythoff {
    /// Takes the first `node_count` cells of the smallest board that has that many.
    pub(crate) fn new(node_count: u64) -> Self {
        let side = (node_count - 1).isqrt() + 1;
        let get_degree = |cell: u64| cell / side + cell % side + (cell / side).min(cell % side);
        let rows = RowIndex::new(node_count, get_degree);
        Self { side, rows }
    }
}

impl EdgeList for Wythoff {
    fn len(&self) -> u64 {
        self.rows.edge_count()
    }

    fn get(&self, index: u64) -> Edge {
        let (cell, rank) = self.rows.locate_edge(index);
        let (row, column) = (cell / self.side, cell % self.side);
        let (step, first_rank) = if rank < column {
            (1, 0)
        } else if rank < column + row {
            (self.side, column)
        } else {
            (self.side + 1, column + row)
        };
        [cell, cell - step * (rank - first_rank + 1)]
    }
}

/// Three groups of about `k` nodes, on which solvers for cycles need many rounds over many edges.
///
/// The first group is a complete graph, with the values 0 to `k`. Node `i` of the second has a move
/// to each of the values up to `i + 1`, except `i`. The third group points to all of the second.
pub(crate) struct Gaps {
    k: u64,
    rows: RowIndex,
}

impl Gaps {
    pub(crate) fn new(node_count: u64) -> Self {
        let k = (node_count / 3).max(1);
        let rows = RowIndex::new(node_count, |node| match node {
            _ if node <= k => node,
            _ if node <= 2 * k => node - k,
            _ => k,
        });
        Self { k, rows }
    }
}

impl EdgeList for Gaps {
    fn len(&self) -> u64 {
        self.rows.edge_count()
    }

    fn get(&self, index: u64) -> Edge {
        let ((node, rank), k) = (self.rows.locate_edge(index), self.k);
        let target = match node {
            _ if node <= k => rank,
            _ if node <= 2 * k => rank + u64::from(rank + 1 == node - k),
            _ => k + 1 + rank,
        };
        [node, target]
    }
}

/// The highest node points to all others.
pub(crate) struct Fan {
    pub(crate) node_count: u64,
}

impl EdgeList for Fan {
    fn len(&self) -> u64 {
        self.node_count - 1
    }

    fn get(&self, index: u64) -> Edge {
        [self.node_count - 1, index]
    }
}
