//! The extension module `grundy._core`, which the Python package `grundy` wraps.
//!
//! Nodes are indices here, and arguments have been validated. The Python layer maps the caller's
//! objects to indices, and holds the locks and the documentation.

mod error;
mod graph;
mod heap;
mod intern;
mod solution;
mod solver;
mod source;
mod tree;
mod worker;

use grundy_runtime::TrackingAllocator;

#[global_allocator]
static ALLOCATOR: TrackingAllocator = TrackingAllocator::SYSTEM;

#[pyo3::pymodule(name = "_core")]
mod extension {
    #[pymodule_export]
    use crate::{
        error::InvalidEnd,
        graph::Graph,
        heap::HeapGame,
        intern::intern_graph,
        solution::Solution,
        solver::{Solver, Sum},
        tree::TreePosition,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
