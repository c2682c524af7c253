//! Sprague-Grundy values of huge graphs, and winning play for stones on them.
//!
//! ```
#![doc = include_str!("../examples/edges.rs")]
//! ```
//!
//! Stones sit on the nodes of a directed graph, and a move slides one stone along one edge. Whoever
//! cannot move loses. A node's value is the least number missing from its successors' values (their
//! *mex*), and the player to move wins unless the values under all stones XOR to zero.
//!
//! | For | Use |
//! | --- | --- |
//! | Values, outcomes and winning moves, for any number of stones | [`solve`] |
//! | The same where play can go on for ever | [`solve_with_cycles`] |
//! | The fastest win for one stone, in normal or misère play | [`strategy`] |
//! | Stored moves that split a position into parts | [`solve_sums`] |
//! | A closure in place of edges | [`Values::from_moves`], [`Values::from_rule`] |
//!
//! Work runs on the current rayon pool. The feature `petgraph` adds `Values::from_petgraph`.

mod closure;
mod cycle_data;
mod cyclic;
mod drivers;
mod error;
mod fold;
mod memory;
mod mex;
mod moves;
mod outcomes;
#[cfg(feature = "petgraph")]
mod petgraph;
mod piles;
mod position;
mod solution;
mod solve;
mod strategy;
mod sums;
mod value_table;
mod values;

pub use closure::MoveSink;
pub use drivers::Method;
pub use error::Error;
pub use grundy_csr::{Csr, Edge, EdgeSlice, EdgeSource, NodeOutOfRange, Rows};
pub use grundy_nimber::{Nimber, Outcome};
pub use memory::estimate_memory;
pub use mex::Mex;
pub use position::Position;
pub use solution::{GraphSummary, Solution};
pub use solve::{CyclicSolution, solve, solve_with_cycles};
pub use strategy::{Advice, Play, Strategy, strategy};
pub use sums::{SumMove, SumSolution, solve_sums};
pub use values::{Value, Values};
