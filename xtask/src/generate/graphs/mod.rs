//! Graph families that compute any one of their edges on demand.
//!
//! Nodes are numbered from 0, and edges are indexed by ascending source. Except in `cycles`, every
//! edge points to a lower node.

mod connected;
mod cycles;
mod distinct;
mod distribution;
mod edge_list;
mod independent;
mod random;
mod regular;
mod row_index;
mod sample;

pub(super) use self::cycles::{BackEdges, RandomReversals, Rings, SelfLoop, ensure_cycle};
pub(super) use self::distribution::Distribution;
pub(super) use self::edge_list::{Chained, Edge, EdgeList};
pub(super) use self::random::RandomGraph;
pub(super) use self::regular::{Fan, Gaps, Subtraction, Wythoff};
