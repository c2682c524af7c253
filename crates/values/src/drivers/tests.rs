//! Every driver, with tiny batches, blocks and tasks, against the definition of a value.

use std::collections::BTreeSet;

use grundy_csr::feed::{Renumbering, with_erased_source};
use grundy_csr::storage::{EdgeDirection, SourceBlocks};
use grundy_csr::traversal::TopologicalLevels;
use grundy_csr::{EdgeSlice, Rows};
use grundy_runtime::cpu::for_each_simd_level;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{block_sweep, levels, search, stream_sweep};
use crate::fold::ResultTable;
use crate::strategy::scores::ScoreTable;
use crate::value_table::ValueTable;
use crate::{Error, Values};

fn compute_by_definition(node_count: u32, downward: &[(u32, u32)]) -> Vec<u32> {
    let mut successors = vec![Vec::new(); node_count as usize];
    downward
        .iter()
        .for_each(|&(source, target)| successors[source as usize].push(target));
    let mut values = Vec::new();
    for successors in successors {
        let taken: BTreeSet<u32> = successors
            .iter()
            .map(|&target| values[target as usize])
            .collect();
        values.push((0..).find(|value| !taken.contains(value)).unwrap());
    }
    values
}

/// What each driver makes of edges that all have this direction.
fn run_all_drivers<R: ResultTable>(
    node_count: u32,
    edges: &[(u32, u32)],
    direction: EdgeDirection,
    task_size: usize,
    create_table: impl Fn(u32) -> R,
) -> Vec<(&'static str, R)> {
    let source = |edges| {
        EdgeSlice::new(node_count, edges)
            .unwrap()
            .with_batch_size(task_size)
    };
    let sweep = |mut source| {
        with_erased_source(&mut source, |source| {
            stream_sweep::sweep(source, &create_table)
        })
        .unwrap()
    };
    let (mut ascending, mut results) = (edges.to_vec(), Vec::new());
    ascending.sort_by_key(|&(source, _)| source);
    let descending = Vec::from_iter(ascending.iter().rev().copied());
    for (name, sorted) in [("ascending", &ascending), ("descending", &descending)] {
        let (table, swept) = sweep(source(sorted)).unwrap();
        assert_eq!(swept.edge_count, edges.len() as u64);
        assert!(!swept.is_ascending || sorted.is_sorted_by_key(|&(source, _)| source));
        results.push((name, table));
    }
    let is_sorted = edges.is_sorted_by_key(|edge| edge.0) || edges.is_sorted_by_key(|edge| !edge.0);
    assert_eq!(sweep(source(edges)).is_some(), is_sorted);

    let rows = Rows::build(source(edges)).unwrap();
    let [by_blocks, by_levels, by_search] = [node_count; 3].map(&create_table);
    block_sweep::sweep(
        &SourceBlocks::build(source(edges)).unwrap(),
        direction,
        by_blocks.view(),
    );
    levels::fold(
        &rows,
        &TopologicalLevels::with_task_size(&rows, task_size.ilog2() as usize),
        by_levels.view(),
    );
    assert!(search::fold(&rows, by_search.view(), task_size).is_ok());
    results.push((
        "rows",
        stream_sweep::sweep_rows(&rows, &create_table).unwrap(),
    ));
    results.extend([
        ("blocks", by_blocks),
        ("levels", by_levels),
        ("search", by_search),
    ]);
    results
}

/// Checks all drivers on a graph of downward edges and on its mirror image, and returns its values.
fn check_drivers(node_count: u32, edges: &[(u32, u32)], task_size: usize) -> Vec<u32> {
    let expected = compute_by_definition(node_count, edges);
    let mut heights = vec![0; node_count as usize];
    for &(source, target) in BTreeSet::from_iter(edges) {
        heights[source as usize] = heights[source as usize].max(heights[target as usize] + 1);
    }

    for direction in [EdgeDirection::Downward, EdgeDirection::Upward] {
        let label = |node| {
            if direction == EdgeDirection::Downward {
                node
            } else {
                node_count - 1 - node
            }
        };
        let edges = Vec::from_iter(
            edges
                .iter()
                .map(|&(source, target)| (label(source), label(target))),
        );
        let plain = |values: Values| {
            Vec::from_iter((0..node_count).map(|node| values.get(label(node)).0 as u32))
        };
        for (driver, table) in
            run_all_drivers(node_count, &edges, direction, task_size, ValueTable::new)
        {
            assert_eq!(
                plain(table.finish(&Renumbering::Identity)),
                expected,
                "{driver}, {direction:?}"
            );
        }
        for (driver, table) in run_all_drivers(
            node_count,
            &edges,
            direction,
            task_size,
            ScoreTable::for_heights,
        ) {
            let found = Vec::from_iter(table.iter_heights());
            assert_eq!(
                Vec::from_iter((0..node_count).map(|node| found[label(node) as usize])),
                heights,
                "{driver}, {direction:?}"
            );
        }
        let graph = grundy_csr::Csr::build(EdgeSlice::new(node_count, &edges).unwrap()).unwrap();
        let by_closure =
            Values::from_moves(node_count, |node| graph.successors(node).iter().copied());
        assert_eq!(
            plain(by_closure.unwrap()),
            expected,
            "closure, {direction:?}"
        );
    }
    expected
}

