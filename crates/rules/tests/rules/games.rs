//! Games that several tests use.

use grundy_rules::{Moves, Nimber, Values};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{BoxedSolver, Search};

/// For each state its moves, and for each move its parts.
pub(crate) type Game = Vec<Vec<Vec<u32>>>;

pub(crate) fn create_config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases,
        ..ProptestConfig::default()
    }
}

/// Acyclic games with up to `max_parts` parts a move, numbered at random.
pub(crate) fn generate_games(
    max_states: usize,
    max_moves: usize,
    max_parts: usize,
) -> impl Strategy<Value = Game> {
    let moves = vec(vec(any::<u32>(), 0..=max_parts), 0..=max_moves);
    vec((any::<u32>(), moves), 1..=max_states).prop_map(|states| {
        let mut order: Vec<u32> = (0..states.len() as u32).collect();
        order.sort_by_key(|&state| states[state as usize].0);
        let mut game: Game = states.into_iter().map(|(_, moves)| moves).collect();
        for (rank, &state) in order.iter().enumerate() {
            for parts in &mut game[state as usize] {
                parts.truncate(2 * rank);
                parts
                    .iter_mut()
                    .for_each(|part| *part = order[*part as usize % rank]);
            }
        }
        game
    })
}

/// A game in which each state splits into one or two of the `span` states below it, so that play is
/// long and searches are large.
pub(crate) fn create_layered_game(state_count: u32, span: u32, mut seed: u64) -> Game {
    let mut draw_below = |limit: u32| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as u32 % limit
    };
    let mut game = vec![Vec::new(); state_count as usize];
    for state in span..state_count {
        for _ in 0..2 + draw_below(8) {
            let mut parts = vec![state - span / 2 - draw_below(span / 2)];
            if draw_below(4) == 0 {
                parts.push(draw_below(state / 2));
            }
            game[state as usize].push(parts);
        }
    }
    game
}

pub(crate) fn create_solver(game: &Game, search: Search) -> BoxedSolver<'_, u32> {
    search.create_solver(|&state: &u32, moves| {
        for parts in &game[state as usize] {
            moves.split(parts.iter().copied());
        }
    })
}

pub(crate) fn solve_by_table(game: &Game) -> Result<Vec<Nimber>, grundy_values::Error> {
    let values = Values::from_sums(game.len() as u32, |state| game[state as usize].clone())?;
    Ok(values.iter().collect())
}

/// Nim on three heaps, as one state.
pub(crate) fn list_nim_moves(heaps: &[u8; 3], moves: &mut Moves<[u8; 3]>) {
    for index in 0..3 {
        for rest in 0..heaps[index] {
            let mut next = *heaps;
            next[index] = rest;
            moves.to(next);
        }
    }
}

/// Subtracts 1 or 2. The value is the heap modulo 3.
pub(crate) fn list_subtraction_moves(&heap: &u32, moves: &mut Moves<u32>) {
    moves.extend(heap.saturating_sub(2)..heap);
}
