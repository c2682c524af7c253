use itertools::{Itertools, iproduct};

use super::{WIDTHS, generate_graph, generate_text, generate_values, list_shapes};
use crate::game::Game;
use crate::generate::{Input, Shape};
use crate::position::GraphPosition;
use crate::reference::solve_acyclic;

const CONSTRAINTS: [&str; 4] = ["", "--simple", "--connected", "--simple --connected"];

/// Asserts that the graph satisfies the constraints in `args`.
fn generate_checked(args: &str) -> GraphPosition {
    let graph = generate_graph(args);
    assert!(!args.contains("--simple") || graph.is_simple(), "{args}");
    assert!(
        !args.contains("--connected") || graph.is_connected(),
        "{args}"
    );
    graph
}

fn has_cycle(graph: &GraphPosition) -> bool {
    solve_acyclic(graph.counts.len(), &graph.edges).is_none()
}

#[test]
fn every_shape_satisfies_its_constraints() {
    let mut shapes = list_shapes(Game::Graph);
    shapes.retain(|&shape| shape != Shape::Repeated);
    for (shape, node_count, width, constraints) in
        iproduct!(shapes, [1, 2, 7, 120], WIDTHS, &CONSTRAINTS[1..])
    {
        let args = format!(
            "{shape} --nodes {node_count} {width} {constraints} --order sorted --numbering natural"
        );
        if !shape.has_cycles() {
            let edges = generate_checked(&args).edges;
            assert!(
                edges.iter().all(|[source, target]| source > target),
                "{args}"
            );
            assert!(edges.is_sorted_by_key(|[source, _]| source), "{args}");
        } else if let Err(error) = Input::from_args(&args) {
            let is_tree = constraints.contains("--simple --connected") && width == "--width 1";
            assert!(node_count <= 2 || is_tree, "{args}: {error}");
        } else {
            assert!(has_cycle(&generate_checked(&args)), "{args}");
        }
    }
    generate_checked("back-edges --nodes 3000 --edges 3000 --connected");
    generate_checked("repeated --nodes 300 --connected");
    assert!(!generate_graph("node-kayles --start 2x4").is_simple());
    generate_checked("node-kayles --start 2x4 --order recursion --simple --connected");
}

/// Covers every feasible and infeasible size up to 7 nodes, for every shape that is not a preset.
#[test]
fn small_graphs_have_their_size_and_defining_property_or_are_rejected() {
    use Shape::*;
    let mut shapes = list_shapes(Game::Graph);
    shapes.retain(|&shape| shape.has_cycles() || (shape as usize) <= Wythoff as usize);
    let sizes = [1, 2, 3, 4, 7]
        .into_iter()
        .flat_map(|nodes| (0..=nodes * (nodes - 1) / 2 + 2).map(move |edges| (nodes, edges)));
    for (shape, (nodes, edges), constraints) in iproduct!(shapes, sizes, CONSTRAINTS) {
        let args = format!("{shape} --nodes {nodes} --edges {edges} {constraints}");
        let (is_simple, is_connected) = (args.contains("--simple"), args.contains("--connected"));
        let spanning_edges = if is_connected { nodes - 1 } else { 0 };
        let min_edges = match shape {
            Repeated if is_simple => usize::MAX,
            Repeated => spanning_edges + 2,
            _ if shape.has_cycles() => (spanning_edges + 1).max(2),
            _ => spanning_edges,
        };
        let max_edges = match shape {
            // The edge that closes a ring is one more than an acyclic graph can have.
            Ring | Rings if nodes == 2 => 2,
            Ring | Rings if is_simple && nodes > 2 => nodes * (nodes - 1) / 2 + 1,
            // At these sizes, each layer has one node.
            Layers if is_simple => nodes - 1,
            _ if is_simple || nodes == 1 => nodes * (nodes - 1) / 2,
            _ => usize::MAX,
        };
        if !(min_edges..=max_edges).contains(&edges) {
            assert!(Input::from_args(&args).is_err(), "{args}");
            continue;
        }
        let graph = generate_checked(&args);
        assert_eq!(
            (graph.counts.len(), graph.edges.len()),
            (nodes, edges),
            "{args}"
        );
        assert_eq!(has_cycle(&graph), shape.has_cycles(), "{args}");
        assert!(shape != Repeated || !graph.is_simple(), "{args}");
    }
}

#[test]
fn random_cyclic_shapes_have_a_cycle_for_every_seed() {
    let sizes = ["--nodes 10 --edges 20", "--nodes 150 --edges 150"];
    for (shape, size, constraints, seed) in iproduct!(
        ["cyclic", "digraph", "back-edges"],
        sizes,
        CONSTRAINTS,
        1..=20
    ) {
        let args = format!("{shape} {size} {constraints} --seed {seed}");
        assert!(has_cycle(&generate_checked(&args)), "{args}");
    }
    assert!(has_cycle(&generate_checked(
        "cyclic --nodes 100000 --edges 5000 --simple"
    )));
}

#[test]
fn saturated_graph_has_exactly_the_edges_that_its_shape_samples() {
    for (shape, width, connected) in iproduct!(
        ["deep", "layers", "hubs"],
        [1, 3, 8, 20],
        ["", "--connected"]
    ) {
        let args = format!("{shape} --nodes 12 --width {width} --degree 1000 {connected}");
        let sampled = generate_graph(&args).edges.into_iter().sorted().dedup();
        let saturated = generate_checked(&format!("{args} --simple")).edges;
        assert!(sampled.eq(saturated.into_iter().sorted()), "{args}");
    }
}

#[test]
fn edge_count_alone_determines_the_node_count() {
    let count_nodes = |args| generate_checked(args).counts.len();
    assert_eq!(count_nodes("random --edges 10 --simple"), 5);
    assert_eq!(count_nodes("sparse --edges 10 --connected"), 11);
    assert_eq!(count_nodes("random --edges 0 --connected"), 1);
}

#[test]
fn padded_shape_uses_as_many_nodes_as_possible() {
    for edges in ["--edges 4950", "--edges 5850 --connected"] {
        let args = format!("complete --nodes 1000 {edges}");
        generate_checked(&args);
        assert_eq!(generate_values(&args).into_iter().max(), Some(99));
    }
    assert_eq!(
        generate_graph("chain --nodes 50 --edges 49"),
        generate_graph("chain --nodes 50")
    );
}

#[test]
fn maximum_node_count_does_not_overflow() {
    let text = generate_text("random --nodes 4294967294 --edges 300 --simple --format edges");
    let numbers = text
        .split_whitespace()
        .skip(2)
        .map(|token| token.parse::<u32>().unwrap());
    let edges: Vec<(_, _)> = numbers.tuples().collect();
    assert!(edges.iter().all(|(source, target)| source > target) && edges.is_sorted());
    assert!(edges[299].0 > 4_200_000_000);
}
