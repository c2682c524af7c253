//! Moves into sums against a search of the game tree, which knows no mex and no XOR.

use std::collections::{BTreeSet, HashMap};

use grundy_csr::EdgeSource;
use grundy_csr::feed::EdgeSink;
use grundy_csr::feed::{END_OF_MOVE, SumMoves};
use grundy_values::{Edge, Error, Position, SumMove, solve_sums};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NODE_COUNT: u32 = 6;

/// Hands out so many moves in each batch.
struct Moves<'m>(&'m [SumMove], usize);

impl EdgeSource for Moves<'_> {
    type Error = !;

    fn node_count(&self) -> u32 {
        NODE_COUNT
    }

    fn can_replay(&self) -> bool {
        true
    }

    fn feed(&mut self, sink: &dyn EdgeSink) -> Result<(), !> {
        let mut workers = [sink.create_worker(), sink.create_worker()];
        for (index, batch) in self.0.chunks(self.1).enumerate() {
            let mut edges = Vec::new();
            for SumMove { from, parts } in batch {
                edges.extend(
                    parts
                        .iter()
                        .chain(&[END_OF_MOVE])
                        .map(|&part| Edge::from((*from, part))),
                );
            }
            let _ = workers[index % 2].push(&edges);
        }
        Ok(())
    }
}

/// The moves from these stones after which the opponent has no such move.
fn find_winning_moves(
    moves: &[SumMove],
    stones: &[u32],
    is_lost: &mut HashMap<Vec<u32>, bool>,
) -> BTreeSet<SumMove> {
    let wins = |split: &&SumMove| {
        let Some(index) = stones.iter().position(|&stone| stone == split.from) else {
            return false;
        };
        let mut after = [&stones[..index], &stones[index + 1..], &split.parts].concat();
        after.sort_unstable();
        is_lost.get(&after).copied().unwrap_or_else(|| {
            let has_none = find_winning_moves(moves, &after, is_lost).is_empty();
            *is_lost.entry(after).or_insert(has_none)
        })
    };
    moves.iter().filter(wins).cloned().collect()
}

fn any_moves() -> impl Strategy<Value = Vec<SumMove>> {
    let labels = Just(Vec::from_iter(0..NODE_COUNT)).prop_shuffle();
    (
        vec((0..NODE_COUNT, vec(0..NODE_COUNT, 0..3)), 0..12),
        labels,
    )
        .prop_map(|(moves, labels)| {
            let split = |(from, parts): (u32, Vec<u32>)| SumMove {
                from: labels[from as usize],
                parts: parts
                    .into_iter()
                    .filter(|&part| part < from)
                    .map(|part| labels[part as usize])
                    .collect(),
            };
            moves.into_iter().map(split).collect()
        })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn winning_moves_match_the_game_tree(moves in any_moves(), stones in vec(0..NODE_COUNT, 0..4), batch in 1..5_usize) {
        let (solution, mut position) = (solve_sums(SumMoves::from_terminated_edges(Moves(&moves, batch))).unwrap(), Position::new());
        stones.iter().for_each(|&node| position.add(node, 1));
        let expected = find_winning_moves(&moves, &stones, &mut HashMap::new());
        prop_assert_eq!(Vec::from_iter(solution.winning_moves(&position)), Vec::from_iter(expected));
        prop_assert_eq!(solution.move_count(), moves.len() as u64);
    }
}

#[test]
fn a_move_of_more_parts_than_a_run_holds_stays_whole() {
    let split = |from, parts| SumMove { from, parts };
    let moves = [
        split(2, vec![]),
        split(2, vec![1; 40_001]),
        split(1, vec![]),
        split(2, vec![1; 20_000]),
    ];
    let solution = solve_sums(SumMoves::from_terminated_edges(Moves(&moves, 2))).unwrap();
    assert!(solution.iter().take(3).map(|value| value.0).eq(0..3));
}

#[test]
fn a_part_of_itself_is_a_cycle() {
    let moves = [(4, vec![0]), (4, vec![0, 2]), (2, vec![4, 4])]
        .map(|(from, parts)| SumMove { from, parts });
    assert_eq!(
        solve_sums(SumMoves::from_terminated_edges(Moves(&moves, 1))).err(),
        Some(Error::Cycle(vec![2, 4]))
    );
}
