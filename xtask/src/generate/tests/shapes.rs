use itertools::{Itertools, iproduct};

use super::{WIDTHS, generate_graph, generate_tree, generate_values, list_shapes};
use crate::game::Game;
use crate::generate::Shape;
use crate::reference::{compute_liveness, solve_acyclic, solve_graph};

#[test]
fn acyclic_graphs_are_sorted_and_point_downward() {
    let mut shapes = list_shapes(Game::Graph);
    shapes.retain(|shape| !shape.has_cycles());
    for (shape, node_count, width) in iproduct!(shapes, [1, 2, 3, 17, 100], WIDTHS) {
        // One node has no edge to repeat, which another test covers.
        if shape == Shape::Repeated && node_count == 1 {
            continue;
        }
        let args =
            format!("{shape} --nodes {node_count} {width} --order sorted --numbering natural");
        let edges = generate_graph(&args).edges;
        assert!(edges.is_sorted_by_key(|[source, _]| source), "{args}");
        assert!(
            edges
                .iter()
                .all(|&[source, target]| target < source && source < node_count),
            "{args}"
        );
    }
}

#[test]
fn small_graphs_have_the_edges_of_their_definition() {
    for (node_count, width) in iproduct!(1..12, [1, 2, 5]) {
        let top = node_count - 1;
        let get_layer = |node: u32| node.div_ceil(width);
        let definitions: [(_, &dyn Fn(u32, u32) -> bool); _] = [
            ("chain", &|from, to| from == to + 1),
            ("band", &|from, to| from <= to + width),
            ("complete", &|_, _| true),
            ("fan", &|from, _| from == top),
            ("broom", &|from, to| from == top || from == to + 1),
            ("subtraction", &|from, to| [1, 3, 4].contains(&(from - to))),
            ("random --degree 99 --simple", &|from, to| {
                from <= to + width
            }),
            ("layers --degree 99 --simple", &|from, to| {
                get_layer(from) == get_layer(to) + 1
            }),
            ("hubs --degree 99 --simple", &|from, to| {
                to < width || from + width > top
            }),
        ];
        for (shape, has_edge) in definitions {
            let args = format!("{shape} --nodes {node_count} --width {width}");
            let pairs = iproduct!(0..node_count, 0..node_count);
            let expected = pairs.filter(|&(from, to)| from > to && has_edge(from, to));
            let edges = generate_graph(&args).edges.into_iter().sorted();
            assert!(edges.eq(expected.map(<[u32; 2]>::from)), "{args}");
        }
    }
}

#[test]
fn cyclic_shapes_have_cycles() {
    for shape in list_shapes(Game::Graph)
        .iter()
        .filter(|shape| shape.has_cycles())
    {
        let edges = generate_graph(&format!("{shape} --nodes 2000")).edges;
        assert_eq!(solve_acyclic(2000, &edges), None, "{shape}");
    }
}

#[test]
fn trees_have_the_requested_node_count_and_one_leaf_parity() {
    for (shape, node_count, width) in iproduct!(list_shapes(Game::Tree), 1..40, WIDTHS) {
        let args = format!("{shape} --nodes {node_count} {width} --seed {node_count}");
        assert_eq!(
            compute_liveness(&generate_tree(&args)).unwrap().len(),
            node_count,
            "{args}"
        );
    }
}

#[test]
fn deterministic_trees_have_the_parents_of_their_definition() {
    type GetParent = fn(u32) -> u32;
    let definitions: [(_, GetParent); _] = [
        ("path", |node| node - 1),
        ("star", |_| 0),
        ("balanced --leaves any", |node| (node - 1) / 2),
        ("caterpillar --leaves any", |node| (node - 1) / 3 * 3),
    ];
    for ((shape, get_parent), node_count) in iproduct!(definitions, 1..20) {
        let parents = generate_tree(&format!("{shape} --nodes {node_count}")).parents;
        assert_eq!(
            parents[1..],
            (1..node_count).map(get_parent).collect_vec(),
            "{shape}"
        );
    }
    assert_eq!(
        generate_tree("path --nodes 5 --numbering reversed").parents,
        [0, 2, 3, 4, 0]
    );
    assert_eq!(
        generate_tree("balanced --nodes 7").parents,
        [0, 0, 0, 1, 1, 2, 2]
    );
}

#[test]
fn deterministic_graphs_have_their_known_values() {
    let repeat = |period: &[u32]| period.iter().copied().cycle().take(300).collect_vec();
    assert_eq!(
        generate_values("complete --nodes 300"),
        (0..300).collect_vec()
    );
    assert_eq!(
        generate_values("band --nodes 300 --width 3"),
        repeat(&[0, 1, 2, 3])
    );
    assert_eq!(
        generate_values("subtraction --nodes 300"),
        repeat(&[0, 1, 0, 1, 2, 3, 2])
    );
    assert_eq!(
        generate_values("gaps --nodes 10"),
        [0, 1, 2, 3, 0, 1, 2, 3, 3, 3]
    );
    let values = generate_values("wythoff --nodes 121");
    let cells = values.iter().positions(|&value| value == 0);
    let p_positions = cells
        .map(|cell| (cell / 11, cell % 11))
        .filter(|(row, column)| row <= column);
    assert_eq!(
        p_positions.collect_vec(),
        [(0, 0), (1, 2), (3, 5), (4, 7), (6, 10)]
    );
}

#[test]
fn leaves_any_adds_no_leaves() {
    let tree = generate_tree("tree --nodes 50 --leaves any");
    assert!(compute_liveness(&tree).is_err());
    assert_eq!(
        generate_tree("tree --nodes 50 --toward root").parents,
        tree.parents
    );
}

#[test]
fn self_loop_changes_no_existing_value() {
    let kinds = [
        ("beside", "inf()"),
        ("above", "inf(2)"),
        ("below", "inf(0)"),
    ];
    for (args, (kind, loop_value)) in iproduct!(["complete --nodes 3", "chomp --start 2x2"], kinds)
    {
        let (base, graph) = (
            generate_graph(args),
            generate_graph(&format!("{args} --loop {kind}")),
        );
        let loop_node = base.counts.len();
        let values = solve_graph(graph.counts.len(), &graph.edges);
        assert_eq!(values[..loop_node], solve_graph(loop_node, &base.edges));
        assert_eq!(values[loop_node].to_string(), loop_value, "{args} {kind}");
        let enters_loop = |&[from, to]: &[u32; 2]| from < to && to as usize == loop_node;
        assert_eq!(graph.edges.iter().any(enters_loop), kind == "below");
    }
}
