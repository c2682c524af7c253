//! Games with cycles.

use grundy_rules::{Error, MAX_STATES, Outcome, explore};
use grundy_values::{Method, Position, solve_with_cycles};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::games::{Game, create_config, create_solver, generate_games, solve_by_table};
use crate::{POOLS, Search};

fn generate_cyclic_games(max_parts: usize) -> impl Strategy<Value = Game> {
    let extra_moves = vec(any::<[usize; 2]>(), 1..4);
    (generate_games(100, 6, max_parts), extra_moves).prop_map(|(mut game, extra_moves)| {
        let len = game.len();
        for [source, target] in extra_moves {
            game[source % len].push(vec![(target % len) as u32]);
        }
        game
    })
}

/// Whether all play from each state ends: it does if all play from every part of its moves does.
fn find_finite_states(game: &Game) -> Vec<bool> {
    let mut is_finite = vec![false; game.len()];
    loop {
        let are_parts_finite =
            |moves: &Vec<Vec<u32>>| moves.iter().flatten().all(|&part| is_finite[part as usize]);
        let next = Vec::from_iter(game.iter().map(are_parts_finite));
        if next == is_finite {
            return is_finite;
        }
        is_finite = next;
    }
}

fn assert_is_cycle(game: &Game, error: &Error<u32>) {
    let Error::Cycle(cycle) = error else {
        panic!("{error}");
    };
    assert!(!cycle.is_empty() && solve_by_table(game).is_err());
    for (index, state) in cycle.iter().enumerate() {
        let next = cycle[(index + 1) % cycle.len()];
        assert!(!cycle[..index].contains(state));
        assert!(game[*state as usize].concat().contains(&next));
    }
}

proptest! {
    #![proptest_config(create_config(128))]

    #[test]
    fn the_exhaustive_cycle_depends_on_the_query_alone(game in generate_cyclic_games(2)) {
        let is_finite = find_finite_states(&game);
        let create = || create_solver(&game, Search::Exhaustive);
        let mut reused = POOLS.each_ref().map(|pool| (pool, create().with_sizes(1, 0, MAX_STATES)));
        for state in 0..game.len().min(10) as u32 {
            let expected = create().value(state);
            prop_assert_eq!(expected.is_ok(), is_finite[state as usize]);
            for (pool, solver) in &mut reused {
                prop_assert_eq!(&pool.install(|| solver.value(state)), &expected);
            }
            if let Err(error) = expected {
                assert_is_cycle(&game, &error);
            }
        }
    }

    #[test]
    fn a_pruned_answer_holds_in_spite_of_cycles(mut game in generate_cyclic_games(1), pool in 0..3_usize) {
        game.iter_mut().for_each(|moves| moves.retain(|parts| !parts.is_empty()));
        let graph = explore(0..game.len() as u32, |&state, moves| moves.extend(game[state as usize].concat()))?;
        let values = solve_with_cycles(graph.graph(), Method::Auto)?;
        let mut solver = create_solver(&game, Search::Pruned).with_sizes(0, 0, MAX_STATES);
        for state in 0..game.len().min(10) {
            let mut counts = vec![0; game.len()];
            counts[state] += 1;
            counts[game.len() - 1] += 1;
            let expected: Outcome = values.outcome(&Position::from_counts(&counts));
            match POOLS[pool].install(|| solver.outcome([state as u32, game.len() as u32 - 1])) {
                Ok(outcome) => prop_assert_eq!(outcome, expected),
                Err(error) => assert_is_cycle(&game, &error),
            }
        }
    }
}
