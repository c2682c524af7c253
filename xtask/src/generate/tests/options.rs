use itertools::{Itertools, iproduct};

use super::{
    generate_graph, generate_position, generate_text, generate_tree, generate_values, list_shapes,
};
use crate::game::{Game, Toward};
use crate::generate::Input;
use crate::reference::{Value, compute_nim_sum, count_swaps, parse_contest, solve_graph};
use crate::sections::Sections;

#[test]
fn order_and_numbering_give_an_isomorphic_graph() {
    let base_args = "random --nodes 2000";
    let (base_edges, base_values) = (generate_graph(base_args).edges, generate_values(base_args));
    for order in ["nearly-sorted", "last-astray", "descending", "shuffled"] {
        let edges = generate_graph(&format!("{base_args} --order {order}")).edges;
        assert_ne!(edges, base_edges);
        assert!(edges.iter().sorted().eq(base_edges.iter().sorted()));
    }
    for numbering in ["reversed", "random"] {
        let args = format!("{base_args} --numbering {numbering}");
        assert_ne!(generate_graph(&args).edges, base_edges);
        assert!(
            generate_values(&args)
                .iter()
                .sorted()
                .eq(base_values.iter().sorted())
        );
    }
}

#[test]
fn counts_follow_their_options() {
    let list_distinct = |args| {
        let counts = generate_graph(&format!("chain --nodes 500 {args}")).counts;
        counts.into_iter().sorted().dedup().collect_vec()
    };
    assert_eq!(list_distinct("--counts 3..5"), [3, 4, 5]);
    assert_eq!(
        list_distinct("--counts 18446744073709551614.."),
        [u64::MAX - 1, u64::MAX]
    );
    assert_eq!(list_distinct("--counts 0.. --distinct 4").len(), 4);
}

#[test]
fn planted_graphs_have_the_requested_nim_sum() {
    let acyclic = iproduct!(
        ["chain", "complete", "relabelled"],
        ["zero", "cancel"],
        2..40,
        [4]
    );
    let cyclic = iproduct!(["rings --width 3"], ["zero", "cancel", "exit"], 7..40, [0]);
    for (shape, plant, seed, min) in acyclic.chain(cyclic) {
        let args = format!(
            "{shape} --nodes {seed} --counts {min}..{} --seed {seed} --plant {plant}",
            min + 1
        );
        let graph = generate_graph(&args);
        assert!(
            graph
                .counts
                .iter()
                .all(|count| (min..=min + 1).contains(count))
        );
        let (mut terms, mut occupied_exits) = (Vec::new(), Vec::new());
        for (value, count) in solve_graph(seed, &graph.edges)
            .into_iter()
            .zip(graph.counts)
        {
            match value {
                Value::Finite(value) if count % 2 == 1 => terms.push(value),
                Value::Infinite(exits) if count > 0 => occupied_exits.push(exits),
                _ => {}
            }
        }
        let nim_sum = terms.iter().fold(0, |sum, term| sum ^ term);
        let is_planted = match (plant, &occupied_exits[..]) {
            ("zero", []) => nim_sum == 0,
            ("cancel", []) => nim_sum != 0 && terms.contains(&nim_sum),
            ("exit", [exits]) => exits.contains(&nim_sum),
            _ => false,
        };
        assert!(is_planted, "{args}");
    }
}

#[test]
fn planted_trees_have_the_requested_nim_sum() {
    let directions = ["leaves", "root", "root --leaves one-parity"];
    for (shape, seed, toward) in iproduct!(list_shapes(Game::Tree), 8..30, directions) {
        let args = format!(
            "{shape} --nodes {} --seed {seed} --toward {toward}",
            3 * seed
        );
        for plant in ["zero", "cancel"] {
            let tree = generate_tree(&format!("{args} --plant {plant}"));
            assert!(
                tree.counts
                    .iter()
                    .all(|&count| Game::Tree.default_counts().contains(count))
            );
            assert_eq!(
                compute_nim_sum(&tree).unwrap() == 0,
                plant == "zero",
                "{args}"
            );
            assert!(count_swaps(&tree).unwrap() > 0, "{args}");
        }
        let tree = generate_tree(&format!(
            "{args} --counts 0..1000000000000 --plant high-bits"
        ));
        assert!(
            (32..64).contains(&compute_nim_sum(&tree).unwrap().trailing_zeros()),
            "{args}"
        );
    }
    assert!(count_swaps(&generate_tree("star --nodes 92684 --plant huge")).unwrap() > 1 << 32);
}

