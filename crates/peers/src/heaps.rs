//! Heap games, against the nested loop that anyone would write.

use anyhow::Result;
use grundy_values::Values;

use crate::solving::unpack_values;
use crate::timing::{Candidate, measure, run_benchmark};

pub(crate) fn compare(round_count: usize) -> Result<()> {
    compare_game("Subtract a square", round_count, 1_000_000, |heap| {
        (1..heap.isqrt() + 1).map(move |root| [heap - root * root])
    })?;
    compare_game("Grundy's game", round_count, 20_000, |heap| {
        (1..heap.div_ceil(2)).map(move |part| [part, heap - part])
    })?;
    compare_game("Kayles", round_count, 20_000, |row| {
        let split = |rest: u32| (0..rest / 2 + 1).map(move |left| [left, rest - left]);
        (row.saturating_sub(2)..row).flat_map(split)
    })?;
    compare_game("Nim", round_count, 20_000, |heap| {
        (0..heap).map(|rest| [rest])
    })?;
    compare_game("Subtract 1, 3 or 4", round_count, 30_000_000, |heap| {
        let amounts = [1, 3, 4].into_iter();
        amounts.filter_map(move |amount| Some([heap.checked_sub(amount)?]))
    })?;
    compare_game("Subtract 1 to 10", round_count, 30_000_000, |heap| {
        (heap.saturating_sub(10)..heap).map(|rest| [rest])
    })?;
    compare_game(
        "Subtract 1 to 64, by flat_map",
        round_count,
        2_000_000,
        |heap| {
            let list_amounts = move |parity: u32| (1 + parity..heap.min(64) + 1).step_by(2);
            (0..2).flat_map(move |parity| list_amounts(parity).map(move |amount| [heap - amount]))
        },
    )
}

fn compare_game<M: Iterator<Item = [u32; PARTS]>, const PARTS: usize>(
    name: &str,
    round_count: usize,
    max_heap: u32,
    moves: impl Fn(u32) -> M,
) -> Result<()> {
    let candidates = [
        Candidate {
            name: "a nested loop",
            run: &|| measure(|| Ok(solve_by_loop(max_heap, &moves))),
        },
        Candidate {
            name: "Values::from_sums",
            run: &|| measure(|| Ok(Values::from_sums(max_heap + 1, &moves)?)).map(unpack_values),
        },
    ];
    run_benchmark(&format!("{name}, to {max_heap}"), round_count, &candidates)
}

fn solve_by_loop<M: Iterator<Item = [u32; PARTS]>, const PARTS: usize>(
    max_heap: u32,
    moves: impl Fn(u32) -> M,
) -> Vec<u32> {
    let mut values = vec![0_u32; max_heap as usize + 1];
    // Stamping a value with the heap that reaches it spares clearing the array.
    let mut stamps = vec![0; 2 * values.len()];
    for heap in 0..max_heap + 1 {
        moves(heap).for_each(|parts| {
            let sum = parts
                .iter()
                .fold(0, |sum, &part| sum ^ values[part as usize]);
            stamps[sum as usize] = heap + 1;
        });
        let mex = stamps
            .iter()
            .take_while(|&&stamp| stamp == heap + 1)
            .count();
        values[heap as usize] = mex as u32;
    }
    values
}
