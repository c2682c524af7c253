//! Tests the reference solvers against exhaustive search, which uses neither mex nor XOR.

use std::collections::{HashMap, HashSet};

use itertools::{Itertools, iproduct};

use super::{count_swaps, count_wins, parse_contest, solve_strategy, solve_sums};
use crate::game::{Game, Toward};
use crate::generate::tests::generate_tree;
use crate::position::{GraphPosition, Position, SumMove, TreePosition};
use crate::random::Rng;

/// The number of stones on each node.
type State = Vec<u64>;

/// Returns whether the player to move wins, or `None` for a draw.
fn search_outcome(start: State, list_moves: impl Fn(&State) -> Vec<State>) -> Option<bool> {
    let (mut successors, mut stack) = (HashMap::new(), vec![start.clone()]);
    while let Some(state) = stack.pop() {
        successors.entry(state).or_insert_with_key(|state| {
            stack.extend(list_moves(state));
            list_moves(state)
        });
    }
    let (mut won, mut lost) = (HashSet::new(), HashSet::new());
    loop {
        let decided_count = won.len() + lost.len();
        for (state, next) in &successors {
            if next.iter().any(|next| lost.contains(next)) {
                won.insert(state);
            } else if next.iter().all(|next| won.contains(next)) {
                lost.insert(state);
            }
        }
        if won.len() + lost.len() == decided_count {
            return (won.contains(&start) || lost.contains(&start)).then(|| won.contains(&start));
        }
    }
}

/// Moves `amount` stones from `from` to `to`, or out of play if `to` is `None`.
fn move_stones(state: &State, from: usize, to: Option<usize>, amount: u64) -> State {
    let mut state = state.clone();
    state[from] -= amount;
    if let Some(to) = to {
        state[to] += amount;
    }
    state
}

fn search_removals(GraphPosition { counts, edges }: &GraphPosition) -> u64 {
    let list_moves = |state: &State| {
        let legal = edges.iter().filter(|[from, _]| state[*from as usize] > 0);
        let play = |&[from, to]: &[u32; 2]| move_stones(state, from as usize, Some(to as usize), 1);
        legal.map(play).collect()
    };
    let states = (0..counts.len()).map(|node| move_stones(counts, node, None, counts[node]));
    let wins = states.filter(|state| search_outcome(state.clone(), list_moves) == Some(true));
    wins.count() as u64
}

fn search_swaps(tree: &TreePosition) -> u64 {
    let parents = &tree.parents;
    let list_moves = |state: &State| {
        let mut moves = Vec::new();
        for from in 0..state.len() {
            let children = (1..parents.len()).filter(|&child| parents[child] as usize == from);
            let targets = match tree.toward {
                Toward::Leaves => children.map(Some).pad_using(1, |_| None).collect(),
                Toward::Root if from == 0 => vec![],
                Toward::Root => vec![Some(parents[from] as usize)],
            };
            for (to, amount) in iproduct!(targets, 1..=state[from]) {
                moves.push(move_stones(state, from, to, amount));
            }
        }
        moves
    };
    let is_second_player_win = |&[left, right]: &[usize; 2]| {
        let mut state = tree.counts.clone();
        state.swap(left, right);
        search_outcome(state, list_moves) == Some(false)
    };
    let pairs = (0..parents.len()).array_combinations();
    pairs.filter(is_second_player_win).count() as u64
}

/// Returns a node count and edges, which are acyclic for an even `seed`.
fn sample_graph(seed: u64) -> (u64, Vec<[u32; 2]>) {
    let rng = Rng::new(seed);
    let node_count = 2 + rng.sample_below(0, 5);
    let sample_node = |label, index| rng.fork(label).sample_below(index, node_count) as u32;
    let edges = (0..rng.sample_below(1, 12))
        .map(|index| [sample_node("from", index), sample_node("to", index)])
        .filter(|[from, to]| seed % 2 == 1 || from > to);
    (node_count, edges.collect())
}

#[test]
fn removals_match_the_search_with_and_without_cycles() {
    for seed in 0..400 {
        let (rng, (node_count, edges)) = (Rng::new(seed), sample_graph(seed));
        let mut counts = vec![0; node_count as usize];
        for stone in 0..rng.sample_below(2, 4) {
            counts[rng.fork("stones").sample_below(stone, node_count) as usize] += 1;
        }
        let graph = GraphPosition { counts, edges };
        let actual = count_wins(&Position::Graph(graph.clone())).unwrap();
        assert_eq!(actual, search_removals(&graph), "{graph:?}");
    }
}

