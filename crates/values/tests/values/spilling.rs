//! Results under a budget that the edges exceed, against the definition of a value.

use std::assert_matches;

use grundy_runtime::{Budget, ResourceError};
use grundy_values::{Edge, EdgeSlice, Method, Value, Values, solve, solve_with_cycles};

use crate::{permute, run_on_threads, solve_as_sums};

const NODE_COUNT: u32 = 1 << 12;
/// At four bytes each, the edges exceed the limit.
const EDGE_COUNT: u32 = 1 << 21;
const LIMIT: u64 = 6 << 20;

/// Edges that are grouped by source or shuffled, between permuted nodes, and the value of each node.
fn create_graph(is_shuffled: bool) -> (Vec<Edge>, Vec<u64>) {
    let degree = EDGE_COUNT / NODE_COUNT;
    let (mut edges, mut values) = (Vec::new(), vec![0; NODE_COUNT as usize]);
    for rank in 1..NODE_COUNT {
        let source = permute(rank, NODE_COUNT);
        let mut is_excluded = vec![false; NODE_COUNT as usize];
        for index in 0..degree {
            let target = permute((index * index + rank / 2) % rank, NODE_COUNT);
            is_excluded[values[target as usize] as usize] = true;
            edges.push(Edge { source, target });
        }
        values[source as usize] = is_excluded.iter().take_while(|&&is| is).count() as u64;
    }
    if is_shuffled {
        let indices = (0..EDGE_COUNT).map(|index| permute(index, EDGE_COUNT) as usize);
        edges = indices
            .filter_map(|index| edges.get(index).copied())
            .collect();
    }
    (edges, values)
}

/// Runs `job` within the limit, after showing that it needs a temporary file there.
fn run_spilled(job: impl Fn() -> Vec<u64> + Sync) -> Vec<u64> {
    run_on_threads(2, || {
        let without_directory = Budget::new(LIMIT).with_spill_directory("missing/directory");
        assert_matches!(
            without_directory.run(&job),
            Err(ResourceError::Spill { .. })
        );
        Budget::new(LIMIT).run(&job).unwrap()
    })
}

fn list_values(values: &Values) -> Vec<u64> {
    values.iter().map(|value| value.0).collect()
}

#[test]
fn every_method_solves_spilled_edges() {
    for is_shuffled in [false, true] {
        let (edges, expected) = create_graph(is_shuffled);
        let edges = EdgeSlice::new(NODE_COUNT, &edges).unwrap();
        for method in [Method::Search, Method::Levels] {
            let values = run_spilled(|| list_values(&solve(edges, method).unwrap()));
            assert!(values == expected, "{method:?}, is_shuffled {is_shuffled}");
        }
    }
}

#[test]
fn spilled_moves_stay_whole() {
    let (edges, expected) = create_graph(true);
    let edges = EdgeSlice::new(NODE_COUNT, &edges).unwrap();
    assert!(run_spilled(|| list_values(&solve_as_sums(edges).unwrap())) == expected);
}

#[test]
fn a_cycle_is_solved_among_spilled_edges() {
    let (mut edges, expected) = create_graph(false);
    let (sink, looping) = (permute(0, NODE_COUNT), NODE_COUNT);
    edges.extend([(looping, looping), (looping, sink)].map(Edge::from));
    let edges = EdgeSlice::new(NODE_COUNT + 1, &edges).unwrap();
    let values = run_spilled(|| {
        let solution = solve_with_cycles(edges, Method::Auto).unwrap();
        assert_matches!(solution.value(looping), Value::Infinite(exits) if exits == [0]);
        (0..NODE_COUNT).map(|node| solution.get(node).0).collect()
    });
    assert!(values == expected);
}

#[test]
fn nodes_that_exceed_the_limit_are_an_error() {
    let edges = EdgeSlice::new(1 << 24, &[(0, 1), (2, 1), (1, 3)]).unwrap();
    let result = Budget::new(LIMIT).run(|| solve(edges, Method::Auto).is_ok());
    assert_matches!(result, Err(ResourceError::OutOfMemory { limit: LIMIT }));
}

#[test]
fn a_sparse_graph_that_fits_needs_no_temporary_file() {
    let node_count = 1 << 19;
    let chain = (1..node_count).map(|rank| [rank, rank - 1].map(|rank| permute(rank, node_count)));
    let edges = Vec::from_iter(chain.map(|[source, target]| Edge { source, target }));
    let edges = EdgeSlice::new(node_count, &edges).unwrap();
    let budget = Budget::new(36 * u64::from(node_count)).with_spill_directory("missing/directory");
    let solution = run_on_threads(1, || budget.run(|| solve(edges, Method::Auto)));
    assert_eq!(
        solution
            .unwrap()
            .unwrap()
            .get(permute(node_count - 1, node_count)),
        1
    );
}
