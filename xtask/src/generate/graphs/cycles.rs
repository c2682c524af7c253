//! Graphs with cycles.

use clap::ValueEnum;
use foldhash::HashMap;

use super::edge_list::{Edge, EdgeList};
use crate::random::Rng;
use crate::reference::sort_sinks_first;

/// An acyclic graph with about one edge in `period` reversed.
pub(crate) struct RandomReversals {
    pub(crate) edges: Box<dyn EdgeList>,
    pub(crate) period: u64,
    pub(crate) rng: Rng,
}

impl EdgeList for RandomReversals {
    fn len(&self) -> u64 {
        self.edges.len()
    }

    fn get(&self, index: u64) -> Edge {
        let [source, target] = self.edges.get(index);
        match self.rng.sample_below(index, self.period) {
            0 => [target, source],
            _ => [source, target],
        }
    }
}

/// An acyclic graph in which every 100th edge is replaced with the reverse of its predecessor, if
/// both ends of that are at least `min_node`. The values of lower nodes stay finite.
pub(crate) struct BackEdges {
    pub(crate) edges: Box<dyn EdgeList>,
    pub(crate) min_node: u64,
    /// If true, the first edge of each source is a spanning edge, and is never replaced.
    pub(crate) is_connected: bool,
}

impl EdgeList for BackEdges {
    fn len(&self) -> u64 {
        self.edges.len()
    }

    fn get(&self, index: u64) -> Edge {
        let edge = self.edges.get(index);
        if index % 100 == 99 {
            let [source, target] = self.edges.get(index - 1);
            if target >= self.min_node && (!self.is_connected || edge[0] == source) {
                return [target, source];
            }
        }
        edge
    }
}

/// Returns `edges` if a cycle is found in it, and otherwise replaces one edge with the reverse of
/// its predecessor. That keeps the graph simple and connected. Returns `None` if there is no edge
/// to spare.
///
/// `edges` must be a [`RandomReversals`] or a [`BackEdges`].
pub(crate) fn ensure_cycle(
    edges: Box<dyn EdgeList>,
    is_connected: bool,
) -> Option<Box<dyn EdgeList>> {
    /// The search bounds its memory by the last of these, and is exact up to twice as many edges.
    const WINDOW_LENS: [u64; 3] = [1 << 11, 1 << 15, 1 << 19];
    if WINDOW_LENS
        .iter()
        .any(|&len| has_cycle_at_ends(&*edges, len))
    {
        return Some(edges);
    }
    // The higher end of an edge is its source before any reversal.
    let get_row = |index| edges.get(index).into_iter().max();
    let starts_row = |index| index == 0 || get_row(index) != get_row(index - 1);
    let is_spare = |&index: &u64| !is_connected || !starts_row(index) && starts_row(index - 1);
    let index = (1..edges.len()).rfind(is_spare)?;
    Some(Box::new(OneBackEdge { edges, index }))
}

/// Returns true if the first and the last `window_len` edges contain a cycle.
fn has_cycle_at_ends(edges: &dyn EdgeList, window_len: u64) -> bool {
    let head_end = window_len.min(edges.len());
    let tail_start = (edges.len() - head_end).max(head_end);
    let mut ranks = HashMap::default();
    let mut intern_node = |node| {
        let next_rank = ranks.len() as u32;
        *ranks.entry(node as u32).or_insert(next_rank)
    };
    let indices = (0..head_end).chain(tail_start..edges.len());
    let window: Vec<_> = indices
        .map(|index| edges.get(index).map(&mut intern_node))
        .collect();
    sort_sinks_first(ranks.len(), &window).is_none()
}

/// Replaces the edge at `index` with the reverse of its predecessor.
struct OneBackEdge {
    edges: Box<dyn EdgeList>,
    index: u64,
}

impl EdgeList for OneBackEdge {
    fn len(&self) -> u64 {
        self.edges.len()
    }

    fn get(&self, index: u64) -> Edge {
        if index != self.index {
            return self.edges.get(index);
        }
        let [source, target] = self.edges.get(index - 1);
        [target, source]
    }
}

/// How a new node with a self-loop is attached to an acyclic graph. No existing value changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum SelfLoop {
    /// With no other edge
    Beside,
    /// With an edge to the start position, or else to the highest node
    Above,
    /// Between an existing sink and a new one
    Below,
}

impl SelfLoop {
    pub(crate) fn node_count(self) -> u64 {
        if self == Self::Below { 2 } else { 1 }
    }

    /// `new` is the first unused node.
    pub(crate) fn list_edges(self, new: u32, top: u32, sink: u32) -> Vec<[u32; 2]> {
        match self {
            Self::Beside => vec![[new, new]],
            Self::Above => vec![[new, new], [new, top]],
            Self::Below => vec![[sink, new], [new, new], [new, new + 1]],
        }
    }
}

/// A chain down to node 0, with each run of `ring_len` nodes above it closed into a cycle.
pub(crate) struct Rings {
    pub(crate) node_count: u64,
    pub(crate) ring_len: u64,
}

impl EdgeList for Rings {
    fn len(&self) -> u64 {
        let chain_len = self.node_count - 1;
        chain_len + chain_len.div_ceil(self.ring_len)
    }

    fn get(&self, index: u64) -> Edge {
        let bottom = 1 + index / (self.ring_len + 1) * self.ring_len;
        match index % (self.ring_len + 1) {
            0 => [bottom, (bottom + self.ring_len).min(self.node_count) - 1],
            rank => [bottom + rank - 1, bottom + rank - 2],
        }
    }
}