#[test]
fn swaps_match_the_search_in_both_directions() {
    let shapes = ["tree", "caterpillar", "star"];
    for (shape, toward, seed) in iproduct!(shapes, ["leaves", "root"], 0..15) {
        let tree = generate_tree(&format!(
            "{shape} --nodes {} --toward {toward} --counts 0..2 --numbering random --seed {seed}",
            1 + seed % 5
        ));
        assert_eq!(count_swaps(&tree).unwrap(), search_swaps(&tree), "{tree:?}");
    }
}

#[test]
fn sums_match_the_search() {
    for rng in (0..100).map(Rng::new) {
        let sample_move = |index| {
            let node = rng.fork("node").sample_below(index, 5) as u32;
            // Parts are higher than their node, so that solving in index order would fail.
            let sample_part = |label| node + 1 + rng.fork(label).sample_below(index, 4) as u32;
            let parts = ["left", "right"].map(sample_part);
            let parts = parts.map(|part| (part < 5).then_some(part));
            SumMove { node, parts }
        };
        let moves: Vec<_> = (0..8).map(sample_move).collect();
        let list_moves = |state: &State| {
            let legal = moves.iter().filter(|sum| state[sum.node as usize] > 0);
            let play = |sum: &SumMove| {
                let mut state = move_stones(state, sum.node as usize, None, 1);
                sum.parts().for_each(|part| state[part as usize] += 1);
                state
            };
            legal.map(play).collect()
        };
        // Two stones are a P-position if and only if their values are equal.
        let values = solve_sums(5, &moves).unwrap();
        for [left, right] in (0..5).array_combinations() {
            let state = (0..5).map(|node| u64::from(node == left || node == right));
            let outcome = search_outcome(state.collect(), list_moves);
            assert_eq!(outcome, Some(values[left] != values[right]), "{moves:?}");
        }
    }
}

/// Returns true if the game from `node` ends in a forced win (`is_win`) or loss for the player to
/// move within `depth` moves.
fn is_forced(edges: &[[u32; 2]], node: u32, is_win: bool, depth: u32) -> bool {
    let mut moves = edges.iter().filter(|[from, _]| *from == node);
    let recurse = |&[_, next]: &[u32; 2]| depth > 0 && is_forced(edges, next, !is_win, depth - 1);
    if is_win {
        moves.any(recurse)
    } else {
        moves.all(recurse)
    }
}

#[test]
fn strategy_matches_the_search() {
    for (node_count, edges) in (0..200).map(sample_graph) {
        let search_remoteness = |node| {
            (0..node_count as u32).find(|&depth| is_forced(&edges, node, depth % 2 == 1, depth))
        };
        for (node, play) in (0..).zip(solve_strategy(node_count as usize, &edges)) {
            assert_eq!(play.remoteness, search_remoteness(node), "{edges:?}");
            let goal = play.remoteness.map(|depth| depth.wrapping_sub(1));
            let next = (0..node_count as u32)
                .find(|&next| edges.contains(&[node, next]) && search_remoteness(next) == goal);
            assert_eq!(play.next, next.map(|next| next as usize), "{edges:?}");
        }
    }
}

#[test]
#[rustfmt::skip]
fn invalid_files_are_rejected() {
    let cases = [
        (Game::Graph, "counts,edges", "2 1\n1 1\n", "fewer numbers"),
        (Game::Graph, "counts,edges", "2 1\n1 1\n2 1 1\n", "more numbers"),
        (Game::Graph, "counts,edges", "2 1\n1 1\n3 1\n", "node 3"),
        (Game::Graph, "counts,edges", "1 0\n-1\n", "`-`"),
        (Game::Tree, "counts,parents", "1\n18446744073709551616\n", "2^64"),
        (Game::Tree, "counts,parents", "3\n1 1 1\n3 2\n", "cycle"),
        (Game::Tree, "counts,parents", "4\n1 1 1 1\n1 1 3\n", "parity"),
        (Game::Tree, "edges", "3\n2 3\n3 2\n", "do not connect"),
    ];
    for (game, sections, text, message) in cases {
        let position = parse_contest(game, Toward::Leaves, sections.parse().unwrap(), text.as_bytes());
        let error = position.and_then(|position| count_wins(&position)).unwrap_err();
        assert!(error.to_string().contains(message), "{text:?}: {error}");
    }
}