fn orient_downward(pairs: Vec<(u32, u32)>) -> Vec<(u32, u32)> {
    pairs
        .into_iter()
        .filter(|(a, b)| a != b)
        .map(|(a, b)| (a.max(b), a.min(b)))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn random_graphs(
        (node_count, pairs) in (1..80_u32).prop_flat_map(|node_count| (Just(node_count), vec((0..node_count, 0..node_count), 0..400))),
        task_size in 1..20_usize,
    ) {
        check_drivers(node_count, &orient_downward(pairs), task_size);
    }

    #[test]
    fn short_edges_among_long_ones(
        distances in vec((0..300_u32, prop_oneof![20 => 1..4_u32, 20 => 1..=64_u32, 1 => 63..300_u32]), 0..1500),
        task_size in 1..70_usize,
    ) {
        let edges = distances.into_iter().filter_map(|(source, distance)| Some((source, source.checked_sub(distance)?)));
        check_drivers(300, &edges.collect::<Vec<_>>(), task_size);
    }
}

fn list_edges(node_count: u32, moves: impl Fn(u32) -> Vec<u32>) -> Vec<(u32, u32)> {
    (0..node_count)
        .rev()
        .flat_map(|node| moves(node).into_iter().map(move |target| (node, target)))
        .collect()
}

#[test]
fn a_nim_heap_is_its_own_value_past_a_word_and_a_byte() {
    for_each_simd_level(|| _ = check_drivers(70, &list_edges(70, |heap| (0..heap).collect()), 200));
    for task_size in [47, 1000] {
        assert!(
            check_drivers(300, &list_edges(300, |heap| (0..heap).collect()), task_size)
                .into_iter()
                .eq(0..300)
        );
    }
}

#[test]
fn subtraction_games_are_periodic() {
    for max_count in [1, 63, 64, 254] {
        let edges = list_edges(600, |heap| (heap.saturating_sub(max_count)..heap).collect());
        assert!(
            check_drivers(600, &edges, 700)
                .into_iter()
                .eq((0..600).map(|heap| heap % (max_count + 1)))
        );
    }
}

#[test]
fn short_edges_may_complete_a_set_that_passes_a_word() {
    // The last node reaches the values below 64 by long edges, and the rest by short ones. Each
    // kind is repeated until it fills a batch.
    let mut edges = list_edges(128, |heap| (0..heap).collect());
    edges.extend((0..8192).map(|index| (128, index / 4096 * 64 + index % 64)));
    for task_size in [5, 320] {
        assert_eq!(check_drivers(129, &edges, task_size)[128], 128);
    }
}

#[test]
fn wythoff_is_lost_on_the_golden_ratio_pairs() {
    const SIDE: u32 = 50;
    let edges = list_edges(SIDE * SIDE, |cell| {
        let (x, y) = (cell / SIDE, cell % SIDE);
        let line = |steps, stride| (1..=steps).map(move |step| cell - step * stride);
        line(x, SIDE)
            .chain(line(y, 1))
            .chain(line(x.min(y), SIDE + 1))
            .collect()
    });
    let golden_ratio = (1.0 + 5_f64.sqrt()) / 2.0;
    for (cell, value) in (0..).zip(check_drivers(SIDE * SIDE, &edges, 640)) {
        let (x, y): (u32, u32) = (cell / SIDE, cell % SIDE);
        assert_eq!(
            value == 0,
            x.min(y) == (f64::from(x.abs_diff(y)) * golden_ratio) as u32,
            "({x}, {y})"
        );
    }
}

#[test]
fn a_search_names_a_cycle_or_a_move_out_of_range() {
    assert_eq!(
        Values::from_moves(5, |node| [[1, 2, 3, 1, 0][node as usize]]),
        Err(Error::Cycle(vec![1, 2, 3]))
    );
    std::assert_matches!(
        Values::from_moves(3, |node| [node + 1]),
        Err(Error::OutOfRange(error)) if error.edge == (2, 3).into()
    );
}
