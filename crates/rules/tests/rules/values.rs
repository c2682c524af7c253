//! Values and winning moves, against the game tree and published tables.

use grundy_rules::{MAX_STATES, Move, Nimber, Outcome, Values};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::games::{
    Game, create_config, create_layered_game, create_solver, generate_games, solve_by_table,
};
use crate::oracle::Oracle;
use crate::{POOLS, SEARCHES, Search};

/// Kayles, from A002186 of the OEIS (the OEIS Foundation, CC BY-SA 4.0).
const KAYLES: [u64; 100] = [
    0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4, 1, 2, 7, 1, 4, 3, 2, 1, 4, 6, 7, 4, 1, 2, 8, 5, 4, 7, 2,
    1, 8, 6, 7, 4, 1, 2, 3, 1, 4, 7, 2, 1, 8, 2, 7, 4, 1, 2, 8, 1, 4, 7, 2, 1, 4, 2, 7, 4, 1, 2, 8,
    1, 4, 7, 2, 1, 8, 6, 7, 4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7, 4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7,
    4, 1, 2, 8,
];
/// Grundy's game, from A002188 of the same.
const GRUNDYS_GAME: [u64; 100] = [
    0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3, 2, 1, 3, 2, 4, 3, 0, 4, 3, 0, 4, 3, 0, 4, 1, 2, 3, 1,
    2, 4, 1, 2, 4, 1, 2, 4, 1, 5, 4, 1, 5, 4, 1, 5, 4, 1, 0, 2, 1, 0, 2, 1, 5, 2, 1, 3, 2, 1, 3, 2,
    4, 3, 2, 4, 3, 2, 4, 3, 2, 4, 3, 2, 4, 3, 2, 4, 5, 2, 4, 5, 2, 4, 3, 7, 4, 3, 7, 4, 3, 7, 4, 3,
    5, 2, 3, 5,
];

/// Every move in a sum, with the sum that it leaves.
fn list_options(game: &Game, sum: &[u32]) -> Vec<(Move<u32>, Vec<u32>)> {
    let mut options = Vec::new();
    for (state, &from) in sum.iter().enumerate() {
        for (index, parts) in game[from as usize].iter().cloned().enumerate() {
            let mut after = [&sum[..state], &parts, &sum[state + 1..]].concat();
            after.sort_unstable();
            options.push((
                Move {
                    state,
                    index,
                    parts,
                },
                after,
            ));
        }
    }
    options
}

proptest! {
    #![proptest_config(create_config(128))]

    #[test]
    fn small_games_agree_with_the_game_tree(game in generate_games(6, 4, 2), sum in vec(0..60_u32, 0..=3)) {
        let mut oracle = Oracle::new(|sum: &Vec<u32>| list_options(&game, sum).into_iter().map(|(_, after)| after).collect());
        let sum: Vec<_> = sum.iter().map(|state| state % game.len() as u32).collect();
        let winning = list_options(&game, &sum).into_iter().filter(|(_, after)| !oracle.wins(after, 0));
        let winning: Vec<_> = winning.map(|(winning, _)| winning).collect();
        for search in SEARCHES {
            let create = || create_solver(&game, search);
            prop_assert_eq!(&create().winning_moves(sum.clone())?, &winning);
            prop_assert_eq!(create().sum(sum.clone())?, oracle.value(&sum));
            prop_assert_eq!(create().outcome(sum.clone())? == Outcome::Lose, winning.is_empty());
            match create().winning_move(sum.clone())? {
                Some(found) if search == Search::Pruned => prop_assert!(winning.contains(&found)),
                found => prop_assert_eq!(found.as_ref(), winning.first()),
            }
        }
        for (state, value) in (0..).zip(solve_by_table(&game)?) {
            prop_assert_eq!(value, oracle.value(&vec![state]));
        }
    }

    #[test]
    fn values_depend_on_neither_threads_nor_sizes(game in generate_games(300, 12, 2), serial_calls in 0..9_u64, stack_len in 0..200_usize) {
        let values = solve_by_table(&game)?;
        for pool in &*POOLS {
            let mut solver = create_solver(&game, Search::Exhaustive).with_sizes(serial_calls, stack_len, MAX_STATES);
            let found = pool.install(|| (0..game.len() as u32).map(|state| solver.value(state)).collect::<Result<Vec<_>, _>>());
            prop_assert_eq!(&found?, &values);
            let mut solved: Vec<_> = solver.solved().map(|(&state, value)| (state, value)).collect();
            solved.sort_unstable();
            prop_assert!(solved.into_iter().eq((0..).zip(values.iter().copied())));
            prop_assert_eq!(solver.solved_count(), game.len());
        }
    }
}

