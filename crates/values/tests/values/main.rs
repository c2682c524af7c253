//! The crate through its public API.

mod cycles;
mod growth;
mod play;
mod spilling;
mod sums;

use grundy_csr::feed::{END_OF_MOVE, MappedSource, SumMoves};
use grundy_runtime::TrackingAllocator;
use grundy_values::{Edge, EdgeSlice, Error, SumSolution, solve_sums};

#[global_allocator]
static ALLOCATOR: TrackingAllocator = TrackingAllocator::SYSTEM;

fn run_on_threads<T: Send>(thread_count: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count);
    pool.build().unwrap().install(work)
}

/// A bijection of `0..node_count` that separates neighbours. `node_count` must be a power of two.
fn permute(node: u32, node_count: u32) -> u32 {
    node.wrapping_mul(0x9e37_79b1) % node_count
}

/// Solves a graph as moves of one part each.
fn solve_as_sums(edges: EdgeSlice<'_>) -> Result<SumSolution, Error> {
    let terminate = |edges: &[Edge], moves: &mut Vec<Edge>| {
        for &edge in edges {
            moves.extend([edge, (edge.source, END_OF_MOVE).into()]);
        }
    };
    solve_sums(SumMoves::from_terminated_edges(MappedSource::new(
        edges, &terminate,
    )))
}