#[test]
fn every_shape_round_trips_at_the_requested_size() {
    for shape in [Game::Graph, Game::Tree].into_iter().flat_map(list_shapes) {
        let (args, sections) = (
            format!("{shape} --size 100kB"),
            Sections::default_for(shape.game()),
        );
        let (text, position) = (generate_text(&args), generate_position(&args));
        assert!(
            (95_000..110_000).contains(&text.len()),
            "{shape}: {}",
            text.len()
        );
        assert!(text == position.format_contest(sections), "{shape}");
        let parsed = parse_contest(shape.game(), Toward::Leaves, sections, text.as_bytes());
        assert!(parsed.unwrap() == position, "{shape}");
    }
}

#[test]
fn output_depends_on_the_seed_and_not_on_the_thread_count() {
    let generate = |thread_count, seed| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(thread_count)
            .build()
            .unwrap();
        pool.install(|| generate_text(&format!("relabelled --edges 150000 --seed {seed}")))
    };
    let text = generate(1, 7);
    assert!(text == generate(3, 7));
    assert!(text != generate(1, 8));
}

#[test]
#[rustfmt::skip]
fn infeasible_specs_are_rejected() {
    for (args, message) in [
        ("chomp --nodes 5 --edges 9", "determine its edges"),
        ("chain --nodes 5 --degree 2", "no --degree"),
        ("chain --nodes 5 --edges 11 --simple", "at most 10 edges"),
        ("deep --nodes 5 --edges 5 --width 1 --simple", "at most 4 edges"),
        ("random --nodes 5 --edges 3 --connected", "at least 4 edges"),
        ("random --nodes 2 --edges 2 --simple", "at most 1 edge,"),
        ("random --nodes 1 --edges 1", "with 1 node has at most 0 edges"),
        ("kayles --edges 0", "at least 1 edge,"),
        ("nim --nodes 7", "the smallest `nim` exceeds"),
        ("cyclic --nodes 9 --edges 8 --connected", "cannot have a cycle"),
        ("ring --size 1B", "cannot have a cycle"),
        ("repeated --nodes 5 --edges 1", "cannot repeat an edge"),
        ("repeated --nodes 5 --simple", "cannot be --simple"),
        ("subtraction --nodes 9 --moves 2,4 --connected", "needs 1"),
        ("chain --nodes 9 --loop beside --connected", "cannot be --connected"),
        ("random --nodes 9 --degree 0", "positive"),
        ("tree --nodes 9 --order shuffled", "--numbering"),
        ("chain --start 3x3", "only to real games"),
        ("chain --nodes 9 --order stack", "only to real games"),
        ("chomp --start 3", "such as 11x11"),
        ("cram --start 9x9", "81 bits"),
        ("geography --start 6x10", "66 bits"),
        ("welter --start 5x4", "more coins than squares"),
        ("kayles --nodes 9 --format contest", "only --format sums"),
        ("chain --nodes 9 --sections parents", "only to trees"),
        ("chain --nodes 9 --sections counts", "expected `edges` or `parents`"),
        ("chain --nodes 9 --sections edges --format mtx", "only to --format contest"),
        ("ring --nodes 9 --loop above", "an acyclic graph"),
        ("chain --nodes 9 --toward root", "only to trees"),
        ("tree --nodes 9 --leaves any --plant zero", "--toward root"),
        ("tree --nodes 1 --format edges", "one node"),
        ("rings --nodes 9 --width 1 --counts 1..9 --plant zero", "must include 0"),
        ("chain --nodes 9 --plant exit", "needs an infinite node"),
        ("chain --nodes 9 --plant huge", "needs a tree"),
        ("star --nodes 92683 --plant huge", "too few nodes"),
        ("path --nodes 2 --plant zero", "widen --counts"),
        ("path --nodes 9 --plant high-bits", "reach 2^32"),
    ] {
        let error = Input::from_args(args).err().expect(args);
        assert!(format!("{error:#}").contains(message), "{args}: {error:#}");
    }
}
