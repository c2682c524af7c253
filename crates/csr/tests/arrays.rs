//! An `EdgeArray` against an ordered set of its numbers.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use grundy_csr::{Csr, EdgeArray};

#[test]
fn nodes_are_the_numbers_that_occur() {
    for (len, min_node_count) in [(0, 0), (0, 3), (1, 0), (40, 0), (40, 90), (70_000, 0)] {
        for (first, step) in [(0, 1), (1, 1), (5, 2), (0, 1 << 32), (u64::MAX - 30_000, 1)] {
            let get_number = |index: u64| first + index % (len / 3 + 2) * step;
            let get_pair = |index| [get_number(index * 7), get_number(index + 1)];
            let pairs = Vec::from_iter((0..len).map(get_pair));
            let all_numbers = pairs.concat().into_iter().chain(0..min_node_count.into());
            let expected_numbers = Vec::from_iter(BTreeSet::from_iter(all_numbers));

            let read_pairs = |range: std::ops::Range<usize>| pairs[range].iter().copied();
            let array = EdgeArray::new(pairs.len(), min_node_count, read_pairs);
            let numbers = array.numbers();
            let Ok(graph) = Csr::build(array);
            let numbers = numbers.unwrap_or_else(|| (0..graph.node_count().into()).collect());
            assert_eq!(numbers, expected_numbers);

            let edges = graph.edges().map(|edge| [edge.source, edge.target]);
            let mut edges = Vec::from_iter(edges.map(|ends| ends.map(|end| numbers[end as usize])));
            let mut expected_edges = pairs.clone();
            edges.sort_unstable();
            expected_edges.sort_unstable();
            assert_eq!(edges, expected_edges);
        }
    }
}

#[test]
fn a_changed_pair_is_detected() {
    let target = AtomicU64::new(0);
    let array = EdgeArray::new(3, 0, |range| range.map(|_| [2, target.load(Relaxed)]));
    assert!(array.is_unchanged());
    target.store(1, Relaxed);
    assert!(!array.is_unchanged());
}
