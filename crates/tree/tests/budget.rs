//! Memory grows linearly with the nodes, and a budget stops a call with an error.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use grundy_runtime::{Budget, ResourceError, TrackingAllocator};
use grundy_tree::{Position, Toward, Tree};

#[global_allocator]
static ALLOCATOR: TrackingAllocator = TrackingAllocator::SYSTEM;

/// The buffers of two threads.
const FIXED_BYTES: u64 = 2 << 20;

/// A path in scattered order and a star, with edges that point either way. `node_count` is prime.
fn create_shapes(node_count: u32) -> [Vec<(u32, u32)>; 2] {
    let path = (1..node_count).map(|node| (node, (node + 77_777) % node_count));
    let star = (1..node_count).map(|node| (node, 0));
    let mix = |(a, b): (u32, u32)| if a % 3 == 0 { (a, b) } else { (b, a) };
    [path.map(mix).collect(), star.map(mix).collect()]
}

fn solve(edges: &[(u32, u32)], counts: &[u64]) -> u64 {
    let tree = Tree::from_edges(counts.len() as u32, edges, Some(0), Toward::Root).unwrap();
    assert!(tree.height() > 0);
    Position::new(tree, counts).unwrap().count_winning_swaps()
}

#[test]
fn memory_is_linear_and_a_budget_below_it_is_an_error() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build()
        .unwrap();
    for node_count in [100_003, 400_009] {
        let counts = Vec::from_iter((0..u64::from(node_count)).map(|node| node % 1000));
        for edges in create_shapes(node_count) {
            let run = |limit| pool.install(|| Budget::new(limit).run(|| solve(&edges, &counts)));
            let enough = run(FIXED_BYTES + 24 * u64::from(node_count));
            assert_eq!(enough.unwrap(), solve(&edges, &counts));
            let too_little = run(12 * u64::from(node_count));
            assert!(matches!(too_little, Err(ResourceError::OutOfMemory { .. })));
        }
    }
}

#[test]
fn a_cancelled_call_stops() {
    let budget = Budget::unlimited().with_cancel_flag(Arc::new(AtomicBool::new(true)));
    let result = budget.run(|| solve(&[(0, 1)], &[1, 2]));
    assert!(matches!(result, Err(ResourceError::Cancelled)));
}
