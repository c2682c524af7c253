//! However the reader makes up its ids, the nodes and edges come out the same.

use std::collections::BTreeSet;

use grundy_csr::{Csr, EdgeSource};
use grundy_formats::Graph;
use grundy_scan::Input;

use crate::{POOLS, adjacency_list, collect_edges, collect_into, edge_list, read_table};

/// Downward edges among numbers with gaps, and `odd_row` where no sample sees it.
fn text(odd_row: &str) -> String {
    let row = |at: u32| format!("{} {}\n", 3 * (at / 7) + 5, at * 31 % (at / 7 + 1) * 3);
    let rows = |range: std::ops::Range<u32>| range.map(row).collect::<String>();
    rows(0..1700) + odd_row + &rows(1700..40_000)
}

fn inputs(text: &str) -> [Input<'_>; 2] {
    let inputs = [
        Input::from_bytes(text.as_bytes()),
        Input::from_reader(text.as_bytes()),
    ];
    inputs.map(|input| input.with_chunk_size(9000))
}

fn open(input: Input<'_>) -> Graph<'_> {
    Graph::open(input, &edge_list()).unwrap()
}

#[test]
fn numbers_that_no_sample_foresaw_are_nodes_like_any_other() {
    let odd_rows = [
        "",
        "20500 1\n",
        "99999 1\n20500 99999\n",
        "4294967300 7\n4294967300 1\n8 1\n4294967300 2\n",
    ];
    for text in odd_rows.map(text) {
        let edges: Vec<_> = (text.lines().filter_map(|row| row.split_once(' ')))
            .map(|(source, target)| [source, target].map(str::to_owned))
            .collect();
        let nodes: BTreeSet<u64> = edges
            .as_flattened()
            .iter()
            .map(|node| node.parse().unwrap())
            .collect();
        let expected = (edges, nodes.iter().map(u64::to_string).collect());
        for input in inputs(&text) {
            assert!(
                POOLS[1]
                    .install(|| read_table(input, &edge_list()))
                    .unwrap()
                    == expected
            );
        }
    }
}

#[test]
fn dense_numbers_keep_their_order_and_can_be_read_backward() {
    let text = text("\"4\"  1.0\n");
    let [mut stored, mut piped] = inputs(&text).map(|input| open(input).edges);
    let (mut forward, mut backward) = (Vec::new(), Vec::new());
    POOLS[1].install(|| {
        assert!(stored.feed_backward(&collect_into(&mut backward)));
        piped.feed(&collect_into(&mut forward)).unwrap();
    });
    assert!(backward.iter().rev().eq(&forward));
    assert!(stored.renumbering().keeps_order() && piped.renumbering().keeps_order());
}

#[test]
fn reading_backward_gives_up_on_what_only_the_other_way_can_settle() {
    for odd_row in ["4294967300 1\n", "4 x\n", "4 \"\n1\"\n"] {
        let text = text(odd_row);
        let [input, _] = inputs(&text);
        let mut graph = open(input);
        assert!(
            !graph.edges.feed_backward(&collect_into(&mut Vec::new())),
            "{odd_row}"
        );
        assert!(graph.labels.get().is_none());
    }
}

#[test]
fn doubts_about_the_first_row_last_to_the_last_one() {
    let counted = format!("40001 40000\n{}", text(""));
    for text in [counted, format!("0 1\n{}3 0\n", "4 2\n3 2\n".repeat(9000))] {
        for input in inputs(&text) {
            assert!(Csr::build(open(input).edges).is_err());
        }
    }
}

#[test]
fn names_of_every_length_are_told_apart() {
    let name = |at: usize| format!("{}{}", "n".repeat(1 + at % 70), at % 1009);
    let edges: Vec<_> = (0..30_000)
        .map(|index| [name(index / 9), name(index * index % 7919)])
        .collect();
    let text: String = edges.iter().map(|edge| edge.join(",") + "\n").collect();
    for input in inputs(&text) {
        let (read, nodes) = POOLS[1]
            .install(|| read_table(input, &edge_list()))
            .unwrap();
        assert!(read == edges);
        assert_eq!(nodes.len(), BTreeSet::from_iter(edges.as_flattened()).len());
    }
}

#[test]
fn rows_of_any_length_are_adjacency_rows() {
    for (prefix, separator, link) in [
        ("", " ", ":"),
        ("", ", ", ""),
        ("n", "\t", ""),
        ("long_node_name_", " ", ":"),
    ] {
        let row = |source: u32| {
            let targets =
                (0..source * source).map(|index| format!("{separator}{prefix}{}", 100 + index));
            format!("{prefix}{source}{link}{}\r\n", String::from_iter(targets))
        };
        let text: String = [3, 70, 0, 2, 50].map(row).concat();
        let graph: Graph =
            Graph::open(Input::from_bytes(text.as_bytes()), &adjacency_list()).unwrap();
        let (edges, labels) = (
            collect_edges(graph.edges).unwrap(),
            graph.labels.get().unwrap(),
        );
        let spelled = edges
            .iter()
            .map(|edge| format!("{}>{}", labels.get(edge.source), labels.get(edge.target)));
        let expected = [3, 70, 2, 50].into_iter().flat_map(|source: u32| {
            (0..source * source)
                .map(move |index| format!("{prefix}{source}>{prefix}{}", 100 + index))
        });
        assert!(spelled.eq(expected), "{prefix:?} {separator:?}");
        assert_eq!(labels.len(), 5 + 70 * 70);
    }
}
