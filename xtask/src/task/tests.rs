//! Suites under many combinations of limits.

use clap::Parser;
use itertools::{Itertools, iproduct};

use super::{Limits, TaskOptions, TestCase, list_suite};
use crate::interval::Interval;
use crate::position::Position;
use crate::reference::{Value, count_wins, solve_graph};

pub(crate) fn parse_limits(args: &str) -> anyhow::Result<Limits> {
    #[derive(Parser)]
    struct Cli {
        #[command(flatten)]
        task: TaskOptions,
    }
    let args = ["suite"].into_iter().chain(args.split_whitespace());
    Limits::new(&Cli::try_parse_from(args)?.task)
}

pub(super) fn generate_position(case: &TestCase) -> Position {
    case.generate().unwrap().input.to_position().unwrap()
}

fn find_bounds(numbers: impl Iterator<Item = u64>) -> Interval {
    let (min, max) = numbers.minmax().into_option().unwrap();
    Interval::new(min, max)
}

/// Asserts that the suite is within `limits`, and returns the bounds that it reaches.
fn measure_suite(limits: Limits, seed: u64) -> Limits {
    let positions = list_suite(&limits, seed)
        .iter()
        .map(generate_position)
        .collect_vec();
    for position in &positions {
        assert!(
            limits.allows(position) && count_wins(position).is_ok(),
            "{limits}\n{position:?}"
        );
    }
    Limits {
        nodes: find_bounds(positions.iter().map(Position::node_count)),
        edges: find_bounds(positions.iter().map(Position::edge_count)),
        counts: find_bounds(positions.iter().flat_map(Position::counts).copied()),
        ..limits
    }
}

#[test]
fn graph_suites_reach_all_feasible_bounds() {
    let node_ranges = [(1, 1), (0, 2), (5, 5), (4, 30)].map(|(min, max)| Interval::new(min, max));
    let edge_ranges =
        [(0, 0), (0, 12), (10, 10), (20, 500)].map(|(min, max)| Interval::new(min, max));
    let constraints = ["", "--simple", "--connected", "--simple --connected"];
    let combinations = iproduct!(
        ["", "--allow-cycles"],
        node_ranges,
        edge_ranges,
        constraints
    );
    for (seed, (cycles, nodes, edges, constraints)) in (0..).zip(combinations) {
        let is_feasible = |&(nodes, edges): &(u64, u64)| {
            (edges + 1 >= nodes || !constraints.contains("connected"))
                && (2 * edges <= nodes * (nodes - 1)
                    || nodes > 1 && !constraints.contains("simple"))
        };
        let sizes = iproduct!(nodes.min.max(1)..=nodes.max, edges.min..=edges.max);
        let sizes = sizes.filter(is_feasible).collect_vec();
        let counts = ["0..0", "7..8", "0.."][seed as usize % 3];
        let args = format!(
            "graph --nodes {nodes} --edges {edges} --counts {counts} {constraints} {cycles}"
        );
        let limits = parse_limits(&args);
        assert_eq!(limits.is_err(), sizes.is_empty(), "{args}");
        if let Ok(limits) = limits {
            let expected = Limits {
                nodes: find_bounds(sizes.iter().map(|size| size.0)),
                edges: find_bounds(sizes.iter().map(|size| size.1)),
                counts: counts.parse().unwrap(),
                ..limits
            };
            assert_eq!(measure_suite(limits, seed), expected, "{args}");
        }
    }
}

#[test]
fn tree_suites_reach_their_bounds() {
    let sizes = [
        "--nodes 1..1",
        "--nodes 2..3",
        "--edges 0..40",
        "--nodes 17..17",
    ];
    for (size, counts, toward) in iproduct!(sizes, ["5..5", "8..15", "0.."], ["leaves", "root"]) {
        let limits =
            parse_limits(&format!("tree {size} --counts {counts} --toward {toward}")).unwrap();
        assert_eq!(measure_suite(limits, u64::MAX), limits);
    }
}

#[test]
fn every_seed_plants_every_position_within_the_default_counts() {
    let graph = "graph --nodes 2..60 --edges 0..200 --allow-cycles";
    for (args, max_seed) in [("tree --nodes 2..200", 30), (graph, 5)] {
        let limits = parse_limits(args).unwrap();
        for case in (1..=max_seed).flat_map(|seed| list_suite(&limits, seed)) {
            assert!(!case.generate().unwrap().is_unplanted, "{case:?}");
        }
    }
}

#[test]
fn cyclic_suite_has_cycles_without_being_all_draws() {
    let limits = parse_limits("graph --nodes 1..300 --edges 0..600 --allow-cycles").unwrap();
    for case in &list_suite(&limits, 1)[20..] {
        let position = generate_position(case);
        let Position::Graph(graph) = &position else {
            panic!("not a graph")
        };
        let acyclic_limits = Limits {
            allows_cycles: false,
            ..limits
        };
        assert!(!acyclic_limits.allows(&position), "{}", case.name);
        if case.name == "draw" {
            let values = solve_graph(graph.counts.len(), &graph.edges);
            let is_draw =
                |(value, &count): (&Value, &u64)| value.as_finite().is_none() && count > 1;
            assert!(values.iter().zip(&graph.counts).any(is_draw));
        } else {
            assert!(count_wins(&position).unwrap() > 0, "{}", case.name);
        }
    }
}

#[test]
fn default_limits_widen_to_fit_the_given_ones() {
    for (args, expected) in [
        (
            "graph --nodes 5..3000000 --connected",
            "5..3000000 --edges 4..2999999 ",
        ),
        ("graph --nodes 1..10 --edges 0.. --simple", "--edges 0..45 "),
        ("tree --edges 0..200000", "--nodes 1..200001 "),
    ] {
        let limits = parse_limits(args).unwrap().to_string();
        assert!(limits.contains(expected), "{limits}");
    }
}

#[test]
#[rustfmt::skip]
fn infeasible_limits_are_rejected() {
    for (args, message) in [
        ("graph --nodes 0..0", "has a node"),
        ("graph --nodes 1..4 --edges 7..9 --simple", "at most 6 edges"),
        ("graph --nodes 9..20 --edges 0..7 --connected", "at least 8 edges"),
        ("tree --nodes 2..5 --edges 5..9", "at most 4 edges"),
        ("graph --nodes 1..", "lower --nodes"),
        ("graph --edges 0..", "or --edges"),
        ("graph --nodes 18446744073709551615..", "lower --nodes"),
        ("graph --toward root", "only to trees"),
        ("graph --sections counts,parents", "only to trees"),
        ("graph --sections edges --counts 0..1", "needs `counts`"),
        ("tree --allow-cycles", "only to graphs"),
        ("tree --pointing up", "include `edges`"),
    ] {
        let error = parse_limits(args).unwrap_err();
        assert!(error.to_string().contains(message), "{args}: {error}");
    }
}
