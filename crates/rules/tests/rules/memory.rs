//! Memory limits: a solver's own, an enclosing budget's, and the system's.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use grundy_rules::{Error, Moves, Nimber, explore};
use grundy_runtime::{Budget, ResourceError, budget};

use crate::games::{create_layered_game, create_solver, list_subtraction_moves, solve_by_table};
use crate::{SEARCHES, Search, for_each_pool};

fn assert_out_of_memory<T, S>(result: Result<T, Error<S>>) {
    assert!(matches!(result, Err(Error::OutOfMemory { .. })));
}

/// Node `n` of a binary tree has the children `2n` and `2n + 1`. An even height has the value 0.
fn list_children(node: u32, height: u32) -> impl Iterator<Item = u32> {
    (2 * node..2 * node + 2).filter(move |_| node < 1 << height)
}

#[test]
fn the_exhaustive_search_fails_and_keeps_its_results() {
    let game = create_layered_game(6000, 400, 1);
    let expected = solve_by_table(&game).unwrap();
    for_each_pool(|| {
        let mut solver = create_solver(&game, Search::Exhaustive).with_memory_limit(100_000);
        assert_out_of_memory(solver.value(5999));
        assert!(solver.solved_count() > 1000);
        assert!(
            solver
                .solved()
                .all(|(&state, value)| value == expected[state as usize])
        );
        assert_eq!(
            solver.with_memory_limit(1 << 20).value(5999),
            Ok(expected[5999])
        );
    });
}

#[test]
fn the_pruned_search_evicts_within_either_limit() {
    const LIMIT: usize = 150_000;
    let rule = |&node: &u32, moves: &mut Moves<u32>| moves.extend(list_children(node, 24));
    for_each_pool(|| {
        let mut solver = Search::Pruned.create_solver(rule).with_memory_limit(LIMIT);
        assert_eq!(solver.value(1), Ok(Nimber(0)));
        assert!(solver.solved_count() < LIMIT / 24);
        let mut solver = Search::Pruned.create_solver(rule);
        let result = Budget::new(LIMIT as u64).run(|| solver.value(1));
        assert_eq!(result.unwrap(), Ok(Nimber(0)));
    });
}

#[test]
fn a_full_table_makes_room_for_a_long_path() {
    let mut solver = Search::Pruned
        .create_solver(list_subtraction_moves)
        .with_memory_limit(400_000);
    for heap in 100_000..120_000 {
        solver.insert(heap, Nimber(u64::from(heap % 3))).unwrap();
    }
    assert_eq!(solver.value(2000), Ok(Nimber(2)));
}

#[test]
fn the_limit_covers_the_heap_memory_of_states() {
    const LIMIT: u64 = 1_000_000;
    for search in SEARCHES {
        let peak_bytes = AtomicU64::new(0);
        let solver = search.create_solver(|(node, payload): &(u32, Vec<u8>), moves| {
            peak_bytes.fetch_max(budget::get_used_bytes().unwrap(), Relaxed);
            moves.extend(list_children(*node, 20).map(|child| (child, payload.clone())));
        });
        let mut solver = solver.with_memory_limit(LIMIT as usize);
        let result = Budget::unlimited()
            .run(|| solver.value((1, vec![0; 500])))
            .unwrap();
        match search {
            Search::Exhaustive => assert_out_of_memory(result),
            Search::Pruned => assert_eq!(result, Ok(Nimber(0))),
        }
        assert!(
            (LIMIT / 10..LIMIT).contains(&peak_bytes.load(Relaxed)),
            "{search:?}: {peak_bytes:?}"
        );
    }
}

#[test]
fn infinite_play_and_infinite_lists_are_errors() {
    for search in SEARCHES {
        let solver = search.create_solver(|&state: &u32, moves| match state {
            0 => {}
            1 => moves.extend(std::iter::repeat(0)),
            _ => moves.to(state + 1),
        });
        let mut solver = solver.with_memory_limit(300_000);
        assert_out_of_memory(solver.value(1));
        assert_out_of_memory(solver.winning_moves([1]));
        assert_out_of_memory(solver.value(2));
        assert_eq!(solver.value(0), Ok(Nimber(0)));
    }
    let result =
        Budget::new(300_000).run(|| explore([0], |&state: &u32, moves| moves.to(state + 1)));
    assert_out_of_memory(result.unwrap());
}

#[test]
fn a_solver_stays_usable_after_a_budget_unwinds() {
    for search in SEARCHES {
        for_each_pool(|| {
            let flag = Arc::new(AtomicBool::new(false));
            let mut solver = search.create_solver(|heap, moves| {
                flag.fetch_or(*heap < 1000, Relaxed);
                list_subtraction_moves(heap, moves);
            });
            let budget = Budget::unlimited().with_cancel_flag(Arc::clone(&flag));
            assert!(matches!(
                budget.run(|| solver.value(4000)),
                Err(ResourceError::Cancelled)
            ));
            assert_eq!(solver.value(4000), Ok(Nimber(1)));
        });
    }
}

/// Runs itself in a child process under `ulimit`, with no limit of the solver's own.
#[test]
#[cfg(target_os = "linux")]
fn a_refused_allocation_is_an_error() {
    use std::{env, process::Command};

    const IS_CHILD: &str = "GRUNDY_TEST_IS_CHILD";
    if env::var_os(IS_CHILD).is_none() {
        for option in ["-d", "-v"] {
            let script = format!("ulimit {option} 60000 && exec \"$0\" a_refused_allocation");
            let mut command = Command::new("sh");
            command
                .args(["-c", &script])
                .arg(env::current_exe().unwrap());
            let output = command
                .env(IS_CHILD, "1")
                .env("RAYON_NUM_THREADS", "2")
                .output()
                .unwrap();
            let has_run = String::from_utf8_lossy(&output.stdout).contains("1 passed");
            assert!(output.status.success() && has_run, "{output:?}");
        }
        return;
    }

    /// Large, so that few states fill the memory.
    #[derive(Debug, Hash, PartialEq, Eq)]
    #[repr(align(4096))]
    struct Node(u32);

    // With this in use, the system refuses memory before `explore` reaches its default limit.
    let _other_data = std::hint::black_box(vec![0_u8; 25 << 20]);
    let list_tree_moves =
        |node: &Node, moves: &mut Moves<Node>| moves.extend(list_children(node.0, 24).map(Node));
    let list_chain_moves = |node: &Node, moves: &mut Moves<Node>| moves.to(Node(node.0 + 1));
    for search in SEARCHES {
        let result = search
            .create_solver(list_tree_moves)
            .with_memory_limit(usize::MAX)
            .value(Node(1));
        match search {
            Search::Exhaustive => assert_out_of_memory(result),
            Search::Pruned => assert_eq!(result, Ok(Nimber(0))),
        }
        assert_out_of_memory(
            search
                .create_solver(list_chain_moves)
                .with_memory_limit(usize::MAX)
                .value(Node(1)),
        );
    }
    assert_out_of_memory(explore([Node(1)], list_tree_moves));
}