proptest! {
    #![proptest_config(create_config(48))]

    #[test]
    fn pruning_agrees_with_the_exhaustive_search(
        game in prop_oneof![generate_games(100, 12, 3), any::<u64>().prop_map(|seed| create_layered_game(160, 40, seed))],
        sum in vec(any::<u32>(), 1..=3),
        (pool, stack_len, capacity) in (0..3_usize, 0..200_usize, 16..100_usize),
        hint_period in 0..6_u32,
    ) {
        let sum: Vec<_> = sum.iter().map(|state| state % game.len() as u32).collect();
        let values = solve_by_table(&game)?;
        let create = || match hint_period {
            0 | 1 => create_solver(&game, Search::Pruned),
            _ => create_solver(&game, Search::Pruned)
                .with_cost_estimate(|state| state % (7 * hint_period))
                .with_known_values(|&state| (state % (3 * hint_period) == 0).then(|| values[state as usize])),
        };
        let mut exhaustive = create_solver(&game, Search::Exhaustive);
        let mut solver = create().with_sizes(0, stack_len, capacity);
        POOLS[pool].install(|| {
            assert_eq!(solver.outcome(sum.clone()), exhaustive.outcome(sum.clone()));
            assert_eq!(solver.winning_move(sum.clone()), create().with_max_threads(1).winning_move(sum.clone()));
            assert_eq!(solver.winning_moves(sum.clone()), exhaustive.winning_moves(sum.clone()));
            for state in (0..game.len() as u32).rev().step_by(3) {
                assert_eq!(solver.value(state), exhaustive.value(state));
            }
        });
        prop_assert!(solver.solved_count() <= capacity);
        prop_assert!(solver.solved().all(|(&state, value)| value == values[state as usize]));
    }
}

#[test]
fn known_values_may_be_huge_and_are_not_searched() {
    const HUGE: u64 = 1 << 60;
    for search in SEARCHES {
        // State 0 has moves to the values 0, 1 and `HUGE`.
        let solver = search.create_solver(|&state: &u64, moves| {
            assert_eq!(state, 0);
            moves.split([HUGE, HUGE]);
            moves.split([HUGE + 1, HUGE]);
            moves.to(HUGE);
        });
        let mut solver = solver.with_known_values(|&heap| (heap > 0).then_some(Nimber(heap)));
        assert_eq!(solver.winning_move([0, HUGE]).unwrap().unwrap().index, 2);
        assert_eq!(solver.sum([0, HUGE]), Ok(Nimber(HUGE + 2)));
        assert_eq!(
            (solver.get(&HUGE), solver.solved_count()),
            (Some(Nimber(HUGE)), 1)
        );
    }
}

fn assert_sequence(expected: &[u64], list_moves: impl Fn(u32) -> Vec<Vec<u32>>) {
    let game: Game = (0..expected.len() as u32).map(list_moves).collect();
    assert_eq!(solve_by_table(&game).unwrap(), expected);
    for search in SEARCHES {
        let mut solver = create_solver(&game, search);
        for (heap, &value) in expected.iter().enumerate().rev() {
            assert_eq!(solver.value(heap as u32), Ok(Nimber(value)), "heap {heap}");
        }
    }
}

#[test]
fn kayles_is_as_published() {
    let rows = |rest: u32| (0..=rest).map(move |left| vec![left, rest - left]);
    assert_sequence(&KAYLES, |row| {
        (row.saturating_sub(2)..row).flat_map(rows).collect()
    });
}

#[test]
fn grundys_game_is_as_published() {
    assert_sequence(&GRUNDYS_GAME, |heap| {
        (1..heap.div_ceil(2))
            .map(|part| vec![part, heap - part])
            .collect()
    });
}

/// Lasker's Nim may also split a heap in two. Its values are the heaps, with 4k - 1 and 4k exchanged.
#[test]
fn large_values_are_right_in_either_numbering() {
    let value = |heap: u64| match heap % 4 {
        3 => heap + 1,
        0 => heap.saturating_sub(1),
        _ => heap,
    };
    let moves = |heap: u32| {
        let splits = (1..=heap / 2).map(move |part| vec![part, heap - part]);
        (0..heap).map(|rest| vec![rest]).chain(splits)
    };
    assert_sequence(&Vec::from_iter((0..600).map(value)), |heap| {
        moves(heap).collect()
    });
    let flip = |heap: u32| 599 - heap;
    let backward = Values::from_sums(600, |node| {
        moves(flip(node)).map(|parts| parts.into_iter().map(flip))
    });
    assert!(
        backward
            .unwrap()
            .iter()
            .rev()
            .eq((0..600).map(value).map(Nimber))
    );
}
