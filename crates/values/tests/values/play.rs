//! Outcomes, removals and moves against a search of the game tree, which knows no mex and no XOR.

use std::collections::{BTreeSet, HashMap};

use grundy_runtime::cpu::for_each_simd_level;
use grundy_values::{Edge, EdgeSlice, Error, Method, Nimber, Outcome, Position, Values, solve};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NODE_COUNT: u32 = 7;

struct Game {
    edges: Vec<Edge>,
    known: HashMap<Vec<u64>, bool>,
}

impl Game {
    fn winning_moves(&mut self, counts: &[u64]) -> BTreeSet<Edge> {
        let mut moves = BTreeSet::from_iter(self.edges.iter().copied());
        moves.retain(|edge| {
            let mut after = counts.to_vec();
            counts[edge.source as usize] > 0 && {
                after[edge.source as usize] -= 1;
                after[edge.target as usize] += 1;
                !self.is_won(after)
            }
        });
        moves
    }

    fn is_won(&mut self, counts: Vec<u64>) -> bool {
        self.known.get(&counts).copied().unwrap_or_else(|| {
            let is_won = !self.winning_moves(&counts).is_empty();
            self.known.insert(counts, is_won);
            is_won
        })
    }
}

/// Downward and sorted, downward in any order, or numbered anyhow: one for each driver.
fn any_edges() -> impl Strategy<Value = Vec<Edge>> {
    let labels = Just(Vec::from_iter(0..NODE_COUNT)).prop_shuffle();
    (vec((0..NODE_COUNT, 0..NODE_COUNT), 0..20), labels, 0..3).prop_map(|(pairs, labels, kind)| {
        let label = |node| {
            if kind == 2 {
                labels[node as usize]
            } else {
                node
            }
        };
        let pairs = pairs.into_iter().filter(|(a, b)| a != b);
        let mut edges: Vec<Edge> = pairs
            .map(|(a, b)| (label(a.max(b)), label(a.min(b))).into())
            .collect();
        if kind == 0 {
            edges.sort_by_key(|edge| edge.source);
        }
        edges
    })
}

fn list_moves(source: EdgeSlice<'_>, method: Method, position: &Position) -> Vec<Edge> {
    let Ok(moves) = solve(source, method).unwrap().winning_moves(position);
    moves.collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn answers_match_the_game_tree(edges in any_edges(), stones in vec(0..NODE_COUNT, 0..5), batch_size in 1..6_usize) {
        let (mut counts, mut position) = (vec![0; NODE_COUNT as usize], Position::empty(NODE_COUNT));
        for node in stones {
            counts[node as usize] += 1;
            position.add(node, 1);
        }
        prop_assert_eq!(&position, &Position::from_counts(&counts));

        let mut game = Game { edges: edges.clone(), known: HashMap::new() };
        let emptied = |node| (0..).zip(&counts).map(|(index, &count)| if index == node { 0 } else { count }).collect();
        let removals: Vec<_> = (0..NODE_COUNT).filter(|&node| game.is_won(emptied(node))).collect();
        let moves = Vec::from_iter(game.winning_moves(&counts));

        let source = EdgeSlice::new(NODE_COUNT, &edges).unwrap().with_batch_size(batch_size);
        for method in [Method::Auto, Method::Search, Method::Levels] {
            let values = solve(source, method).unwrap().into_values();
            prop_assert_eq!(values.outcome(&position) == Outcome::Win, !moves.is_empty());
            prop_assert_eq!(values.count_winning_removals(&position), removals.len() as u64);
            let wins = values.winning_removals(&position);
            prop_assert_eq!(&Vec::from_iter((0..NODE_COUNT).filter(|&node| wins(node))), &removals);
            prop_assert_eq!(&list_moves(source, method, &position), &moves);
        }

        let upward = edges.iter().copied().filter(|edge| edge.target >= edge.source).min();
        let is_mixed = edges.iter().any(|edge| edge.target < edge.source);
        prop_assert_eq!(solve(source, Method::Sweep).err(), upward.filter(|_| is_mixed).map(Error::UpwardEdge));
    }
}

