//! Every answer is compared with a search of the game tree, which knows neither mex nor XOR.

use std::collections::HashMap;

use grundy_tree::{Counts, Move, Outcome, Position, Swap, Toward, Tree};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

/// The rules of the game on one tree, and the positions that have been searched.
struct Search {
    /// Where stones may go: from a node to another, or out of the game.
    steps: Vec<(u32, Option<u32>)>,
    wins: HashMap<Vec<u64>, bool>,
}

impl Search {
    /// The root is its own parent.
    fn new(parents: &[u32], toward: Toward) -> Self {
        let nodes = 0..parents.len() as u32;
        let edges = nodes.clone().zip(parents.iter().copied());
        let edges = edges.filter(|(child, parent)| child != parent);
        let leaves = nodes.filter(|&node| edges.clone().all(|(_, parent)| parent != node));
        let steps = match toward {
            Toward::Leaves => {
                let down = edges.clone().map(|(child, parent)| (parent, Some(child)));
                down.chain(leaves.map(|leaf| (leaf, None))).collect()
            }
            Toward::Root => edges
                .clone()
                .map(|(child, parent)| (child, Some(parent)))
                .collect(),
        };
        let wins = HashMap::new();
        Self { steps, wins }
    }

    fn legal_moves(&self, counts: &[u64]) -> Vec<Move> {
        let moves = self.steps.iter().flat_map(|&(from, to)| {
            (1..=counts[from as usize]).map(move |stones| Move { from, to, stones })
        });
        moves.collect()
    }

    fn wins_by(&mut self, counts: &[u64], Move { from, to, stones }: Move) -> bool {
        let mut after = counts.to_vec();
        after[from as usize] -= stones;
        if let Some(to) = to {
            after[to as usize] += stones;
        }
        !self.first_player_wins(&after)
    }

    fn first_player_wins(&mut self, counts: &[u64]) -> bool {
        if let Some(&known) = self.wins.get(counts) {
            return known;
        }
        let moves = self.legal_moves(counts);
        let wins = moves.into_iter().any(|next| self.wins_by(counts, next));
        self.wins.insert(counts.to_vec(), wins);
        wins
    }

    fn winning_moves(&mut self, counts: &[u64]) -> Vec<Move> {
        let mut moves = self.legal_moves(counts);
        moves.retain(|&next| self.wins_by(counts, next));
        moves
    }

    fn winning_swaps(&mut self, counts: &[u64]) -> Vec<Swap> {
        let nodes = counts.len() as u32;
        let all = (0..nodes).flat_map(|low| (low + 1..nodes).map(move |high| Swap { low, high }));
        all.filter(|swap| {
            let mut after = counts.to_vec();
            after.swap(swap.low as usize, swap.high as usize);
            !self.first_player_wins(&after)
        })
        .collect()
    }
}

/// Hangs each node under an earlier one. For play toward the leaves, it then gives a child to each
/// leaf of the other parity.
fn grow(choices: &[Index], toward: Toward, odd_leaves: bool) -> Vec<u32> {
    let (mut parents, mut odd) = (vec![0], vec![false]);
    for choice in choices {
        let parent = choice.index(odd.len());
        parents.push(parent as u32);
        odd.push(!odd[parent]);
    }
    for (node, odd) in (0..).zip(odd) {
        if toward == Toward::Leaves && odd != odd_leaves && !parents[1..].contains(&node) {
            parents.push(node);
        }
    }
    parents
}

/// Counts, parents and direction of a small game, its nodes numbered at random.
fn games() -> impl Strategy<Value = (Vec<u64>, Vec<u32>, Toward)> {
    let directions = prop::sample::select(vec![Toward::Leaves, Toward::Root]);
    let trees = (
        prop::collection::vec(any::<Index>(), 0..6),
        directions,
        any::<bool>(),
    );
    trees.prop_flat_map(|(choices, toward, odd_leaves)| {
        let parents = grow(&choices, toward, odd_leaves);
        let nodes = parents.len();
        let counts = prop::collection::vec(0..=(14 / nodes as u64).max(1), nodes);
        let numbers = Just((0..nodes as u32).collect::<Vec<_>>()).prop_shuffle();
        let renumbered = numbers.prop_map(move |numbers| {
            let mut renumbered = parents.clone();
            for (&child, &parent) in numbers.iter().zip(&parents) {
                renumbered[child as usize] = numbers[parent as usize];
            }
            renumbered
        });
        (counts, renumbered, Just(toward))
    })
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 512,
        rng_seed: RngSeed::Fixed(812),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn answers_agree_with_the_search((counts, parents, toward) in games()) {
        let position = Position::new(Tree::from_parents(&parents[..], toward)?, Counts::new(&counts))?;
        let mut search = Search::new(&parents, toward);
        prop_assert_eq!(position.outcome() == Outcome::Win, search.first_player_wins(&counts));

        let moves = position.winning_moves(0..counts.len() as u32);
        prop_assert_eq!(sorted(moves), sorted(search.winning_moves(&counts)));

        let swaps = search.winning_swaps(&counts);
        prop_assert_eq!(position.count_winning_swaps(), swaps.len() as u64);
        prop_assert_eq!(sorted(position.winning_swaps()), swaps);
    }
}
