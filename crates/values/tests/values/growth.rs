//! Work and memory grow linearly, for every driver, on hubs, long chains and late cycles.

use std::cell::Cell;

use grundy_csr::storage::read_count;
use grundy_runtime::Budget;
use grundy_values::{
    Csr, Edge, EdgeSlice, Error, Method, Play, Values, estimate_memory, solve, solve_with_cycles,
    strategy,
};

use crate::{permute, run_on_threads, solve_as_sums};

const NODE_COUNT: u32 = 1 << 14;
/// A quadratic search of these shapes reads each edge thousands of times.
const MAX_READS_PER_EDGE: usize = 32;
/// What does not grow with the graph, on one thread.
const BUFFER_BYTES: u64 = 6 << 20;

type Pairs = Vec<(u32, u32)>;

/// Each acyclic shape, and an edge that closes a cycle in it as late as possible.
fn create_shapes() -> [(&'static str, Pairs, (u32, u32)); 5] {
    let (hub, last) = (NODE_COUNT / 2, NODE_COUNT - 1);
    let chain = |nodes: std::ops::Range<u32>| nodes.map(|node| (node, node + 1));
    let fan_out = || (hub + 1..NODE_COUNT).map(|node| (hub, node));
    let fan_in = (0..hub).map(|node| (node, hub));
    [
        ("chain", chain(0..last).collect(), (last, last - 1)),
        ("ring", chain(0..last).collect(), (last, 0)),
        (
            "chain to a hub",
            chain(0..hub).chain(fan_out()).collect(),
            (hub, hub),
        ),
        (
            "two-sided hub",
            fan_in.chain(fan_out()).collect(),
            (last, hub),
        ),
        (
            "hub over a chain",
            fan_out().chain(chain(hub + 1..last)).collect(),
            (last, hub),
        ),
    ]
}

/// Calls `check` with each shape, in each numbering, without and with its cycle.
fn for_each_graph(check: impl Fn(&str, EdgeSlice<'_>, bool) + Sync) {
    let numberings: [fn(u32) -> u32; 3] = [
        |node| node,
        |node| NODE_COUNT - 1 - node,
        |node| permute(node, NODE_COUNT),
    ];
    for (name, mut pairs, back_edge) in create_shapes() {
        for has_cycle in [false, true] {
            pairs.extend(has_cycle.then_some(back_edge));
            for (index, renumber) in numberings.iter().enumerate() {
                let to_edge = |&(source, target)| Edge::from((renumber(source), renumber(target)));
                let edges = Vec::from_iter(pairs.iter().map(to_edge));
                let name = format!("{name}, numbering {index}, has_cycle {has_cycle}");
                let edges = EdgeSlice::new(NODE_COUNT, &edges).unwrap();
                run_on_threads(1, || check(&name, edges, has_cycle));
            }
        }
    }
}

/// Runs `job` within a linear budget, and asserts that it reads a linear number of targets.
fn run_in_linear_bounds<T>(name: &str, job: impl FnOnce() -> T) -> T {
    let limit = estimate_memory(NODE_COUNT.into(), NODE_COUNT.into(), true) + BUFFER_BYTES;
    read_count::take();
    let result = Budget::new(limit).run(job);
    let read_count = read_count::take();
    assert!(
        read_count <= MAX_READS_PER_EDGE * NODE_COUNT as usize,
        "{name}: {read_count} reads"
    );
    result.unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn is_cycle<T>(result: Result<T, Error>) -> bool {
    matches!(result, Err(Error::Cycle(_)))
}

#[test]
fn reads_are_counted() {
    let graph = Csr::from_iter([(0, 2), (2, 1), (2, 3)]);
    let read_count = run_on_threads(1, || {
        solve(&graph, Method::Search).unwrap();
        read_count::take()
    });
    assert!(read_count >= 3);
}

#[test]
fn every_method_is_linear() {
    for_each_graph(|name, edges, has_cycle| {
        for method in [Method::Auto, Method::Search, Method::Levels] {
            let result = run_in_linear_bounds(name, || solve(edges, method));
            assert_eq!(is_cycle(result), has_cycle, "{name}, {method:?}");
        }
    });
}

#[test]
fn cyclic_values_and_strategies_are_linear() {
    let play = Play {
        allow_cycles: true,
        ..Play::default()
    };
    for_each_graph(|name, edges, has_cycle| {
        let solution = run_in_linear_bounds(name, || solve_with_cycles(edges, Method::Search));
        assert_eq!(solution.unwrap().method().is_none(), has_cycle, "{name}");
        let best_play = run_in_linear_bounds(name, || strategy(edges, &play, Method::Search));
        assert_eq!(best_play.unwrap().method().is_none(), has_cycle, "{name}");
    });
}

#[test]
fn sums_are_linear() {
    for_each_graph(|name, edges, has_cycle| {
        let result = run_in_linear_bounds(name, || solve_as_sums(edges));
        assert_eq!(is_cycle(result), has_cycle, "{name}");
    });
}

#[test]
fn a_closure_lists_each_move_at_most_three_times() {
    for_each_graph(|name, edges, has_cycle| {
        let (Ok(graph), move_count) = (Csr::build(edges), Cell::new(0));
        let list_moves = |node| {
            move_count.update(|count| count + graph.successors(node).len() as u64);
            graph.successors(node).iter().copied()
        };
        let result = run_in_linear_bounds(name, || Values::from_moves(NODE_COUNT, list_moves));
        assert_eq!(is_cycle(result), has_cycle, "{name}");
        assert!(move_count.get() <= 3 * graph.edge_count(), "{name}");
    });
}
