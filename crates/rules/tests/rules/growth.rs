//! Work and memory are linear on hubs, long chains and late cycles.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use grundy_rules::{Error, Moves, Nimber, Solver};
use grundy_runtime::{Budget, budget};

use crate::{POOLS, SEARCHES};

/// Solves state 0 at two sizes, and bounds the moves listed and the peak memory for each unit of size.
fn assert_linear(
    list_moves: fn(u32, u32) -> Vec<u32>,
    get_expected: fn(u32) -> Result<Nimber, Error<u32>>,
) {
    for (size, search) in [1000, 4000]
        .into_iter()
        .flat_map(|size| SEARCHES.map(|search| (size, search)))
    {
        for pool in &POOLS[..2] {
            let (work, peak_bytes) = (AtomicU64::new(0), AtomicU64::new(0));
            let mut solver = search.create_solver(|&state, moves| {
                let targets = list_moves(state, size);
                work.fetch_add(1 + targets.len() as u64, Relaxed);
                peak_bytes.fetch_max(budget::get_used_bytes().unwrap(), Relaxed);
                moves.extend(targets);
            });
            let result = pool.install(|| Budget::unlimited().run(|| solver.value(0)).unwrap());
            assert_eq!(result, get_expected(size), "{search:?}");
            let scale = u64::from(size) * pool.current_num_threads() as u64;
            let (work, peak_bytes) = (work.load(Relaxed) / scale, peak_bytes.load(Relaxed) / scale);
            assert!(
                work <= 20 && peak_bytes <= 500,
                "{search:?}, {size}: {work}, {peak_bytes}"
            );
        }
    }
}

#[test]
fn a_chain_to_a_hub() {
    assert_linear(
        |state, size| match state {
            _ if state < size => vec![state + 1],
            _ if state == size => (size + 1..2 * size).collect(),
            _ => Vec::new(),
        },
        |_| Ok(Nimber(1)),
    );
}

#[test]
fn a_chain_to_a_hub_with_a_loop() {
    assert_linear(
        |state, size| match state {
            _ if state < size => vec![state + 1],
            _ if state == size => (size..2 * size).rev().collect(),
            _ if state < 2 * size => vec![2 * size],
            _ => Vec::new(),
        },
        |size| Err(Error::Cycle(vec![size])),
    );
}

#[test]
fn a_long_cycle_through_a_hub() {
    assert_linear(
        |state, size| match state {
            0 => (size + 1..2 * size).chain([1]).collect(),
            _ if state < size => vec![(state + 1) % size],
            _ if state == size => Vec::new(),
            _ => vec![size],
        },
        |size| Err(Error::Cycle((0..size).collect())),
    );
}

#[test]
fn a_hub_whose_moves_all_lead_to_another() {
    assert_linear(
        |state, size| match state {
            0 => (1..size).collect(),
            _ if state < size => vec![size],
            _ if state == size => (size + 1..2 * size).collect(),
            _ => Vec::new(),
        },
        |_| Ok(Nimber(1)),
    );
}

#[test]
fn pruning_skips_most_states_and_an_outcome_skips_more() {
    let call_count = AtomicU64::new(0);
    // A pseudo-random tree. A state is a height and a seed.
    let rule = |&(height, seed): &(u32, u32), moves: &mut Moves<_>| {
        call_count.fetch_add(1, Relaxed);
        for index in 0..2 + (seed >> 30) {
            let next_seed = (seed ^ seed >> 15)
                .wrapping_add(index)
                .wrapping_mul(0x9e37_79b9);
            moves.extend(
                height
                    .checked_sub(1 + (next_seed >> 20) % 2)
                    .map(|height| (height, next_seed)),
            );
        }
    };
    let root = (11, u32::MAX);
    let expected = Solver::new(rule).with_max_threads(1).value(root).unwrap();
    let exhaustive_calls = call_count.swap(0, Relaxed);
    let create_pruned = || {
        Solver::pruned(rule)
            .with_max_threads(1)
            .with_cost_estimate(|state| state.0)
    };
    assert_eq!(create_pruned().value(root), Ok(expected));
    let value_calls = call_count.swap(0, Relaxed);
    assert_eq!(create_pruned().outcome([root]), Ok(expected.outcome()));
    let calls = [exhaustive_calls, value_calls, call_count.into_inner()];
    assert!(
        calls[0] > 2 * calls[1] && calls[1] > 2 * calls[2],
        "{calls:?}"
    );
}
