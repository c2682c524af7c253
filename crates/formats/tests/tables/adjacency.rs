//! Adjacency lists.

use std::collections::{BTreeSet, HashSet};
use std::io::{Read, repeat};

use grundy_formats::{Hints, Input};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{adjacency_list, assert_refused, read_edges, read_table};

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn rows_come_back_as_edges_and_lone_nodes(
        rows in prop::collection::vec(prop::collection::vec(2..30u64, 1..6), 1..40),
        style in select(&["_", "n_", "(_, 0)", "\"a;_\""]),
        separator in select(&[" ", "\t", ",", "; "]),
        has_colons: bool,
        is_directed: bool,
    ) {
        let written = |node: &u64| style.replace('_', &node.to_string());
        let line = |row: &Vec<u64>| {
            let successors: Vec<_> = row[1..].iter().map(written).collect();
            let link = if has_colons && separator != "\t" { ": " } else { separator };
            format!("{}{link}{}\n", written(&row[0]), successors.join(separator))
        };
        let label = |node: &u64| written(node).replace('"', "");
        let mut edges = Vec::new();
        for row in &rows {
            for target in &row[1..] {
                edges.push([&row[0], target].map(label));
                edges.extend((!is_directed && *target != row[0]).then(|| [target, &row[0]].map(label)));
            }
        }
        let mut seen = HashSet::new();
        let nodes = match style {
            "_" => BTreeSet::from_iter(rows.iter().flatten()).into_iter().map(label).collect(),
            _ => rows.iter().flatten().filter(|&node| seen.insert(node)).map(label).collect(),
        };
        let hints = Hints { directed: Some(is_directed), header: Some(false), ..adjacency_list() };
        let text: String = rows.iter().map(line).collect();
        prop_assert_eq!(read_edges(text.as_bytes(), &hints), Ok((edges, nodes)));
    }
}

#[test]
fn a_node_may_have_a_million_successors() {
    let row: String = (0..=1_000_000)
        .map(|node| format!("{} ", node % 1000))
        .collect();
    let text = format!("{row}\n1000\n");
    let (edges, nodes) =
        read_table(Input::from_reader(text.as_bytes()), &adjacency_list()).unwrap();
    assert_eq!((edges.len(), nodes.len()), (1_000_000, 1001));
}

#[test]
fn an_endless_row_is_refused() {
    for (start, byte, words) in [("3 ", b'7', "at most"), ("3 \"", b'\n', "never closed")] {
        let endless = b"2 1\n".chain(start.as_bytes()).chain(repeat(byte));
        let result = read_table(Input::from_reader(endless), &adjacency_list());
        assert_refused(result.map_err(|error| error.to_string()), "2:", words);
    }
}
