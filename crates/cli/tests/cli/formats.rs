//! One graph of many chunks, in every format and from files and pipes.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::Sandbox;

const NODE_COUNT: usize = 17_000;

/// The successors of a node, all lower. Nodes count from 1.
fn list_successors(node: usize) -> impl Iterator<Item = usize> {
    let strides = [1, 7 + node % 5, node / 2 + 1, node * 7919 % 1009 + 1];
    strides
        .into_iter()
        .filter(move |&stride| stride < node)
        .map(move |stride| node - stride)
}

fn count_stones(node: usize) -> usize {
    node * node % 7
}

/// What `values` and `moves` must print.
fn compute_expected() -> [String; 2] {
    let (nodes, mut values) = (1..=NODE_COUNT, vec![0; NODE_COUNT + 1]);
    for node in nodes.clone() {
        let is_missing = |value: &usize| list_successors(node).all(|next| values[next] != *value);
        values[node] = (0..=NODE_COUNT).find(is_missing).unwrap();
    }
    let nim_sum = nodes.clone().fold(0, |sum, node| {
        sum ^ (values[node] * (count_stones(node) % 2))
    });
    let moves: BTreeSet<_> = list_edges()
        .filter(|&(from, to)| count_stones(from) > 0 && values[from] ^ values[to] == nim_sum)
        .collect();
    [
        format_rows(nodes.map(|node| (node, values[node])), "\t"),
        format!("win\n{}", format_rows(moves.into_iter(), "\t")),
    ]
}

fn list_edges() -> impl Iterator<Item = (usize, usize)> {
    (1..=NODE_COUNT).flat_map(|node| list_successors(node).map(move |next| (node, next)))
}

fn format_rows(pairs: impl Iterator<Item = (usize, usize)>, separator: &str) -> String {
    pairs
        .map(|(left, right)| format!("{left}{separator}{right}\n"))
        .collect()
}

#[test]
fn every_format_gives_the_same_answers() {
    let sandbox = Sandbox::new();
    let (counts, edge_count) = (
        (1..=NODE_COUNT).map(count_stones).join(" "),
        list_edges().count(),
    );
    let sorted = format_rows(list_edges(), " ");
    let shuffled = format_rows(
        list_edges().sorted_by_key(|&(from, to)| from * to % 9973),
        " ",
    );
    let banner = "%%MatrixMarket matrix coordinate pattern general";
    sandbox.write(
        "sorted.txt",
        format!("{NODE_COUNT} {edge_count}\n{counts}\n{sorted}"),
    );
    sandbox.write(
        "shuffled.txt",
        format!("{NODE_COUNT} {edge_count}\n{counts}\n{shuffled}"),
    );
    sandbox.write(
        "edges.csv",
        format!("from,to\n{}", shuffled.replace(' ', ",")),
    );
    let format_list = |node| format!("{node}: {}\n", list_successors(node).join(" "));
    sandbox.write("lists.txt", (1..=NODE_COUNT).map(format_list).join(""));
    sandbox.write(
        "matrix.mtx",
        format!("{banner}\n{NODE_COUNT} {NODE_COUNT} {edge_count}\n{sorted}"),
    );
    sandbox.write(
        "stones.csv",
        format_rows((1..=NODE_COUNT).map(|node| (node, count_stones(node))), ","),
    );
    sandbox.run_ok("grundy graph pack edges.csv --stones stones.csv -o packed");

    let [values, moves] = compute_expected();
    for (file, options) in [
        ("sorted.txt", ""),
        ("shuffled.txt", ""),
        ("shuffled.txt", "--method levels"),
        ("shuffled.txt", "--allow-cycles --threads 1"),
        ("edges.csv", "--stones stones.csv"),
        ("lists.txt", "--format adjacency --stones stones.csv"),
        ("matrix.mtx", "--stones stones.csv"),
        ("packed", ""),
        ("packed", "--method sweep"),
    ] {
        for (subcommand, expected) in [("values", &values), ("moves", &moves)] {
            let command = format!("grundy graph {subcommand} {options}");
            for script in [
                format!("{command} {file}"),
                format!("cat {file} | {command}"),
            ] {
                assert!(sandbox.run_ok(&script) == *expected, "{script}");
            }
        }
    }
}

#[test]
fn numbers_that_an_edge_list_skips_are_not_nodes() {
    let sandbox = Sandbox::new();
    // A complete graph on the even numbers, whose values do not fit a byte.
    let edges = (0..300).flat_map(|node| (0..node).map(move |next| (2 * node, 2 * next)));
    sandbox.write("even.el", format_rows(edges, " "));
    let expected = format_rows((0..300).map(|node| (2 * node, node)), "\t");
    assert_eq!(sandbox.run_ok("grundy graph values even.el"), expected);
    assert_eq!(
        sandbox.run_ok("grundy graph removals even.el --stone 598"),
        "299\n"
    );
    sandbox.assert_fails("grundy graph removals even.el --stone 3", &["no node `3`"]);
}

#[test]
fn a_packed_graph_keeps_its_cycles() {
    let sandbox = Sandbox::new();
    sandbox.write("loop.csv", "from,to\na,a\na,b\n");
    sandbox.assert_fails("grundy graph pack loop.csv -o packed", &["a -> a"]);
    sandbox.run_ok("grundy graph pack loop.csv --allow-cycles -o packed");
    sandbox.assert_fails("grundy graph values packed", &["a -> a"]);
    sandbox.assert_fails("grundy graph moves packed --allow-cycles", &["--stone"]);
    assert_eq!(
        sandbox.run_ok("grundy graph values packed --allow-cycles"),
        "a\tinf(0)\nb\t0\n"
    );
}
