//! What a solver promises about stacks, threads, cancellation and the rule that it is given.

use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::Duration;

use grundy_rules::{Error, MAX_STATES, Moves, Nimber, Solver};
use rayon::prelude::*;

use crate::games::{
    create_layered_game, create_solver, list_nim_moves, list_subtraction_moves, solve_by_table,
};
use crate::{POOLS, SEARCHES, Search, for_each_pool};

#[test]
fn long_play_and_long_cycles_overflow_no_stack() {
    let test = |search: Search| {
        let mut chain =
            search.create_solver(|&heap: &u32, moves| moves.extend(heap.checked_sub(1)));
        assert_eq!(chain.value(100_001), Ok(Nimber(1)));
        let mut ring = search.create_solver(|&state: &u32, moves| moves.to((state + 1) % 50_000));
        assert_eq!(ring.value(0), Err(Error::Cycle((0..50_000).collect())));
    };
    for_each_pool(|| test(Search::Exhaustive));
    POOLS[1].install(|| test(Search::Pruned));
}

#[test]
fn a_small_query_stays_on_its_thread_and_is_stored() {
    let (call_count, caller) = (AtomicUsize::new(0), thread::current().id());
    let mut solver = Solver::new(|heaps, moves| {
        assert_eq!(thread::current().id(), caller);
        call_count.fetch_add(1, Relaxed);
        list_nim_moves(heaps, moves);
    });
    assert_eq!(solver.get(&[7, 7, 7]), None);
    assert_eq!(solver.value([7, 7, 7]), Ok(Nimber(7)));
    assert_eq!(solver.get(&[7, 7, 7]), Some(Nimber(7)));
    assert_eq!(solver.sum([[1, 2, 4], [7, 7, 7], [8, 0, 0]]), Ok(Nimber(8)));
    assert_eq!(call_count.into_inner(), 8 * 8 * 8 + 1);
}

#[test]
fn one_thread_is_the_calling_thread() {
    let caller = thread::current().id();
    for search in SEARCHES {
        let solver = search.create_solver(|heap, moves| {
            assert_eq!(thread::current().id(), caller);
            list_subtraction_moves(heap, moves);
        });
        assert_eq!(solver.with_max_threads(1).value(5000), Ok(Nimber(2)));
    }
}

#[test]
fn a_rule_may_use_the_pool() {
    for search in SEARCHES {
        for_each_pool(|| {
            let mut solver = search.create_solver(|heaps: &[u8; 3], moves| {
                let copy: Vec<u8> = heaps.par_iter().copied().collect();
                list_nim_moves(&copy.try_into().unwrap(), moves);
            });
            assert_eq!(solver.value([14, 13, 9]), Ok(Nimber(14 ^ 13 ^ 9)));
        });
    }
}

#[test]
fn a_solver_stays_usable_after_its_rule_panics_or_cancels() {
    #[derive(Clone, Copy, PartialEq)]
    enum Failure {
        Panic,
        Cancel,
    }

    for (search, failure) in SEARCHES
        .into_iter()
        .flat_map(|search| [(search, Failure::Panic), (search, Failure::Cancel)])
    {
        for_each_pool(|| {
            let (call_count, is_failing) = (AtomicUsize::new(0), AtomicBool::new(true));
            let mut solver = search.create_solver(|heaps, moves| {
                if call_count.fetch_add(1, Relaxed) >= 1500 && is_failing.swap(false, Relaxed) {
                    assert!(failure != Failure::Panic);
                    return moves.cancel();
                }
                list_nim_moves(heaps, moves);
            });
            match catch_unwind(AssertUnwindSafe(|| solver.value([12, 12, 12]))) {
                Ok(result) => {
                    assert!(failure == Failure::Cancel && result == Err(Error::Cancelled))
                }
                Err(_) => assert!(failure == Failure::Panic),
            }
            assert_eq!(solver.value([12, 12, 12]), Ok(Nimber(12)));
            assert!(search == Search::Pruned || solver.solved_count() == 13 * 13 * 13);
            assert!(solver.solved().all(|([a, b, c], value)| value == a ^ b ^ c));
        });
    }
}

#[test]
fn a_cancelled_search_is_saved_and_resumed() {
    const CALLS_PER_RUN: u64 = 1500;
    let game = create_layered_game(6000, 400, 1);
    let expected = solve_by_table(&game).unwrap()[5999];
    for search in SEARCHES {
        for_each_pool(|| {
            let (mut saved, caller) = (Vec::new(), thread::current().id());
            for run_count in 1.. {
                let mut solver =
                    create_solver(&game, search).with_progress(Duration::ZERO, |progress| {
                        assert_eq!(thread::current().id(), caller);
                        if progress.rule_call_count < CALLS_PER_RUN {
                            return ControlFlow::Continue(());
                        }
                        assert!(progress.used_bytes > 0);
                        ControlFlow::Break(())
                    });
                for (state, value) in saved {
                    solver.insert(state, value).unwrap();
                }
                match solver.value(5999) {
                    Ok(value) => return assert!(value == expected && run_count > 1),
                    Err(error) => assert!(error == Error::Cancelled && run_count < 50),
                }
                saved = solver
                    .solved()
                    .map(|(&state, value)| (state, value))
                    .collect();
            }
        });
    }
}

#[test]
fn states_need_neither_clone_nor_a_good_hash() {
    #[derive(Debug, PartialEq, Eq)]
    struct Word(String);

    impl Hash for Word {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            (self.0.len() % 2).hash(hasher);
        }
    }

    for search in SEARCHES {
        for_each_pool(|| {
            let solver = search.create_solver(|Word(word): &Word, moves: &mut Moves<_>| {
                moves.extend((0..word.len()).map(|len| Word(word[..len].into())));
            });
            let value = solver
                .with_sizes(0, 0, MAX_STATES)
                .value(Word("a".repeat(100)));
            assert_eq!(value, Ok(Nimber(100)));
        });
    }
}

#[test]
fn the_moves_on_a_path_are_neither_all_kept_nor_often_listed_again() {
    static LIVE_COUNT: AtomicUsize = AtomicUsize::new(0);
    static MAX_LIVE_COUNT: AtomicUsize = AtomicUsize::new(0);

    #[derive(Debug, Hash, PartialEq, Eq)]
    struct Heap(usize);

    fn create_heap(size: usize) -> Heap {
        MAX_LIVE_COUNT.fetch_max(LIVE_COUNT.fetch_add(1, Relaxed), Relaxed);
        Heap(size)
    }

    impl Drop for Heap {
        fn drop(&mut self) {
            LIVE_COUNT.fetch_sub(1, Relaxed);
        }
    }

    for (search, max_calls_per_state) in [(Search::Exhaustive, 2), (Search::Pruned, 20)] {
        let call_count = AtomicUsize::new(0);
        let solver = search.create_solver(|&Heap(size): &Heap, moves| {
            call_count.fetch_add(1, Relaxed);
            moves.extend((0..size).rev().map(create_heap));
        });
        let value = solver
            .with_sizes(u64::MAX, 0, MAX_STATES)
            .value(create_heap(500));
        assert_eq!((value, LIVE_COUNT.load(Relaxed)), (Ok(Nimber(500)), 0));
        assert!(MAX_LIVE_COUNT.load(Relaxed) < 10 * 500);
        assert!(
            call_count.load(Relaxed) <= max_calls_per_state * 501,
            "{call_count:?}"
        );
    }
}
