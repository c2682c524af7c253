//! Solutions with common bugs, each of which must fail on some case of the suite.

use std::fmt::Debug;

use itertools::Itertools;

use super::list_suite;
use super::tests::{generate_position, parse_limits};
use crate::position::Position;
use crate::reference::{compute_liveness, count_wins};

/// Asserts that `solve` fails on the suite with each of `bugs`, and is correct with none.
fn assert_suite_detects<B: Copy + Debug>(
    args: &str,
    bugs: &[B],
    solve: fn(&Position, Option<B>) -> u64,
) {
    let mut undetected = bugs.to_vec();
    for case in list_suite(&parse_limits(args).unwrap(), 1) {
        let position = generate_position(&case);
        let expected = count_wins(&position).unwrap();
        assert_eq!(solve(&position, None), expected, "{}", case.name);
        undetected.retain(|&bug| solve(&position, Some(bug)) == expected);
        if undetected.is_empty() {
            return;
        }
    }
    panic!("`{args}` does not detect {undetected:?}");
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum GraphBug {
    U8Values,
    SingleWordMex,
    AssumesSortedEdges,
    SkipsEmptyNodes,
    IgnoresParity,
}

fn count_removals(position: &Position, bug: Option<GraphBug>) -> u64 {
    use GraphBug::*;
    let Position::Graph(graph) = position else {
        panic!("not a graph")
    };
    let mut edges = graph.edges.clone();
    if bug != Some(AssumesSortedEdges) {
        edges.sort_unstable();
    }
    let mut values = vec![0; graph.counts.len()];
    for row in edges.chunk_by(|left, right| left[0] == right[0]) {
        let options = row.iter().map(|&[_, target]| values[target as usize]);
        let ranked = options.sorted_unstable().dedup().zip(0..);
        let mex = ranked.take_while(|(value, rank)| value == rank).count() as u64;
        values[row[0][0] as usize] = match bug {
            Some(U8Values) => mex % 256,
            Some(SingleWordMex) => mex.min(64),
            _ => mex,
        };
    }
    let get_term = |count: u64, value: u64| match bug {
        Some(IgnoresParity) => count.min(1) * value,
        _ => count % 2 * value,
    };
    let nodes = graph.counts.iter().zip(values);
    let nim_sum = nodes
        .clone()
        .fold(0, |sum, (&count, value)| sum ^ get_term(count, value));
    nodes
        .filter(|&(&count, _)| count > 0 || bug != Some(SkipsEmptyNodes))
        .filter(|&(&count, value)| get_term(count, value) != nim_sum)
        .count() as u64
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum TreeBug {
    U32Answer,
    U32Counts,
    U32Keys,
    AssumesParentsFirst,
    AssumesEvenLeaves,
    OmitsSameParitySwaps,
    CountsEachMatchOnce,
}

fn count_swaps(position: &Position, bug: Option<TreeBug>) -> u64 {
    use TreeBug::*;
    let Position::Tree(tree) = position else {
        panic!("not a tree")
    };
    let mut is_live = compute_liveness(tree).unwrap();
    if bug == Some(AssumesParentsFirst) {
        is_live[1..].fill(false);
        for child in 1..is_live.len() {
            is_live[child] = !is_live[tree.parents[child] as usize];
        }
    } else if bug == Some(AssumesEvenLeaves) && !is_live[0] {
        is_live.iter_mut().for_each(|flag| *flag = !*flag);
    }
    let truncate_if = |kind, number: u64| match bug == Some(kind) {
        true => number % (1 << 32),
        false => number,
    };
    let (mut live, mut idle) = (Vec::new(), Vec::new());
    for (&count, is_live) in tree.counts.iter().zip(is_live) {
        if is_live { &mut live } else { &mut idle }.push(truncate_if(U32Counts, count));
    }
    let nim_sum = live.iter().fold(0, |sum, count| sum ^ count);
    let histogram = idle.iter().counts_by(|&count| truncate_if(U32Keys, count));
    let matches = live
        .iter()
        .filter_map(|count| histogram.get(&truncate_if(U32Keys, count ^ nim_sum)));
    let mut swap_count = match bug {
        Some(CountsEachMatchOnce) => matches.count(),
        _ => matches.sum(),
    } as u64;
    if nim_sum == 0 && bug != Some(OmitsSameParitySwaps) {
        swap_count += (0..live.len() as u64)
            .chain(0..idle.len() as u64)
            .sum::<u64>();
    }
    truncate_if(U32Answer, swap_count)
}

#[test]
fn graph_suite_detects_common_bugs() {
    use GraphBug::*;
    let bugs = [
        U8Values,
        SingleWordMex,
        AssumesSortedEdges,
        SkipsEmptyNodes,
        IgnoresParity,
    ];
    assert_suite_detects("graph", &bugs, count_removals);
}

#[test]
fn graph_suite_makes_clearing_a_whole_mex_table_slow() {
    let cases = list_suite(
        &parse_limits("graph --nodes 1..1000 --edges 0..1000").unwrap(),
        1,
    );
    let cleared_entry_counts = cases.iter().map(|case| {
        let Position::Graph(graph) = generate_position(case) else {
            panic!("not a graph")
        };
        let degrees = graph.edges.iter().counts_by(|[source, _]| source);
        degrees.len() * degrees.values().max().unwrap_or(&0)
    });
    // The worst case for 1,000 edges has half of them on one source, and the rest on one each.
    assert!(cleared_entry_counts.max().unwrap() >= 500 * 500);
}

#[test]
fn tree_suite_detects_common_bugs() {
    use TreeBug::*;
    let bugs = [
        U32Answer,
        AssumesParentsFirst,
        AssumesEvenLeaves,
        OmitsSameParitySwaps,
        CountsEachMatchOnce,
    ];
    assert_suite_detects("tree", &bugs, count_swaps);
}

#[test]
fn tree_suite_detects_32_bit_nim_sums() {
    for counts in [
        "0..1000000000000000000",
        "0..4294967296",
        "1..",
        "4294967296..4294968296",
    ] {
        let args = format!("tree --nodes 2..200 --counts {counts}");
        assert_suite_detects(&args, &[TreeBug::U32Counts, TreeBug::U32Keys], count_swaps);
    }
}