#[test]
fn a_path_of_many_blocks_and_tasks_alternates() {
    // Values run 0, 1, 0, 1, ... and an odd number of the ones lie under a stone.
    let nodes = 600_002;
    let mut position = Position::new();
    vec![1; nodes as usize]
        .chunks(1001)
        .for_each(|counts| position.extend(counts));
    let sorted: Vec<Edge> = (1..nodes).map(|node| (node, node - 1).into()).collect();
    for edges in [&sorted, &sorted.iter().rev().copied().collect()] {
        let source = EdgeSlice::new(nodes, edges).unwrap();
        let values = solve(source, Method::Sweep).unwrap().into_values();
        assert_eq!(values.histogram(), [300_001, 300_001]);
        assert_eq!(values.count_winning_removals(&position), 300_001);
        assert_eq!(list_moves(source, Method::Sweep, &position), sorted);
    }
}

#[test]
fn the_least_upward_edge_is_found_in_any_batch() {
    let mut edges = vec![(1, 2); 3000];
    (edges[1500], edges[7]) = ((0, 2), (1, 0));
    let refusal = solve(EdgeSlice::new(3, &edges).unwrap(), Method::Sweep).err();
    assert_eq!(refusal, Some(Error::UpwardEdge((0, 2).into())));
}

#[test]
fn threads_agree_on_a_deep_graph_that_is_numbered_against_the_search() {
    // A band, whose upper half is numbered backwards. Every node waits for the few before it.
    const NODE_COUNT: u32 = 200_000;
    let label = |node: u32| {
        if node < NODE_COUNT / 2 {
            node
        } else {
            NODE_COUNT / 2 * 3 - 1 - node
        }
    };
    let row =
        |node: u32| (node.saturating_sub(4)..node).map(move |next| (label(node), label(next)));
    let edges = Vec::from_iter((0..NODE_COUNT).flat_map(row));
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let solution = pool.install(|| {
            solve(EdgeSlice::new(NODE_COUNT, &edges).unwrap(), Method::Search).unwrap()
        });
        assert!((0..NODE_COUNT).all(|node| solution.get(label(node)).0 == u64::from(node % 5)));

        let looped = [
            &edges[..],
            &[(7, 9), (label(NODE_COUNT - 9), label(NODE_COUNT - 1))],
        ]
        .concat();
        let refusal =
            pool.install(|| solve(EdgeSlice::new(NODE_COUNT, &looped).unwrap(), Method::Search));
        assert_eq!(refusal.err(), Some(Error::Cycle(vec![7, 9])));
    }
}

#[test]
fn many_piles_are_summed_and_removed_as_one_by_one() {
    // Heaps up to a size, over and over: only the second size has values that pass a byte.
    for (heaps, seed) in [7_u32, 300]
        .into_iter()
        .flat_map(|heaps| (0..8_u64).map(move |seed| (heaps, seed)))
    {
        let row = |node: u32| node - node % heaps..node;
        let values = Values::from_moves(700, row).unwrap();
        let counts =
            Vec::from_iter((0..690).map(|node| (node * node + seed) * (node + 3 * seed) % 11));
        let share = |node: usize| {
            counts
                .get(node)
                .map_or(0, |count| count % 2 * (node as u64 % u64::from(heaps)))
        };
        let sum = (0..700).fold(0, |sum, node| sum ^ share(node));
        let removals = (0..700).filter(|&node| share(node) != sum).count() as u64;
        let position = Position::from_counts(&counts);
        for_each_simd_level(|| {
            assert_eq!(values.nim_sum(&position), Some(Nimber(sum)));
            assert_eq!(values.count_winning_removals(&position), removals);
        });
    }
}

#[test]
#[should_panic = "stone on node 5, but the graph has 2 nodes"]
fn a_stone_on_a_missing_node_is_not_ignored() {
    let mut position = Position::new();
    position.add(5, 1);
    let graph = grundy_values::Csr::from_iter([(1, 0)]);
    solve(&graph, Method::Auto).unwrap().outcome(&position);
}
